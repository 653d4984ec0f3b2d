//! For printing: the straight parts and the wraps that never turn, written as a textbook would, on the branch of the start.

use std::f64::consts::{FRAC_PI_2, PI};

use dalembert_expr::{Derivative, Expr, Function, Input, Node, evaluate, subgraph};
use dalembert_system::Table;

use super::station::right_of;
use crate::scope::Scope;
use crate::start::Start;
use crate::vector::Vec3;

/// An identity is tried at this many arbitrary points, and must have a value at a quarter of them.
const TRIALS: u64 = 32;

/// Values that agree to this share are equal.
const ROUNDING: f64 = 1e-12;

/// The heading of the tangent that `offset = ℓ·u − growth·n` defines, if no motion can turn it.
pub(super) fn heading(scope: &mut Scope, offset: Vec3, growth: Expr) -> Option<Vec3> {
    let start = scope.start().filter(|_| !offset.is_fixed())?;
    let (offset, thawed) = (Vec3([offset[0], offset[1], Expr::ZERO]), offset.map(|part| scope.frozen().thaw(part)));
    // If it never turns, then whatever moves the far end moves it along the part.
    let movers = subgraph(&offset.0).into_iter().filter(|it| it.as_input().is_some() && !it.is_fixed());
    let slopes = movers.map(|input| offset.map(|part| Derivative::with_respect_to(input).of(part)));
    let slope = slopes.take(8).find(|slope| slope.is_fixed() && !slope.is_zero());
    let unit = slope.map(|it| if are_equal(it.squared(), Expr::ONE) { it } else { it / it.squared().sqrt() });
    [Vec3::unit(0), Vec3::unit(1)].into_iter().chain(unit).find_map(|line| {
        let reach = start.values(&[thawed.dot(line)], scope.tables())[0];
        let heading = line.map(|part| part.negated_if(reach < 0.0));
        let across = right_of(heading);
        (reach.abs() > 0.0 && are_equal(offset[0] * across[0], -(offset[1] * across[1] + growth))).then_some(heading)
    })
}

/// The angle of a unit vector that depends on parameters alone, with no arc tangent. `turned` is that angle on its branch.
pub(super) fn angle(start: &Start, tables: &[Table], [x, y]: [Expr; 2], turned: Expr) -> Expr {
    let (value, inside) = (start.values(&[turned], tables)[0], subgraph(&[x, y]));
    let angles = inside.iter().filter_map(|it| match it.node() {
        Node::Call(Function::Sin | Function::Cos, angle) => Some([angle, -angle]),
        _ => None,
    });
    let mut candidates = [Expr::ZERO].into_iter().chain(angles.flatten().take(16)).map(|angle| {
        let rest = value - start.values(&[angle], tables)[0];
        let quarters = (rest / FRAC_PI_2).round();
        angle + if (rest - quarters * FRAC_PI_2).abs() < ROUNDING { quarters * FRAC_PI_2 } else { rest }
    });
    // The sines are compared about 2, so that a zero has a size.
    let fits = |angle: &Expr| are_equal(angle.cos() + 2.0, x + 2.0) && are_equal(angle.sin() + 2.0, y + 2.0);
    candidates.find(fits).unwrap_or_else(|| {
        let quarters = (value / FRAC_PI_2).round();
        let sine = [y, -x, -y, x][quarters.rem_euclid(4.0) as usize];
        quarters * PI / 2.0 + sine.call(Function::Asin)
    })
}

/// Whether two expressions are equal whatever their inputs, their frozen signs and their tables.
fn are_equal(a: Expr, b: Expr) -> bool {
    let at = |trial: u64| {
        let arbitrary = |seed: f64| 1.5 * (1e3 * (seed + 0.37 * trial as f64).sin()).sin();
        let input = |Input { kind, index }: Input| arbitrary(f64::from(index) + 0.083 * f64::from(kind as u8));
        evaluate(&[a, b], input, |id, order, x, _| arbitrary(x + id as f64 + 0.1 * order as f64))
    };
    let pairs = Vec::from_iter((0..TRIALS).map(at).filter(|pair| pair.iter().all(|value| value.is_finite())));
    4 * pairs.len() as u64 >= TRIALS
        && pairs.iter().all(|pair| (pair[0] - pair[1]).abs() <= ROUNDING * (1.0 + pair[0].abs()))
}
