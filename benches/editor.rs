//! How long the language server takes to answer a change to a 2,000-line script, beside
//! `muster check` on the same text.
//!
//! `cargo bench --bench editor`

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const MUSTER: &str = env!("CARGO_BIN_EXE_muster");
const URI: &str = "untitled:bot";
const GOAL: f64 = 2.0;
const LINES: usize = 2000;
const RUNS: usize = 51;

const HANDLER: &str = r#"-- Sends the nearest fighters after each enemy in sight.
on huntNUMBER reach
  put 0 into sent
  repeat for each enemy piece prey where its hits < NUMBER
    put the nearest fighter to prey into hunter
    if hunter is not empty and distance(hunter, prey) <= reach * 2 then
      attack prey with hunter
      add 1 to sent
    else if number of fighters in continent 1 > 2 then
      move fighter 1 of continent 1 3 units east
    end if
    append {at: the location of prey, on: the day} to seen["hunt" & NUMBER]
  end repeat
  return sent & " of " & the number of elements in seen
end huntNUMBER

"#;

fn main() -> ExitCode {
    let handlers = 0..LINES / HANDLER.lines().count();
    let script: String =
        handlers.map(|number| HANDLER.replace("NUMBER", &number.to_string())).collect();
    let folder = tempfile::tempdir().expect("a folder");
    let path = folder.path().join("bot.muster");
    std::fs::write(&path, &script).expect("the script is written");

    let mut server = Server::start(&script);
    let check =
        || assert!(Command::new(MUSTER).arg("check").arg(&path).output().unwrap().status.success());
    let runs: Vec<_> = (0..RUNS).map(|_| [timed(check), timed(|| server.type_a_line())]).collect();
    drop(server.process.stdin.take());
    server.process.wait().expect("the server ends");

    let [check, change] = [0, 1].map(|which| median(runs.iter().map(|run| run[which]).collect()));
    let ratio = change.as_secs_f64() / check.as_secs_f64();
    println!("{} lines, the median of {RUNS} runs, by the clock", script.lines().count());
    println!("muster check              {check:8.2?}");
    println!("a change to diagnostics   {change:8.2?}");
    println!("a change takes {ratio:.2} times as long; the goal is at most {GOAL}");
    if ratio <= GOAL { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(text: &str) -> Self {
        let mut command = Command::new(MUSTER);
        let mut process =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Self { output: BufReader::new(process.stdout.take().unwrap()), process };
        server.exchange(Request::new(1.into(), "initialize".into(), json!({})).into());
        server.edit("didOpen", json!({"textDocument": {"uri": URI, "text": text}}));
        server
    }

    fn type_a_line(&mut self) {
        let place = json!({"line": 3, "character": 0});
        let change = json!({"range": {"start": place, "end": place}, "text": "  add 1 to sent\n"});
        self.edit("didChange", json!({"textDocument": {"uri": URI}, "contentChanges": [change]}));
    }

    fn edit(&mut self, method: &str, parameters: Value) {
        let answer =
            self.exchange(Notification::new(format!("textDocument/{method}"), parameters).into());
        assert!(
            matches!(&answer, Message::Notification(it) if it.params["diagnostics"] == json!([])),
            "{answer:?}"
        );
    }

    fn exchange(&mut self, message: Message) -> Message {
        message.write(self.process.stdin.as_mut().unwrap()).expect("the server listens");
        Message::read(&mut self.output).unwrap().expect("the server answers")
    }
}
