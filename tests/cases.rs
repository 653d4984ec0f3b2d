//! Runs each file in `cases/` as a test. `README.md` says how to write one.

mod binary;
mod notation;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use binary::{Ended, checkout, dalembert, files_in};
use notation::{LARGEST_ERROR, Outcome, Scope, Value};

fn main() -> ExitCode {
    let folder = checkout("tests/cases");
    let cases = files_in(&folder).into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "yaml"));
    let trials = cases.map(|case| {
        let name = case.strip_prefix(&folder).unwrap().with_extension("").display().to_string();
        Trial::test(name.clone(), move || {
            LARGEST_ERROR.take();
            run_case(&case)?;
            // These lines make the table of the validation page.
            if let Some(error) = LARGEST_ERROR.take().filter(|_| std::env::var_os("SHOW_ERRORS").is_some()) {
                eprintln!("{name} {error:.0e}");
            }
            Ok(())
        })
    });
    let own = Trial::test("notation/tells_true_from_false", || Ok(notation::tells_true_from_false()?));
    libtest_mimic::run(&Arguments::from_args(), trials.chain([own]).collect()).exit_code()
}

fn run_case(case: &Path) -> Outcome<()> {
    let text = String::from_utf8_lossy(&fs::read(case).unwrap()).replace('\u{feff}', "");
    let lines: Vec<&str> = text.lines().filter(|line| matches!(line.get(..2), Some("#$" | "#:" | "#?"))).collect();
    if !lines.iter().any(|line| line.starts_with("#?")) || !lines[0].starts_with("#$") {
        return Err("a case needs a command, and then a check".into());
    }
    let scratch = tempfile::tempdir().unwrap();
    let (mut scope, mut problems) = (Scope::default(), Vec::new());
    for (number, step) in lines.chunk_by(|_, next| !next.starts_with("#$")).enumerate() {
        let (command, checks) = (step[0], &step[1..]);
        let out = scratch.path().join(format!("out{number}"));
        let ended = dalembert(scratch.path(), &arguments(&command[2..], case, &out)?);
        if ended.status != 0 && !checks.iter().any(|line| line.contains("status")) {
            problems.push(format!("{command}\n  status {}\n{}", ended.status, ended.stderr));
            break;
        }
        describe(&mut scope, ended, &out);
        for line in checks {
            let outcome = match line.split_at(2) {
                ("#:", code) => scope.assign(code),
                (_, code) => scope.check(code),
            };
            problems.extend(outcome.err().map(|problem| format!("{command}\n{line}\n  {problem}")));
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.join("\n")) }
}

fn arguments(command: &str, case: &Path, out: &Path) -> Outcome<Vec<String>> {
    let folder = case.parent().unwrap().display().to_string();
    let words = shlex::split(command).ok_or("a quotation in the command does not end")?;
    let mut words: Vec<String> = words.iter().map(|word| word.replace("{dir}", &folder)).collect();
    words.insert(1, case.display().to_string());
    if words[0] == "run" || words[0] == "sweep" || words.iter().any(|word| word == "--bode") {
        words.extend(["--out".into(), out.display().to_string()]);
    }
    if words[0] != "derive" {
        words.push("--json".into());
    }
    Ok(words)
}

/// Gives the checks their names for what a command did.
fn describe(scope: &mut Scope, ended: Ended, out: &Path) {
    let json = serde_json::from_str::<serde_json::Value>(&ended.stdout).map_or(Value::None, Value::from);
    for key in ["final", "columns"] {
        scope.set(key, json.field(key).unwrap_or(Value::None));
    }
    scope.set("json", json);
    scope.set("status", Value::Number(ended.status.into()));
    scope.set("stdout", Value::Text(ended.stdout));
    scope.set("stderr", Value::Text(ended.stderr));
    let sweep = out.join("sweep.csv");
    scope.set("rows", table(&if sweep.exists() { sweep } else { out.join("trajectory.csv") }));
    scope.set("events", table(&out.join("events.csv")));
    scope.assign("at = lambda t: [row for row in rows if abs(row.t - t) <= 1e-9 * max(1, t)][0]").unwrap();
    scope.assign("of = lambda kind: [event for event in events if event.kind == kind]").unwrap();
    let out = out.to_owned();
    let picture = move |name: &[Value], _: &Scope| {
        let bytes = fs::read(out.join(name[0].text()?)).map_err(|error| format!("{name:?}: {error}"))?;
        Ok(((bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"GIF8")) && bytes.len() > 5000).into())
    };
    scope.set("picture", Value::function(picture));
}

/// The rows of a CSV file, by a reader that is not ours; none if it is missing.
fn table(path: &Path) -> Value {
    let Ok(mut reader) = csv::Reader::from_path(path) else { return Value::List([].into()) };
    let names = reader.headers().unwrap().clone();
    let cell = |cell: &str| cell.parse().map_or_else(|_| Value::Text(cell.into()), Value::Number);
    let row = |row: csv::StringRecord| names.iter().map(String::from).zip(row.iter().map(cell)).collect::<Value>();
    reader.records().map(Result::unwrap).map(row).collect()
}
