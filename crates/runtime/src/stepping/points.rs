//! The sites of the contact points that are found at run time.

use dalembert_collision::{Dual, Feature, Pieces, Spokes, Touch, Vector, World};
use dalembert_system::{Diagnostic, PairQuantity};

use super::chunks::Chunks;
use super::colliders::{Colliders, Twist, poses};
use super::gates::Gates;
use super::neighbourhood::{Neighbourhood, Neighbours};
use super::sites::{Kinematics, Law, Owner, Sites, Span, hunt_crossley};
use super::solver::Normal;
use crate::equations::Equations;
use crate::hybrid::Push;
use crate::linear::{largest, zero};
use crate::scales::Scales;
use crate::spring_jumps::SpringJumps;
use crate::state::{FLUSH, State};

/// Pieces take part if they may come within this share of their size.
const MARGIN: f64 = 0.002;

/// A point that moves by less than this share of its pieces' size in a step has too little bend to be worth finding.
const SLOW: f64 = 3e-4;

/// A point races if a step takes it over this share of the size, and this many times as far as its bodies move.
const RACING: (f64, f64) = (0.5, 20.0);

/// A point whose features have changed is still the same one within this share of its pieces' size.
const SAME_POINT: f64 = 0.02;

#[derive(Clone, Copy)]
struct Point {
    pieces: Pieces,
    colliders: [usize; 2],
    feature: Feature,
    position: Vector,
    /// The normal, and two tangents.
    axes: [Vector; 3],
    /// On the first member, once solved.
    force: Vector,
}

/// Features, each with its pieces; ascending by those.
#[derive(Clone, Default)]
struct Features {
    pieces: Vec<Pieces>,
    features: Vec<Feature>,
}

impl Features {
    fn pairs(&self) -> impl Iterator<Item = Pieces> {
        self.pieces.chunk_by(|a, b| a == b).map(|same| same[0])
    }

    fn of(&self, pieces: Pieces) -> &[Feature] {
        &self.features[self.pieces.partition_point(|&it| it < pieces)..self.pieces.partition_point(|&it| it <= pieces)]
    }
}

#[derive(Clone, Default)]
pub(super) struct Points {
    colliders: Colliders,
    /// For the steps; and for the stored energy, so that asking for that at a row changes no step.
    neighbourhoods: [Neighbourhood; 2],
    found: Vec<(Feature, Touch<f64>)>,
    /// Those of this step, whose sites come last; and those that pushed in the step before. Both ascend by their pieces.
    points: Vec<Point>,
    loaded: Vec<Point>,
    /// The compliant ones of this step, and of the step before.
    sprung: Features,
    known: Features,
    /// Whether the step before led to the start of this one.
    is_unbroken: bool,
    /// The spokes of the caps that their load was about to tip over a chord; ascending.
    turned: Vec<(Pieces, Spokes)>,
    /// The least margin that any near pieces had.
    margin: f64,
    /// Poses at some other time than the middle.
    poses: Vec<f64>,
}

impl Points {
    /// Before a new step.
    pub(super) fn begin(&mut self) {
        self.colliders.begin();
        self.known.pieces.clone_from(&self.sprung.pieces);
        self.known.features.clone_from(&self.sprung.features);
    }

    /// After a jump in the state.
    pub(super) fn disturb(&mut self) {
        self.is_unbroken = false;
    }

    /// For a step that is kept, takes note of the compliant points that have come or gone.
    pub(super) fn note_jumps(&mut self, state: &State, gates: &Gates, jumps: &mut SpringJumps) {
        let was_unbroken = std::mem::replace(&mut self.is_unbroken, true);
        let Some(world) = state.world().filter(|_| was_unbroken) else { return };
        let gone = self.known.pairs().filter(|&it| self.sprung.of(it).is_empty() && !gates.is_pair_off(world.pair(it)));
        for pieces in self.sprung.pairs().chain(gone) {
            jumps.note(state, &self.colliders.poses, pieces, [self.known.of(pieces), self.sprung.of(pieces)]);
        }
    }

