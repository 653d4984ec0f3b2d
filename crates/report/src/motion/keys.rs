//! The samples that are kept. If there are too many they are thinned evenly in time, and those at events last.

use dalembert_pictures::Point;

/// The model at one time.
#[derive(Default)]
pub(crate) struct Key {
    pub t: f64,
    pub inputs: Vec<f64>,
    pub columns: Vec<f64>,
    /// The place and the force of each contact point that was found at run time.
    pub forces: Vec<[Point; 2]>,
    is_at_event: bool,
}

pub(super) struct Keys {
    /// The last is the latest sample, which may yet go.
    kept: Vec<Key>,
    capacity: usize,
    sieve: Sieve,
    /// The time of the latest event.
    event: f64,
}

/// Lets keys pass that are far enough apart. Each pair is for those between events, and for those at them.
#[derive(Default)]
struct Sieve {
    gaps: [f64; 2],
    passed: [Option<f64>; 2],
}

impl Sieve {
    fn passes(&mut self, key: &Key) -> bool {
        let kind = usize::from(key.is_at_event);
        let passes = self.passed[kind].is_none_or(|t| key.t == t || key.t - t >= self.gaps[kind]);
        if passes {
            self.passed[kind] = Some(key.t);
        }
        passes
    }
}

impl Keys {
    pub(super) fn new(capacity: usize) -> Self {
        Self { kept: Vec::new(), capacity, sieve: Sieve::default(), event: f64::NAN }
    }

    pub(super) fn all(&self) -> &[Key] {
        &self.kept
    }

    pub(super) fn is_whole(&self) -> bool {
        self.sieve.gaps == [0.0; 2]
    }

    /// `fill` writes a sample into a key that may have been used before.
    pub(super) fn add(&mut self, t: f64, fill: impl FnOnce(&mut Key)) {
        // A row's time is a round number, which may differ from an event's by rounding.
        let t = self.kept.last().map_or(t, |last| if is_same(t, last.t) { last.t } else { t.max(last.t) });
        let is_spent = match &self.kept[..] {
            // An instant needs only its first sample and its last.
            [.., before, last] if before.t == t && last.t == t => true,
            [.., last] => !self.sieve.passes(last),
            [] => false,
        };
        let mut key = self.kept.pop_if(|_| is_spent).unwrap_or_default();
        (key.t, key.is_at_event) = (t, is_same(t, self.event));
        fill(&mut key);
        self.kept.push(key);
        while self.kept.len() > self.capacity {
            self.thin();
        }
    }

    pub(super) fn note_event(&mut self, t: f64) {
        self.event = t;
        self.kept.iter_mut().rev().take_while(|key| is_same(key.t, t)).for_each(|key| key.is_at_event = true);
    }

    /// Widens the gap between the keys at events if they have most of the room, and else that between the others.
    fn thin(&mut self) {
        let at_events = self.kept.iter().filter(|key| key.is_at_event).count();
        let (kind, last) = (usize::from(4 * at_events > 3 * self.capacity), self.kept.len() - 1);
        let even = (self.kept[last].t - self.kept[0].t) / self.capacity as f64;
        self.sieve.gaps[kind] = (2.0 * self.sieve.gaps[kind]).max(even).max(f64::MIN_POSITIVE);
        self.sieve.passed = [None; 2];
        let latest = self.kept.split_off(last);
        self.kept.retain(|key| self.sieve.passes(key));
        self.kept.extend(latest);
    }
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() <= 16.0 * f64::EPSILON * a.abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A hundred thousand rows over 100 s, with an event after every `stride`th.
    fn run(stride: u32) -> Keys {
        let mut keys = Keys::new(1000);
        for row in 0..=100_000 {
            let t = f64::from(row) / 1000.0;
            keys.add(t, |key| key.columns = vec![0.0]);
            if row % stride == 1 {
                keys.add(t + 3e-4, |key| key.columns = vec![-1.0]);
                keys.note_event(t + 3e-4);
                keys.add(t + 3e-4, |key| key.columns = vec![1.0]);
            }
        }
        keys
    }

    #[test]
    fn thinning_keeps_the_ends_and_both_sides_of_each_event() {
        let keys = run(500);
        let (all, count) = (keys.all(), |value: f64| keys.all().iter().filter(|key| key.columns == [value]).count());
        assert!(!keys.is_whole() && all.len() <= 1000 && (all[0].t, all[all.len() - 1].t) == (0.0, 100.0));
        assert_eq!([count(-1.0), count(1.0)], [200; 2]);
        assert!(all.windows(2).all(|pair| (0.0..0.5).contains(&(pair[1].t - pair[0].t))));
    }

    #[test]
    fn too_many_events_are_thinned_evenly_too() {
        let keys = run(2);
        assert!(keys.all().len() <= 1000 && keys.all().windows(2).all(|pair| pair[1].t - pair[0].t < 1.0));
    }
}
