//! A random model while it is being written down. No draw may depend on the view.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::View;

/// The powers of mass, length and time in a unit.
pub(super) type Unit = [i32; 3];
pub(super) const KG: Unit = [1, 0, 0];
pub(super) const METRE: Unit = [0, 1, 0];
pub(super) const SECOND: Unit = [0, 0, 1];
pub(super) const SPEED: Unit = [0, 1, -1];
pub(super) const SPIN: Unit = [0, 0, -1];
pub(super) const INERTIA: Unit = [1, 2, 0];

impl View {
    /// A value of the model as drawn, in this view's units, as its user would type it.
    pub(super) fn scaled(&self, value: f64, unit: Unit) -> String {
        let value = self.units.iter().zip(unit).fold(value, |value, (factor, power)| value * factor.powi(power));
        format!("{value:.14e}")
    }

    pub(super) fn lengths(&self, values: &[f64]) -> String {
        format!("[{}]", values.iter().map(|&value| self.scaled(value, METRE)).collect::<Vec<_>>().join(", "))
    }

    fn turned(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let (sin, cos) = self.angle.sin_cos();
        [cos * x - sin * y, sin * x + cos * y, z]
    }
}

pub(super) struct Sketch {
    rng: fastrand::Rng,
    view: View,
    /// 2 or 3.
    axes: usize,
    sections: BTreeMap<&'static str, BTreeMap<String, String>>,
}

impl Sketch {
    /// It starts with the frame `ground`, and the parameter `t0`, the starting time.
    pub(super) fn new(seed: u64, view: View, axes: usize) -> Self {
        let mut sketch = Self { rng: fastrand::Rng::with_seed(seed), view, axes, sections: BTreeMap::new() };
        let View { offset, boost, angle, .. } = view;
        let drift = if boost == 0.0 { offset.to_string() } else { format!("{offset} + {boost}*t") };
        sketch.add("parameters", "t0", 0);
        sketch.add("frames", "ground", format!("{{translate: [{drift}, {offset}], rotate: {angle}}}"));
        sketch
    }

    pub(super) fn add(&mut self, section: &'static str, name: impl Display, value: impl Display) {
        self.sections.entry(section).or_default().insert(name.to_string(), value.to_string());
    }

    pub(super) fn draw(&mut self, low: f64, high: f64) -> f64 {
        (1e3 * (low + (high - low) * self.rng.f64())).round() / 1e3
    }

    pub(super) fn chance(&mut self, probability: f64) -> bool {
        self.rng.f64() < probability
    }

    pub(super) fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub(super) fn surface(&mut self, restitutions: &[f64], frictions: &[f64]) -> String {
        format!("restitution: {}, friction: {}", self.choose(restitutions), self.choose(frictions))
    }

    /// Adds a frame that is fixed in another.
    pub(super) fn fixed(&mut self, name: &str, parent: &str, at: &[f64]) {
        self.add("frames", name, format!("{{parent: {parent}, translate: {}}}", self.view.lengths(at)));
    }

    /// Adds the coordinates `NAMEx`, `NAMEy`, … of a point that starts so in `ground`, and returns their list.
    pub(super) fn free_point(&mut self, name: &str, at: [f64; 3], velocity: [f64; 3]) -> String {
        let (view, [_, length, time]) = (self.view, self.view.units);
        let (at, velocity) = (view.turned(at), view.turned(velocity));
        let names: Vec<String> = "xyz".chars().take(self.axes).map(|axis| format!("{name}{axis}")).collect();
        for (axis, name) in names.iter().enumerate() {
            let initial = [view.offset, view.offset, 0.0][axis] + length * at[axis];
            let rate = [view.boost, 0.0, 0.0][axis] + length / time * velocity[axis] * (1.0 + view.nudge);
            self.add("coordinates", name, format!("{{initial: {initial:e}, rate: {rate:e}}}"));
        }
        format!("[{}]", names.join(", "))
    }

    /// Adds outputs for the place of a frame in `ground`, in the units of the model as drawn.
    pub(super) fn report(&mut self, frame: &str) {
        for axis in "xyz".chars().take(self.axes) {
            let place = format!("{frame}.{axis}@ground / {:e}", self.view.units[1]);
            self.add("outputs", format!("out_{frame}{axis}"), place);
        }
    }

    /// A rough ball that bounces on the ground.
    fn add_neighbour(&mut self, [mass, size]: [f64; 2]) {
        let view = self.view;
        let place = self.free_point("other", [0.0, 0.6 * size, 0.0], [size, -size, 0.0]);
        let (radius, inertia) = (view.scaled(0.15 * size, METRE), view.scaled(0.01 * mass * size * size, INERTIA));
        self.add("coordinates", "othera", 0);
        self.add("frames", "other", format!("{{translate: {place}, rotate: othera}}"));
        self.add("bodies", "other", format!("{{mass: {}, inertia: {inertia}}}", view.scaled(mass, KG)));
        let law = "restitution: 0.3, friction: 0.2";
        self.add("contacts", "thud", format!("{{points: [other], planes: [ground], radius: {radius}, {law}}}"));
    }

    pub(super) fn into_text(mut self) -> String {
        let view = self.view;
        if let Some(factors) = view.neighbour {
            self.add_neighbour(factors);
        }
        let gravity = view.turned([0.0, -9.81, 0.0]).map(|part| view.scaled(part + 0.0, [0, 1, -2]));
        let mut blocks = vec![
            format!("gravity: [{}]\n", gravity[..self.axes].join(", ")),
            format!("simulation: {{duration: {}}}\n", view.scaled(1.0, SECOND)),
        ];
        let mut join = |mut parts: Vec<String>| {
            if view.is_shuffled {
                self.rng.shuffle(&mut parts);
            }
            parts.concat()
        };
        for (section, entries) in &self.sections {
            let lines = entries.iter().map(|(name, value)| format!("  {name}: {value}\n")).collect();
            blocks.push(format!("{section}:\n{}", join(lines)));
        }
        join(blocks)
    }
}
