//! One shape flies at another and bounces off it, again and again, with its manifolds used as the runtime uses them.

use std::{collections::BTreeMap, f64::consts::FRAC_PI_2};

use dalembert_collision::{self as collision, BroadPhase, Dual, Feature, Manifold, Pieces, Slack, Touch, World};
use dalembert_system::Pair;
use fastrand::Rng;
use nalgebra::UnitQuaternion;

use crate::{
    plain::{self, Figure, Kind, Pose, Vector},
    stage,
};

const STEP: f64 = 0.03;
const INERTIA: f64 = 0.2;
const SLACK: f64 = 5e-10;

macro_rules! require {
    ($holds:expr, $($fault:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($fault)*));
        }
    };
}

struct Flight<'a> {
    kinds: &'a [Kind; 2],
    world: World,
    /// The unit of length, and whether the one that moves is the pair's second member.
    scale: f64,
    is_swapped: bool,
    poses: [Pose; 2],
    velocity: Vector,
    spin: Vector,
    manifolds: BTreeMap<Pieces, Manifold>,
}

/// Odd seeds start square to each other on a coarse grid, so that corners, edges and faces meet exactly.
pub(crate) fn fly(kinds: &[Kind; 2], seed: u64) -> Result<(), String> {
    let (mut rng, plane, is_square) = (Rng::with_seed(seed), kinds[0].plane, seed % 2 == 1);
    let (scale, is_swapped, is_mirrored) = ([1.0, 1e-4, 3e3][rng.usize(..3)], rng.bool(), rng.bool());
    let axis = rng.usize(..if plane { 2 } else { 3 });
    let mut random = |mask: [f64; 3]| Vector::from(mask).map(|size| size * (2.0 * rng.f64() - 1.0));
    let (along, about) = if plane { ([1.0, 1.0, 0.0], [0.0, 0.0, 1.0]) } else { ([1.0; 3], [1.0; 3]) };
    let mut pose = Pose::new(random(along).normalize() * 2.2, random(about) * 3.0);
    let (mut velocity, mut spin) = (-pose.translation.vector / 2.2, random(about));
    if is_square {
        let mut offset = (random(along) * 8.0).map(f64::round) / 8.0 * f64::from(u8::from(seed % 8 != 1));
        offset[axis] = 2.25;
        let quarters = [0, 1, 2].map(|i| (2.0 * random(about)[i]).round() * FRAC_PI_2);
        pose =
            Pose::from_parts(offset.into(), UnitQuaternion::from_euler_angles(quarters[0], quarters[1], quarters[2]));
        (velocity, spin) = (Vector::ith(axis, -1.0), Vector::zeros());
    }
    let is_floor = matches!(kinds[1].figure, Figure::HalfSpace);
    if kinds[1].hollow {
        pose.translation.vector *= 0.05;
    } else if is_floor {
        (pose.translation.y, velocity.y) = (1.25, -1.0);
    }
    let fixed = Pose::new(random(along), random(about) * f64::from(u8::from(seed % 4 != 1)));
    let order = if is_swapped { [kinds[1].clone(), kinds[0].clone()] } else { kinds.clone() };
    let (world, poses) = (stage::world(&order, scale, is_mirrored), [fixed * pose, fixed]);
    let (velocity, spin) = (fixed.rotation * velocity, fixed.rotation * spin);
    let mut flight = Flight { kinds, world, scale, is_swapped, poses, velocity, spin, manifolds: BTreeMap::new() };

    let (mut events, mut impacts) = (0, 0);
    for step in 0..160 {
        let mut left = STEP;
        while let Some(time) = flight.advance(left)? {
            (left, events) = (left - time, events + 1);
            require!(events < 2000, "too many events by step {step}: {:?}", flight.manifolds);
            impacts += usize::from(flight.bounce()?);
        }
        if step % 16 == 0 {
            flight.check_distance()?;
        }
        // It is drawn back, so that they meet again.
        let offset = flight.poses[0].translation.vector - fixed.translation.vector;
        if !kinds[1].hollow && (impacts > 0 || step > 80) {
            flight.velocity -= if is_floor { fixed.rotation * Vector::y() } else { offset.normalize() } * (3.0 * STEP);
            flight.velocity = flight.velocity.cap_magnitude(1.0);
        }
    }
    Ok(())
}

