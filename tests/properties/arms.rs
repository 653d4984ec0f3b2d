//! Arms whose hinges have stops, dry friction and quadratic drag, which all act on the same motions at once.

use dalembert::Options;
use fastrand::Rng;

use crate::throwing::between;
use crate::{model, run};

pub(crate) fn arm(rng: &mut Rng, links: usize) -> String {
    let mut sections =
        ["coordinates", "frames", "bodies", "contacts", "frictions", "loads"].map(|key| format!("{key}:\n"));
    for i in 0..links {
        let mut draw = |low, high| between(rng, low, high);
        let (parent, mu) = (i.checked_sub(1).map_or("world".into(), |last| format!("tip{last}")), draw(0.05, 1.0));
        let entries = [
            format!("q{i}: {{initial: {}, rate: {}}}", draw(-0.5, 0.5), draw(-4.0, 4.0).trunc()),
            format!(
                "hinge{i}: {{parent: {parent}, rotate: q{i}}}\n  tip{i}: {{parent: hinge{i}, translate: [{}, 0]}}",
                draw(0.2, 0.6)
            ),
            format!("tip{i}: {{mass: {}, inertia: 0.01}}", 10_f64.powf(draw(-1.0, 1.0))),
            format!(
                "low{i}: {{gap: q{i} + {}, restitution: 0}}\n  high{i}: {{gap: 1 - q{i}, restitution: 0.5}}",
                draw(0.5, 1.5)
            ),
            format!(
                "dry{i}: {{coordinate: q{i}, normal_force: 2 + sin(3*t), coulomb: {mu}, breakaway: 1.3*{mu}, law: stick}}"
            ),
            format!(
                "drive{i}: {{coordinate: q{i}, force: {}*sin({}*t) - der(q{i})*abs(der(q{i}))/2}}",
                draw(0.0, 20.0),
                draw(1.0, 9.0)
            ),
        ];
        sections.iter_mut().zip(entries).for_each(|(section, entry)| *section += &format!("  {entry}\n"));
    }
    sections.concat() + "gravity: [0, -9.81]"
}

#[test]
fn every_event_is_located_and_the_energy_balances() {
    for seed in 0..40 {
        let text = arm(&mut Rng::with_seed(seed), 2 + seed as usize % 3);
        let end = run(&model(&text), &Options::new(), 3.0);
        let is_sound = end.warnings().is_empty() && end.audit().energy_error < 1e-7;
        assert!(is_sound, "{text}\n{:?}\n{:?}", end.audit(), end.warnings());
    }
}
