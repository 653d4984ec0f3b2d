//! Runs the models and commands of the README and of `docs/`, each page in a folder with a copy of `models/`.
//!
//! - A block whose first line is a comment naming a file of the checkout must quote that file.
//! - One whose first line is `# NAME.ext` is saved under that name.
//! - A `yaml` block with `coordinates` must pass `check`; `yaml fragment` is exempt.
//! - In an `sh` block, each plain `dalembert` command must succeed.

use std::fs;

use crate::binary::{checkout, files_in};
use crate::desk::Desk;

#[test]
fn the_manuals_models_and_commands_work() {
    let pages = files_in(&checkout("docs")).into_iter().chain([checkout("README.md")]);
    let (mut problems, mut tried) = (Vec::new(), 0);
    for page in pages.filter(|page| page.extension().is_some_and(|ending| ending == "md") && page.exists()) {
        let (desk, text) =
            (Desk::with_gallery(), format!("\n{}", fs::read_to_string(&page).unwrap().replace('\r', "")));
        for block in text.split("\n```").skip(1).step_by(2) {
            let (language, body) = block.split_once('\n').unwrap_or((block, ""));
            for command in prepare(&desk, language, body) {
                let ended = desk.run(&command);
                problems
                    .extend((ended.status != 0).then(|| format!("{}: {command}\n{}", page.display(), ended.stderr)));
                tried += 1;
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    assert!(tried > 10, "the blocks were not recognised");
}

/// Saves or compares a block, and gives the commands to run for it.
fn prepare(desk: &Desk, language: &str, body: &str) -> Vec<String> {
    if language == "sh" {
        let lines = body.replace("\\\n", " ");
        let commands = lines.lines().filter_map(|line| line.strip_prefix("dalembert "));
        let commands = commands.map(|command| command.split(" #").next().unwrap_or(command));
        return commands.filter(|command| !command.contains(['$', '|', '>', '&'])).map(String::from).collect();
    }
    let (first, rest) = body.split_once('\n').unwrap_or((body, ""));
    let name =
        first.strip_prefix("# ").or(first.strip_prefix("// ")).filter(|name| name.contains('.') && !name.contains(' '));
    if let Some(name) = name.filter(|name| name.contains('/')) {
        let quoted = fs::read_to_string(checkout(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let mut lines = quoted.lines().map(str::trim);
        for line in rest.lines().map(str::trim).filter(|line| !line.is_empty() && !line.contains('…')) {
            assert!(lines.any(|quoted| quoted == line), "{name} does not go on with `{line}`");
        }
        return Vec::new();
    }
    let name = name.unwrap_or("block.yaml");
    desk.write(name, format!("{}\n", if name.ends_with(".yaml") { body } else { rest }));
    let is_model = language == "yaml" && body.lines().any(|line| line.starts_with("coordinates:"));
    is_model.then(|| format!("check {name}")).into_iter().collect()
}