impl Flight<'_> {
    fn after(&self, time: f64) -> [Pose; 2] {
        let [own, fixed] = self.poses;
        let turned = UnitQuaternion::from_scaled_axis(self.spin * time) * own.rotation;
        let origin = own.translation.vector + self.velocity * time;
        [Pose::from_parts(origin.into(), UnitQuaternion::new_normalize(*turned.quaternion())), fixed]
    }

    fn numbers(&self, [own, fixed]: [Pose; 2]) -> Vec<f64> {
        stage::numbers(&if self.is_swapped { [fixed, own] } else { [own, fixed] }, self.scale)
    }

    /// The derivative of the numbers, of the first or the second order.
    fn rates(&self, order: usize) -> Vec<f64> {
        let matrix = (0..order)
            .fold(*self.poses[0].rotation.to_rotation_matrix().matrix(), |it, _| self.spin.cross_matrix() * it);
        let velocity = self.velocity * if order == 1 { self.scale } else { 0.0 };
        let own: Vec<_> = velocity.iter().chain(matrix.transpose().iter()).copied().collect();
        if self.is_swapped { [vec![0.0; 12], own].concat() } else { [own, vec![0.0; 12]].concat() }
    }

    fn touch(&self, pieces: Pieces, feature: &Feature, numbers: &[f64]) -> Touch {
        self.world.touch(pieces, feature, [0, 1].map(|collider| collision::Pose::of(numbers, collider)))
    }

    fn renew(&mut self, pieces: Pieces) -> Result<(), String> {
        let (numbers, slack) =
            (self.numbers(self.poses), Slack { length: SLACK * self.scale, speed: SLACK * self.scale });
        let manifold = Manifold::new(&self.world, pieces, &numbers, &self.rates(1), slack, self.manifolds.get(&pieces));
        let manifold = manifold.map_err(|error| error.message)?;
        for index in 0..manifold.margins() {
            require!(
                manifold.margin(&self.world, index, &numbers) >= slack.length / 2.0,
                "margin {index} starts spent"
            );
        }
        self.manifolds.insert(pieces, manifold);
        Ok(())
    }

    /// Goes on for a time, or until a margin or a gap reaches zero; and then says how long that took.
    fn advance(&mut self, time: f64) -> Result<Option<f64>, String> {
        let (now, mut near) = (self.numbers(self.poses), Vec::new());
        let swings: Vec<_> = (0..24).map(|index| STEP * if index % 12 < 3 { 3.0 * self.scale } else { 6.0 }).collect();
        BroadPhase::default().near(&self.world, &now, &swings, 0.0, &mut near);
        self.manifolds.retain(|pieces, _| near.contains(pieces));
        near.retain(|pieces| !self.manifolds.contains_key(pieces));
        near.into_iter().try_for_each(|pieces| self.renew(pieces))?;

        let floor =
            |pieces: Pieces, feature: &Feature| (self.touch(pieces, feature, &now).gap - 1e-13 * self.scale).min(0.0);
        let floors: Vec<Vec<_>> = self
            .manifolds
            .iter()
            .map(|(&pieces, it)| it.features().iter().map(|it| floor(pieces, it)).collect())
            .collect();
        let spent = |time: f64, among: Option<&[Pieces]>| {
            let numbers = self.numbers(self.after(time));
            let holds = |pieces: Pieces, manifold: &Manifold, floors: &[f64]| {
                (0..manifold.margins()).all(|index| manifold.margin(&self.world, index, &numbers) > 0.0)
                    && manifold
                        .features()
                        .iter()
                        .zip(floors)
                        .all(|(it, &floor)| self.touch(pieces, it, &numbers).gap > floor)
            };
            let all = self.manifolds.iter().zip(&floors).filter(|it| among.is_none_or(|among| among.contains(it.0.0)));
            all.filter(|&((&pieces, manifold), floors)| !holds(pieces, manifold, floors))
                .map(|it| *it.0.0)
                .collect::<Vec<_>>()
        };
        // The runtime finds brief crossings by sampling. Here, a few looks must do.
        let Some(mut late) =
            [1e-6, 1e-3, 0.05, 0.3, 0.6, 1.0].map(|it| it * time).into_iter().find(|&it| !spent(it, None).is_empty())
        else {
            self.poses = self.after(time);
            return Ok(None);
        };
        let (mut early, suspects) = (0.0, spent(late, None));
        while late - early > 1e-13 {
            let middle = (early + late) / 2.0;
            *(if spent(middle, Some(&suspects)).is_empty() { &mut early } else { &mut late }) = middle;
        }
        let spent = spent(late, None);
        self.poses = self.after(late);
        spent.into_iter().try_for_each(|pieces| self.renew(pieces))?;
        Ok(Some(late))
    }

    /// Reflects it off each feature that it is striking. Says whether there was any.
    fn bounce(&mut self) -> Result<bool, String> {
        let (numbers, mut rows) = (self.numbers(self.poses), Vec::new());
        for (&pieces, manifold) in &self.manifolds {
            for feature in manifold.features() {
                let touch = self.touch(pieces, feature, &numbers);
                require!(
                    touch.gap > -20.0 * SLACK * self.scale,
                    "{feature:?} has the gap {:e}",
                    touch.gap / self.scale
                );
                let normal = Vector::from(touch.normal.0) * if self.is_swapped { -1.0 } else { 1.0 };
                let arm = Vector::from(touch.point.0) / self.scale - self.poses[0].translation.vector;
                if touch.gap < 1e-11 * self.scale {
                    self.check_derivatives(pieces, feature, normal.dot(&(self.velocity + self.spin.cross(&arm))))?;
                    rows.push((normal, arm.cross(&normal)));
                }
            }
        }
        let speed = |it: &Self, (normal, moment): &(Vector, Vector)| normal.dot(&it.velocity) + moment.dot(&it.spin);
        if rows.iter().all(|row| speed(self, row) > 1e-3) {
            return Ok(false);
        }
        let distance = plain::distance(self.kinds, self.poses);
        require!(distance.abs() < 1e-8, "they strike at the distance {distance:e}");
        self.check_points()?;
        for row in rows.iter().cycle().take(200) {
            let impulse = (-speed(self, row)).max(0.0) + (0.3 - speed(self, row).max(0.0)).max(0.0);
            let impulse = impulse / (1.0 + row.1.norm_squared() / INERTIA);
            self.velocity += row.0 * impulse;
            self.spin += row.1 * (impulse / INERTIA);
        }
        let excess = (self.velocity.norm() / 2.0).max(self.spin.norm() / 4.0).max(1.0);
        (self.velocity, self.spin) = (self.velocity / excess, self.spin / excess);
        Ok(true)
    }

    fn check_distance(&self) -> Result<(), String> {
        let (numbers, plain) = (self.numbers(self.poses), plain::distance(self.kinds, self.poses));
        let poses = [0, 1].map(|collider| collision::Pose::of(&numbers, collider));
        let found = self.world.distance(Pair { set: 0, members: [0, 1] }, poses) / self.scale;
        require!(plain > -1e-8, "they overlap by {:e}", -plain);
        // Apart, the plain one falls short in space, and is only of the first order between profiles.
        let allowed = match self.kinds.each_ref().map(|kind| &kind.figure) {
            [Figure::Profile(..), Figure::Profile(..)] => 0.6 * plain,
            _ if self.kinds[0].plane => 0.0,
            _ => 0.1 * plain,
        };
        require!((found - plain).abs() < allowed + 1e-8, "the distance is {found}, not {plain}");
        Ok(())
    }

    /// A little later they overlap, and time-stepping must see that.
    fn check_points(&self) -> Result<(), String> {
        let (poses, mut near, mut points) = (self.after(4e-3), Vec::new(), Vec::new());
        let (numbers, depth) = (self.numbers(poses), -plain::distance(self.kinds, poses));
        BroadPhase::default().near(&self.world, &numbers, &[0.0; 24], 1e-3, &mut near);
        for &pieces in &near {
            self.world
                .points(pieces, &numbers, 0.01 * self.scale, Default::default(), &mut points)
                .map_err(|error| error.message)?;
        }
        let least = |gaps: &mut dyn Iterator<Item = f64>| -gaps.fold(0.0, f64::min) / self.scale;
        let deepest = least(&mut points.iter().map(|point| point.1.gap));
        let separation = least(&mut near.iter().map(|&pieces| self.world.separation(pieces, &numbers)));
        let is_right = |found: f64| found > 0.3 * depth && found < 5.0 * depth;
        require!(
            depth < 1e-3 || is_right(deepest) && is_right(separation),
            "at the depth {depth:e}, the points have {deepest:e} and the pieces {separation:e}"
        );
        Ok(())
    }

    fn check_derivatives(&self, pieces: Pieces, feature: &Feature, speed: f64) -> Result<(), String> {
        fn parts<T: Copy>(touch: Touch<T>) -> Vec<T> {
            [&[touch.gap][..], &touch.point.0, &touch.normal.0].concat()
        }
        let exact = |flight: &Self| {
            let (numbers, first, second) = (flight.numbers(flight.poses), flight.rates(1), flight.rates(2));
            let number = |i: usize| Dual {
                value: Dual { value: numbers[i], slope: first[i] },
                slope: Dual { value: first[i], slope: second[i] },
            };
            parts(self.world.touch(
                pieces,
                feature,
                [0, 12].map(|start| collision::Pose::from_fn(|i| number(start + i))),
            ))
        };
        let (now, step) = (exact(self), 1e-5);
        require!(
            (now[0].value.slope / self.scale - speed).abs() < 1e-7,
            "{feature:?} does not close at its point's speed"
        );
        let [before, after] =
            [-step, step].map(|time| parts(self.touch(pieces, feature, &self.numbers(self.after(time)))));
        let units = [self.scale, self.scale, self.scale, self.scale, 1.0, 1.0, 1.0];
        // Differences say nothing where it is about to become singular.
        if now
            .iter()
            .zip(units)
            .any(|(part, unit)| part.slope.slope.abs().max(part.value.slope.powi(2) / unit) > 1e3 * unit)
        {
            return Ok(());
        }
        for (index, unit) in units.into_iter().enumerate() {
            let (Dual { value: Dual { value, slope }, slope: Dual { slope: bend, .. } }, before, after) =
                (now[index], before[index], after[index]);
            let errors =
                [(after - before) / (2.0 * step) - slope, (after + before - 2.0 * value) / (step * step) - bend];
            let allowed = [1e-5 * unit, 1e-2 * (unit + bend.abs())];
            require!(
                errors[0].abs() < allowed[0] && errors[1].abs() < allowed[1],
                "part {index} of {feature:?} is off by {errors:?}"
            );
        }
        Ok(())
    }
}
