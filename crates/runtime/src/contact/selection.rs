//! Picks the mode in which the motion goes on from an instant.

use super::{Condition, ContactIsland, ContactSpace, Effort, Halt, Loading, Normal, Tangential};
use crate::equations::Rows;
use crate::linear::{direction, dot, length, pair};
use crate::scales::Scales;
use crate::state::{FrictionMode, Mode, State};

/// A located stop can be left this many times the usual rest off zero, by the projection that follows it.
const LOCATED: f64 = 100.0;

/// Time is rounded too: a flight that lasts no more than this share of it cannot be told from none.
const SHORTEST_FLIGHT: f64 = 256.0 * f64::EPSILON;

/// The contacts that are closed, that were found to arrive, or whose gap is shut; ascending.
pub(crate) fn touching(state: &State, scales: &Scales, mode: &Mode, arriving: &[usize]) -> Vec<usize> {
    let mut touching = Vec::new();
    state.guards().each_near(0.0, |contact, gap| {
        if gap <= 0.0 || (gap <= scales.gap_length(state, contact) && gap <= scales.shut(state, contact)) {
            touching.push(contact);
        }
    });
    touching.extend(arriving.iter().chain(mode.closed()));
    touching.sort_unstable();
    touching.dedup();
    touching
}

/// The direction of a friction's slip, unless that is at rest. `has_stopped` says that its end has been located.
pub(crate) fn slip_direction(rows: &Rows, scales: &Scales, friction: usize, has_stopped: bool) -> Option<[f64; 2]> {
    let (slip, rest) = (rows.slip(friction), scales.rest(rows, friction));
    (length(slip) > rest * if has_stopped { LOCATED } else { 1.0 }).then(|| direction(slip))
}

/// A mode, and what must be done to enter it.
pub(crate) struct Selection {
    pub(crate) mode: Mode,
    /// The contacts whose last bounces are left out.
    pub(crate) bounces: Vec<LastBounce>,
    /// After this, the choice should be made again.
    pub(crate) halt: Option<Halt>,
    /// Why an island has no mode, if one has none. Its contacts are left open.
    pub(crate) blocked: Option<Blocked>,
}

pub(crate) struct LastBounce {
    pub(crate) contact: usize,
    /// How long this flight would have lasted, and the energy that it has.
    pub(crate) flight: f64,
    pub(crate) energy: f64,
}

/// No finite forces obey the laws.
#[derive(Default)]
pub(crate) struct Blocked {
    /// A row of each island that has none, ascending.
    pub(crate) rows: Vec<usize>,
    /// The sliding contacts that lock themselves.
    pub(crate) locking: Vec<usize>,
}

/// Chooses among the sites of a space. `stopping` are frictions whose slip was found to end. `forces` has a guess at
/// each row's force, and is brought up to date.
pub(crate) fn select_mode(space: &ContactSpace, scales: &Scales, stopping: &[usize], forces: &mut [f64]) -> Selection {
    let (rows, state) = (space.rows(), space.equations().state);
    let slide = |friction: usize| slip_direction(&rows, scales, friction, stopping.contains(&friction));
    let mut choice = Choice {
        space,
        scales,
        closed: Vec::new(),
        frictions: Vec::new(),
        bounces: Vec::new(),
        impulses: None,
        work: 0.0,
        blocked: None,
    };
    let unopposed = space.unopposed();
    for island in space.islands(|_| true) {
        choice.decide(Loading::new(space, (&island, &unopposed), scales, slide), forces);
    }
    let Choice { closed, frictions, bounces, impulses, work, mut blocked, .. } = choice;
    blocked.iter_mut().for_each(|blocked| blocked.rows.sort_unstable());
    let halt = impulses.map(|impulses| space.halt(&impulses, work));
    Selection { mode: Mode::new(state.description(), closed, frictions), bounces, halt, blocked }
}

/// The selection, as it is gathered from the islands.
struct Choice<'a> {
    space: &'a ContactSpace<'a>,
    scales: &'a Scales,
    closed: Vec<usize>,
    frictions: Vec<(usize, FrictionMode)>,
    bounces: Vec<LastBounce>,
    impulses: Option<Vec<f64>>,
    work: f64,
    blocked: Option<Blocked>,
}

/// An island's speeds, and what each site's are compared with. All are scaled.
struct Speeds {
    now: Vec<f64>,
    steady: Vec<f64>,
    shut: Vec<f64>,
    shortest_flight: f64,
}

