//! Holds crates to two rules: their top-level modules import each other in no circle, and a type's methods are in one
//! file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The folders under `crates` that are held to the rules.
const CRATES: &[&str] = &["runtime", "symbolic"];

/// Stands for what `lib.rs` itself defines.
const ROOT: &str = "lib";

type Graph = BTreeMap<String, BTreeSet<String>>;

/// What a crate's source says of its structure. Unit tests are left out.
#[derive(Default)]
struct Survey {
    /// For each top-level module, the names in the crate's root that it mentions.
    imports: Graph,
    /// For each name that `lib.rs` imports, the first segment of its path.
    reexports: BTreeMap<String, String>,
    /// For each type's name, the files that declare one, and those that have an inherent `impl` for one.
    declared: Graph,
    implemented: Graph,
}

impl Survey {
    /// Each file is its path below `src`, and its text.
    fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut survey = Self::default();
        for (file, text) in files.into_iter().filter(|(file, _)| !file.split(['/', '.']).any(|part| part == "tests")) {
            let module = file.trim_end_matches(".rs").split('/').filter(|&part| part != "mod" && file != "lib.rs");
            let module: Vec<String> = module.map(str::to_owned).collect();
            survey.imports.entry(module.first().map_or(ROOT, String::as_str).to_owned()).or_default();
            survey.read(file, &module, text.parse().expect("the file is Rust"));
        }
        survey
    }

    fn read(&mut self, file: &str, module: &[String], stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let words: Vec<String> = tokens.iter().map(word).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let mut next = 0;
        while let Some(token) = tokens.get(next) {
            let (before, rest) = words.split_at(next);
            let item = || rest.iter().position(|word| [";", "{}"].contains(word)).map_or(rest.len(), |end| end + 1);
            let mut taken = 1;
            match (rest, token) {
                (["#", "[cfg(test)]", ..], _) => taken = item(),
                (["mod", name, "{}", ..], _) => {
                    self.read(file, &[module, &[(*name).to_owned()]].concat(), inside(&tokens[next + 2]));
                    taken = 3;
                }
                (["struct" | "enum", name, ..], _) => note(&mut self.declared, name, file),
                (["impl", ..], _) if before.last().is_none_or(|last| last.starts_with([';', '{', '['])) => {
                    // One with no body is the type of an argument, as in `&[impl Trait]`.
                    let name = inherent_type(&rest[1..item()]).filter(|_| rest[item() - 1] == "{}");
                    name.inspect(|name| note(&mut self.implemented, name, file));
                }
                (["use", ..], _) if module.is_empty() => {
                    taken = item();
                    let path = tokens[next + 1..next + taken].iter().cloned().collect();
                    self.import_into_root(&identifiers(path), before.last().is_some_and(|&last| last == "pub"));
                }
                ([first, ":", ":", ..], _) if module.is_empty() => note(&mut self.imports, ROOT, first),
                (["crate" | "super", ":", ":", ..], _) => {
                    let steps = rest.chunks(3).take_while(|step| matches!(step, ["crate" | "super", ":", ":"])).count();
                    taken = 3 * steps;
                    if rest[0] == "crate" || steps == module.len() {
                        heads(&tokens[next + taken]).iter().for_each(|name| note(&mut self.imports, &module[0], name));
                    }
                }
                (_, TokenTree::Group(group)) => self.read(file, module, group.stream()),
                _ => {}
            }
            next += taken;
        }
    }

    fn import_into_root(&mut self, path: &[String], is_public: bool) {
        let mut names = path.iter().filter(|name| !["self", "crate"].contains(&name.as_str()));
        let Some(module) = names.next() else { return };
        self.reexports.extend(names.map(|name| (name.clone(), module.clone())));
        if !is_public {
            note(&mut self.imports, ROOT, module);
        }
    }

    /// The other top-level modules that one depends on directly.
    fn dependencies<'a>(&'a self, module: &'a str) -> impl Iterator<Item = &'a str> {
        let home = |name: &'a String| match self.reexports.get(name) {
            _ if self.imports.contains_key(name) => name.as_str(),
            Some(module) => module,
            None => ROOT,
        };
        self.imports[module].iter().map(home).filter(move |&other| other != module && self.imports.contains_key(other))
    }

    /// A circle of imports that is reached from the end of `path`.
    fn cycle_from<'a>(&'a self, path: &[&'a str], cleared: &mut BTreeSet<&'a str>) -> Option<String> {
        let (&last, earlier) = path.split_last()?;
        if let Some(start) = earlier.iter().position(|&module| module == last) {
            return Some(path[start..].join(" → "));
        }
        if !cleared.insert(last) {
            return None;
        }
        self.dependencies(last).find_map(|next| self.cycle_from(&[path, &[next]].concat(), cleared))
    }

    fn faults(&self) -> Vec<String> {
        let mut cleared = BTreeSet::new();
        let cycle = self.imports.keys().find_map(|module| self.cycle_from(&[module], &mut cleared));
        // Files that each declare a type of the name have different types.
        let is_spread = |(name, files): &(&String, &BTreeSet<String>)| {
            files.len() > 1 && !self.declared.get(*name).is_some_and(|declaring| files.is_subset(declaring))
        };
        let spread = self.implemented.iter().filter(is_spread).map(|(name, files)| format!("{name} is in {files:?}"));
        cycle.into_iter().chain(spread).collect()
    }
}

fn note(graph: &mut Graph, from: &str, to: &str) {
    graph.entry(from.to_owned()).or_default().insert(to.to_owned());
}

