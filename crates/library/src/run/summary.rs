//! `summary.json`, and the few lines that stand for it in a terminal.

use std::fmt;
use std::path::PathBuf;

use dalembert_runtime::readable;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::text::{briefs, columns_json, counted};
use crate::{Audit, Message, Model};

/// Where the time went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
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

/// What a run did. It displays as the text of `dalembert run`, and serialises as `summary.json`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    pub(super) model: Model,
    pub(super) folder: Option<PathBuf>,
    /// The time that it reached.
    pub t: f64,
    /// The event that ended it, if one did.
    pub stopped_by: Option<String>,
    /// Why it failed, if it did.
    pub errors: Vec<Message>,
    /// Its cost and its accuracy.
    pub audit: Audit,
    /// How many events it had, of all kinds.
    pub events: u64,
    /// How many rows.
    pub rows: u64,
    /// Where the time went.
    pub seconds: Seconds,
    /// The methods that it used, joined by `+`.
    pub method: String,
    /// What evaluated its equations: `avx512`, `avx2` or `neon` code from the JIT, the `interpreter`, or generated `rust`.
    pub backend: String,
    /// The accuracy that was asked for.
    pub tolerance: f64,
    /// Those of the model, of its start and of the run.
    pub warnings: Vec<Message>,
    /// The names of the files that it wrote.
    pub files: Vec<String>,
    /// The last row, in the order of [`Model::columns`].
    pub last: Vec<f64>,
    /// The least value of each column: over the continuous motion for an output, and otherwise over the rows.
    pub min: Vec<f64>,
    /// Likewise the greatest.
    pub max: Vec<f64>,
    /// Likewise the root mean square.
    pub rms: Vec<f64>,
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (audit, named) = (&self.audit, |values| columns_json(&self.model.system.description, values));
        let mut document = json!({
            "status": if self.errors.is_empty() { "ok" } else { "failed" },
            "model": self.model.name(),
            "t": self.t,
            "stopped_by": self.stopped_by,
            "errors": self.errors,
            "steps": audit.steps,
            "evaluations": audit.evaluations,
            "impacts": audit.impacts,
            "events": self.events,
            "fallbacks": audit.fallbacks,
            "rows": self.rows,
            "energy_error": audit.energy_error,
            "constraint_error": audit.constraint_error,
            "state_error": audit.state_error,
            "min_gap": audit.min_gap,
            "seconds": self.seconds,
            "method": self.method,
            "backend": self.backend,
            "tolerance": self.tolerance,
            "warnings": briefs(&self.warnings),
            "files": self.files,
            "final": named(&self.last),
            "min": named(&self.min),
            "max": named(&self.max),
            "rms": named(&self.rms),
        });
        let absent = [("stopped_by", self.stopped_by.is_none()), ("errors", self.errors.is_empty())];
        document
            .as_object_mut()
            .into_iter()
            .for_each(|all| all.retain(|key, _| !absent.contains(&(key.as_str(), true))));
        document.serialize(serializer)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Audit { steps, impacts, energy_error, constraint_error, min_gap, .. } = self.audit;
        let ending = match &self.stopped_by {
            _ if !self.errors.is_empty() => "failed at".into(),
            Some(event) => format!("stopped by `{event}` at"),
            None => "ran to".into(),
        };
        let mut work = vec![format!("{} ({})", counted(steps, "step"), self.method)];
        let others = self.events.saturating_sub(impacts);
        work.extend((impacts > 0).then(|| counted(impacts, "impact")));
        work.extend((others > 0).then(|| counted(others, if impacts > 0 { "other event" } else { "event" })));
        let mut audit = vec![format!("energy error {}", readable(energy_error, 2))];
        audit.extend((constraint_error > 0.0).then(|| format!("constraint error {}", readable(constraint_error, 2))));
        audit.extend(min_gap.map(|gap| format!("least gap {}", readable(gap, 2))));
        let (name, t) = (self.model.name(), readable(self.t, 9));
        write!(f, "{name}: {ending} t = {t} s; {}\n  audit: {}", work.join(", "), audit.join(", "))?;

        let Some(folder) = &self.folder else { return Ok(()) };
        let (pictures, tables): (Vec<&str>, Vec<&str>) =
            self.files.iter().map(String::as_str).partition(|name| name.ends_with(".png") || name.ends_with(".svg"));
        let pictures = (!pictures.is_empty()).then(|| format!(" and {}", counted(pictures.len() as u64, "picture")));
        write!(f, "\n  in {}: {}{}", folder.display(), tables.join(", "), pictures.unwrap_or_default())
    }
}
