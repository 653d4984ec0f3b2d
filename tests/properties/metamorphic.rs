//! The same physics must give the same answer, in any units, at any place, speed and time, and beside any other body.
//!
//! Each seed draws a planar mechanism and a set of bodies that tumble in space. Every view of one reports the same
//! dimensionless outputs. `METAMORPHIC_SEED` and `METAMORPHIC_COUNT` choose the seeds.

mod planar;
mod sketch;
mod tumbling;

use dalembert::{Error, Method, Model, Options};
use serde_json::Value;

/// The largest difference that counts as the same answer.
const AGREEMENT: f64 = 1e-4;

/// A model is ill-conditioned, and skipped, if a change of this share in its start moves it by a tenth of that.
const NUDGE: f64 = 1e-7;

/// A run that needs more steps or events has stalled; most need a hundred.
const STALLED: u64 = 20_000;

/// One way to write down, and to run, a given mechanism.
#[derive(Clone, Copy)]
struct View {
    /// The factors on masses, lengths and times.
    units: [f64; 3],
    /// The place, the angle and the speed of the ground, and the starting time.
    offset: f64,
    angle: f64,
    boost: f64,
    late: f64,
    is_shuffled: bool,
    is_resumed: bool,
    /// The factors on the mass and the size of a ball that touches none of the other bodies.
    neighbour: Option<[f64; 2]>,
    nudge: f64,
    method: Method,
    tolerance: Option<f64>,
}

const PLAIN: View = View {
    units: [1.0; 3],
    offset: 0.0,
    angle: 0.0,
    boost: 0.0,
    late: 0.0,
    is_shuffled: false,
    is_resumed: false,
    neighbour: None,
    nudge: 0.0,
    method: Method::Auto,
    tolerance: None,
};

const REFERENCE: View = View { tolerance: Some(1e-10), ..PLAIN };

const VIEWS: &[(&str, View)] = &[
    ("plain", PLAIN),
    ("light", View { units: [1e-12, 1.0, 1.0], ..PLAIN }),
    ("heavy", View { units: [1e12, 1.0, 1.0], ..PLAIN }),
    ("small", View { units: [1.0, 1e-6, 1.0], ..PLAIN }),
    ("large", View { units: [1.0, 1e6, 1.0], ..PLAIN }),
    ("quick", View { units: [1.0, 1.0, 1e-6], ..PLAIN }),
    ("slow", View { units: [1.0, 1.0, 1e6], ..PLAIN }),
    ("light, small and quick", View { units: [1e-12, 1e-6, 1e-6], ..PLAIN }),
    ("small and slow", View { units: [1.0, 1e-6, 1e6], ..PLAIN }),
    ("heavy, large and slow", View { units: [1e12, 1e6, 1e6], ..PLAIN }),
    ("far", View { offset: 1e3, ..PLAIN }),
    ("rotated", View { angle: 0.7, ..PLAIN }),
    ("boosted", View { boost: 100.0, ..PLAIN }),
    ("late", View { late: 86_400.0, ..PLAIN }),
    ("reordered", View { is_shuffled: true, ..PLAIN }),
    ("resumed", View { is_resumed: true, ..PLAIN }),
    ("implicit", View { method: Method::Implicit, ..PLAIN }),
    ("beside a heavy body", View { neighbour: Some([1e12, 1.0]), ..PLAIN }),
    ("beside a large body", View { neighbour: Some([1.0, 1e12]), ..PLAIN }),
];

/// The text of the model that a seed draws, in a view.
type Family = fn(u64, View) -> String;

struct Answer {
    /// In the order of their names.
    outputs: Vec<f64>,
    is_warned: bool,
}

impl Answer {
    fn difference(&self, other: &Self) -> f64 {
        assert_eq!(self.outputs.len(), other.outputs.len());
        self.outputs.iter().zip(&other.outputs).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    }
}