impl Speeds {
    fn new(space: &ContactSpace, scales: &Scales, island: &ContactIsland) -> Self {
        let (rows, state) = (space.rows(), space.equations().state);
        let each = |value: &dyn Fn(usize, usize) -> f64| {
            let sites = island.sites.iter().map(|site| (site.contact, site.places.start));
            sites
                .map(|(contact, place)| contact.map_or(0.0, |it| value(it, island.rows[place]) * island.weights[place]))
                .collect()
        };
        let (steady, shut) =
            (each(&|_, row| scales.steady(&rows, row)), each(&|contact, _| scales.shut(state, contact)));
        Self { now: space.speeds(island), steady, shut, shortest_flight: SHORTEST_FLIGHT * state.time().abs() }
    }

    /// How fast a site's contact parts, if it does so faster than steadily.
    fn parting(&self, island: &ContactIsland, site: usize) -> Option<f64> {
        island.sites[site].normal().map(|place| self.now[place]).filter(|speed| speed.abs() > self.steady[site])
    }

    /// Whether a contact that parts at this speed, and is pressed back at this acceleration, would not get clear.
    fn is_last(&self, site: usize, speed: f64, pressing: f64) -> bool {
        speed > 0.0 && (speed * speed <= 2.0 * self.shut[site] * pressing || speed <= self.shortest_flight * pressing)
    }
}

impl Choice<'_> {
    fn decide(&mut self, mut loading: Loading, forces: &mut [f64]) {
        let (island, size) = (loading.island, loading.size);
        let speeds = Speeds::new(self.space, self.scales, island);
        let may_stay = |site: usize| speeds.parting(island, site).is_none_or(|speed| speeds.is_last(site, speed, size));
        // A flush point bears nothing, and closing it would only add redundant rows.
        let (rows, state) = (self.space.rows(), self.space.equations().state);
        let is_flush = |row: usize| {
            state.point_of_row(row).is_some() && rows.bias(row) == 0.0 && rows.entries(row).iter().all(|&it| it == 0.0)
        };
        loading.conditions.retain(|it| may_stay(it.site) && !is_flush(island.rows[island.sites[it.site].places.start]));
        while !loading.conditions.is_empty() {
            let Some(solved) = loading.solve_preferring_open(forces) else { return self.block(&loading, &speeds) };
            solved.write_forces(forces);
            let active: Vec<(Condition, FrictionMode)> =
                solved.active().map(|(&condition, mode)| (condition, mode)).collect();
            let pressed = solved.forces().to_vec();
            let parting: Vec<usize> =
                active.iter().map(|it| it.0.site).filter(|&site| speeds.parting(island, site).is_some()).collect();
            let halting = (!parting.is_empty()).then(|| halting_among(&loading, &speeds, &active)).flatten();
            let leaving = leaving(island, &speeds, &parting, &pressed, halting.as_deref());
            if !leaving.is_empty() {
                loading.conditions.retain(|condition| !leaving.contains(&condition.site));
                continue;
            }
            for (site, mode) in active.iter().map(|(condition, mode)| (&island.sites[condition.site], *mode)) {
                self.closed.extend(site.contact);
                self.frictions.extend(site.friction.map(|friction| (friction, mode)));
            }
            if let Some(impulses) = halting {
                for site in parting.iter().map(|&site| &island.sites[site]) {
                    let (place, contact) = (site.places.start, site.contact.expect("only contacts part"));
                    let (flight, energy) =
                        (-2.0 * impulses[place] / pressed[place], -impulses[place] * speeds.now[place] / 2.0);
                    self.bounces.push(LastBounce { contact, flight: if flight > 0.0 { flight } else { 0.0 }, energy });
                }
                self.halt(island, &speeds, &impulses);
            }
            return;
        }
    }

    /// Redundant rows that still move a little ask for accelerations that disagree, which can wedge friction.
    fn block(&mut self, loading: &Loading, speeds: &Speeds) {
        let island = loading.island;
        let as_it_is = |condition: &Condition| match condition.tangential {
            Tangential::Sliding(direction, _) => (*condition, FrictionMode::Slip(direction)),
            _ => (*condition, FrictionMode::Stick),
        };
        let is_moving = loading.conditions.iter().any(|condition| speeds.parting(island, condition.site).is_some());
        let active = Vec::from_iter(loading.conditions.iter().map(as_it_is));
        if let Some(impulses) = is_moving.then(|| halting_impulses(island, speeds, &active, &[])).flatten() {
            self.halt(island, speeds, &impulses);
        }
        let blocked = self.blocked.get_or_insert_default();
        blocked.rows.push(island.rows[0]);
        blocked.locking.extend(loading.self_locking());
    }

    fn halt(&mut self, island: &ContactIsland, speeds: &Speeds, impulses: &[f64]) {
        let all = &mut self.impulses.get_or_insert_with(|| self.space.zeros())[island.places.clone()];
        island.sites.iter().flat_map(|site| site.places.clone()).for_each(|place| all[place] = impulses[place]);
        self.work += dot(all, &speeds.now) + dot(all, &island.response(all)) / 2.0;
    }
}

