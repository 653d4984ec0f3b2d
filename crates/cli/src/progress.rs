//! A progress bar for long work.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const STEPS: u64 = 10_000;
const PATIENCE: Duration = Duration::from_millis(500);

/// A bar on standard error, if that is a terminal and the work takes a while. It is wiped when dropped.
pub(crate) struct Progress {
    bar: Option<(ProgressBar, Instant)>,
}

impl Progress {
    /// A bar that follows this label.
    pub(crate) fn new(label: &str) -> Self {
        let style = ProgressStyle::with_template("{prefix} [{wide_bar}] {percent:>3}%, {eta} left");
        let style = style.ok().filter(|_| stderr().is_terminal());
        let bar = |style: ProgressStyle| ProgressBar::new(STEPS).with_style(style.progress_chars("=> "));
        Self { bar: style.map(|style| (bar(style).with_prefix(label.to_owned()), Instant::now())) }
    }

    /// Says how much is done, from 0 to 1.
    pub(crate) fn update(&self, fraction: f64) {
        let position = (fraction * STEPS as f64) as u64;
        if let Some((bar, started)) = &self.bar
            && position != bar.position()
            && started.elapsed() > PATIENCE
        {
            bar.set_position(position);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((bar, _)) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