/// A token's text. Only square brackets, which may be an attribute, show what they hold.
fn word(token: &TokenTree) -> String {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => "{}".to_owned(),
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => "()".to_owned(),
        _ => token.to_string().replace(' ', ""),
    }
}

fn inside(token: &TokenTree) -> TokenStream {
    if let TokenTree::Group(group) = token { group.stream() } else { TokenStream::new() }
}

fn identifiers(stream: TokenStream) -> Vec<String> {
    let within = |token: TokenTree| match token {
        TokenTree::Ident(name) => vec![name.to_string()],
        _ => identifiers(inside(&token)),
    };
    stream.into_iter().flat_map(within).collect()
}

/// A segment of a path, or the first segment of each path in braces.
fn heads(token: &TokenTree) -> Vec<String> {
    let TokenTree::Group(group) = token else { return vec![word(token)] };
    let words: Vec<String> = group.stream().into_iter().map(|token| word(&token)).collect();
    words.split(|word| word == ",").filter_map(|path| path.first().cloned()).collect()
}

/// The name of the type in what follows `impl`, unless that implements a trait.
fn inherent_type<'a>(header: &[&'a str]) -> Option<&'a str> {
    let (mut depth, mut name, mut previous) = (0, None, "");
    for &word in header.iter().take_while(|word| !["where", "{}"].contains(word)) {
        match word {
            "<" => depth += 1,
            ">" if previous != "-" => depth -= 1,
            "for" if depth == 0 => return None,
            _ if depth == 0 => name = Some(word),
            _ => {}
        }
        previous = word;
    }
    name
}

/// Each Rust file in a folder below `src`, with its text.
fn sources(src: &Path, folder: &str) -> Vec<(String, String)> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = format!("{folder}{}", entry.unwrap().file_name().display());
        match src.join(&path) {
            full if full.is_dir() => sources(src, &format!("{path}/")),
            full if path.ends_with(".rs") => vec![(path, fs::read_to_string(full).unwrap())],
            _ => Vec::new(),
        }
    };
    fs::read_dir(src.join(folder)).unwrap().flat_map(read).collect()
}

#[test]
fn crates_have_no_import_cycle_and_no_type_in_several_files() {
    for name in CRATES {
        let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates").join(name).join("src"), "");
        let survey = Survey::new(files.iter().map(|(path, text)| (path.as_str(), text.as_str())));
        assert!(survey.imports.len() > 1 && !survey.implemented.is_empty(), "nothing was read of {name}");
        assert_eq!(survey.faults(), [""; 0], "in {name}");
    }
}

/// The compiler then holds them to the public interface.
#[test]
fn the_command_line_and_python_depend_on_no_inner_crate() {
    for (folder, expected) in
        [("crates/cli", vec!["dalembert-library"]), ("python", vec!["dalembert", "dalembert-cli"])]
    {
        let mut cargo = std::process::Command::new(env!("CARGO"));
        let listed = cargo.args(["metadata", "--no-deps", "--offline", "--format-version", "1"]).output().unwrap();
        let metadata: serde_json::Value = serde_json::from_slice(&listed.stdout).unwrap();
        let is_it = |package: &&serde_json::Value| {
            Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap().ends_with(folder)
        };
        let dependencies =
            metadata["packages"].as_array().unwrap().iter().find(is_it).unwrap()["dependencies"].as_array().unwrap();
        let ours = dependencies.iter().filter(|it| it["path"].is_string()).map(|it| it["name"].as_str().unwrap());
        assert_eq!(Vec::from_iter(ours), expected);
    }
}

#[test]
fn a_cycle_is_found_however_its_imports_are_written() {
    let faults = |file, back| {
        let lib = "mod a; mod b; pub use a::Exported; struct Own(a::Part);";
        Survey::new([("lib.rs", lib), ("a/mod.rs", "use crate::b::B;"), (file, back)]).faults()
    };
    for (file, back) in [
        ("b.rs", "use crate::a::A;"),
        ("b/mod.rs", "use super::a::A;"),
        ("b/deep.rs", "use super::super::a;"),
        ("b.rs", "use crate::{b::B, a::{A, C}};"),
        ("b.rs", "fn f() { g(crate::a::h()) }"),
        ("b.rs", "use crate::Exported;"),
    ] {
        assert_eq!(faults(file, back), ["a → b → a"], "{back}");
    }
    assert_eq!(faults("b.rs", "use crate::Own;"), ["a → b → lib → a"]);
    for (file, harmless) in [
        ("b/deep.rs", "use super::a;"),
        ("b.rs", "mod inner { use super::a; }"),
        ("b.rs", "// use crate::a;\npub(in crate::b) struct B;"),
        ("b.rs", "#[cfg(test)] mod tests { use crate::a; }"),
    ] {
        assert_eq!(faults(file, harmless), [""; 0], "{harmless}");
    }
}

#[test]
fn a_type_in_two_files_is_found() {
    let faults = |other| Survey::new([("a.rs", "struct T<F>(F); impl<F> T<F> {}"), ("b.rs", other)]).faults();
    for spread in ["impl T<u8> {}", "/// Doc.\nimpl<F: Fn() -> u8> crate::a::T<F> where F: Copy {}"] {
        assert_eq!(faults(spread), [r#"T is in {"a.rs", "b.rs"}"#], "{spread}");
    }
    for harmless in ["impl Clone for T<u8> {}", "struct T; impl T {}", "fn f() -> impl T {}", "fn f(_: &[impl T]) {}"] {
        assert_eq!(faults(harmless), [""; 0], "{harmless}");
    }
}
