//! The sites of the contact points that are found at run time.

use dalembert_collision::{BroadPhase, Feature, Pieces, Pose, Touch, Vector, World};
use dalembert_system::{Diagnostic, PairQuantity};

use super::chunks::Chunks;
use super::colliders::{Colliders, Twist, poses};
use super::gates::Gates;
use super::sites::{Kinematics, Law, Owner, Sites, Span, hunt_crossley};
use crate::equations::Equations;
use crate::linear::zero;
use crate::scales::Scales;
use crate::state::State;

/// Pieces take part if they may come within this share of their size.
const MARGIN: f64 = 0.002;

/// A point whose features have changed is still the same one within this share of its pieces' size.
const SAME_POINT: f64 = 0.02;

#[derive(Clone, Copy)]
struct Point {
    pieces: Pieces,
    feature: Feature,
    position: Vector,
    /// The normal, and two tangents.
    axes: [Vector; 3],
    /// On the first member, once solved.
    force: Vector,
}

#[derive(Clone, Default)]
pub(super) struct Points {
    colliders: Colliders,
    broad_phase: BroadPhase,
    near: Vec<Pieces>,
    found: Vec<(Feature, Touch<f64>)>,
    /// Those of this step, whose sites come last; and those that pushed in the step before. Both ascend by their pieces.
    points: Vec<Point>,
    loaded: Vec<Point>,
    /// The least margin that any near pieces had.
    margin: f64,
    /// Poses at some other time than the middle.
    poses: Vec<f64>,
}

impl Points {
    /// Before a new step.
    pub(super) fn begin(&mut self) {
        self.colliders.begin();
    }

    /// Adds the rows that [`Self::add_sites`] reads.
    pub(super) fn list_rows(&self, state: &State, rows: &mut Vec<usize>) {
        rows.extend(state.description().collisions.colliders.iter().flat_map(|it| it.twist).flatten());
    }

    pub(super) fn add_sites(
        &mut self,
        (at, scales, gates): (&Equations, &Scales, &Gates),
        chunks: &mut Chunks,
        sites: &mut Sites,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let Some(world) = at.state.world() else { return Ok(()) };
        self.colliders.follow(at, chunks, &sites.problem, span);
        self.broad_phase.near(world, &self.colliders.poses, &self.colliders.swings, MARGIN, &mut self.near);
        self.points.clear();
        self.margin = f64::INFINITY;
        let (constants, mut earlier) = (at.state.constants(), &self.loaded[..]);
        for &pieces in self.near.iter().filter(|&&pieces| !gates.is_pair_off(world.pair(pieces))) {
            let (pair, both, size) = (world.pair(pieces), world.colliders(pieces), world.size(pieces));
            let ([a, b], set) =
                (both.map(|it| self.colliders.all[it].bounds), &at.state.description().collisions.sets[pair.set]);
            let within =
                |levers: [f64; 2]| MARGIN * size + span.ahead * (a[0] + b[0] + a[1] * levers[0] + b[1] * levers[1]);
            let origins = both.map(|collider| Pose::of(&self.colliders.poses, collider).origin);
            // A wall has no reach of its own, and turns about an origin that may be far away.
            let reach = world.reach(pieces) + (origins[0] - origins[1]).length();
            self.margin = self.margin.min(MARGIN * size);
            self.found.clear();
            world.points(pieces, &self.colliders.poses, within([reach; 2]) + f64::EPSILON * reach, &mut self.found)?;
            earlier = &earlier[earlier.iter().take_while(|it| it.pieces < pieces).count()..];
            let own = &earlier[..earlier.iter().take_while(|it| it.pieces == pieces).count()];
            let law = Law {
                restitution: constants[set.restitution],
                mu: set.friction.map_or(0.0, |slot| constants[slot]),
                compliance: set.law.compliance.map(|it| hunt_crossley(it, constants)),
            };
            for &(feature, touch) in &self.found {
                let levers = origins.map(|origin| touch.point - origin);
                // Turning moves a point along the normal only by its lever across it.
                let across =
                    |lever: Vector| lever.cross(touch.normal).length() + span.ahead * (a[1] + b[1]) * lever.length();
                if touch.gap > within(levers.map(across)) + f64::EPSILON * reach {
                    continue;
                }
                let point = Point {
                    pieces,
                    feature,
                    position: touch.point,
                    axes: axes(touch.normal),
                    force: Vector::default(),
                };
                let (first, mut kinematics) = (sites.problem.tiles.len(), self.kinematics(world, &point, levers));
                self.colliders.add_rows(both[0], levers[0], point.axes, &mut sites.problem.tiles, first);
                self.colliders.add_rows(both[1], levers[1], point.axes.map(|it| -it), &mut sites.problem.tiles, first);
                kinematics.size = if size > 0.0 { size } else { scales.sizes().extent().unwrap_or(f64::INFINITY) };
                let force = last_force(own, &point, &self.found, size);
                sites.add_contact(kinematics, point.axes.map(|axis| span.length * axis.dot(force)), law, span);
                self.points.push(point);
            }
        }
        Ok(())
    }

