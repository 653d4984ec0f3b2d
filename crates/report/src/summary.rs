//! `summary.json`, and the few lines that stand for it in a terminal.

use std::path::Path;

use dalembert_system::Diagnostic;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::console::{as_json, one_line};
use super::readable;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// At its duration, or at an event that stops it.
    Ok,
    /// Before that.
    Failed,
}

/// Where the time went.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Seconds {
    /// Reading the model and deriving its equations.
    pub derive: f64,
    /// Making machine code of them.
    pub compile: f64,
    /// Assembling the start, integrating, and working out the rows.
    pub integrate: f64,
    /// Writing tables, and drawing and writing pictures.
    pub write: f64,
}

/// What a run did. The fields are the keys of `summary.json`, which the manual explains.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "see docs/commands.md")]
pub struct Summary {
    pub status: Status,
    pub model: String,
    pub t: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_by: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "in_full")]
    pub errors: Vec<Diagnostic>,
    pub steps: u64,
    pub evaluations: u64,
    pub impacts: u64,
    pub events: u64,
    pub fallbacks: u64,
    pub rows: u64,
    pub energy_error: f64,
    pub constraint_error: f64,
    pub state_error: f64,
    pub min_gap: Option<f64>,
    pub seconds: Seconds,
    pub method: String,
    pub tolerance: f64,
    #[serde(serialize_with = "in_brief")]
    pub warnings: Vec<Diagnostic>,
    pub files: Vec<String>,
    #[serde(rename = "final")]
    pub last: Map<String, Value>,
    pub min: Map<String, Value>,
    pub max: Map<String, Value>,
    pub rms: Map<String, Value>,
}

fn in_full<S: Serializer>(diagnostics: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(diagnostics.iter().map(as_json))
}

fn in_brief<S: Serializer>(diagnostics: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(diagnostics.iter().map(one_line))
}

impl Summary {
    pub(crate) fn fail(&mut self, error: Diagnostic) {
        self.status = Status::Failed;
        self.errors.push(error);
    }

    pub(crate) fn text(&self, folder: &Path) -> String {
        let ending = match (&self.stopped_by, self.status) {
            (_, Status::Failed) => "failed at".into(),
            (Some(event), _) => format!("stopped by `{event}` at"),
            (None, _) => "ran to".into(),
        };
        let counted = |count: u64, thing: &str| format!("{count} {thing}{}", if count == 1 { "" } else { "s" });
        let mut work = vec![format!("{} ({})", counted(self.steps, "step"), self.method)];
        let others = self.events.saturating_sub(self.impacts);
        work.extend((self.impacts > 0).then(|| counted(self.impacts, "impact")));
        work.extend((others > 0).then(|| counted(others, if self.impacts > 0 { "other event" } else { "event" })));
        let mut audit = vec![format!("energy error {}", readable(self.energy_error, 2))];
        let broken = Some(self.constraint_error).filter(|&error| error > 0.0);
        audit.extend(broken.map(|error| format!("constraint error {}", readable(error, 2))));
        audit.extend(self.min_gap.map(|gap| format!("least gap {}", readable(gap, 2))));
        let (pictures, tables): (Vec<&str>, Vec<&str>) =
            self.files.iter().map(String::as_str).partition(|name| name.ends_with(".png"));
        let pictures = (!pictures.is_empty()).then(|| format!(" and {}", counted(pictures.len() as u64, "picture")));
        format!(
            "{}: {ending} t = {} s; {}\n  audit: {}\n  in {}: {}{}",
            self.model,
            readable(self.t, 9),
            work.join(", "),
            audit.join(", "),
            folder.display(),
            tables.join(", "),
            pictures.unwrap_or_default(),
        )
    }
}
