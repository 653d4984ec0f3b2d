//! Shapes that collide, the laws of contacts, and the events that follow them.

use dalembert_model::{Geometry, Model, Trigger, parse_with};

use crate::{errors::check, read, says, shown};

const BASE: &str = "coordinates: {x: 0, y: 0}
states: {n: 0}
frames:
  a: {translate: [x, 0], shape: {circle: 1}}
  b: {translate: [y, 0], shape: {box: [1, 1]}}
  solid: {shape: {sphere: 1}}
  bare: {}
";

#[test]
fn a_faulty_contact_is_told_what_to_do() {
    check(
        BASE,
        &[
            ("contacts: {c: {shapes: [a, solid]}}", "c", "a plane shape of `a` with a shape in space of `solid`"),
            ("contacts: {c: {shapes: [solid], against: [a, b]}}", "c", "a plane shape of `a`"),
            ("contacts: {c: {shapes: [a, bare]}}", "c", "`bare` has no shape"),
            ("contacts: {c: {shapes: [a, world]}}", "c", "planes: [world]"),
            ("contacts: {c: {shapes: [a]}}", "a", "nothing to touch"),
            ("contacts: {c: {shapes: [a, b], against: [b]}}", "c", "both sides"),
            ("contacts: {c: {shapes: [a], against: [b], planes: [world]}}", "planes", "two contacts"),
            ("contacts: {c: {shapes: [a, b], normal: z}}", "normal", "without `planes`"),
            ("contacts: {c: {shapes: [a, b], radius: 1}}", "radius", "does not go with `shapes`"),
            ("contacts: {c: {against: [b]}}", "c", "`shapes`"),
            ("contacts: {c: {gap: x, law: poisson}}", "poisson", "newton"),
            ("contacts: {c: {gap: x, stiffness: 1, restitution: 0}}", "restitution", "`damping`"),
            ("contacts: {c: {gap: x, damping: 1}}", "damping", "add `stiffness`"),
            ("contacts: {c: {shapes: [a, b], stiffness: 1 kg}}", "1 kg", "needs"),
            ("contacts: {c: {shapes: [a, b], stiffness: 1, damping: 1 N*s/m}}", "1 N*s/m", "needs"),
            ("contacts: {c: {gap: x, if: c.force > 0}}", "c.force", "a contact's force"),
            ("simulation: {step: 0.1}", "step", "method: stepping"),
        ],
    );
}

#[test]
fn pairs_and_what_follows_them_are_named_or_refused() {
    let contacts = "contacts: {c: {shapes: [a, b], planes: [world, bare]}, soft: {gap: x, stiffness: 1}}
frictions: {drag: {coordinate: x, viscous: 1}}\n";
    check(
        &format!("{BASE}{contacts}"),
        &[
            ("outputs: {o: c.a.wrld.gap}", "c.a.wrld.gap", "`a.world.gap`"),
            ("outputs: {o: c.world.bare.gap}", "c.world.bare.gap", "`a.b.gap`"),
            ("outputs: {o: c.a.a.gap}", "c.a.a.gap", "two frames"),
            ("outputs: {o: der(c.a.b.force)}", "c.a.b.force", "too high"),
            ("events: {e: {when: drag.velocity}}", "drag.velocity", "a channel"),
            ("events: {e: {after: c}}", "c", "`c.impact`"),
            ("events: {e: {after: c.a.b}}", "c.a.b", "`c.a.b.impact`"),
            ("events: {e: {after: c.stick}}", "c.stick", "`friction`"),
            ("events: {e: {after: soft.rest}}", "soft.rest", "`impact` or `release`"),
            ("events: {e: {after: drag.slip}}", "drag.slip", "law: stick"),
            ("events: {e: {after: sofft.impact}}", "sofft.impact", "`soft`"),
            ("events: {e: {after: c.a.wrld.impact}}", "c.a.wrld.impact", "`a.world.impact`"),
        ],
    );
}