    /// With no size.
    fn kinematics(&self, world: &World, point: &Point, levers: [Vector; 2]) -> Kinematics {
        let both = world.colliders(point.pieces);
        let touch = world.touch(point.pieces, &point.feature, both.map(|it| self.colliders.moving_pose(it)));
        let [turning, travel] = [touch.normal, touch.point].map(|it| Vector(it.0.map(|part| part.slope)));
        let [a, b] = both.map(|collider| &self.colliders.all[collider]);
        let relative = |a: Twist, b: Twist| a[0] + a[1].cross(levers[0]) - b[0] - b[1].cross(levers[1]);
        let (velocity, along) = (relative(a.twist, b.twist), |vector: Vector| point.axes.map(|axis| axis.dot(vector)));
        let carried = a.twist[1].cross(travel - a.twist[0]) - b.twist[1].cross(travel - b.twist[0]);
        let mut biases = along(relative(a.bias, b.bias) + carried);
        biases[0] += turning.dot(velocity);
        Kinematics {
            owner: Owner::Pair(world.pair(point.pieces)),
            gap: touch.gap.value,
            size: 0.0,
            speeds: along(velocity),
            drives: along(relative(a.drive, b.drive)),
            // Features that are all but degenerate, as parallel edges are, have no slopes.
            biases: biases.map(|bias| if bias.is_finite() { bias } else { 0.0 }),
        }
    }

    /// Once solved, whether some collider now moves further than its contacts were looked for.
    pub(super) fn have_outrun(&mut self, sites: &Sites, span: Span) -> bool {
        let leeway = if self.margin.is_finite() { self.margin / (2.0 * span.ahead) } else { 0.0 };
        self.colliders.have_outrun(&sites.problem, leeway)
    }

