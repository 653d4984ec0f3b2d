//! Picks the pairs of spheres that may meet within a stretch of time, so that far ones cost nothing.

use dalembert_system::{Gap, Kernel};

use super::curve::Outline;
use super::function::{Cause, EventFunction, Source};
use crate::state::State;

#[derive(Clone, Default)]
pub(super) struct Spheres {
    balls: Vec<Ball>,
    /// The balls, by where their boxes start along x.
    order: Vec<usize>,
}

#[derive(Clone, Default)]
struct Ball {
    /// The first of its centre's three signals.
    centre: usize,
    /// Half the longest reach of its pairs.
    radius: f64,
    /// (the other ball, the pair's function), ascending.
    pairs: Vec<(usize, usize)>,
    /// A box that holds it throughout the stretch.
    bounds: [(f64, f64); 3],
}

impl Spheres {
    /// Adds a function for each pair.
    pub(super) fn new(state: &State, functions: &mut Vec<EventFunction>) -> Self {
        let mut spheres = Self::default();
        let mut ball_at = vec![None; state.description().outputs(Kernel::Guards)];
        for (index, contact) in state.system().description.contacts.iter().enumerate() {
            let Gap::Spheres { centres, reach } = contact.gap else { continue };
            let reach = state.constants()[reach];
            let [a, b] = centres.map(|centre| {
                *ball_at[centre].get_or_insert_with(|| {
                    spheres.balls.push(Ball { centre, ..Ball::default() });
                    spheres.balls.len() - 1
                })
            });
            for (ball, other) in [(a, b), (b, a)] {
                let ball = &mut spheres.balls[ball];
                ball.radius = ball.radius.max(reach / 2.0);
                ball.pairs.push((other, functions.len()));
            }
            functions.push(EventFunction::new(Source::Spheres { centres, reach }, Cause::Gap(index)));
        }
        spheres.balls.iter_mut().for_each(|ball| ball.pairs.sort_unstable());
        spheres.order = (0..spheres.balls.len()).collect();
        spheres
    }

    /// Lists the functions whose balls' boxes overlap, by sweep and prune. There is an outline for each signal.
    pub(super) fn near(&mut self, outlines: &[Outline], near: &mut Vec<usize>) {
        for ball in &mut self.balls {
            ball.bounds = std::array::from_fn(|axis| {
                let Outline { mean, swing, tail } = outlines[ball.centre + axis];
                let half = swing + 10.0 * tail + 1.001 * ball.radius;
                (mean - half, mean + half)
            });
        }
        let balls = &self.balls;
        self.order.sort_unstable_by(|&a, &b| balls[a].bounds[0].0.total_cmp(&balls[b].bounds[0].0));
        near.clear();
        for (place, ball) in self.order.iter().map(|&ball| &balls[ball]).enumerate() {
            let later =
                self.order[place + 1..].iter().take_while(|&&other| balls[other].bounds[0].0 <= ball.bounds[0].1);
            for &other in later {
                let overlaps = |(a, b): (&(f64, f64), &(f64, f64))| a.0 <= b.1 && b.0 <= a.1;
                if ball.bounds[1..].iter().zip(&balls[other].bounds[1..]).all(overlaps) {
                    let pairs = &ball.pairs[ball.pairs.partition_point(|pair| pair.0 < other)..];
                    near.extend(pairs.iter().take_while(|pair| pair.0 == other).map(|pair| pair.1));
                }
            }
        }
    }
}
