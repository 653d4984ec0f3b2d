//! Gradients agree with central differences of whole runs, or say where no derivative exists.

use dalembert::{Model, Options, Periodic, Sweep};
use fastrand::Rng;

use crate::{arms, metamorphic, model};

/// The share of a measure's size, or of its change, to which the two must agree.
const AGREEMENT: f64 = 1e-5;

/// Differences are taken with each of these nudges. Where they disagree, they cannot judge.
const NUDGES: [f64; 2] = [2e-6, 6e-6];

/// A run is cut short to about this many steps, and a model of more rates is left out.
const EFFORT: (u64, usize) = (120, 30);

#[derive(Default)]
struct Tally {
    agreed: usize,
    warned: usize,
    faults: Vec<String>,
}

impl Tally {
    /// For a few of the model's parameters and starts, over a short time.
    fn compare(&mut self, model: &Model, label: &str, rng: &mut Rng) {
        let (mut probe, variables) =
            (model.start(&Options::new()).unwrap(), [model.positions(), model.rates()].concat());
        let (start, whole) = (probe.clone(), probe.duration());
        let is_going =
            |part: &u32| probe.advance_to(0.0123 * f64::from(*part) * whole).is_ok() && probe.audit().steps < EFFORT.0;
        let Some(parts) = (1..30).take_while(is_going).last().filter(|_| (1..=EFFORT.1).contains(&model.rates().len()))
        else {
            return;
        };
        let (end, [first, last]) = (0.0123 * f64::from(parts) * whole, [variables[0], variables[variables.len() - 1]]);
        let options = |tolerance| Options::new().duration(end).tolerance(tolerance).max_steps(30 * EFFORT.0);
        let measured = |options: Options| {
            let mut run = model.start(&options).ok()?;
            run.start_measuring(&[first, last]).ok()?;
            run.advance_to(end).ok()?;
            let [first, last] = [first, last].map(|name| (run.get(name).unwrap(), run.measure(name).unwrap()));
            let sizes = [first.1.rms, last.1.rms, first.1.rms * end, last.1.rms, last.1.rms].map(|size| size.max(1e-2));
            Some(([first.0, last.0, first.1.integral, last.1.max, last.1.rms], sizes))
        };
        let of =
            [first.into(), last.into(), format!("integral({first})"), format!("max({last})"), format!("rms({last})")];
        let mut names = [model.parameters(), vec![last]].concat();
        rng.shuffle(&mut names);
        for name in names.into_iter().take(2) {
            let value = start.get(name).unwrap();
            let size = if value == 0.0 { 1.0 } else { value.abs() };
            let difference = |nudge: f64| {
                let [ahead, behind] = [nudge, -nudge].map(|way| measured(options(1e-12).set(name, value + way * size)));
                let ((ahead, sizes), (behind, _)) = ahead.zip(behind)?;
                Some((std::array::from_fn::<_, 5, _>(|at| (ahead[at] - behind[at]) / (2.0 * nudge)), sizes))
            };
            // What the start solves for is overruled by it, and what it refuses has no neighbours.
            let is_solved = model
                .start(&options(1e-12).set(name, value + 0.1 * size))
                .is_ok_and(|it| it.warnings().len() > start.warnings().len());
            let [Some((fine, sizes)), Some((coarse, _))] = NUDGES.map(|nudge| difference(nudge).filter(|_| !is_solved))
            else {
                continue;
            };
            let gradient = match model.gradient(&options(1e-12), &of.each_ref().map(String::as_str), &[name]) {
                Ok(gradient) => gradient,
                Err(error) => {
                    self.faults.push(format!("{label}, by {name}: {error}"));
                    continue;
                }
            };
            if gradient.warnings.iter().any(|warning| warning.cause().contains("may not exist")) {
                self.warned += 1;
                continue;
            }
            for (at, measure) in of.iter().enumerate() {
                let (exact, allowed) = (gradient.derivatives[at][0] * size, AGREEMENT * sizes[at].max(fine[at].abs()));
                if (exact - fine[at]).abs() <= allowed {
                    self.agreed += 1;
                } else if (coarse[at] - fine[at]).abs() <= 0.2 * allowed {
                    self.faults.push(format!("{label}, {measure} by {name} at t = {end}: {exact} for {}", fine[at]));
                }
            }
        }
    }

    fn check(self, least: usize) {
        assert!(self.faults.is_empty(), "{}", self.faults.join("\n"));
        assert!(
            self.agreed >= least && self.agreed > 10 * self.warned,
            "{} agreed, {} warned",
            self.agreed,
            self.warned
        );
    }
}

#[test]
fn the_gallerys_gradients_are_its_differences() {
    let (mut tally, mut rng) = (Tally::default(), Rng::with_seed(1));
    for example in dalembert::Example::all().into_iter().filter(|example| !example.is_part()) {
        let model = example.source().unwrap().derive(&Options::new()).unwrap();
        // The method `stepping` has no derivatives.
        if model.start(&Options::new().step(1e-3)).is_err() {
            tally.compare(&model, example.name(), &mut rng);
        }
    }
    tally.check(250);
}

#[test]
fn so_are_those_of_random_models() {
    let mut tally = Tally::default();
    for seed in 0..std::env::var("GRADIENT_COUNT").map_or(6, |count| count.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let arm = arms::arm(&mut rng, 3).replace("-9.81]", "-g]\nparameters: {g: 9.81}\nsimulation: {duration: 3}");
        for (family, text) in
            ["planar", "tumbling", "arm"].into_iter().zip(metamorphic::drawn(seed).into_iter().chain([arm]))
        {
            println!("# {family} {seed}\n{text}");
            tally.compare(&model(&text), &format!("{family} {seed}"), &mut rng);
        }
    }
    tally.check(40);
}

/// The pinned model's multipliers for one step are −0.2022161 ± 0.5434150i and 0.1313867, and its period doubles at a
/// slope of 4.3909°. On real feet the legs come back to their places after two steps.
#[test]
fn the_compass_gait_on_its_feet_has_the_multipliers_of_the_pinned_model() {
    let model =
        Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/shapes/compass_gait.yaml")).unwrap();
    let (two_steps, [re, im]) = (Periodic::section("a", 1).ignore("x"), [-0.2022161_f64, 0.5434150]);
    let found = model.orbit(&Options::new(), &two_steps).unwrap().multipliers;
    let expected = [
        [re * re - im * im, -2.0 * re * im],
        [re * re - im * im, 2.0 * re * im],
        [0.1313867_f64.powi(2), 0.0],
        [0.0; 2],
    ];
    assert!(found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 2e-7), "{found:?}");
    let branch = model.follow_orbit(&Options::new(), &two_steps, &Sweep::new().vary("slope", 0.0525, 0.08, 2)).unwrap();
    let slopes = Vec::from_iter(branch.bifurcations.iter().map(|it| it.point.value.to_degrees()));
    assert!(matches!(slopes[..], [slope] if (slope - 4.3909).abs() < 5e-5), "{slopes:?}");
}
