//! `view`: how pictures look at the mechanism.

use dalembert_model::{Id, Span};
use dalembert_system::{Requirement, Severity, View};

use crate::scope::Scope;

pub(super) fn lower(scope: &mut Scope) -> View {
    let view = &scope.model().view;
    let from = view.from.as_ref().map(|from| {
        let span = from.iter().map(|part| part.span).find(|&span| span != Span::NONE).unwrap_or(Span::NONE);
        scope.source().begin_section("view", span);
        let from = scope.constant_vector(from, Requirement::Finite, "direction `from`");
        scope.check(from.norm(), Requirement::Positive, "length of the direction `from`", span, Severity::Error);
        scope.slots(from)
    });
    let indices = |frames: &[Id<_>]| frames.iter().map(|frame| frame.index()).collect();
    View { follow: view.follow.map(Id::index), trail: indices(&view.trail), from, only: indices(&view.only) }
}
