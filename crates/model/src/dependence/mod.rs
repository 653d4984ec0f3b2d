//! What depends on what: the order of working out, cycles, and whether each expression uses only what its key allows.

mod graph;

use self::graph::{Found, Graph, Owner};
use crate::{
    Dimension, Expr, Id, Item, Model, Node, Op, Spring, Unary, Uses,
    text::{Report, quoted},
    units::Inference,
};

/// What a key's expression may depend on.
#[derive(Clone, Copy)]
pub(crate) struct Allowed {
    pub(crate) uses: Uses,
    words: &'static str,
    /// The one spring whose motion may be used.
    spring: Option<Id<Spring>>,
    /// What the key needs, if it needs one thing.
    pub(crate) dimension: Option<Dimension>,
}

impl Allowed {
    pub(crate) const PARAMETERS: Self =
        Self { uses: Uses::PARAMETERS, words: "parameters", spring: None, dimension: None };
    pub(crate) const CONSTANT: Self = Self::PARAMETERS.and(Uses::FRAMES, "parameters");
    pub(crate) const TIMED: Self = Self::CONSTANT.and(Uses::TIME, "parameters and `t`");
    pub(crate) const LENGTH: Self = Self::TIMED.and(Uses::STATES, "parameters, `t` and states");
    pub(crate) const POSITION: Self = Self::TIMED.and(Uses::POSITIONS, "parameters, coordinates and `t`");
    pub(crate) const EXTENSION: Self = Self::POSITION.and(Uses::STATES, "parameters, coordinates, `t` and states");
    pub(crate) const MOTION: Self = Self::POSITION.and(Uses::RATES, "parameters, coordinates, rates and `t`");
    pub(crate) const SIGNAL: Self = Self::MOTION.and(Uses::STATES, "parameters, coordinates, rates, states and `t`");
    pub(crate) const LOAD: Self = Self::SIGNAL.and(Uses::POTENTIAL, Self::SIGNAL.words);
    pub(crate) const GATE: Self = Self::SIGNAL.and(Uses::GAPS, "parameters, coordinates, rates, states, `t` and gaps");
    pub(crate) const EVENT: Self = Self::GATE
        .and(Uses::CONTACT_FORCES, "parameters, coordinates, rates, states, `t` and the channels of contacts");
    pub(crate) const RESULT: Self =
        Self::EVENT.and(SOLVED.with(Uses::SPRING_MOTION).with(Uses::POTENTIAL), "the quantities that a run computes");

    pub(crate) fn force_of(spring: Id<Spring>) -> Self {
        Self { spring: Some(spring), ..Self::SIGNAL.and(Uses::SPRING_MOTION, Self::SIGNAL.words) }
    }

    /// The same, for a key that needs this dimension.
    pub(crate) const fn of(self, dimension: Dimension) -> Self {
        Self { dimension: Some(dimension), ..self }
    }

    const fn and(self, more: Uses, words: &'static str) -> Self {
        Self { uses: self.uses.with(more), words, ..self }
    }

    /// What of `found` is not allowed.
    fn excess(self, found: Found) -> Uses {
        let is_foreign = self.spring.is_some_and(|own| found.spring != Owner::None && found.spring != Owner::One(own));
        found.uses.without(self.uses) | if is_foreign { Uses::SPRING_MOTION } else { Uses::NOTHING }
    }
}

const SOLVED: Uses = Uses::ACCELERATIONS.with(Uses::CHANNELS).with(Uses::REACTIONS);
const IN_RESULTS: &str = "it belongs in `outputs`, `targets` or `plots`";

/// Each thing that may be out of place, the most telling first: what it is, and what to do.
const OFFENCES: [(Uses, &str, &str); 13] = [
    (Uses::TOO_DEEP, "", ""),
    (Uses::REACTIONS, "a reaction load", IN_RESULTS),
    (Uses::CHANNELS, "a channel", IN_RESULTS),
    (Uses::CONTACT_FORCES, "a contact's force", "it belongs in an event, or in `outputs`, `targets` or `plots`"),
    (Uses::GAPS, "a contact's gap", "it belongs in an event or an `if`, or in `outputs`, `targets` or `plots`"),
    (
        Uses::SPRING_MOTION,
        "a spring's channel",
        "it belongs in that spring's own `force`, or in `outputs`, `targets` or `plots`",
    ),
    (
        Uses::POTENTIAL,
        "the slope of the potential energy",
        "it belongs in a load, or in `outputs`, `targets` or `plots`",
    ),
    (Uses::ACCELERATIONS, "a second derivative", IN_RESULTS),
    (Uses::RATES, "a rate", "a load's `force` may depend on rates"),
    (Uses::STATES, "a state", "states may be used in forces, rest lengths, events and outputs"),
    (
        Uses::POSITIONS,
        "a coordinate",
        "what changes with the motion belongs in `definitions`, and in a load's or a spring's `force`",
    ),
    (Uses::TIME, "time", "what changes with time belongs in `definitions`, and in a load's or a spring's `force`"),
    (Uses::FRAMES, "a frame", "write it in terms of the parameters that place the frame"),
];

