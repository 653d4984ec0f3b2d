//! The names of a contact's pairs, which are found from their two halves and never listed.

use std::collections::BTreeMap;

use super::names::MOST_DOTS;
use crate::{
    Channel, Contact, ContactChannel, Id, Model,
    text::{closest, quoted},
};

#[derive(Clone, Debug)]
pub(crate) struct Pairs {
    pub(crate) contact: Id<Contact>,
    numbers: BTreeMap<String, u32>,
    /// How many members come first, and whether they are paired with each other.
    split: u32,
    among_first: bool,
    /// The first pair.
    example: String,
}

impl Pairs {
    /// `None` for a contact without pairs.
    pub(crate) fn new(model: &Model, contact: Id<Contact>) -> Option<Self> {
        let (entry, members) = (&model.contacts[contact], model.contacts[contact].geometry.members());
        let name = |frame| model.frame_name_within(&entry.name, frame).to_owned();
        let example = members.pairs().next()?.map(|member| name(members.frame(member))).join(".");
        let (split, among_first) = (members.first.len() as u32, members.among_first);
        Some(Self { contact, numbers: members.frames().map(name).zip(0..).collect(), split, among_first, example })
    }

    /// The pair that `A.B` names, in either order.
    pub(crate) fn find(&self, name: &str) -> Option<[u32; 2]> {
        halves(name).find_map(|[a, b]| self.pair(a, b))
    }

    fn pair(&self, a: &str, b: &str) -> Option<[u32; 2]> {
        let (&a, &b) = (self.numbers.get(a)?, self.numbers.get(b)?);
        let (first, second) = (a.min(b), a.max(b));
        (first != second && first < self.split && (self.among_first || second >= self.split)).then_some([first, second])
    }

    /// What `A.B.gap` and the like name.
    pub(crate) fn channel(&self, member: &str) -> Option<Channel> {
        let (pair, last) = member.rsplit_once('.')?;
        let &channel = ContactChannel::ALL.iter().find(|channel| channel.name() == last)?;
        Some(Channel::Contact(self.contact, self.find(pair)?, channel))
    }

    /// What to write in place of `member`, which should be a pair and then one of `endings`.
    pub(crate) fn remedy(&self, member: &str, endings: &[&str]) -> String {
        let near = |name| closest(name, self.numbers.keys().map(String::as_str));
        let mended = member.rsplit_once('.').and_then(|(pair, last)| {
            let mut both = halves(pair).filter_map(|[a, b]| near(a).zip(near(b)));
            both.find(|&(a, b)| self.pair(a, b).is_some()).zip(closest(last, endings.iter().copied()))
        });
        match mended {
            Some(((a, b), last)) => format!("did you mean `{a}.{b}.{last}`?"),
            None => {
                format!("name two frames that it pairs, as in {}", quoted(&format!("{}.{}", self.example, endings[0])))
            }
        }
    }
}

fn halves(name: &str) -> impl Iterator<Item = [&str; 2]> {
    name.match_indices('.').take(MOST_DOTS).map(|(dot, _)| [&name[..dot], &name[dot + 1..]])
}
