//! The least and the greatest value of each column in each short stretch of a run, so that a thinned chart loses no peak.

use dalembert_system::Layout;

/// The time and the value of the least, and of the greatest.
type Bounds = [[f64; 2]; 2];

pub(crate) struct Extremes {
    /// For each stretch, those of each column.
    stretches: Vec<Vec<Bounds>>,
    /// An even number.
    capacity: usize,
    /// The samples in a stretch.
    stride: u64,
    count: u64,
}

impl Extremes {
    pub(super) fn new(capacity: usize) -> Self {
        Self { stretches: Vec::new(), capacity: capacity.next_multiple_of(2), stride: 1, count: 0 }
    }

    pub(super) fn add(&mut self, columns: &[f64]) {
        let own = columns.iter().map(|&value| [[columns[Layout::TIME], value]; 2]);
        match self.stretches.last_mut() {
            Some(last) if !self.count.is_multiple_of(self.stride) => widen(last, own),
            _ => {
                if self.stretches.len() == self.capacity {
                    self.halve();
                }
                self.stretches.push(own.collect());
            }
        }
        self.count += 1;
    }

    fn halve(&mut self) {
        let mut all = std::mem::take(&mut self.stretches).into_iter();
        while let (Some(mut first), Some(second)) = (all.next(), all.next()) {
            widen(&mut first, second.into_iter());
            self.stretches.push(first);
        }
        self.stride *= 2;
    }

    /// The times and the values of one column, in order.
    pub(crate) fn of(&self, column: usize) -> impl Iterator<Item = [f64; 2]> {
        self.stretches.iter().flat_map(move |stretch| match stretch[column] {
            [least, greatest] if least[0] <= greatest[0] => [least, greatest],
            [least, greatest] => [greatest, least],
        })
    }
}

fn widen(stretch: &mut [Bounds], others: impl Iterator<Item = Bounds>) {
    for ([least, greatest], [low, high]) in stretch.iter_mut().zip(others) {
        *least = if low[1] < least[1] { low } else { *least };
        *greatest = if high[1] > greatest[1] { high } else { *greatest };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_spike_is_kept_at_its_own_time() {
        let mut extremes = super::Extremes::new(100);
        (0..100_000)
            .for_each(|row| extremes.add(&[row.into(), if row % 9001 == 7 { 5.0 } else { f64::from(row).sin() }]));
        let spikes = Vec::from_iter(extremes.of(1).filter(|point| point[1] == 5.0).map(|point| point[0]));
        assert_eq!(spikes, Vec::from_iter((0..12).map(|spike| f64::from(7 + 9001 * spike))));
        assert!(extremes.of(1).count() <= 200 && extremes.of(1).is_sorted_by_key(|point| point[0]));
    }
}
