//! Checking and compiling: beside Lua's compiler on as many lines, and at four times the size.

use std::io::Write;
use std::process::{Command, Stdio};

use muster_compiler::{MAX_SOURCE_BYTES, Options};
use muster_runtime::vocabulary;

use crate::measure::{Rows, least, timed};

const LINES: usize = 10_000;
const RUNS: usize = 9;
/// Times as long as Lua takes.
const GOAL: f64 = 10.0;
/// Times as long at four times the size. Linear is 4 and quadratic 16.
const GROWTH_GOAL: f64 = 8.0;

/// Twins, line for line, in which `#` is the number of the copy.
const MUSTER: &str = r#"function search# cost, @best, steps, start, goal
  put (goal - 1) mod 100 into gx
  put 1 into size
  repeat with i = 1 to the number of elements in cost
    put 1000000 into best[i]
  end repeat
  repeat while size > 0
    put floor(start / 8192) + gx into here
    subtract 1 from size
    if here = goal then return best[here]
    repeat with k = 1 to 4
      put here + steps[k] into nb
      if cost[nb] > 0 and best[here] + cost[nb] < best[nb] then
        put {cell: nb, label: "cell " & nb} into best[nb]
        add search#(cost, best, steps, nb, goal) to size
      end if
    end repeat
  end repeat
  return 0 -- no route
end search#
"#;
const LUA: &str = r#"function search#(cost, best, steps, start, goal)
  local gx = (goal - 1) % 100
  local size = 1
  for i = 1, rawlen(cost) do
    best[i] = 1000000
  end
  while size > 0 do
    local here = math.floor(start / 8192) + gx
    size = size - 1
    if here == goal then return best[here] end
    for k = 1, 4 do
      local nb = here + steps[k]
      if cost[nb] > 0 and best[here] + cost[nb] < best[nb] then
        best[nb] = {cell = nb, label = "cell " .. nb}
        size = size + search#(cost, best, steps, nb, goal)
      end
    end
  end
  return 0 -- no route
end
"#;

/// A name, what comes first, what is repeated, and what comes last. `#` is the number of the copy
/// and `~` that of the one before.
const SHAPES: &[(&str, &str, &str, &str)] = &[
    ("ordinary handlers", "", MUSTER, ""),
    ("one chain", "on main t\nput t", "+t", "\nend main"),
    ("one join", "on main t\nput t", "&-t", "\nend main"),
    ("one list", "on main t\nput [t", ",-t", "]\nend main"),
    ("one record", "on main t\nput {a: t", ",k#:t", "}\nend main"),
    ("else if", "on main t\nif t then put 0\n", "else if t = # then put #\n", "end main"),
    ("cases", "on main t\nswitch t\n", "case #\nbreak\n", "end switch\nend main"),
    ("finally", "on main t\n", "try\nif t then return\nfinally\nput t\nend try\n", "end main"),
    ("where", "on main t\n", "get every army where t\n", "end main"),
    ("call chain", "global g\non h0 @t\nput me & g\nend h0\n", "on h# @t\nh~ g\nend h#\n", ""),
    ("lent globals", "on h0 @t\nend h0\n", "global g#\non h# @t\nh~ g#\nend h#\n", ""),
    ("blocks", "", "script of every army\non act\npass act\nend act\nend script\n", ""),
    ("constants", "constant C0 = \"x\"\n", "constant C# = length(C~)\n", ""),
    ("unknown names", "on main\n", "put name#\n", "end main"),
    ("unknown handlers", "", "on handler#\nhandlr#\nend handler#\n", ""),
    ("unknown after use", "use \"lost\"\non main\n", "put NAME#\n", "end main"),
    ("unknown uses", "", "use \"lost#\"\n", ""),
    ("wrong properties", "on main\n", "get the fuel of city 1\n", "end main"),
    ("allowed warnings", "on main\n", "get true + 1 -- allow always-fails\n", "end main"),
];

pub fn run(rows: &Rows) -> bool {
    let mut is_met = !rows.include("lua") || beside_lua();
    println!("{:24}{:>10}{:>24}", "script", "ms, 4 MiB", "times that at 1 MiB");
    for &(name, first, repeated, last) in SHAPES.iter().filter(|(name, ..)| rows.include(name)) {
        let [small, large] = [MAX_SOURCE_BYTES / 4, MAX_SOURCE_BYTES].map(|bytes| {
            let mut room = bytes - first.len() - last.len();
            let fits =
                |copy: &String| room.checked_sub(copy.len()).inspect(|left| room = *left).is_some();
            let script =
                format!("{first}{}{last}", copies(repeated).take_while(fits).collect::<String>());
            least((0..2).map(|_| timed(|| compiles(&script)).0))
        });
        println!("{name:24}{:10.0}{:24.1}", large * 1e3, large / small);
        is_met &= large / small <= GROWTH_GOAL;
    }
    is_met
}

fn copies(text: &str) -> impl Iterator<Item = String> {
    (1..).map(|number: usize| {
        text.replace('#', &number.to_string()).replace('~', &(number - 1).to_string())
    })
}

fn compiles(script: &str) -> bool {
    let options = Options::new(vocabulary(), muster_stdlib::script);
    muster_compiler::compile("bench.muster", script, &options).bytecode.is_some()
}

fn beside_lua() -> bool {
    let [script, twin] = [MUSTER, LUA]
        .map(|text| copies(text).take(LINES / text.lines().count()).collect::<String>());
    assert!(compiles(&script));
    let own = least((0..RUNS).map(|_| timed(|| compiles(&script)).0));
    let lua = least((0..RUNS).map(|_| lua_seconds(&twin)));
    println!(
        "{LINES} lines: {:.1} ms, Lua 5.4 {:.1} ms, {:.1} times as long (goal {GOAL})",
        own * 1e3,
        lua * 1e3,
        own / lua
    );
    own / lua <= GOAL
}

/// The work of `luac5.4 -p`, without starting the process or reading the file.
fn lua_seconds(source: &str) -> f64 {
    let chunk = "local text = io.read('a') local start = os.clock() assert(load(text)) print(os.clock() - start)";
    let lua = Command::new("lua5.4")
        .args(["-e", chunk])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn();
    let mut lua = lua.expect("lua5.4 is installed");
    lua.stdin.take().expect("a pipe").write_all(source.as_bytes()).expect("lua5.4 reads");
    let done = lua.wait_with_output().expect("lua5.4 ends");
    String::from_utf8_lossy(&done.stdout).trim().parse().expect("a time")
}
