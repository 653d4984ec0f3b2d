//! Discs and rods over a floor that may shake, with links, cables, springs, a block on a rail, and a controller.

use super::View;
use super::sketch::{INERTIA, KG, METRE, SECOND, SPEED, SPIN, Sketch, Unit};

const RADIUS: f64 = 0.15;
const STIFFNESS: Unit = [1, 0, -2];

pub(super) fn text(seed: u64, view: View) -> String {
    let (mut sketch, clock) = (Sketch::new(seed, view, 2), format!("((t - t0) / {:e})", view.units[2]));
    let shakes = sketch.chance(0.25);
    let lift = format!("{} * sin({} * {clock})", view.scaled(sketch.draw(0.01, 0.05), METRE), sketch.draw(5.0, 20.0));
    sketch.add("frames", "floor", format!("{{parent: ground, translate: [0, {}]}}", if shakes { &lift } else { "0" }));
    let count = sketch.choose(&[1, 2, 3]);
    let discs: Vec<String> = (0..count).filter_map(|index| body(&mut sketch, view, index, shakes)).collect();
    if discs.len() > 1 {
        let (discs, radius, surface) = (discs.join(", "), view.scaled(RADIUS, METRE), surface(&mut sketch));
        sketch.add("contacts", "knock", format!("{{spheres: [{discs}], radius: {radius}, {surface}}}"));
    }
    if sketch.chance(0.35) {
        towed_block(&mut sketch, view);
    }
    pushes(&mut sketch, view, &clock);
    sketch.into_text()
}

fn surface(sketch: &mut Sketch) -> String {
    sketch.surface(&[0.0, 0.3, 0.7, 1.0], &[0.0, 0.2, 0.6])
}

/// Adds a body with its contacts and its tie, and returns its name if it is a disc.
fn body(sketch: &mut Sketch, view: View, index: u32, shakes: bool) -> Option<String> {
    let (name, mass, is_disc) = (format!("b{index}"), sketch.draw(0.5, 3.0), sketch.chance(0.6));
    let (x, mut y) = (0.7 * f64::from(index) + sketch.draw(-0.1, 0.1), sketch.draw(0.35, 0.9));
    let (mut vx, mut vy) = (sketch.draw(-2.0, 2.0), sketch.draw(-2.0, 1.0));
    let (tilt, spin) = (sketch.draw(-1.5, 1.5) + view.angle, sketch.draw(-5.0, 5.0) * (1.0 + view.nudge));
    let kind = sketch.choose(&["none", "none", "link", "cord", "elastic", "pulley", "spring"]);
    let (dx, dy) = (sketch.draw(-0.6, 0.6), sketch.draw(0.6, 1.0));
    let reach = dx.hypot(dy);
    if kind == "link" {
        // The start must move across the link.
        (vx, vy) = (vx * dy / reach, -vx * dx / reach);
    } else if is_disc && !shakes && sketch.chance(0.3) {
        (y, vy) = (RADIUS, 0.0);
    }

    let place = sketch.free_point(&name, [x, y, 0.0], [vx, vy, 0.0]);
    let inertia = view.scaled(mass * if is_disc { 0.01 } else { 0.03 }, INERTIA);
    sketch.add("coordinates", format!("{name}a"), format!("{{initial: {tilt}, rate: {}}}", view.scaled(spin, SPIN)));
    sketch.add("frames", &name, format!("{{translate: {place}, rotate: {name}a}}"));
    sketch.add("bodies", &name, format!("{{mass: {}, inertia: {inertia}}}", view.scaled(mass, KG)));
    sketch.add("outputs", format!("out_{name}a"), format!("{name}a - {}", view.angle));
    sketch.report(&name);

    let shape = if is_disc {
        format!("points: [{name}], radius: {}", view.scaled(RADIUS, METRE))
    } else {
        sketch.fixed(&format!("{name}p1"), &name, &[0.3, 0.0]);
        sketch.fixed(&format!("{name}p2"), &name, &[-0.3, 0.0]);
        format!("points: [{name}p1, {name}p2]")
    };
    let law = surface(sketch);
    sketch.add("contacts", format!("hit{index}"), format!("{{{shape}, planes: [floor], {law}}}"));
    if sketch.chance(0.3) {
        let law = surface(sketch);
        sketch.fixed("wall", "ground", &[-0.5, 0.0]);
        sketch.add("contacts", format!("side{index}"), format!("{{{shape}, planes: [wall], normal: x, {law}}}"));
    }
    tie(sketch, view, kind, &name, [x + dx, y + dy], reach);
    is_disc.then_some(name)
}

