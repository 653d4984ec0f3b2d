//! What a user may do with each entry of the array of parameters.

use dalembert_expr::{Expr, Kind, Map, expand, inputs_of};
use dalembert_system::Description;

use crate::emit::operations::built_in;
use crate::equations::Equations;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Free,
    /// The model defines it from others. This is its value, in those that are not so defined.
    Defined(Expr),
    /// The start has solved for it.
    Solved,
    /// It has shaped a repetition or a table.
    BuiltIn,
}

pub(super) struct Parameters(pub(super) Vec<Role>);

impl Parameters {
    /// Those that are `set` do not follow their definitions. The graph must have been entered.
    pub(super) fn new(description: &Description, equations: &Equations, set: &[usize]) -> Self {
        let mut definitions =
            Vec::from_iter(
                description.parameters.iter().zip(&equations.parameters).map(|(parameter, &value)| {
                    (!parameter.guessed && value.depends_on(Kind::Parameter)).then_some(value)
                }),
            );
        set.iter().for_each(|&index| definitions[index] = None);
        let mut resolved = Map::default();
        let role = |index: usize| match definitions[index] {
            Some(value) => Role::Defined(expand(value, Kind::Parameter, |other| definitions[other], &mut resolved)),
            None if description.parameters[index].guessed && !set.contains(&index) => Role::Solved,
            None => Role::Free,
        };
        let mut roles = Vec::from_iter((0..definitions.len()).map(role));
        // What a built-in parameter is defined from cannot change either.
        let mut pending = built_in(description, equations);
        while let Some(index) = pending.pop() {
            if let Role::Defined(value) = std::mem::replace(&mut roles[index], Role::BuiltIn) {
                pending.extend(inputs_of(&[value], Kind::Parameter));
            }
        }
        Self(roles)
    }
}
