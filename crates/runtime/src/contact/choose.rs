//! Picks the mode in which the motion goes on from an instant.

use super::space::{Site, Space};
use super::verdict::{Loading, Verdict};
use crate::dynamics::{Dynamics, Grip, Mode, direction, length, pair};
use crate::linear::dot;

/// A time, in seconds, that is short beside any motion.
const MOMENT: f64 = 1e-5;

/// What counts as touching and as at rest. All lie well inside the run's tolerance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    /// A gap this small is shut, and a bounce no higher is the last.
    pub(crate) gap: f64,
    /// A slip this slow is at rest.
    pub(crate) slip: f64,
    /// A gap that changes by less than this share of the speeds that make it up is steady.
    pub(crate) speed_share: f64,
}

impl Thresholds {
    /// The gap that counts as shut, with the rounding of the positions.
    fn shut(&self, dynamics: &Dynamics) -> f64 {
        self.gap + 64.0 * f64::EPSILON * dynamics.position_scale(0.0)
    }

    /// The speed below which a loaded row is steady.
    pub(super) fn steady(&self, dynamics: &Dynamics, row: usize) -> f64 {
        self.speed_share * dynamics.rows.speed_scale(row, dynamics.rates()) + 1e-4 * self.slip
    }
}

/// The contacts that are closed, that were found to arrive, or whose gap is shut; ascending. After `load_guards`.
pub(crate) fn touching(dynamics: &Dynamics, arriving: &[usize], thresholds: &Thresholds) -> Vec<usize> {
    let shut = thresholds.shut(dynamics);
    let contacts = 0..dynamics.description().contacts.len();
    let mut touching: Vec<usize> = contacts.filter(|&contact| dynamics.gap(contact) <= shut).collect();
    touching.extend(arriving.iter().chain(&dynamics.mode().closed));
    touching.sort_unstable();
    touching.dedup();
    touching
}

/// A mode, and what was done to enter it.
pub(crate) struct Choice {
    pub(crate) mode: Mode,
    /// Each contact whose last bounces were left out, with the time that they would have taken.
    pub(crate) bounces: Vec<(usize, f64)>,
    /// Whether the rates changed, so that the choice should be made again.
    pub(crate) has_moved: bool,
}

/// Chooses among the touching contacts, and brings to rest the speeds that are too slow to follow. `stopping` are
/// frictions whose slip was found to end. After `load_terms`.
///
/// Where no finite forces obey the laws, fails with the sliding contacts that lock themselves.
pub(crate) fn choose_mode(
    dynamics: &mut Dynamics,
    touching: &[usize],
    stopping: &[usize],
    thresholds: &Thresholds,
) -> Result<Choice, Vec<usize>> {
    let mut candidates = touching.to_vec();
    loop {
        let given = dynamics.links.given.clone();
        let space = Space::new(dynamics, &candidates, &given);
        let speeds = space.speeds(dynamics);
        let loading = Loading::new(dynamics, space, |friction| {
            let slip = dynamics.slip(friction);
            // A located stop can be left a little off by the projection that follows it.
            let at_rest = thresholds.slip * if stopping.contains(&friction) { 100.0 } else { 1.0 };
            (length(slip) > at_rest).then(|| direction(slip))
        });
        // A contact stays in the running if, pressed shut at this acceleration, it would not get clear.
        let mut keep_slow = |acceleration: &dyn Fn(usize) -> f64| {
            let count = candidates.len();
            let normals = loading.space.sites.iter().filter_map(|site| site.normal);
            let is_slow = |&(_, place): &(usize, usize)| {
                let steady = thresholds.steady(dynamics, loading.space.rows[place]);
                (-steady..=steady.max((2.0 * thresholds.shut(dynamics) * acceleration(place)).sqrt()))
                    .contains(&speeds[place])
            };
            candidates = normals.filter(is_slow).map(|(contact, _)| contact).collect();
            candidates.len() == count
        };
        if !keep_slow(&|place| loading.acceleration_scale(place)) {
            if candidates.is_empty() && given.is_empty() {
                let mode = Mode::new(dynamics.description(), Vec::new(), Vec::new());
                return Ok(Choice { mode, bounces: Vec::new(), has_moved: false });
            }
            continue;
        }
        let Some(verdict) = loading.judge() else {
            // Redundant rows that still move a little ask for accelerations that disagree, which can wedge friction.
            if halt(dynamics, &loading, &speeds, thresholds, |_| Some(true)) {
                let mode = Mode::new(dynamics.description(), Vec::new(), Vec::new());
                return Ok(Choice { mode, bounces: Vec::new(), has_moved: true });
            }
            return Err(loading.self_locking());
        };
        if keep_slow(&|place| pressing(&loading, &verdict, place)) {
            return Ok(enter(dynamics, &loading, &verdict, &speeds, thresholds));
        }
    }
}

