//! Long work with the interpreter's lock released, which Ctrl-C interrupts.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use dalembert::{Error, Message, Monitor, Options};
use pyo3::prelude::*;

use crate::failure::{caught, exception, warn_anew};

/// How often Python looks at its signals.
const PAUSE: Duration = Duration::from_millis(50);
/// How long interrupted work has to end in good order. What cannot stop, such as a derivation, is left to end by itself.
const PATIENCE: Duration = Duration::from_secs(1);
/// That of a program's main thread. Python's other threads may have far less.
const STACK: usize = 8 << 20;

/// One call of the library, on a thread of its own.
pub(crate) struct Work {
    options: Options,
    /// The warnings that the user has had before.
    told: Vec<Message>,
    /// It is called with the share that is done.
    progress: Option<Py<PyAny>>,
}

#[derive(Default)]
struct Shared {
    warnings: Mutex<Vec<Message>>,
    /// The bits of a fraction.
    progress: AtomicU64,
    is_interrupted: AtomicBool,
}

impl Monitor for Shared {
    fn warning(&self, warning: &Message) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning.clone());
    }

    fn progress(&self, fraction: f64) {
        self.progress.store(fraction.to_bits(), Ordering::Relaxed);
    }

    fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }
}

impl Work {
    pub(crate) fn new(options: Options) -> Self {
        Self { options, told: Vec::new(), progress: None }
    }

    pub(crate) fn after(self, told: Vec<Message>) -> Self {
        Self { told, ..self }
    }

    pub(crate) fn showing(self, progress: Option<Py<PyAny>>) -> Self {
        Self { progress, ..self }
    }

    /// Waits for the job, and then issues its warnings.
    pub(crate) fn finish<T: Send + 'static>(
        mut self,
        py: Python,
        job: impl FnOnce(&Options) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (shared, (sender, mut receiver)) = (Arc::new(Shared::default()), channel());
        let options = self.options.monitor(shared.clone());
        thread::Builder::new().stack_size(STACK).spawn(move || drop(sender.send(caught(|| job(&options)))))?;
        let mut wait = |time| {
            let receiver = &mut receiver;
            py.detach(move || receiver.recv_timeout(time))
        };
        let result = loop {
            match wait(PAUSE) {
                Ok(result) => break result,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => unreachable!("the job always sends its result"),
            }
            let done = f64::from_bits(shared.progress.load(Ordering::Relaxed));
            let show = |()| self.progress.iter().try_for_each(|show| show.call1(py, (done,)).map(drop));
            py.check_signals().and_then(show).inspect_err(|_| {
                shared.is_interrupted.store(true, Ordering::Relaxed);
                drop(wait(PATIENCE));
            })?;
        };
        let warnings = std::mem::take(&mut *shared.warnings.lock().unwrap_or_else(PoisonError::into_inner));
        warn_anew(py, warnings, &mut self.told)?;
        result.map_err(|error| exception(py, &error))
    }
}

/// The monitor of work that stays on the caller's thread, because it is usually far shorter than the start of another.
pub(crate) struct Signals(Mutex<Heard>);

struct Heard {
    looked: Instant,
    raised: Option<PyErr>,
    warnings: Vec<Message>,
}

impl Signals {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Heard { looked: Instant::now(), raised: None, warnings: Vec::new() }))
    }

    /// The warnings, or what a signal's handler raised.
    pub(crate) fn finish(self) -> PyResult<Vec<Message>> {
        let Heard { raised, warnings, .. } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        raised.map_or(Ok(warnings), Err)
    }
}

impl Monitor for Signals {
    fn warning(&self, warning: &Message) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).warnings.push(warning.clone());
    }

    fn is_interrupted(&self) -> bool {
        let mut heard = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if heard.raised.is_none() && heard.looked.elapsed() > PAUSE {
            (heard.raised, heard.looked) = (Python::attach(|py| py.check_signals().err()), Instant::now());
        }
        heard.raised.is_some()
    }
}
