//! The readers, through their public interface.

mod bushing_files;
mod contacts;
mod csv;
mod errors;
mod expressions;
mod format;
mod limits;
mod machines;
mod schema;
mod settings;
mod urdf;
mod view;
mod yaml;

use std::path::{Path, PathBuf};

use dalembert_diagnostic::Diagnostic;
use dalembert_model::Model;

const EVERYTHING: &str = include_str!("../data/everything.yaml");

fn data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data")
}

fn shown(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

fn read(text: &str) -> Model {
    dalembert_model::parse(text, "m.yaml", &data()).unwrap_or_else(|errors| panic!("{}", shown(&errors)))
}

fn errors(text: &str) -> Vec<Diagnostic> {
    dalembert_model::parse(text, "m.yaml", &data()).err().unwrap_or_else(|| panic!("accepted: {text:.300}"))
}

/// The text that a diagnostic underlines.
fn underlined(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.place.as_ref().expect("a place");
    place.text.chars().skip(place.column - 1).take(place.width).collect()
}

/// Whether the cause or the remedy has these words; the quoted line does not count.
fn says(diagnostic: &Diagnostic, words: &str) -> bool {
    diagnostic.message.contains(words) || diagnostic.remedy.as_ref().is_some_and(|remedy| remedy.contains(words))
}

/// The ways in which editors and Windows save one text.
fn saved_again(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let mut ways: Vec<Vec<u8>> =
        ["\r\n", "\r", "\r\r\n", " \t\n", "\n\n"].map(|end| text.replace('\n', end).into()).into();
    ways.extend([marked.clone().into(), text.trim_end().into(), format!("{text}\u{1a}").into()]);
    ways.extend([
        text.replace(' ', "\u{a0}").into(),
        marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
    ]);
    ways.extend([utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), utf16(text, u16::to_le_bytes)]);
    ways
}
