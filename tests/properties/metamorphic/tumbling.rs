//! Rough balls, dice and rods that are thrown at a floor and a wall.

use super::View;
use super::sketch::{INERTIA, KG, METRE, SPIN, Sketch};

const BALL_RADIUS: f64 = 0.15;

pub(super) fn text(seed: u64, view: View) -> String {
    let mut sketch = Sketch::new(seed, view, 3);
    sketch.fixed("wall", "ground", &[-0.3, 0.0, 0.0]);
    let count = sketch.choose(&[1, 2]);
    let balls: Vec<String> = (0..count).filter_map(|index| body(&mut sketch, view, index)).collect();
    if balls.len() > 1 {
        let (balls, radius, surface) = (balls.join(", "), view.scaled(BALL_RADIUS, METRE), surface(&mut sketch));
        sketch.add("contacts", "knock", format!("{{spheres: [{balls}], radius: {radius}, {surface}}}"));
    }
    sketch.into_text()
}

fn surface(sketch: &mut Sketch) -> String {
    sketch.surface(&[0.0, 0.2, 0.5], &[0.0, 0.2, 0.5, 0.9])
}

/// Adds a body with its contacts, and returns its name if it is a ball.
fn body(sketch: &mut Sketch, view: View, index: u32) -> Option<String> {
    let (name, mass, kind) = (format!("b{index}"), sketch.draw(0.5, 3.0), sketch.choose(&["ball", "die", "rod"]));
    let at = [0.5 * f64::from(index), sketch.draw(0.2, 0.4), sketch.draw(-0.05, 0.05)];
    let velocity = [sketch.draw(-2.0, 1.0), sketch.draw(-1.0, 0.0), sketch.draw(-0.5, 0.5)];
    let place = sketch.free_point(&name, at, velocity);
    let spin = [(); 3].map(|()| view.scaled(sketch.draw(-6.0, 6.0), SPIN)).join(", ");
    let pose = format!("[{{z: {}}}, {{x: {}}}, {{z: {}}}]", view.angle, sketch.draw(-1.0, 1.0), sketch.draw(-1.0, 1.0));
    let inertia = [(); 3].map(|()| view.scaled(mass * sketch.draw(0.004, 0.007), INERTIA)).join(", ");
    sketch.add("coordinates", format!("{name}R"), format!("{{orientation: {pose}, rate: [{spin}]}}"));
    sketch.add("frames", &name, format!("{{translate: {place}, rotate: {name}R}}"));
    sketch.add("bodies", &name, format!("{{mass: {}, inertia: [{inertia}]}}", view.scaled(mass, KG)));

    let corner =
        |bits: u8| [(1, 0.1), (2, 0.08), (4, 0.12)].map(|(bit, half)| if bits & bit == 0 { -half } else { half });
    let (corners, radius) = match kind {
        "ball" => (vec![[0.0; 3]], BALL_RADIUS),
        "rod" => (vec![[0.14, 0.0, 0.0], [-0.14, 0.0, 0.0]], 0.03),
        _ => ((0..8).map(corner).collect(), 0.0),
    };
    let mut points: Vec<String> = (0..corners.len()).map(|point| format!("{name}p{point}")).collect();
    points.iter().zip(&corners).for_each(|(point, corner)| sketch.fixed(point, &name, corner));
    sketch.report(&points[0]);
    if view.is_shuffled {
        points.reverse();
    }
    let shape = format!("points: [{}], radius: {}", points.join(", "), view.scaled(radius, METRE));
    for (contact, plane) in [("hit", "planes: [ground]"), ("side", "planes: [wall], normal: x")] {
        let law = surface(sketch);
        sketch.add("contacts", format!("{contact}{index}"), format!("{{{shape}, {plane}, {law}}}"));
    }
    if sketch.chance(0.3) {
        sketch.fixed(&format!("hook{index}"), "ground", &[at[0], 1.0, 0.0]);
        let (path, length) = (format!("[{{point: hook{index}}}, {{point: {name}p0}}]"), view.scaled(1.0, METRE));
        sketch.add("cables", format!("cord{index}"), format!("{{path: {path}, length: {length}}}"));
    }
    (kind == "ball").then_some(name)
}
