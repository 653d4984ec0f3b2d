//! Work on all cores whose results come in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// No thread gets further ahead of the earliest unfinished job than this many for each thread, which bounds memory.
const LEAD: usize = 256;

/// The cores that this process may use, or fewer if `RAYON_NUM_THREADS` says so, as it does for most Rust programs.
pub fn default_threads() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
    asked.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

struct Queue<'a, T> {
    /// The next job to start, and the next to deliver.
    started: usize,
    delivered: usize,
    early: BTreeMap<usize, T>,
    sink: &'a mut (dyn FnMut(T) -> ControlFlow<()> + Send),
}

/// Hands out jobs to the threads, and passes their results on in order.
pub(super) struct Dispatcher<'a, T> {
    queue: Mutex<Queue<'a, T>>,
    end: usize,
    lead: usize,
    moved: Condvar,
    stopped: AtomicBool,
}

impl<'a, T> Dispatcher<'a, T> {
    fn lock(&self) -> MutexGuard<'_, Queue<'a, T>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next job, if there is one. A thread that still holds a job must not wait, since the others may wait for it.
    pub(super) fn take(&self, may_wait: bool) -> Option<usize> {
        let is_too_far = |queue: &mut Queue<T>| queue.started >= queue.delivered + self.lead && !self.is_stopped();
        let waited = self.moved.wait_while(self.lock(), |queue| may_wait && is_too_far(queue));
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        (queue.started < self.end && !is_too_far(&mut queue) && !self.is_stopped()).then(|| {
            queue.started += 1;
            queue.started - 1
        })
    }

    /// Takes in the result of a job. With none, the work ends before that job.
    pub(super) fn finish(&self, job: usize, result: Option<T>) {
        let mut queue = self.lock();
        let Some(result) = result.filter(|_| !self.is_stopped()) else { return self.stop() };
        let is_crowded = queue.started >= queue.delivered + self.lead;
        queue.early.insert(job, result);
        let Queue { early, delivered, sink, .. } = &mut *queue;
        while let Some(result) = early.remove(delivered) {
            if sink(result).is_break() {
                return self.stop();
            }
            *delivered += 1;
        }
        if is_crowded {
            self.moved.notify_all();
        }
    }

    /// Whether no more results are wanted.
    pub(super) fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// The queue must be locked, or a thread that is about to wait could miss this.
    fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
        self.moved.notify_all();
    }
}

/// Runs `worker` on each thread, and hands the results to `sink` in order, until that breaks.
pub(super) fn dispatch<T: Send>(
    jobs: Range<usize>,
    threads: usize,
    worker: impl Fn(&Dispatcher<T>) + Sync,
    mut sink: impl FnMut(T) -> ControlFlow<()> + Send,
) {
    let threads = threads.min(jobs.len()).max(1);
    let queue = Queue { started: jobs.start, delivered: jobs.start, early: BTreeMap::new(), sink: &mut sink };
    let (queue, (moved, stopped)) = (Mutex::new(queue), Default::default());
    let dispatcher = Dispatcher { queue, end: jobs.end, lead: LEAD * threads, moved, stopped };
    let worker = || {
        let _wakes_others = OnPanic(|| drop((dispatcher.lock(), dispatcher.stop())));
        worker(&dispatcher);
    };
    thread::scope(|scope| {
        // If the system has no more threads to give, those that there are do all the work.
        (1..threads).for_each(|_| drop(thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, worker)));
        worker();
    });
}

/// The same, with one job at a time on each thread. It ends early at the first job that gives none.
pub(super) fn in_order<T: Send>(
    jobs: Range<usize>,
    threads: usize,
    work: impl Fn(usize) -> Option<T> + Sync,
    sink: impl FnMut(T) -> ControlFlow<()> + Send,
) {
    let worker = |dispatcher: &Dispatcher<T>| {
        while let Some(job) = dispatcher.take(true) {
            dispatcher.finish(job, work(job));
        }
    };
    dispatch(jobs, threads, worker, sink);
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
        let work = |job| {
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
                |job| (job != gap).then_some(job),
                |job| {
                    results.push(job);
                    if job == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                },
            );
            assert!(results.len() <= expected && results.iter().copied().eq(0..results.len()));
        }
    }
}
