//! A model's positions, rates and states, as the model writes them and as code calls them.

use dalembert_system::Description;

pub(super) struct Variable {
    /// `der(x)`, `R.wx`
    pub(super) written: String,
    /// `x_dot`, `R_wx`
    pub(super) name: String,
    /// `x_ddot`, `R_wx_dot`
    pub(super) derivative: String,
    /// For a rate, the subscript of what belongs to it: `x`, `R_x`.
    pub(super) direction: String,
}

impl Variable {
    fn new(written: String, direction: String) -> Self {
        let name = written.replace('.', "_");
        Self { derivative: format!("{name}_dot"), name, written, direction }
    }
}

pub(super) struct Variables {
    pub(super) positions: Vec<Variable>,
    pub(super) rates: Vec<Variable>,
    pub(super) states: Vec<Variable>,
}

impl Variables {
    pub(super) fn new(description: &Description) -> Self {
        let (mut positions, mut rates) = (Vec::new(), Vec::new());
        for coordinate in &description.coordinates {
            let name = &coordinate.name;
            if coordinate.is_orientation() {
                positions.extend(["w", "x", "y", "z"].map(|it| Variable::new(format!("{name}.q{it}"), String::new())));
                rates.extend(["x", "y", "z"].map(|it| Variable::new(format!("{name}.w{it}"), format!("{name}_{it}"))));
            } else {
                positions.push(Variable::new(name.clone(), String::new()));
                rates.push(Variable {
                    written: format!("der({name})"),
                    name: format!("{name}_dot"),
                    derivative: format!("{name}_ddot"),
                    direction: name.clone(),
                });
            }
        }
        let states = description.states.iter().map(|it| Variable::new(it.name.clone(), String::new())).collect();
        Self { positions, rates, states }
    }

    /// In the order of the inputs.
    pub(super) fn all(&self) -> impl Iterator<Item = &Variable> {
        self.positions.iter().chain(&self.rates).chain(&self.states)
    }
}
