//! What scripts are charged: the table of prices, and the copies that the language promises not to make.

use muster_runtime::Run;

use crate::{america, compile, link, run};

const HANDLERS: &str = "
global shared, log
function same t
  return t
end same
function grown t
  append 1 to t
  return t
end grown
on grow @t
  append 1 to t
end grow
on growAndCount @t
  grow t
  count
end growAndCount
on growAndMark @t
  grow t
  set the marked of army 1 to true
end growAndMark
on count
  global calls
  add 1 to calls
end count
function note
  count
  return \"0123456789\"
end note
function remember
  append 1 to shared
  return 1
end remember
";

fn ops(statements: &str) -> u64 {
    let program = link(compile(&format!("{HANDLERS}on main a, b, t\n{statements}\nend main")));
    let (_, report) = run(&program, Run { world: Some(&america()), ..Run::default() });
    assert_eq!(report.failures, []);
    report.ops
}

#[test]
fn prices_follow_the_source() {
    let prices = [
        ("put a into b", 1),
        ("put a + b * 2 into t", 3),
        ("put 1 + 2 * 3 into t", 3),
        ("put same(a) into t", 3),
        ("put t[1][2] into b", 3),
        ("put a & b && a into t", 5),
        ("get [1, 2]", 6),
        ("get [a, b]", 6),
        ("put a", 4),
        ("if a is not b then put 1", 2),
        ("get a and b", 2),
        ("repeat 10 times\nend repeat", 12),
        ("repeat\nexit repeat\nend repeat", 2),
        ("get number of fighters in continent 1", 3),
    ];
    let base = ops("");
    for (statements, price) in prices {
        assert_eq!(ops(statements) - base, price, "{statements}");
    }
}

fn growth(statement: &str) -> u64 {
    let [few, many] =
        [1000, 8000].map(|passes| ops(&format!("repeat {passes} times\n{statement}\nend repeat")));
    many / few
}

#[test]
fn these_take_constant_time() {
    let statements = [
        "grow t",
        "grow t[1]",
        "grow shared",
        "growAndCount shared",
        "put grown(t) into t",
        "put same(grown(t)) into t",
        "append 1 to t\nput same(t) into b\nput empty into b",
        "append 1 to t\nget same(t)[1]",
        "append 1 to t\nrepeat for each element e in t\nexit repeat\nend repeat",
        "append 1 to t\nappend 2 to t\ndelete last element of t",
        "append 1 to t\nappend 2 to t\ndelete first element of t",
        "append 1 to t\ntry\nrepeat for each key k in t\nthrow k\nend repeat\ncatch\nend try",
        "append 1 to t\nswitch\ndefault\nrepeat for each key k in t\nbreak\nend repeat\nend switch",
        "get shared[remember()]",
        "put t & \"0123456789\" & a into t",
        "put t[1] & \"0123456789\" into t[1]",
        "put log & note() into log",
        "put note() after log",
        "append 1 to the trail of army 1",
        "growAndMark the trail of army 1",
        "grow the trail of army 1\nappend 1 to the trail of army 2",
    ];
    for statement in statements {
        assert!(growth(statement) <= 8, "{statement}");
    }
}

#[test]
fn a_variable_that_can_be_seen_meanwhile_is_copied() {
    assert!(growth("try\nput grown(t) into t\ncatch\nend try") > 20);
}
