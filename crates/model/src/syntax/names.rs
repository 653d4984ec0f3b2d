//! What each name of a model stands for.

use std::{
    collections::{BTreeMap, BTreeSet},
    f64::consts::PI,
};

use crate::{
    Axis, Channel, Coordinate, Definition, Frame, Id, Op, Parameter, Span, State, Table,
    text::{Report, closest, quoted, suggest},
};

pub(crate) const RESERVED: [&str; 5] = ["t", "pi", "deg", "world", "energy"];

const FRAME_MEMBERS: [&str; 12] = ["x", "y", "z", "wx", "wy", "wz", "fx", "fy", "fz", "mx", "my", "mz"];
const ORIENTATION_MEMBERS: [&str; 7] = ["qw", "qx", "qy", "qz", "wx", "wy", "wz"];

/// A member of the first set of names.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Symbol {
    Parameter(Id<Parameter>),
    Coordinate(Id<Coordinate>),
    Orientation(Id<Coordinate>),
    State(Id<State>),
    Definition(Id<Definition>),
    Output(Id<Definition>),
}

impl Symbol {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Parameter(_) => "parameter",
            Self::Coordinate(_) | Self::Orientation(_) => "coordinate",
            Self::State(_) => "state",
            Self::Definition(_) => "definition",
            Self::Output(_) => "output",
        }
    }
}

/// The names of a model. The maps are ordered so that suggestions do not vary from run to run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub(crate) values: BTreeMap<String, Symbol>,
    pub(crate) frames: BTreeMap<String, Id<Frame>>,
    pub(crate) tables: BTreeMap<String, Id<Table>>,
    /// Each element, and `energy`, with its channels. Those that only results may use are added last.
    pub(crate) elements: BTreeMap<String, BTreeMap<String, Channel>>,
    pub(crate) has_all_channels: bool,
    /// Elements with errors, whose channels may be other than the user meant.
    pub(crate) faulty: BTreeSet<String>,
}

impl Names {
    /// What a name, with any dots and `@`, stands for. If nothing, the report says why.
    pub(crate) fn resolve(&self, name: &str, span: Span, report: &mut Report) -> Option<Op> {
        if let Some((path, viewer)) = name.split_once('@') {
            let (op, seen_from) = (self.resolve(path, span, report)?, self.frame(viewer, span, report)?);
            if let Op::Position { frame, axis, .. } = op {
                return Some(Op::Position { frame, axis, seen_from });
            }
            report.error(
                span,
                format!("{} cannot be seen from another frame", quoted(path)),
                "`@` follows a frame's `.x`, `.y` or `.z`",
            );
            return None;
        }
        match name.split_once('.') {
            Some((owner, member)) => self.member(owner, member, span, report),
            None => self.value(name).or_else(|| {
                self.unknown_value(name, span, report);
                None
            }),
        }
    }

    pub(crate) fn frame(&self, name: &str, span: Span, report: &mut Report) -> Option<Id<Frame>> {
        let found = self.frames.get(name).copied();
        if found.is_none() {
            let near = if report.is_full() { None } else { closest(name, self.frames.keys().map(String::as_str)) };
            let remedy =
                near.map_or("define it under `frames`".to_owned(), |near| format!("did you mean the frame `{near}`?"));
            report.error(span, format!("unknown frame {}", quoted(name)), remedy);
        }
        found
    }

    fn value(&self, name: &str) -> Option<Op> {
        match (name, self.values.get(name)) {
            ("t", _) => Some(Op::Time),
            ("pi", _) => Some(Op::Number(PI)),
            ("deg", _) => Some(Op::Number(1_f64.to_radians())),
            (_, Some(&Symbol::Parameter(id))) => Some(Op::Parameter(id)),
            (_, Some(&Symbol::Coordinate(id))) => Some(Op::Coordinate(id)),
            (_, Some(&Symbol::State(id))) => Some(Op::State(id)),
            (_, Some(&(Symbol::Definition(id) | Symbol::Output(id)))) => Some(Op::Definition(id)),
            (_, Some(Symbol::Orientation(_)) | None) => None,
        }
    }

    fn unknown_value(&self, name: &str, span: Span, report: &mut Report) {
        if report.is_full() {
            return;
        }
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
                "time" => "time is `t`",
                "e" => "define it under `parameters`; the exponential is `exp(x)`",
                _ => "define it under `parameters` or `definitions`",
            }
            .to_owned()
        };
        report.error(span, format!("unknown name {shown}"), remedy);
    }

    /// All that may follow `owner` and a dot.
    fn members(&self, owner: &str) -> impl Iterator<Item = &str> + Clone {
        let is_orientation = matches!(self.values.get(owner), Some(Symbol::Orientation(_)));
        let of_orientation = if is_orientation { &ORIENTATION_MEMBERS[..] } else { &[] };
        let of_frame = if self.frames.contains_key(owner) { &FRAME_MEMBERS[..] } else { &[] };
        let channels = self.elements.get(owner).into_iter().flat_map(|channels| channels.keys().map(String::as_str));
        channels.chain(of_orientation.iter().chain(of_frame).copied())
    }

    fn member(&self, owner: &str, member: &str, span: Span, report: &mut Report) -> Option<Op> {
        let position = |members: &[&str]| members.iter().position(|&known| known == member);
        if let (Some(&Symbol::Orientation(id)), Some(index)) = (self.values.get(owner), position(&ORIENTATION_MEMBERS))
        {
            return Some(if index < 4 {
                Op::Quaternion(id, index as u8)
            } else {
                Op::OrientationRate(id, Axis::ALL[index - 4])
            });
        }
        let channel = self.elements.get(owner).and_then(|channels| channels.get(member));
        match (self.frames.get(owner).zip(position(&FRAME_MEMBERS)), channel) {
            (None, Some(&channel)) => return Some(Op::Channel(channel)),
            (Some((&frame, 6..)), None) if frame == Frame::WORLD => report.error(
                span,
                "the world has no parent to put a load on it",
                "name the frame that is attached to it",
            ),
            (Some((&frame, index)), None) => {
                let axis = Axis::ALL[index % 3];
                return Some(match index / 3 {
                    0 => Op::Position { frame, axis, seen_from: Frame::WORLD },
                    1 => Op::AngularVelocity(frame, axis),
                    2 => Op::ReactionForce(frame, axis),
                    _ => Op::ReactionMoment(frame, axis),
                });
            }
            (Some(_), Some(_)) => report.error(
                span,
                format!("the frame and the element called `{owner}` both have `.{member}`"),
                "rename one of them",
            ),
            (None, None) => self.unknown_member(owner, member, span, report),
        }
        None
    }

    fn unknown_member(&self, owner: &str, member: &str, span: Span, report: &mut Report) {
        let (whole, shown) = (quoted(&format!("{owner}.{member}")), quoted(owner));
        if self.faulty.contains(owner) || report.is_full() {
            return;
        }
        let is_element = self.elements.contains_key(owner);
        let (cause, remedy) = if is_element && !self.has_all_channels && self.members(owner).next().is_none() {
            (format!("{whole} cannot be used here"), "channels belong in `outputs`, `targets` and `plots`".to_owned())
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
            let near = closest(owner, self.frames.keys().chain(self.elements.keys()).map(String::as_str));
            let remedy =
                near.map_or("define it under `frames`".to_owned(), |near| format!("did you mean `{near}.{member}`?"));
            (format!("unknown frame or element {shown}"), remedy)
        };
        report.error(span, cause, remedy);
    }
}