    /// Where pairs have pushed in the last step.
    pub(super) fn pushes<'a>(&'a self, state: &'a State) -> impl Iterator<Item = Push> {
        self.loaded.iter().filter_map(|point| Some(Push::Pair(state.world()?.pair(point.pieces), point.position.0)))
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
        let near = self.neighbourhoods[0].near(world, &self.colliders.poses, &self.colliders.swings, MARGIN);
        self.points.clear();
        self.sprung.pieces.clear();
        self.sprung.features.clear();
        self.margin = f64::INFINITY;
        let (constants, mut earlier) = (at.state.constants(), &self.loaded[..]);
        for neighbours in near.iter().filter(|it| !gates.is_pair_off(it.pair)) {
            let Neighbours { pieces, pair, colliders: both, size, reach } = *neighbours;
            let (a, b) = (self.colliders.all[both[0]].bounds, self.colliders.all[both[1]].bounds);
            let set = &at.state.description().collisions.sets[pair.set];
            let within =
                |levers: [f64; 2]| MARGIN * size + span.ahead * (a[0] + b[0] + a[1] * levers[0] + b[1] * levers[1]);
            let origins = [self.colliders.origin(both[0]), self.colliders.origin(both[1])];
            // A wall has no reach of its own, and turns about an origin that may be far away.
            let reach = reach + (origins[0] - origins[1]).length();
            self.margin = self.margin.min(MARGIN * size);
            self.found.clear();
            earlier = &earlier[earlier.iter().take_while(|it| it.pieces < pieces).count()..];
            let own = &earlier[..earlier.iter().take_while(|it| it.pieces == pieces).count()];
            let turned = self.turned.binary_search_by_key(&pieces, |it| it.0).map(|index| self.turned[index].1);
            let spokes = turned.unwrap_or_else(|_| Spokes::of(own.iter().map(|it| &it.feature)));
            let far = within([reach; 2]) + f64::EPSILON * reach;
            world.points(pieces, &self.colliders.poses, far, (spokes, self.known.of(pieces)), &mut self.found)?;
            let law = Law {
                restitution: constants[set.restitution],
                mu: set.friction.map_or(0.0, |slot| constants[slot]),
                compliance: set.law.compliance.map(|it| hunt_crossley(it, constants)),
            };
            for &(feature, touch) in &self.found {
                let levers = [touch.point - origins[0], touch.point - origins[1]];
                // Turning moves a point along the normal only by its lever across it.
                let across =
                    |lever: Vector| lever.cross(touch.normal).length() + span.ahead * (a[1] + b[1]) * lever.length();
                if touch.gap > within([across(levers[0]), across(levers[1])]) + f64::EPSILON * reach {
                    continue;
                }
                let point = Point {
                    pieces,
                    colliders: both,
                    feature,
                    position: touch.point,
                    axes: axes(touch.normal),
                    force: Vector::default(),
                };
                let (first, mut kinematics) = (
                    sites.problem.tiles.len(),
                    kinematics(&self.colliders, world, neighbours, (&point, touch.gap), levers, span),
                );
                self.colliders.add_rows(both[0], levers[0], point.axes, &mut sites.problem.tiles, first);
                self.colliders.add_rows(
                    both[1],
                    levers[1],
                    [-point.axes[0], -point.axes[1], -point.axes[2]],
                    &mut sites.problem.tiles,
                    first,
                );
                let lever = reach + origins[0].length();
                if law.compliance.is_none()
                    && self.colliders.is_flush(both, lever, &sites.problem.tiles[first..])
                    && kinematics.drives[0].abs() * span.length <= FLUSH * lever
                {
                    sites.problem.tiles.truncate(first);
                    continue;
                }
                if size == 0.0 {
                    kinematics.size = scales.sizes().extent().unwrap_or_else(|| largest(scales.sizes().units()));
                }
                let (impulse, [n, x, y]) = (last_force(own, &point, &self.found, size) * span.length, point.axes);
                sites.add_contact(kinematics, [n.dot(impulse), x.dot(impulse), y.dot(impulse)], law, span);
                self.points.push(point);
                if law.compliance.is_some() {
                    self.sprung.pieces.push(pieces);
                    self.sprung.features.push(feature);
                }
            }
        }
        Ok(())
    }

    /// Once solved, whether some collider now moves further than its contacts were looked for.
    pub(super) fn have_outrun(&mut self, sites: &Sites, span: Span) -> bool {
        let leeway = if self.margin.is_finite() { self.margin / (2.0 * span.ahead) } else { 0.0 };
        self.colliders.have_outrun(&sites.problem, leeway)
    }

    /// Once the forces are taken, turns the spokes of caps to face them. Returns whether any needed that.
    pub(super) fn turn_spokes(&mut self, state: &State) -> bool {
        let Some(world) = state.world() else { return false };
        self.turned.clear();
        for own in self.loaded.chunk_by(|a, b| a.pieces == b.pieces) {
            let (pieces, spokes) = (own[0].pieces, Spokes::of(own.iter().map(|it| &it.feature)));
            let loads = own.iter().map(|it| (it.position, it.axes[0].dot(it.force)));
            self.turned.extend(world.turn_spokes(pieces, &self.colliders.poses, spokes, loads).map(|it| (pieces, it)));
        }
        !self.turned.is_empty()
    }

    /// Once solved, fails if a compliant point will be too deep at the next middle for its side to be told.
    pub(super) fn check_depths(&self, state: &State, sites: &Sites, span: Span) -> Result<(), Diagnostic> {
        let Some(world) = state.world() else { return Ok(()) };
        let own = self.points.iter().zip(sites.kinematics.len() - self.points.len()..);
        own.filter(|it| matches!(sites.problem.sites[it.1].normal, Normal::Compliant(_))).try_for_each(
            |(point, site)| {
                world.check_depth(point.pieces, -sites.kinematics[site].gap - span.ahead * sites.final_speeds(site)[0])
            },
        )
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
            for (collider, force) in point.colliders.into_iter().zip([point.force, -point.force]) {
                let moment = (point.position - self.colliders.origin(collider)).cross(force);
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

    /// The place and the force of each that is loaded.
    pub(super) fn forces(&self) -> Vec<[[f64; 3]; 2]> {
        self.loaded.iter().map(|point| [point.position.0, point.force.0]).collect()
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
        let near = self.neighbourhoods[1].near(world, &self.poses, &self.colliders.swings, 0.0);
        for &Neighbours { pieces, pair, .. } in near.iter().filter(|it| !gates.is_pair_off(it.pair)) {
            let Some(compliance) = sets[pair.set].law.compliance else { continue };
            self.found.clear();
            world.points(pieces, &self.poses, 0.0, (Spokes::default(), self.sprung.of(pieces)), &mut self.found)?;
            energy +=
                self.found.iter().map(|it| hunt_crossley(compliance, state.constants()).energy(-it.1.gap)).sum::<f64>();
        }
        Ok(energy)
    }
}

/// Of a point with this gap, and these levers from its colliders' origins.
#[inline]
fn kinematics(
    colliders: &Colliders,
    world: &World,
    &Neighbours { pieces, pair, colliders: both, size, .. }: &Neighbours,
    (point, gap): (&Point, f64),
    levers: [Vector; 2],
    span: Span,
) -> Kinematics {
    let (a, b, [normal, x, y]) = (&colliders.all[both[0]], &colliders.all[both[1]], point.axes);
    let relative = |a: Twist, b: Twist| a[0] + a[1].cross(levers[0]) - b[0] - b[1].cross(levers[1]);
    let along = |vector: Vector| [normal.dot(vector), x.dot(vector), y.dot(vector)];
    let (velocity, mut biases) = (relative(a.twist, b.twist), along(relative(a.bias, b.bias)));
    let square = |[velocity, spin]: Twist, lever: Vector| velocity.dot(velocity) + spin.dot(spin) * lever.dot(lever);
    if square(a.twist, levers[0]) + square(b.twist, levers[1]) > (SLOW * size / span.ahead).powi(2) {
        let touch =
            world.touch(pieces, &point.feature, [colliders.moving_pose(both[0]), colliders.moving_pose(both[1])]);
        let slope = |Vector([x, y, z]): Vector<Dual<f64>>| Vector([x.slope, y.slope, z.slope]);
        let travel = slope(touch.point);
        let carried = along(a.twist[1].cross(travel - a.twist[0]) - b.twist[1].cross(travel - b.twist[0]));
        let turning = slope(touch.normal).dot(velocity);
        // Features that are all but degenerate, as parallel edges are, race. Their slopes do not hold for a step.
        let rate = slope(touch.normal).length() * size + (travel - a.twist[0] - a.twist[1].cross(levers[0])).length();
        let stir = velocity.length() + (a.twist[1].length() + b.twist[1].length()) * size;
        let races = size > 0.0 && rate * span.ahead > RACING.0 * size && rate > RACING.1 * stir;
        if (carried[0] + turning).is_finite() && !races {
            biases = [biases[0] + carried[0] + turning, biases[1] + carried[1], biases[2] + carried[2]];
        }
    }
    let drives = along(relative(a.drive, b.drive));
    Kinematics { owner: Owner::Pair(pair), gap, size, speeds: along(velocity), drives, biases }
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