/// Ties a body to a hook at `[x, y]`, which is `reach` away from it.
fn tie(sketch: &mut Sketch, view: View, kind: &str, body: &str, [x, y]: [f64; 2], reach: f64) {
    let (name, hook) = (format!("{body}tie"), format!("{body}hook"));
    sketch.fixed(&hook, "ground", &[x, y]);
    let (stiffness, damping) = (sketch.draw(20.0, 400.0), view.scaled(sketch.draw(0.0, 2.0), [1, 0, -1]));
    let stiffness = |share: f64| view.scaled(share * stiffness, STIFFNESS);
    let length = view.scaled(reach + sketch.draw(0.02, 0.2), METRE);
    let path = format!("path: [{{point: {hook}}}, {{point: {body}}}], length: {length}");
    let (section, value) = match kind {
        "link" => ("constraints", format!("distance({hook}, {body}) = {}", view.scaled(reach, METRE))),
        "cord" => ("cables", format!("{{{path}, restitution: {}}}", sketch.choose(&[0.0, 0.5, 1.0]))),
        "elastic" => ("cables", format!("{{{path}, stiffness: {}, damping: {damping}}}", stiffness(1.0))),
        "pulley" => {
            sketch.fixed(&format!("{body}end"), "ground", &[x + 2.0, y - 1.0]);
            let sheave = format!("{{pulley: {hook}, radius: {}, wrap: cw}}", view.scaled(0.05, METRE));
            ("cables", format!("{{path: [{{point: {body}}}, {sheave}, {{point: {body}end}}]}}"))
        }
        "spring" => {
            let stop = format!("{} * max(0, .extension - {})", stiffness(3.0), view.scaled(0.1, METRE));
            let law = format!("stiffness: {}, damping: {damping}, force: {stop}", stiffness(0.125));
            ("springs", format!("{{frames: [{hook}, {body}], length: {length}, {law}}}"))
        }
        _ => return,
    };
    sketch.add(section, name, value);
}

/// A block with friction on a rail, which the first body pulls.
fn towed_block(sketch: &mut Sketch, view: View) {
    let (slope, speed) = (sketch.draw(-0.4, 0.4), view.scaled(sketch.choose(&[0.0, 1.0]), SPEED));
    let (coulomb, law) = (sketch.draw(0.1, 0.5), sketch.choose(&["stick", "stick", "smooth"]));
    let (stiffness, peak) = (view.scaled(sketch.draw(2.0, 8.0), STIFFNESS), view.scaled(0.1, SPEED));
    sketch.add(
        "frames",
        "rail",
        format!("{{parent: ground, translate: {}, rotate: {slope}}}", view.lengths(&[0.0, 2.2])),
    );
    sketch.add("frames", "block", "{parent: rail, translate: [s, 0]}");
    sketch.add("coordinates", "s", format!("{{initial: 0, rate: {speed}}}"));
    sketch.add("bodies", "block", format!("{{mass: {}}}", view.scaled(1.0, KG)));
    let law = format!("coulomb: {coulomb}, breakaway: 0.55, breakaway_velocity: {peak}, law: {law}");
    sketch.add("frictions", "rub", format!("{{frame: block, along: rail, {law}}}"));
    sketch.add("springs", "tow", format!("{{frames: [block, b0], stiffness: {stiffness}}}"));
    sketch.add("outputs", "out_s", format!("s / {:e}", view.units[1]));
}

/// Forces on the first body: a pulse, drag, a sampled controller, and one that counts crossings.
fn pushes(sketch: &mut Sketch, view: View, clock: &str) {
    let ([_, length, time], mut terms) = (view.units, Vec::new());
    if sketch.chance(0.4) {
        let (on, size) = (sketch.draw(0.1, 0.7), sketch.draw(-20.0, 20.0));
        terms.push(format!("{size} * step({clock} - {on}) * step({} - {clock})", on + 0.125));
    }
    if sketch.chance(0.3) {
        let speed = format!("der(b0.x@ground) * {:e}", time / length);
        terms.push(format!("-{} * {speed} * abs({speed})", sketch.draw(0.1, 1.0)));
    }
    if sketch.chance(0.3) {
        let (period, gain) = (view.scaled(0.0625, SECOND), sketch.draw(1.0, 9.0));
        sketch.add("states", "held", 0);
        sketch.add("events", "tick", format!("{{every: {period}, set: {{held: -{gain} * b0.x@ground / {length:e}}}}}"));
        terms.push("held".into());
    }
    if sketch.chance(0.3) {
        let height = view.scaled(0.3217, METRE);
        sketch.add("states", "count", 0);
        sketch.add("events", "gate", format!("{{when: b0.y@ground - {height}, set: {{count: count + 1}}}}"));
        sketch.add("outputs", "out_count", "count");
        terms.push("2 * count".into());
    }
    if !terms.is_empty() {
        let force = format!("{} * ({})", view.scaled(1.0, [1, 1, -2]), terms.join(" + "));
        sketch.add("loads", "push", format!("{{frame: b0, force: [{force}, 0], axes: ground}}"));
    }
}