/// The sliding frictions that are as good as at rest, and would stick. A slip that turns as it dies away can creep
/// up on zero without ever passing it. Once the involved rows are loaded.
pub(crate) fn stopped_slips(dynamics: &mut Dynamics, thresholds: &Thresholds) -> Vec<usize> {
    let is_slow = |&friction: &usize| length(dynamics.slip(friction)) <= thresholds.slip;
    let slow: Vec<usize> = dynamics.mode().sliding().map(|(friction, _)| friction).filter(is_slow).collect();
    if slow.is_empty() || dynamics.solve().is_err() {
        return Vec::new();
    }
    let loading = Loading::of_mode(dynamics, &slow);
    let Some(verdict) = loading.judge() else { return slow };
    let mode = loading.mode(dynamics, &verdict);
    slow.into_iter().filter(|&friction| mode.grip(friction) == Grip::Stuck).collect()
}

/// The acceleration that a contact's force holds back.
fn pressing(loading: &Loading, verdict: &Verdict, place: usize) -> f64 {
    verdict.forces[place] * loading.space.coupling(place, place)
}

fn enter(
    dynamics: &mut Dynamics,
    loading: &Loading,
    verdict: &Verdict,
    speeds: &[f64],
    thresholds: &Thresholds,
) -> Choice {
    let stays = |site: &Site| !verdict.opens(site);
    let mut bounces = Vec::new();
    for (contact, place) in loading.space.sites.iter().filter(|site| stays(site)).filter_map(|site| site.normal) {
        // Each flight lasts 2u/a, and each is e times the one before.
        let restitution = dynamics.constants[dynamics.description().contacts[contact].restitution];
        let left = 2.0 * speeds[place] / (pressing(loading, verdict, place) * (1.0 - restitution));
        if left.is_finite() && speeds[place] > thresholds.steady(dynamics, loading.space.rows[place]) {
            bounces.push((contact, left));
        }
    }
    let mode = loading.mode(dynamics, verdict);
    // A slip that goes on starts best from zero. But at a dead centre it is zero while the mechanism moves at full
    // speed, and to take away its rounding would stop that. So only what friction itself could stop at once is halted.
    let halts_slip = |site: &Site| {
        let friction = length(pair(site.slip.clone(), |place| verdict.forces[place]));
        let stops = |place: usize| speeds[place].abs() <= MOMENT * friction * loading.space.coupling(place, place);
        let slip = pair(site.slip.clone(), |place| speeds[place]);
        match site.friction.map(|friction| mode.grip(friction)) {
            Some(Grip::Stuck) => true,
            // One that has set off the right way keeps its speed, or events that come soon would undo its start.
            Some(Grip::Sliding(way)) if dot(&slip, &way) > 0.999 * length(slip) => false,
            _ => site.slip.clone().all(stops),
        }
    };
    let has_moved = halt(dynamics, loading, speeds, thresholds, |site| {
        stays(site).then(|| !site.slip.is_empty() && halts_slip(site))
    });
    Choice { mode, bounces, has_moved }
}

/// Brings to rest the gaps of the sites that `chosen` has an answer for, and where it is true their slips that count
/// as at rest. Returns whether any was moving.
fn halt(
    dynamics: &mut Dynamics,
    loading: &Loading,
    speeds: &[f64],
    thresholds: &Thresholds,
    chosen: impl Fn(&Site) -> Option<bool>,
) -> bool {
    let (space, mut places) = (&loading.space, Vec::new());
    for (index, site) in space.sites.iter().enumerate() {
        let Some(with_slip) = chosen(site) else { continue };
        places.extend(
            site.places().filter(|place| (with_slip && loading.is_at_rest(index)) || !site.slip.contains(place)),
        );
    }
    let was_moving = places.iter().any(|&place| speeds[place].abs() > thresholds.steady(dynamics, space.rows[place]));
    // The bounces left out would have pressed that much less, and so rubbed that much less.
    let rubs = (0..space.sites.len()).any(|site| space.sites[site].normal.is_some() && loading.is_sliding(site));
    if let Some(impulses) = (was_moving && rubs).then(|| loading.halting_impulses(&places, speeds)).flatten() {
        space.strike(dynamics, &impulses);
        let work = space.work(dynamics, &impulses, speeds);
        dynamics.book_work(work);
    }
    if !places.is_empty() {
        let constraints = dynamics.links.constraint_rows.iter().copied();
        let rows: Vec<usize> = constraints.chain(places.iter().map(|&place| space.rows[place])).collect();
        let work = dynamics.project_rates(&rows);
        dynamics.book_work(work);
    }
    was_moving
}