    /// Takes the forces from the solved sites, and writes the resultants and the pairs' channels among the inputs.
    pub(super) fn take_forces(&mut self, state: &mut State, sites: &Sites, span: Span) {
        let (Some(world), system) = (state.world().cloned(), state.system().clone()) else { return };
        let (collisions, layout) = (&system.description.collisions, state.layout());
        let own = &sites.problem.sites[sites.problem.sites.len() - self.points.len()..];
        self.loaded.clear();
        for (point, site) in self.points.iter().zip(own).filter(|it| it.1.impulse[0] > 0.0) {
            let ([n, x, y], [normal, a, b]) = (point.axes, site.impulse);
            self.loaded.push(Point { force: (n * normal + x * a + y * b) * span.length.recip(), ..*point });
        }
        let forces = &mut state.inputs_mut()[layout.force_range()];
        collisions.colliders.iter().flat_map(|it| it.twist).flatten().for_each(|row| forces[row] = 0.0);
        for point in &self.loaded {
            for (collider, force) in world.colliders(point.pieces).into_iter().zip([point.force, -point.force]) {
                let moment = (point.position - Pose::of(&self.colliders.poses, collider).origin).cross(force);
                for (row, part) in collisions.colliders[collider].twist.iter().zip([force.0, moment.0].as_flattened()) {
                    row.iter().for_each(|&row| forces[row] += part);
                }
            }
        }
        for (channel, input) in collisions.channels.iter().zip(layout.channel_range()) {
            let own = self.loaded.iter().filter(|point| world.pair(point.pieces) == channel.pair);
            let friction = |point: &Point| point.force - point.axes[0] * point.axes[0].dot(point.force);
            state.inputs_mut()[input] = match channel.quantity {
                PairQuantity::Gap => continue,
                PairQuantity::Force => own.fold(0.0, |sum, point| sum + point.axes[0].dot(point.force)),
                PairQuantity::Friction => own.fold(Vector::default(), |sum, point| sum + friction(point)).length(),
            };
        }
    }

    /// At the end of the step, lowers `least` to the least gap of rigid pieces. It is measured only where the sites
    /// say that it may be a new record.
    pub(super) fn note_gaps(&mut self, state: &State, sites: &Sites, least: &mut f64) {
        let Some(world) = state.world() else { return };
        let own = &sites.kinematics[sites.kinematics.len() - self.points.len()..];
        self.poses.clear();
        for (point, kinematics) in self.points.iter().zip(own) {
            let is_rigid =
                || state.description().collisions.sets[world.pair(point.pieces).set].law.compliance.is_none();
            if kinematics.gap < *least && is_rigid() {
                self.poses.is_empty().then(|| poses(state, &mut self.poses));
                *least = least.min(world.separation(point.pieces, &self.poses));
            }
        }
    }

    /// The energy in the compliant ones, at any state.
    pub(super) fn stored_energy(&mut self, state: &State, gates: &Gates) -> Result<f64, Diagnostic> {
        let (sets, mut energy) = (&state.description().collisions.sets, 0.0);
        let Some(world) = state.world().filter(|_| sets.iter().any(|it| it.law.compliance.is_some())) else {
            return Ok(0.0);
        };
        poses(state, &mut self.poses);
        zero(&mut self.colliders.swings, self.poses.len());
        self.broad_phase.near(world, &self.poses, &self.colliders.swings, 0.0, &mut self.near);
        for &pieces in self.near.iter().filter(|&&pieces| !gates.is_pair_off(world.pair(pieces))) {
            let Some(compliance) = sets[world.pair(pieces).set].law.compliance else { continue };
            self.found.clear();
            world.points(pieces, &self.poses, 0.0, &mut self.found)?;
            energy +=
                self.found.iter().map(|it| hunt_crossley(compliance, state.constants()).energy(-it.1.gap)).sum::<f64>();
        }
        Ok(energy)
    }
}

/// The force that a point had in the last step, of those `earlier` at its pieces, where all of `found` are now.
fn last_force(earlier: &[Point], point: &Point, found: &[(Feature, Touch<f64>)], size: f64) -> Vector {
    let is_left = |it: &&Point| {
        (it.position - point.position).length() <= SAME_POINT * size
            && found.iter().all(|(feature, _)| feature.key() != it.feature.key())
    };
    let same = earlier.iter().find(|it| it.feature.key() == point.feature.key());
    same.or_else(|| earlier.iter().find(is_left)).map_or(Vector::default(), |it| it.force)
}

/// For a normal in a coordinate plane, one tangent lies in that plane and the other exactly across it.
fn axes(normal: Vector) -> [Vector; 3] {
    let [x, y, z] = normal.0;
    let first = if z.abs() <= x.abs().max(y.abs()) { Vector([-y, x, 0.0]) } else { Vector([0.0, -z, y]) };
    let first = first * first.length().recip();
    [normal, first, normal.cross(first)]
}
