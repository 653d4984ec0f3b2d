//! What the pairs of one entry share: its coefficients, and its `if`.

use dalembert_expr::Expr;
use dalembert_model::{self as model, Entry, Id};
use dalembert_system::{Compliance, ContactLaw, Place, Requirement::*, Slot};

use crate::primitives::Guards;
use crate::scope::Scope;

pub(super) struct Law {
    pub(super) id: Id<model::Contact>,
    pub(super) restitution: Slot,
    pub(super) friction: Option<Slot>,
    pub(super) pushing: ContactLaw,
    pub(super) place: Place,
}

impl Law {
    /// Its gate, if it has one, is yet to be filled in.
    pub(super) fn new(scope: &mut Scope, guards: &mut Guards, id: Id<model::Contact>) -> Self {
        let contact = &scope.model().contacts[id];
        let restitution = scope.constant(&contact.restitution, Fraction, "restitution");
        let friction = contact.friction.as_ref().map(|friction| scope.constant(friction, NotNegative, "friction"));
        let friction = friction.filter(|friction| !friction.is_zero()).map(|friction| scope.slot(friction));
        let restitution = scope.slot(restitution);
        let mut slot = |expr, must_be, what| {
            let value = scope.constant(expr, must_be, what);
            scope.slot(value)
        };
        let compliance = match &contact.law {
            model::ContactLaw::Compliant { stiffness, exponent, damping } => Some(Compliance {
                stiffness: slot(stiffness, Positive, "stiffness"),
                exponent: slot(exponent, Positive, "exponent"),
                damping: slot(damping, NotNegative, "damping"),
            }),
            model::ContactLaw::Stronge | model::ContactLaw::Newton => None,
        };
        let gate = (!contact.conditions.is_empty()).then(|| guards.add(Expr::ONE));
        let pushing = ContactLaw { newton: matches!(contact.law, model::ContactLaw::Newton), compliance, gate };
        Self { id, restitution, friction, pushing, place: scope.model().place(contact.span) }
    }
}

/// 1 while all of a contact's conditions hold, and otherwise −1.
pub(super) fn gate<'m>(scope: &mut Scope<'m>, contact: &'m Entry<model::Contact>) -> Expr {
    scope.source().begin(contact);
    contact.conditions.iter().fold(Expr::ONE, |others, condition| {
        let margin = scope.value(&condition.margin);
        let sign = scope.nonsmooth(condition.margin.span).gate_sign_of(margin);
        // A selection takes its first choice at zero.
        match condition.strict {
            true => Expr::select(-sign, -Expr::ONE, others),
            false => Expr::select(sign, others, -Expr::ONE),
        }
    })
}