/// An expression to be held to what its key allows.
pub(crate) struct Check {
    pub(crate) expr: Expr,
    pub(crate) key: &'static str,
    pub(crate) allowed: Allowed,
    /// What it replaces, whose dimension it must have.
    pub(crate) like: Option<Expr>,
}

/// Fills in the model's order and each definition's uses, and reports cycles, failed checks and wrong dimensions.
pub(crate) fn analyse(model: &mut Model, checks: &[Check], report: &mut Report) {
    let mut graph = Graph::new(model);
    let order = graph.order(report);
    for check in checks {
        if let Some((node, excess)) = graph.offender(&check.expr, check.allowed, report) {
            refuse(model, check, node, excess, report);
        }
        let reaction =
            check.expr.nodes.iter().find(|node| matches!(node.op, Op::ReactionForce(..) | Op::ReactionMoment(..)));
        if let Some(node) = reaction.filter(|_| model.kinetic_energy.is_some() || model.lagrangian.is_some()) {
            let cause = "a reaction load cannot be computed in a model with its own `kinetic_energy` or `lagrangian`, \
                 because those do not say which body has the inertia";
            report.error(node.span, cause, "give the inertia to `bodies` instead");
        }
    }
    for &(world, span) in &model.unattached_energies {
        if graph.uses(Item::Frame(world)).without(Allowed::CONSTANT.uses) != Uses::NOTHING {
            let cause = "this part's `kinetic_energy` or `lagrangian` ignores the motion of its parent";
            report.warning(span, cause, "give its inertia to `bodies`, if that motion matters");
        }
    }
    let uses = graph.uses_of_definitions();
    fill_in(model, order, uses);

    let dimensions = Inference::new(model, report);
    let mut needs = vec![Vec::new(); model.parameters.len()];
    for Check { expr, key, allowed, like } in checks {
        let needed = like.as_ref().and_then(|like| dimensions.of(like, report)).or(allowed.dimension);
        dimensions.require(expr, needed, key, report);
        if let [Node { op: Op::Parameter(id), .. }, rest @ ..] = &expr.nodes[..]
            && rest.iter().all(|node| matches!(node.op, Op::Unary(Unary::Neg, _)))
        {
            needs[id.index()].extend(needed);
        }
    }
    let written = dimensions.into_parameters();
    for ((parameter, written), needs) in model.parameters.items_mut().zip(written).zip(needs) {
        parameter.dimension = written.or(needs.first().copied().filter(|first| needs.iter().all(|it| it == first)));
    }
}

/// Fills in the order and the uses again, for a model that has been checked and then changed.
pub(crate) fn order(model: &mut Model, report: &mut Report) {
    let mut graph = Graph::new(model);
    let (order, uses) = (graph.order(report), graph.uses_of_definitions());
    fill_in(model, order, uses);
}

fn fill_in(model: &mut Model, order: Vec<Item>, uses: Vec<Uses>) {
    model.definitions.items_mut().zip(uses).for_each(|(definition, uses)| definition.uses = uses);
    model.order = order;
}

fn refuse(model: &Model, check: &Check, node: Node, excess: Uses, report: &mut Report) {
    let (key, written) = (check.key, quoted(report.source.slice(node.span)));
    let Some(&(offence, noun, remedy)) = OFFENCES.iter().find(|&&(offence, ..)| excess.any(offence)) else { return };
    if offence == Uses::TOO_DEEP {
        let cause = format!("this derivative of {written} is of too high an order");
        return report.error(
            node.span,
            cause,
            "accelerations, and the forces that are solved for with them, cannot be differentiated further",
        );
    }
    let through = match node.op {
        Op::Definition(id) => {
            format!(", through the definition on line {}", report.source.place(model.definitions[id].span).line)
        }
        _ => String::new(),
    };
    report.error(
        node.span,
        format!("`{key}` may depend only on {}, but {written} brings in {noun}{through}", check.allowed.words),
        remedy,
    );
}