/// The impulses that bring the active sites to rest, and drive none of the others shut. A contact that parts because
/// another beside it has taken over its load is not bouncing, and these impulses are then large.
fn halting_among(loading: &Loading, speeds: &Speeds, active: &[(Condition, FrictionMode)]) -> Option<Vec<f64>> {
    let island = loading.island;
    let impulses = halting_impulses(island, speeds, active, &[])?;
    let change = island.response(&impulses);
    let is_driven_shut = |&site: &usize| {
        let approaches = |place: usize| change[place] < 0.0 && speeds.now[place] + change[place] < -speeds.steady[site];
        island.sites[site].normal().is_some_and(approaches) && active.iter().all(|it| it.0.site != site)
    };
    let stops = Vec::from_iter(loading.conditions.iter().map(|it| it.site).filter(is_driven_shut));
    if stops.is_empty() { Some(impulses) } else { halting_impulses(island, speeds, active, &stops) }
}

/// The impulses that bring the active sites to rest, while the `stops` may push. The bounces that are left out would have pressed that much less,
/// and so rubbed that much less, unless that would disturb a slip by much.
fn halting_impulses(
    island: &ContactIsland,
    speeds: &Speeds,
    active: &[(Condition, FrictionMode)],
    stops: &[usize],
) -> Option<Vec<f64>> {
    let solve = |rubs: &dyn Fn(usize) -> bool| {
        let conditions = active.iter().map(|&(Condition { site, tangential, .. }, mode)| {
            let tangential = match (tangential, mode) {
                (Tangential::Sliding(direction, _), _) if rubs(site) => Tangential::Sliding(direction, 0.0),
                (_, FrictionMode::Stick) => Tangential::Held,
                _ => Tangential::Off,
            };
            Condition { site, normal: Normal::Held, tangential }
        });
        let stops =
            stops.iter().map(|&site| Condition { site, normal: Normal::Signorini, tangential: Tangential::Off });
        let mut conditions = Vec::from_iter(conditions.chain(stops));
        conditions.sort_unstable_by_key(|it| it.site);
        island.solve_with(Effort::Lenient, &conditions, &speeds.now, None).map(|outcome| outcome.forces)
    };
    let impulses = solve(&|_| true)?;
    let is_gentle = |site: usize| {
        let slip = &island.sites[site].slip;
        slip.is_empty()
            || length(pair(slip.clone(), |place| impulses[place]))
                < 0.5 * length(pair(slip.clone(), |place| speeds.now[place]))
    };
    let mut sliding = active.iter().filter(|it| matches!(it.0.tangential, Tangential::Sliding(..)));
    if sliding.all(|it| is_gentle(it.0.site)) { Some(impulses) } else { solve(&|_| false) }
}

/// Those of the contacts that are pressed, yet `parting`, which would get clear all the same.
fn leaving(
    island: &ContactIsland,
    speeds: &Speeds,
    parting: &[usize],
    pressed: &[f64],
    halting: Option<&[f64]>,
) -> Vec<usize> {
    let Some(halting) = halting else { return parting.to_vec() };
    let place = |site: usize| island.sites[site].places.start;
    // The energy of the bounces must not lift the load by more than the gaps that count as shut.
    let excess = |&site: &usize| {
        let (impulse, speed) = (-halting[place(site)], speeds.now[place(site)]);
        impulse * speed / 2.0 - pressed[place(site)] * (speeds.shut[site] + speeds.shortest_flight * speed)
    };
    if parting.iter().map(excess).sum::<f64>() <= 0.0 {
        return Vec::new();
    }
    parting.iter().copied().filter(|site| excess(site) > 0.0 || excess(site).is_nan()).collect()
}