/// Runs for one unit of time.
fn simulate(family: Family, seed: u64, view: View) -> Result<Answer, Error> {
    let (model, second) = (Model::parse("metamorphic", &family(seed, view))?, view.units[2]);
    let options = Options::new().method(view.method).max_steps(STALLED).max_events(STALLED);
    let options = view.tolerance.into_iter().fold(options, Options::tolerance);
    let (mut simulation, mut is_warned) = (model.start(&options)?, false);
    if view.is_resumed || view.late > 0.0 {
        let cut = if view.is_resumed { 0.1 + 0.8 * fastrand::Rng::with_seed(seed).f64() } else { 1.0 / 1024.0 };
        simulation.advance_to(cut * second)?;
        is_warned = !simulation.warnings().is_empty();
        // A model has no starting time, so the saved clocks are put forward.
        let mut saved: Value = serde_json::from_str(&simulation.save()).unwrap();
        let delay = |t: &mut Value| *t = (t.as_f64().unwrap() + view.late).into();
        delay(&mut saved["t"]);
        saved["last_ticks"].as_object_mut().into_iter().flat_map(|ticks| ticks.values_mut()).for_each(delay);
        simulation = model.resume(&saved.to_string(), &options.set("t0", view.late).duration(view.late + second))?;
    }
    simulation.advance_to(view.late + second)?;
    let mut names = model.columns();
    names.retain(|name| name.starts_with("out_"));
    names.sort_unstable();
    let outputs = names.into_iter().map(|name| simulation.get(name)).collect::<Result<_, _>>()?;
    Ok(Answer { outputs, is_warned: is_warned || !simulation.warnings().is_empty() })
}

/// What went wrong in each view; none if the model is not fit to compare.
fn faults(family: Family, seed: u64) -> Option<Vec<String>> {
    let answers = [REFERENCE, View { nudge: NUDGE, ..REFERENCE }].map(|view| simulate(family, seed, view));
    let reference = match answers {
        [Ok(reference), Ok(nudged)] => (reference.difference(&nudged) <= AGREEMENT / 10.0).then_some(reference)?,
        [Err(error), _] | [_, Err(error)] if error.to_string().contains("lifts off the pulley") => return None,
        [Err(error), _] | [_, Err(error)] => return Some(vec![format!("seed {seed}, as drawn: {error}")]),
    };
    let fault = |&(name, view): &(&str, View)| match simulate(family, seed, view) {
        Ok(answer) if answer.difference(&reference) <= AGREEMENT => None,
        // A doubt about the motion itself excuses a view, but one that only the view raises does not.
        Ok(answer) if answer.is_warned && reference.is_warned => None,
        Ok(answer) => {
            let manner = if answer.is_warned { "with a warning" } else { "silently" };
            Some(format!("seed {seed}, {name}: differs by {:.1e}, {manner}", answer.difference(&reference)))
        }
        Err(error) => Some(format!("seed {seed}, {name}: {error}")),
    };
    Some(VIEWS.iter().filter_map(fault).collect())
}

/// The text of a random model of each family, as it is drawn.
pub(crate) fn drawn(seed: u64) -> [String; 2] {
    [planar::text(seed, PLAIN), tumbling::text(seed, PLAIN)]
}

fn check(family: Family, usual_count: u64) {
    let setting = |name: &str, usual: u64| std::env::var(name).map_or(usual, |text| text.parse().expect(name));
    let (first, count) = (setting("METAMORPHIC_SEED", 0), setting("METAMORPHIC_COUNT", usual_count));
    let compared: Vec<Vec<String>> = (first..first + count).filter_map(|seed| faults(family, seed)).collect();
    let faults = compared.concat();
    assert!(faults.is_empty(), "{} faults in {} models:\n{}", faults.len(), compared.len(), faults.join("\n"));
    assert!(2 * compared.len() as u64 >= count, "only {} of {count} models were fit to compare", compared.len());
}

#[test]
fn a_planar_mechanism_moves_the_same_in_every_view() {
    check(planar::text, 12);
}

#[test]
fn tumbling_bodies_move_the_same_in_every_view() {
    check(tumbling::text, 4);
}
