//! How a program follows long work, and stops it.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use dalembert_runtime::system::Diagnostic;

use crate::Message;

/// Hears how work is going, and may interrupt it. It is called often, and from any of the work's threads.
pub trait Monitor: Send + Sync + RefUnwindSafe {
    /// A warning, as soon as it is known. The same one may come again.
    fn warning(&self, _warning: &Message) {}

    /// How much of a run, a sweep or a fit is done, from 0 to 1. The first call comes when the input has been accepted.
    fn progress(&self, _fraction: f64) {}

    /// Whether to stop in good order. It is asked after every step.
    fn is_interrupted(&self) -> bool {
        false
    }
}

/// Hears nothing, and never interrupts.
impl Monitor for () {}

/// The monitor that options hold.
#[derive(Clone, Default)]
pub(crate) struct Shared(pub(crate) Option<Arc<dyn Monitor>>);

impl Shared {
    pub(crate) fn get(&self) -> &dyn Monitor {
        self.0.as_deref().unwrap_or(&())
    }
}

impl fmt::Debug for Shared {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

pub(crate) fn warn(monitor: &dyn Monitor, warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| monitor.warning(&Message(warning.clone())));
}
