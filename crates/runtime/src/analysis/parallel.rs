//! Work on all cores whose results come in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

/// No thread gets further ahead of the earliest unfinished job than this many for each thread, which bounds memory.
const LEAD: usize = 256;

/// The cores that this process may use, or fewer if `RAYON_NUM_THREADS` says so, as it does for most Rust programs.
pub fn default_threads() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
    asked.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

struct Queue<T, Sink> {
    /// The next job to start, and the next to deliver.
    started: usize,
    delivered: usize,
    early: BTreeMap<usize, T>,
    sink: Sink,
}

/// Does each job, and hands the results to `sink` in order. It ends early when `sink` breaks, or at the first job that
/// gives none. Jobs are shown a flag that tells them when their result is no longer wanted.
pub(super) fn in_order<T: Send>(
    jobs: Range<usize>,
    threads: usize,
    work: impl Fn(usize, &AtomicBool) -> Option<T> + Sync,
    sink: impl FnMut(T) -> ControlFlow<()> + Send,
) {
    let threads = threads.min(jobs.len()).max(1);
    let queue = Mutex::new(Queue { started: jobs.start, delivered: jobs.start, early: BTreeMap::new(), sink });
    let (moved, stopped) = (Condvar::new(), AtomicBool::new(false));
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let stop = || {
        stopped.store(true, Ordering::Relaxed);
        moved.notify_all();
    };
    let worker = || {
        let _wakes_others = OnPanic(|| drop((lock(), stop())));
        let mut queue = lock();
        loop {
            let too_far = |queue: &mut Queue<_, _>| {
                queue.started >= queue.delivered + LEAD * threads && !stopped.load(Ordering::Relaxed)
            };
            queue = moved.wait_while(queue, too_far).unwrap_or_else(PoisonError::into_inner);
            let job = queue.started;
            if job >= jobs.end || stopped.load(Ordering::Relaxed) {
                return;
            }
            queue.started += 1;
            drop(queue);
            let result = work(job, &stopped);
            queue = lock();
            let Some(result) = result else { return stop() };
            let crowded = queue.started >= queue.delivered + LEAD * threads;
            queue.early.insert(job, result);
            let Queue { early, delivered, sink, .. } = &mut *queue;
            while let Some(result) = early.remove(delivered) {
                if sink(result).is_break() {
                    return stop();
                }
                *delivered += 1;
            }
            if crowded {
                moved.notify_all();
            }
        }
    };
    thread::scope(|scope| {
        // If the system has no more threads to give, those that there are do all the work.
        (1..threads).for_each(|_| drop(thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, worker)));
        worker();
    });
}

struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn results_come_in_order_and_a_slow_job_holds_the_others_back() {
        let (started, mut results) = (AtomicUsize::new(0), Vec::new());
        let work = |job, _: &AtomicBool| {
            started.fetch_add(1, Ordering::SeqCst);
            if job == 5 {
                while started.load(Ordering::SeqCst) < 3 * LEAD {
                    thread::yield_now();
                }
                (0..100).for_each(|_| thread::yield_now());
                assert_eq!(started.load(Ordering::SeqCst), 3 * LEAD);
            }
            Some(job)
        };
        in_order(5..5000, 3, work, |job| {
            results.push(job);
            ControlFlow::Continue(())
        });
        assert_eq!(results, Vec::from_iter(5..5000));
    }

    #[test]
    fn nothing_is_delivered_after_a_gap_or_a_break() {
        for (gap, last, expected) in [(700, 900, 700), (900, 700, 701)] {
            let mut results = Vec::new();
            in_order(
                0..5000,
                4,
                |job, _| (job != gap).then_some(job),
                |job| {
                    results.push(job);
                    if job == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                },
            );
            assert!(results.len() <= expected && results.iter().copied().eq(0..results.len()));
        }
    }
}
