//! What each name of a model stands for.

use std::{
    collections::{BTreeMap, BTreeSet},
    f64::consts::PI,
};

use super::{
    members::{self, Bearing, Meaning, POSE_NUMBERS, POSE_VECTORS, REACTIONS, SPINS, index_of},
    pairs::Pairs,
    vectors::COMPONENTS,
};
use crate::{
    Axis, Channel, ContactChannel, Coordinate, Definition, Frame, Id, Op, Parameter, Span, State, Table,
    text::{Report, closest, quoted, suggest},
};

pub(crate) const RESERVED: [&str; 5] = ["t", "pi", "deg", "world", "energy"];

const QUATERNION: [&str; 4] = ["qw", "qx", "qy", "qz"];

/// No name of a model has more dots than this, however deep its parts lie.
pub(super) const MOST_DOTS: usize = 64;

/// A member of the first set of names.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Symbol {
    Parameter(Id<Parameter>),
    Coordinate(Id<Coordinate>),
    Orientation(Id<Coordinate>),
    State(Id<State>),
    Definition(Id<Definition>),
    Output(Id<Definition>),
    /// Its components have names of their own: `P.x`, `P.y` and `P.z`.
    Vector,
}

impl Symbol {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Parameter(_) => "parameter",
            Self::Coordinate(_) | Self::Orientation(_) => "coordinate",
            Self::State(_) => "state",
            Self::Definition(_) => "definition",
            Self::Output(_) => "output",
            Self::Vector => "vector",
        }
    }

    /// Its value, if it is one number.
    pub(crate) fn op(self) -> Option<Op> {
        match self {
            Self::Parameter(id) => Some(Op::Parameter(id)),
            Self::Coordinate(id) => Some(Op::Coordinate(id)),
            Self::State(id) => Some(Op::State(id)),
            Self::Definition(id) | Self::Output(id) => Some(Op::Definition(id)),
            Self::Orientation(_) | Self::Vector => None,
        }
    }
}

/// The names of a vector's components.
pub(crate) fn component_names(vector: &str) -> [String; 3] {
    COMPONENTS.map(|component| format!("{vector}.{component}"))
}

/// The names of a model. The maps are ordered so that suggestions do not vary from run to run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub(crate) values: BTreeMap<String, Symbol>,
    pub(crate) frames: BTreeMap<String, Id<Frame>>,
    pub(crate) tables: BTreeMap<String, Id<Table>>,
    /// Each element, and `energy`, with its channels. Those that only results may use are added last.
    pub(crate) elements: BTreeMap<String, BTreeMap<String, Channel>>,
    /// The contacts that have pairs. They are added with those channels.
    pub(crate) pairs: BTreeMap<String, Pairs>,
    pub(crate) has_all_channels: bool,
    /// The joints, which are elements too.
    pub(crate) bearings: BTreeMap<String, Bearing>,
    pub(crate) parts: BTreeSet<String>,
    /// Elements and parts with errors, whose members may be other than the user meant.
    pub(crate) faulty: BTreeSet<String>,
    /// Whether a file of names could not be read, so that an unknown name may be one of those.
    pub(crate) has_lost_names: bool,
}

/// Each way to read a name as an owner and its member, the longest owner first.
pub(crate) fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.rmatch_indices('.').take(MOST_DOTS).map(|(dot, _)| (&name[..dot], &name[dot + 1..]))
}

impl Names {
    /// What a name, with any dots and `@`, stands for. If nothing, the report says why.
    pub(crate) fn resolve(&self, name: &str, span: Span, report: &mut Report) -> Option<Meaning> {
        if let Some((path, viewer)) = name.split_once('@') {
            self.resolve(path, span, report)?;
            let seen_from = self.frame(viewer, span, report)?;
            let of_frame = |(owner, member)| members::pose(*self.frames.get(owner)?, member, seen_from, span);
            return splits(path).find_map(of_frame).or_else(|| {
                let cause = format!("{} cannot be seen from another frame", quoted(path));
                report.error(span, cause, "`@` follows a frame's `.x`, `.y` or `.z`, its vectors, or its angles");
                None
            });
        }
        let errors = report.errors();
        let found = self
            .value(name)
            .or_else(|| splits(name).find_map(|(owner, member)| self.member(owner, member, span, report)));
        if found.is_none() && errors == report.errors() && !report.is_full() && !self.is_within_faulty(name) {
            let is_owner = |&(owner, _): &(&str, &str)| {
                self.members(owner).next().is_some()
                    || self.elements.contains_key(owner)
                    || self.values.contains_key(owner)
            };
            match splits(name).find(is_owner).or(name.rsplit_once('.')) {
                Some((owner, member)) if !self.parts.contains(owner) && !self.frames.contains_key(name) => {
                    self.unknown_member(owner, member, span, report);
                }
                _ => self.unknown_value(name, span, report),
            }
        }
        found
    }

