//! `method: stepping`, against the exact method and the laws of motion.

use dalembert::{Method, Options};

use crate::{crowds, model, run, values};

fn stepped(text: &str, step: f64) -> dalembert::Model {
    model(&format!("{text}\nsimulation: {{method: stepping, step: {step}}}"))
}

/// A double pendulum whose tip strikes a rough, shaken floor.
const STRIKER: &str = "coordinates: {a: 1, b: 0}
gravity: [0, -10]
frames:
  upper: {rotate: a}
  elbow: {parent: upper, translate: [0, -1], rotate: b}
  tip: {parent: elbow, translate: [0, -1]}
  deck: {translate: [0.1*sin(5*t), -1.9 + 0.02*sin(7*t)]}
bodies: {elbow: {mass: 1}, tip: {mass: 2, inertia: 0.01}}
contacts: {floor: {points: [tip], planes: [deck], radius: 0.1, friction: 0.3, restitution: 0.5, law: newton}}";

/// A rough box that lands on a corner, rocks and slides.
const BOX: &str = "coordinates: {x: {initial: 0, rate: 1}, y: 0.4, a: 1, b: {guess: 0}}
gravity: [0, -10]
frames: {crate: {translate: [x, y], rotate: a + b, shape: {box: [0.4, 0.2]}}}
bodies: {crate: {mass: 1, uniform: true}}
constraints: {tie: b = a/2}
contacts: {floor: {shapes: [crate], planes: [world], friction: 0.3, restitution: 0.2, law: newton}}";

#[test]
fn the_error_falls_with_the_step() {
    for (text, until) in [(STRIKER, 0.6), (BOX, 0.35)] {
        let (exact, models) = (model(text), [2e-3, 2e-4].map(|step| stepped(text, step)));
        let mut errors = [0.0; 2];
        for seed in 0..8 {
            let options = Options::new().set("a", 0.9 + 0.3 * fastrand::Rng::with_seed(seed).f64());
            let exact = run(&exact, &options, until);
            assert!(exact.audit().impacts > 0);
            for (error, model) in errors.iter_mut().zip(&models) {
                let [found, known] = [&run(model, &options, until), &exact].map(|it| values(it, ["a", "b"]));
                *error += (found[0] - known[0]).hypot(found[1] - known[1]) / 8.0;
            }
        }
        assert!(errors[0] < 0.05 && errors[1] < errors[0] / 5.0, "{errors:?}\n{text}");
    }
}

#[test]
fn free_bodies_keep_their_momentum_and_gain_no_energy() {
    let model = stepped(
        "parameters: {e: 0}
coordinates:
  x1: {initial: -0.5, rate: 2}
  y1: 0
  z1: 0
  R1: {orientation: {z: 0.3}}
  x2: 0
  y2: 0
  z2: 0
  R2: {orientation: {x: 0.5}}
frames:
  brick: {translate: [x1, y1, z1], rotate: R1, shape: {box: [0.3, 0.2, 0.1]}}
  rod: {translate: [x2, y2, z2], rotate: R2, shape: {capsule: 0.1, from: [0, -0.2, 0], to: [0, 0.2, 0]}}
bodies: {brick: {mass: 3, uniform: true}, rod: {mass: 1, uniform: true}}
contacts: {hit: {shapes: [brick, rod], friction: 0.4, restitution: e}}
outputs: {px: 3*der(x1) + der(x2), py: 3*der(y1) + der(y2), pz: 3*der(z1) + der(z2)}",
        1e-3,
    );
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let options = Options::new().set("e", 0.5 * (seed % 2) as f64).set("y1", 0.2 * rng.f64() - 0.1);
        let options = ["R1.wx", "R1.wy", "R2.wz"].iter().fold(options, |it, spin| it.set(spin, 10.0 * rng.f64() - 5.0));
        let (start, end) = (run(&model, &options, 0.0), run(&model, &options, 0.5));
        let [px, py, pz, energy, struck] = values(&end, ["px", "py", "pz", "energy.total", "der(x2)"]);
        assert!((px - 6.0).hypot(py).hypot(pz) < 1e-12 && struck > 0.0, "{seed}");
        assert!(energy < start.get("energy.total").unwrap() && end.audit().min_gap.unwrap() > -1e-4, "{seed}");
        assert!(end.warnings().is_empty(), "{seed}: {:?}", end.warnings());
    }
}

#[test]
fn towers_stand_and_light_boxes_bear_heavy_ones() {
    for (count, is_spatial, top, until) in [(20, false, 1.0, 100.0), (6, true, 1.0, 100.0), (3, true, 1e4, 2.0)] {
        let mut tower = run(&stepped(&crowds::tower(count, is_spatial, top), 2e-3), &Options::new(), 1.0);
        let (x, y) = (format!("x{}", count - 1), format!("y{}", count - 1));
        let [settled, _] = values(&tower, [&x, &y]);
        tower.advance_to(until).unwrap();
        let [x, y] = values(&tower, [&x, &y]);
        assert!((x - settled).abs() < 1e-6 && (y - 0.1 * count as f64 + 0.05).abs() < 1e-4, "{count}: {x} {y}");
        assert!(tower.warnings().is_empty(), "{:?}", tower.warnings());
    }
}

#[test]
fn what_has_come_to_rest_answers_a_change() {
    let model = stepped(
        "parameters: {pull: 0, r: 0.1}
coordinates: {x: 0, y: 0.1}
gravity: [0, -10]
frames: {puck: {translate: [x, y], shape: {circle: r}}}
bodies: {puck: {mass: 1}}
loads: {rope: {frame: puck, force: [pull, 0]}}
contacts: {floor: {shapes: [puck], planes: [world], friction: 0.5, restitution: 0}}
outputs: {rub: floor.puck.world.friction}",
        1e-3,
    );
    let mut puck = run(&model, &Options::new(), 1.0);
    puck.set("pull", 7.0).unwrap();
    assert!((puck.get("rub").unwrap() - 5.0).abs() < 1e-6);
    puck.advance_to(2.0).unwrap();
    puck.set("r", 0.05).unwrap();
    puck.set("pull", 0.0).unwrap();
    let mut resumed = model.resume(&puck.save(), &Options::new()).unwrap();
    for puck in [&mut puck, &mut resumed] {
        puck.advance_to(4.0).unwrap();
        // It flies for 0.1 s, lands with an impulse that takes 0.5 of its speed of 2, and slides 1.5²/10.
        let [x, y] = values(puck, ["x", "y"]);
        assert!((x - 1.425).abs() < 2e-3 && (y - 0.05).abs() < 1e-9, "{x} {y}");
    }
}

#[test]
fn a_pile_comes_to_rest_and_the_exact_method_says_that_it_is_one() {
    let text = crowds::pile(2, 3);
    let pile = run(&stepped(&text, 2e-3), &Options::new(), 2.0);
    assert!(pile.audit().min_gap.unwrap() > -5e-5 && pile.warnings().is_empty());
    assert!(pile.get("energy.kinetic").unwrap() < 1e-3);

    let options = Options::new().method(Method::Auto).tolerance(1e-4).duration(100.0).max_events(1200);
    let error = model(&text).start(&options).unwrap().advance_to(100.0).unwrap_err();
    assert!(error.to_string().contains("`method: stepping`"), "{error}");
}
