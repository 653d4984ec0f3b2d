//! Counts of steps and evaluations, so that a slower solver fails without a timer.

use dalembert::Options;

use crate::{gallery, model, run};

/// (model, duration, steps, evaluations) as last measured. Rounding differs between processors, so a count may stray
/// by a fifth; when one falls further, lower it here.
const SNAPSHOT: &[(&str, f64, u64, u64)] = &[
    ("jack_in_box", 3.0, 25, 61),
    ("double_pendulum", 5.0, 119, 244),
    ("andrews_squeezer", 0.03, 96, 1571),
    ("bricard", 10.0, 89, 1551),
    ("moving_belt", 20.0, 226, 3822),
    ("bouncing_ball", 5.0, 101, 396),
    ("skidding_ball", 3.0, 166, 2610),
    ("woodpecker", 0.6, 102, 1188),
    ("crane", 15.0, 688, 12037),
    ("engine_mounts", 1.0, 170, 2649),
    ("motor_winch", 10.0, 421, 8991),
    ("die", 2.0, 359, 3246),
    ("cart_pole_swing_up", 5.0, 1000, 7014),
];

#[test]
fn the_counts_match_their_snapshot() {
    let counts = SNAPSHOT.iter().map(|&(name, duration, ..)| {
        let audit = run(&gallery(name), &Options::new(), duration).audit();
        (name, duration, audit.steps, audit.evaluations)
    });
    let counts: Vec<_> = counts.collect();
    let is_near = |count: u64, known: u64| count.abs_diff(known) <= known / 5;
    let matches = counts.iter().zip(SNAPSHOT).all(|(now, known)| is_near(now.2, known.2) && is_near(now.3, known.3));
    assert!(matches, "the counts are now {counts:?}");
}

#[test]
fn a_controller_at_a_kilohertz_costs_at_most_two_steps_a_tick() {
    let sampled = model(
        "coordinates: {x: 1}
kinetic_energy: der(x)^2 / 2
potential_energy: -cos(x)
states: {push: {initial: 0}}
loads: {motor: {coordinate: x, force: push}}
events: {tick: {every: 0.001, set: {push: 20*(sin(t) - x) - 5*der(x)}}}",
    );
    let end = run(&sampled, &Options::new(), 100.0);
    assert_eq!(end.events().len(), 100_000);
    assert!(end.events().iter().zip(0..).all(|(tick, index)| tick.t == f64::from(index) / 1000.0));
    assert!(end.audit().steps <= 200_000, "{:?}", end.audit());
}

#[test]
fn a_stuck_block_stays_put_in_a_handful_of_steps() {
    let end = run(&gallery("inclined_rail"), &Options::new().set("speed", 0.0), 1000.0);
    assert!(end.get("x").unwrap().abs() < 1e-9 && end.audit().steps <= 15, "{:?}", end.audit());
}

/// As a slip starts from nothing, its direction is stiff without bound.
#[test]
fn a_box_that_is_slowly_pushed_off_needs_few_steps() {
    let pushed = model(
        "coordinates: {x: 0, y: 0, z: 0.1, R: {orientation: 0}}
gravity: [0, 0, -9.81]
frames:
  box: {translate: [x, y, z], rotate: R}
  a: {parent: box, translate: [0.3, 0.2, -0.1]}
  b: {parent: box, translate: [-0.3, 0.2, -0.1]}
  c: {parent: box, translate: [0.3, -0.2, -0.1]}
  d: {parent: box, translate: [-0.3, -0.2, -0.1]}
bodies: {box: {mass: 1, inertia: [0.02, 0.03, 0.04]}}
contacts: {floor: {points: [a, b, c, d], planes: [world], normal: z, restitution: 0, friction: 0.5}}
loads: {push: {frame: a, force: [3*t, sin(2*t), 0]}}",
    );
    let end = run(&pushed, &Options::new(), 2.0);
    assert!(end.get("x").unwrap() > 0.01 && end.audit().steps <= 2000, "{:?}", end.audit());
}
