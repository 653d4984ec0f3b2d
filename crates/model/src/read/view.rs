//! `view`: how pictures look at the mechanism.

use std::collections::BTreeSet;

use super::Reader;
use crate::{
    Frame, Id, View,
    dependence::Allowed,
    grammar::{self, ANY},
    text::{closest, quoted},
    yaml::{Pair, Yaml},
};

impl Reader<'_> {
    pub(super) fn view(&mut self, pair: &Pair) -> View {
        let fields = self.fields(&pair.value, pair.span, grammar::VIEW);
        let only = fields.get("only").map_or(&[][..], |node| self.one_or_more(node, ANY));
        let only: BTreeSet<usize> = only.iter().flat_map(|item| self.shown(item)).map(Id::index).collect();
        View {
            follow: fields.get("follow").and_then(|node| self.known_frame(node)),
            trail: self.frames(fields, "trail", 1, ANY),
            from: fields.get("from").map(|node| {
                let errors = self.report.errors();
                let from = self.vector_at(node, "from", Allowed::PARAMETERS);
                if errors == self.report.errors() && from.iter().all(|part| part.as_number() == Some(0.0)) {
                    let remedy = "give the direction from the mechanism to the camera, such as `[1, -2, 1]`";
                    self.report.error(node.span, "`from` is zero, and so has no direction", remedy);
                }
                from
            }),
            only: only.into_iter().map(Id::new).collect(),
        }
    }

    /// The frames that an entry of `only` stands for: the one of that name, and all those of the part of that name.
    fn shown(&mut self, item: &Yaml) -> Vec<Id<Frame>> {
        let Some(name) = self.word(item, "the name of a part or a frame") else { return Vec::new() };
        if self.data.shared.budget.is_spent() {
            return Vec::new();
        }
        let names = &self.model.names;
        let prefix = name.strip_suffix('*').map_or_else(|| format!("{name}."), str::to_owned);
        let within = names.frames.range(prefix.clone()..).take_while(|(other, _)| other.starts_with(&prefix));
        let frames: Vec<Id<Frame>> = within.map(|(_, id)| id).chain(names.frames.get(name)).copied().collect();
        if frames.is_empty() && !names.is_within_faulty(name) && !self.report.is_full() {
            let known = names.frames.keys().chain(&names.parts).map(String::as_str);
            let remedy = closest(name, known).map_or_else(
                || "name an entry of `parts`, `frames` or `bodies`".to_owned(),
                |near| format!("did you mean `{near}`?"),
            );
            self.report.error(item.span, format!("no part or frame is called {}", quoted(name)), remedy);
        }
        if let Err(refusal) = self.data.shared.budget.spend(frames.len(), 0) {
            self.report.add(item.span, refusal);
        }
        frames
    }
}
