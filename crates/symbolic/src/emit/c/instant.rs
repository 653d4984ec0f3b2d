//! Turns what a run evaluates into functions of one instant, which need nothing from the steps before it.

use dalembert_expr::{Expr, Input, Kind, Map, Program, Substitution, expand};
use dalembert_system::{Description, Kernel};

use crate::emit::code::names::Names;
use crate::equations::Equations;
use crate::variables::position;

pub(super) struct Instant<'a> {
    equations: &'a Equations,
    thawed: Map<Expr, Expr>,
    /// Forgets the turns of the user's `atan2`, and scales each quaternion to unit length.
    substitution: Substitution,
    /// What to call the values that the scaling brings.
    scaled: Vec<(Expr, String)>,
    /// Where each input lies in the layout.
    places: Map<Input, u32>,
}

impl<'a> Instant<'a> {
    /// The graph must have been entered, here and for all that follows.
    pub(super) fn new(description: &Description, equations: &'a Equations) -> Self {
        let places = equations.inputs.iter().zip(0..).filter_map(|(input, place)| Some((input.as_input()?, place)));
        let (thawed, scaled, substitution) = (Map::default(), Vec::new(), Substitution::new([]));
        let mut instant = Self { equations, thawed, substitution, scaled, places: places.collect() };

        let memory = &equations.inputs[description.layout.memory_range()];
        let remembered = memory.iter().zip(equations.outputs(Kernel::Remember));
        for (&input, &next) in remembered.skip(memory.len() - description.optional_memory) {
            // Of an angle's two entries, the one that counts its turns is the one that follows from the memory.
            let counts_turns = dalembert_expr::inputs_of(&[next], Kind::Memory);
            if input.as_input().is_some_and(|input| counts_turns.contains(&(input.index as usize))) {
                let turns = instant.thaw(next);
                instant.substitution.insert(turns, Expr::ZERO);
            }
            instant.substitution.insert(input, Expr::ZERO);
        }

        let mut first = 0;
        for coordinate in &description.coordinates {
            if coordinate.is_orientation() {
                instant.normalise(&coordinate.name, std::array::from_fn(|part| position(first + part)));
            }
            first += coordinate.initial.len();
        }
        instant
    }

    /// An integrator's stages leave the unit sphere, and the equations hold only on it.
    fn normalise(&mut self, name: &str, quaternion: [Expr; 4]) {
        let scale = quaternion.iter().map(|part| part.square()).sum::<Expr>().sqrt().recip();
        self.scaled.push((scale, format!("{name}_scale")));
        for (part, axis) in quaternion.into_iter().zip(["w", "x", "y", "z"]) {
            self.substitution.insert(part, part * scale);
            self.scaled.push((part * scale, format!("{name}_unit_{axis}")));
        }
    }

    fn thaw(&mut self, value: Expr) -> Expr {
        expand(value, Kind::Switch, |index| Some(self.equations.frozen[index].1), &mut self.thawed)
    }

    pub(super) fn of(&mut self, value: Expr) -> Expr {
        let thawed = self.thaw(value);
        self.substitution.of(thawed)
    }

    /// It reads the parameters as its constants, and all else as a kernel does.
    pub(super) fn program(&self, values: &[Expr]) -> Program {
        Program::with_places(values, |input| match input.kind {
            Kind::Parameter => (Program::CONSTANTS, input.index),
            _ => (Program::INPUTS, self.places[&input]),
        })
    }

    /// Has the model's names stand for the values that have taken the place of theirs.
    pub(super) fn rename(&mut self, names: &mut Names) {
        names.follow(std::mem::take(&mut self.scaled), |value| self.of(value));
    }
}
