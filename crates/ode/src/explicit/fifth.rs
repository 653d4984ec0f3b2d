//! The coefficients of Dormand and Prince's pair 5(4), with Shampine's dense output of order 4.
//!
//! Stages 0 to 5 make the step, and stage 6 is the derivative at its end.

/// The time of each stage, as a fraction of the step.
pub(super) const NODES: [f64; 7] = [0.0, 0.2, 0.3, 0.8, 8.0 / 9.0, 1.0, 1.0];

/// The weights of earlier stages in the state of each stage.
pub(super) const STAGES: [&[f64]; 7] = [
    &[],
    &[0.2],
    &[3.0 / 40.0, 9.0 / 40.0],
    &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0],
    &[19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0],
    &[9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0],
    &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0],
];

/// The weights that give the difference from the embedded method of order 4.
pub(super) const ERROR: &[f64] =
    &[71.0 / 57600.0, 0.0, -71.0 / 16695.0, 71.0 / 1920.0, -17253.0 / 339200.0, 22.0 / 525.0, -1.0 / 40.0];

/// The weights that give the highest coefficient of the dense output.
pub(super) const DENSE: &[f64] = &[
    -12715105075.0 / 11282082432.0,
    0.0,
    87487479700.0 / 32700410799.0,
    -10690763975.0 / 1880347072.0,
    701980252875.0 / 199316789632.0,
    -1453857185.0 / 822651844.0,
    69997945.0 / 29380423.0,
];

#[cfg(test)]
mod tests {
    use super::*;

    type Vector = [f64; 7];

    fn dot(weights: &[f64], values: &Vector) -> f64 {
        weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
    }

    /// For each rooted tree of up to five nodes: its order, its density γ, and its elementary weight at each stage.
    fn trees() -> Vec<(i32, f64, Vector)> {
        let mut trees = vec![(1, 1.0, [1.0; 7])];
        for order in 2..=5 {
            // Every tree is a smaller one with another grafted onto its root. Some come up more than once.
            let smaller = trees.clone();
            for &(size, density, stock) in &smaller {
                for &(_, other, graft) in smaller.iter().filter(|tree| tree.0 == order - size) {
                    let weights = std::array::from_fn(|stage| stock[stage] * dot(STAGES[stage], &graft));
                    trees.push((order, density / f64::from(size) * other * f64::from(order), weights));
                }
            }
        }
        trees
    }

    #[test]
    fn the_order_conditions_hold() {
        assert!(STAGES.iter().zip(NODES).all(|(stage, node)| (dot(stage, &[1.0; 7]) - node).abs() < 1e-14));
        for (order, density, weights) in trees() {
            let mean = dot(STAGES[6], &weights);
            assert!((mean - 1.0 / density).abs() < 1e-14);
            assert_eq!(dot(ERROR, &weights).abs() < 1e-14, order < 5);
            for x in [0.2_f64, 0.5, 0.9].into_iter().filter(|_| order < 5) {
                let high = 2.0 * mean - weights[0] - weights[6] + (1.0 - x) * dot(DENSE, &weights);
                let dense = x * (mean + (1.0 - x) * (weights[0] - mean + x * high));
                assert!((dense - x.powi(order) / density).abs() < 1e-14);
            }
        }
    }
}