#[test]
fn an_event_follows_the_names_of_the_log_through_parts() {
    let model = read(
        "templates:
  one:
    frames: {tip: {parent: arm, translate: [1, 0]}}
    bodies: {arm: {mass: 1}}
    joints: {elbow: {hinge: [world, arm], limits: [-1, 1]}}
    contacts: {floor: {points: [tip], planes: [world]}}
    cables: {rope: {path: [{point: world}, {point: tip}]}}
    events: {own: {after: floor.world.tip.rest}}
parts: {p: {use: one, mirror: y}}
events: {stop: {after: p.elbow.impact}, high: {after: p.elbow.high.release}, snap: {after: p.rope.taut}}",
    );
    let followed = model.events.entries().iter().map(|event| match &event.trigger {
        Trigger::After { names, kind } => format!("{kind} of {}", names.join(" ")),
        other => panic!("{other:?}"),
    });
    let expected = [
        "impact of p.elbow.low p.elbow.high",
        "release of p.elbow.high",
        "taut of p.rope",
        "rest of p.floor.tip.world",
    ];
    assert_eq!(Vec::from_iter(followed), expected);
}

#[test]
fn only_a_shape_that_collides_has_a_fingerprint() {
    let text = format!("{BASE}contacts: {{c: {{shapes: [a, b]}}}}");
    let differences = |old: &str, new: &str| {
        let (before, after) = (read(&text).fingerprints(), read(&text.replace(old, new)).fingerprints());
        Vec::from_iter(after.into_iter().filter(|entry| !before.contains(entry)).map(|entry| entry.0))
    };
    assert_eq!(differences("circle: 1", "circle: 2"), ["shapes.a"]);
    assert_eq!(differences("circle: 1", "circle: 1, hollow: true"), ["shapes.a"]);
    assert!(differences("circle: 1", "circle: 1, color: red").is_empty());
    assert!(differences("sphere: 1", "sphere: 2").is_empty());
    assert!(differences("[a, b]", "[a, b], law: stronge").is_empty());
    for key in ["law: newton", "stiffness: 1", "if: n > 0"] {
        assert_eq!(differences("[a, b]", &format!("[a, b], {key}")), ["contacts.c"]);
    }
}

/// A closed surface with `steps` rings of as many vertices, at a distance that depends on the latitude.
fn globe(steps: usize, radius: impl Fn(f64) -> f64) -> Result<Model, String> {
    let mut text = String::new();
    for (ring, step) in (0..=steps).flat_map(|ring| (0..steps).map(move |step| (ring, step))) {
        let [down, round] = [ring as f64, 2.0 * step as f64].map(|it| std::f64::consts::PI * it / steps as f64);
        let (out, up) = (if ring % steps == 0 { 0.0 } else { radius(down) * down.sin() }, radius(down) * down.cos());
        text += &format!("v {} {} {up}\n", out * round.cos() + 0.0, out * round.sin() + 0.0);
    }
    for (ring, step) in (0..steps).flat_map(|ring| (0..steps).map(move |step| (ring, step))) {
        let [a, b] = [step, (step + 1) % steps].map(|it| ring * steps + it + 1);
        text += &format!("f {a} {} {}\nf {a} {} {b}\n", a + steps, b + steps, b + steps);
    }
    let model =
        "coordinates: {z: 0}\nframes: {f: {shape: {mesh: m.obj}}}\ncontacts: {c: {shapes: [f], planes: [world]}}";
    parse_with(model, "m.yaml", &|_| Ok(text.clone().into())).map_err(|errors| shown(&errors))
}

#[test]
fn a_mesh_collides_as_its_hull() {
    // Each vertex of a sphere is a corner, and the hull of a closed convex mesh is itself.
    let ball = globe(20, |_| 1.0).unwrap();
    let Geometry::Mesh { hull: Some(hull), .. } = &ball.frames.entries()[1].shapes[0].geometry else { panic!() };
    assert_eq!((hull.vertices.len(), hull.triangles.len(), ball.warnings.len()), (19 * 20 + 2, 2 * 19 * 20, 0));

    let waisted = globe(20, |down| 1.0 - 0.8 * down.sin().powi(2)).unwrap();
    assert!(says(&waisted.warnings[0], "times its volume"), "{}", shown(&waisted.warnings));
    assert!(globe(100, |_| 1.0).unwrap_err().contains("the limit is 2000"));
}