    /// Whether the name may be missing only because its owner has an error.
    pub(crate) fn is_within_faulty(&self, name: &str) -> bool {
        self.has_lost_names || splits(name).any(|(owner, _)| self.faulty.contains(owner))
    }

    /// Adds the names of a part.
    pub(crate) fn extend(&mut self, part: Self) {
        self.values.extend(part.values);
        self.frames.extend(part.frames);
        self.tables.extend(part.tables);
        self.elements.extend(part.elements);
        self.bearings.extend(part.bearings);
        self.parts.extend(part.parts);
    }

    pub(crate) fn frame(&self, name: &str, span: Span, report: &mut Report) -> Option<Id<Frame>> {
        let found = self.frames.get(name).copied();
        if found.is_none() && !self.is_within_faulty(name) {
            let near = if report.is_full() { None } else { closest(name, self.frames.keys().map(String::as_str)) };
            let remedy =
                near.map_or("define it under `frames`".to_owned(), |near| format!("did you mean the frame `{near}`?"));
            report.error(span, format!("unknown frame {}", quoted(name)), remedy);
        }
        found
    }

    fn value(&self, name: &str) -> Option<Meaning> {
        Some(match (name, self.values.get(name)) {
            ("t", _) => Meaning::Leaf(Op::Time),
            ("pi", _) => Meaning::Leaf(Op::Number(PI)),
            ("deg", _) => Meaning::Leaf(Op::Number(1_f64.to_radians())),
            (_, Some(Symbol::Vector)) => {
                let [x, y, z] = component_names(name).map(|component| self.values.get(&component)?.op());
                Meaning::Vector([x?, y?, z?])
            }
            (_, symbol) => Meaning::Leaf(symbol?.op()?),
        })
    }

    fn unknown_value(&self, name: &str, span: Span, report: &mut Report) {
        let shown = quoted(name);
        if let Some(member) = self.members(name).next() {
            return report.error(
                span,
                format!("{shown} is not one number"),
                format!("name a part of it, such as `{name}.{member}`"),
            );
        }
        let known = |stem: &&str| self.values.contains_key(*stem);
        let rate = ["_dot", "dot", "\u{307}"].iter().find_map(|suffix| name.strip_suffix(suffix).filter(known));
        let power = [('²', 2), ('³', 3)].iter().find_map(|&(c, n)| Some((name.strip_suffix(c).filter(known)?, n)));
        let remedy = if let Some(stem) = rate {
            format!("the rate of `{stem}` is `der({stem})`")
        } else if let Some((stem, exponent)) = power {
            format!("write `{stem}^{exponent}`")
        } else if super::is_function(name) || self.tables.contains_key(name) {
            format!("it is a function: write `{name}(…)`")
        } else if let Some(near) = closest(name, self.values.keys().map(String::as_str)) {
            format!("did you mean the {} `{near}`?", self.values[near].noun())
        } else {
            match name {
                "π" | "Pi" | "PI" => "write `pi`",
                "x" | "y" | "z" => "define it under `coordinates` or `parameters`; a direction is written `[1, 0, 0]`",
                "i" | "j" => "define it under `parameters`; the index of a repetition is written `$i`",
                "time" => "time is `t`",
                "e" => "define it under `parameters`; the exponential is `exp(x)`",
                _ => "define it under `parameters` or `definitions`",
            }
            .to_owned()
        };
        let is_unit = ["mm", "cm", "km", "kg", "ms", "rad", "kN"].contains(&name);
        let of_units = if is_unit { " (a unit follows its number as one word, as in `30 N/mm`)" } else { "" };
        report.error(span, format!("unknown name {shown}"), remedy + of_units);
    }

