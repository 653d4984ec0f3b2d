//! What an input does by its rate and its acceleration, as one that places a frame does.

use dalembert_runtime::listed;
use dalembert_runtime::system::Diagnostic;

use super::Linearization;
use crate::Simulation;

impl Linearization {
    /// Fills in the four matrices, which are zero so far, and gives the warnings.
    pub(super) fn add_rates(&mut self, simulation: &Simulation) -> Vec<Diagnostic> {
        let (mut warnings, parameters) = (Vec::new(), simulation.model.parameters());
        for (column, input) in self.inputs.clone().iter().enumerate() {
            let Some(index) = parameters.iter().position(|name| name == input) else { continue };
            warnings.extend(self.add_column(simulation, column, index));
        }
        let matrices = [&self.b_rate, &self.b_acceleration, &self.d_rate, &self.d_acceleration];
        let acts = |column: usize| matrices.into_iter().flatten().any(|row| row[column] != 0.0);
        let names = listed(self.inputs.iter().zip(0..).filter(|input| acts(input.1)).map(|input| input.0.as_str()));
        warnings.extend((!names.is_empty()).then(|| {
            Diagnostic::warning(format!("the rate or the acceleration of {names} acts too, which B and D leave out"))
                .remedy("add B_rate, B_acceleration, D_rate and D_acceleration, as the frequency response does")
        }));
        warnings
    }

    /// Says why, if it cannot.
    #[cfg_attr(not(feature = "yaml"), expect(unused_variables))]
    fn add_column(&mut self, simulation: &Simulation, column: usize, parameter: usize) -> Option<Diagnostic> {
        let name = &simulation.model.system.description.parameters[parameter].name;
        let unknown = |why: &str, remedy: &str| {
            let message = format!("the linear model leaves out the rate and the acceleration of `{name}`: {why}");
            Diagnostic::warning(message).remedy(remedy)
        };
        #[cfg(feature = "yaml")]
        if let Some(origin) = &simulation.model.origin {
            let error = self.derive_column(simulation, origin, column).err()?;
            return Some(unknown(error.messages()[0].cause(), "trust it only for an input that changes slowly"));
        }
        simulation.inner.is_placed_by(parameter).then(|| {
            let why = "it moves a frame or a constraint, and generated code cannot be derived again";
            unknown(why, "load the model's file instead")
        })
    }

    /// Linearizes, at the same state, a variant in which the input has a rate and an acceleration.
    #[cfg(feature = "yaml")]
    fn derive_column(
        &mut self,
        simulation: &Simulation,
        origin: &crate::source::Origin,
        column: usize,
    ) -> Result<(), crate::Error> {
        use dalembert_runtime::analysis::Ports;

        use crate::Error;

        let saved = simulation.inner.save();
        let set = Vec::from_iter(saved.parameters().map(|(name, _)| name));
        let Some(variant) = origin.accelerating(&self.inputs[column], &set)? else { return Ok(()) };
        let ports = Ports::find(&variant.system.description, &variant.rates, &self.outputs).map_err(Error::input)?;
        let twin = simulation.inner.twin(variant.system, &[(&variant.instant, simulation.time())]);
        let found = twin.map_err(Error::inputs)?.linearize(&ports).map_err(Error::simulation)?;
        if found.states != self.states {
            return Err(Error::simulation(Diagnostic::error("the contacts here are about to open or to slip")));
        }

        // Rounding is judged by the rest of the row, at the pace of the fastest mode.
        let pace = self.eigenvalues.last().map(|[re, im]| re.hypot(*im)).filter(|&pace| pace > 0.0).unwrap_or(1.0);
        let halves = [
            (found.b, [&self.a, &self.b], [&mut self.b_rate, &mut self.b_acceleration]),
            (found.d, [&self.c, &self.d], [&mut self.d_rate, &mut self.d_acceleration]),
        ];
        for (found, [by_state, by_input], [rate, acceleration]) in halves {
            for (row, entries) in found.iter().enumerate() {
                let size = by_state[row].iter().fold(by_input[row][column].abs(), |size, it| size.max(it.abs()));
                let clean = |entry: f64, weight: f64| if entry.abs() * weight > 1e-14 * size { entry } else { 0.0 };
                rate[row][column] = clean(entries[0], pace);
                acceleration[row][column] = clean(entries[1], pace * pace);
            }
        }
        Ok(())
    }
}

#[cfg(all(test, feature = "yaml"))]
mod tests {
    use crate::{Model, Options};

    #[test]
    fn generated_code_warns_of_an_input_that_places_something() {
        let text = "parameters: {base: 0, ram: 1, push: 0}\ncoordinates: {x: 0, y: 1}\n\
            frames: {cart: {translate: [x + base, 0]}}\nbodies: {cart: {mass: 1}}\nconstraints: {rod: y - x = ram}\n\
            loads: {motor: {coordinate: x, force: push}}";
        let generated = Model { origin: None, ..Model::parse("cart", text).unwrap() };
        for (input, count) in [("base", 1), ("ram", 1), ("push", 0)] {
            let mut simulation = generated.start(&Options::new()).unwrap();
            simulation.linearize(&[input], &[]).unwrap();
            let warnings = simulation.warnings();
            assert_eq!(warnings.iter().filter(|it| it.cause().contains("generated code")).count(), count, "{input}");
        }
    }
}
