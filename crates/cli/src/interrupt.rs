//! Ctrl-C, as a request to stop in good order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, Ctrl-C only makes [`interrupted`] true; another, a moment later, ends the process.
/// Call it just before work that can stop in good order.
pub(crate) fn catch_interrupts() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let insisting = Arc::new(AtomicBool::new(false));
        // Where a handler cannot be had, the signal keeps its usual effect.
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_conditional_default(signal, insisting.clone());
            let _ = flag::register(signal, ASKED.clone());
        }
        // Wrappers such as `timeout` deliver one request twice, so a repeat counts only after a pause.
        let _ = thread::Builder::new().spawn(move || {
            let pause = Duration::from_millis(300);
            while !interrupted() {
                thread::sleep(pause);
            }
            thread::sleep(pause);
            insisting.store(true, Ordering::Relaxed);
        });
    });
}

/// Returns once the user has asked to stop.
#[cfg(feature = "commands")]
pub(crate) fn wait_for_interrupt() {
    catch_interrupts();
    while !interrupted() {
        thread::sleep(Duration::from_millis(50));
    }
}

/// Whether the user has asked to stop.
pub(crate) fn interrupted() -> bool {
    ASKED.load(Ordering::Relaxed)
}

/// From now on, a limit on the size of files fails the write, and does not kill the process.
pub(crate) fn survive_size_limits() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