    /// All that may follow `owner` and a dot.
    fn members(&self, owner: &str) -> impl Iterator<Item = &str> + Clone {
        let groups: [(bool, &[&[&str]]); 4] = [
            (matches!(self.values.get(owner), Some(Symbol::Orientation(_))), &[&QUATERNION, &SPINS]),
            (matches!(self.values.get(owner), Some(Symbol::Vector)), &[&COMPONENTS]),
            (self.frames.contains_key(owner), &[&POSE_NUMBERS, &POSE_VECTORS, &SPINS, &REACTIONS]),
            (self.has_all_channels && self.bearings.contains_key(owner), &[&REACTIONS]),
        ];
        let channels = self.elements.get(owner).into_iter().flat_map(|channels| channels.keys().map(String::as_str));
        channels.chain(groups.into_iter().filter(|group| group.0).flat_map(|group| group.1).copied().flatten().copied())
    }

    fn member(&self, owner: &str, member: &str, span: Span, report: &mut Report) -> Option<Meaning> {
        let (spin, reaction) = (index_of(member, &SPINS).map(|index| Axis::ALL[index]), index_of(member, &REACTIONS));
        match (self.values.get(owner), index_of(member, &QUATERNION), spin) {
            (Some(&Symbol::Orientation(id)), Some(index), _) => {
                return Some(Meaning::Leaf(Op::Quaternion(id, index as u8)));
            }
            (Some(&Symbol::Orientation(id)), _, Some(axis)) => {
                return Some(Meaning::Leaf(Op::OrientationRate(id, axis)));
            }
            _ => {}
        }
        let channel = self.elements.get(owner).and_then(|channels| channels.get(member)).copied();
        let channel = channel.or_else(|| self.pairs.get(owner)?.channel(member));
        let of_element = channel.map(|channel| Meaning::Leaf(Op::Channel(channel))).or_else(|| {
            let bearing = self.bearings.get(owner).filter(|_| self.has_all_channels)?;
            Some(Meaning::Formula(bearing.reaction(reaction?, span)))
        });
        let Some(&frame) = self.frames.get(owner) else { return of_element };
        let of_frame = match (spin, reaction) {
            (Some(axis), _) => Some(Meaning::Leaf(Op::AngularVelocity(frame, axis))),
            (_, Some(index @ ..3)) => Some(Meaning::Leaf(Op::ReactionForce(frame, Axis::ALL[index]))),
            (_, Some(index)) => Some(Meaning::Leaf(Op::ReactionMoment(frame, Axis::ALL[index - 3]))),
            (None, None) => members::pose(frame, member, Frame::WORLD, span),
        };
        match (of_frame, of_element) {
            (Some(_), Some(_)) => report.error(
                span,
                format!("the frame and the element called `{owner}` both have `.{member}`"),
                "rename one of them",
            ),
            (Some(_), None) if frame == Frame::WORLD && reaction.is_some() => report.error(
                span,
                "the world has no parent to put a load on it",
                "name the frame that is attached to it",
            ),
            (of_frame, of_element) => return of_frame.or(of_element),
        }
        None
    }

    fn unknown_member(&self, owner: &str, member: &str, span: Span, report: &mut Report) {
        let (whole, shown) = (quoted(&format!("{owner}.{member}")), quoted(owner));
        let is_element = self.elements.contains_key(owner);
        let (cause, remedy) = if is_element && !self.has_all_channels && self.members(owner).next().is_none() {
            (
                format!("{whole} cannot be used here"),
                "channels (an element's results, such as its force) belong in `outputs`, `targets` and `plots`"
                    .to_owned(),
            )
        } else if let Some(pairs) = self.pairs.get(owner) {
            let endings = Vec::from_iter(ContactChannel::ALL.iter().map(|channel| channel.name()));
            (format!("{shown} has no {}", quoted(&format!(".{member}"))), pairs.remedy(member, &endings))
        } else if self.members(owner).next().is_some() {
            (format!("{shown} has no {}", quoted(&format!(".{member}"))), suggest(member, "use", self.members(owner)))
        } else if is_element {
            (format!("{shown} has no channels"), "name its expression in `definitions`, and use that".to_owned())
        } else if let Some(symbol) = self.values.get(owner) {
            (
                format!("{shown} is one number, and has no `.{member}`"),
                format!("use the {} by its name; its rate is `der({owner})`", symbol.noun()),
            )
        } else if owner.is_empty() {
            (format!("{whole} is not a number or a name"), "write a finite number, or a name before the dot".to_owned())
        } else {
            let owners = self.frames.keys().chain(self.elements.keys()).chain(&self.parts);
            let remedy = closest(owner, owners.map(String::as_str))
                .map_or("define it under `frames`".to_owned(), |near| format!("did you mean `{near}.{member}`?"));
            (format!("unknown frame or element {shown}"), remedy)
        };
        report.error(span, cause, remedy);
    }
}
