//! Cables and their stations.

use super::Reader;
use crate::{
    Cable, Dimension, Station, StationKind, Wrap,
    dependence::Allowed,
    grammar::{self, ANY},
    yaml::{Pair, Yaml},
};

impl Reader<'_> {
    pub(super) fn cable(&mut self, pair: &Pair) -> Cable {
        let errors = self.report.errors();
        let fields = self.fields(&pair.value, pair.span, grammar::CABLE);
        let stations = fields.get("path").map_or(&[][..], |node| self.list(node, 2, ANY));
        let lengths = fields.get("length").map(|node| self.one_or_more(node, ANY));
        let length = Allowed::LENGTH.of(Dimension::LENGTH);
        let cable = Cable {
            path: stations.iter().map(|node| self.station(node)).collect(),
            lengths: lengths.map(|nodes| nodes.iter().map(|node| self.expr(node, "length", length)).collect()),
            stiffness: self.optional(fields, "stiffness", Allowed::CONSTANT.of(Dimension::STIFFNESS)),
            damping: self.quantity(fields, "damping", 0.0, Dimension::DAMPING),
            restitution: self.quantity(fields, "restitution", 0.0, Dimension::NONE),
        };
        if self.report.errors() > errors {
            return cable;
        }

        self.check_ends(&cable.path);
        if let Some((node, lengths)) =
            fields.get("length").zip(lengths).filter(|(_, lengths)| lengths.len() != cable.runs())
        {
            let cause = format!(
                "the cable needs a length for each span: it has {}, and the number of lengths is {}",
                cable.runs(),
                lengths.len()
            );
            self.report.error(
                node.span,
                cause,
                "a span is a section of the cable; each pulley with `grip` ends one span and starts the next",
            );
        }
        match (&cable.stiffness, fields.pair("damping"), fields.pair("restitution")) {
            (None, Some(damping), _) => self.report.warning(
                damping.span,
                "`damping` does nothing in an inextensible cable",
                "give it a `stiffness`",
            ),
            (Some(_), _, Some(restitution)) => {
                self.report.warning(restitution.span, "`restitution` does nothing in an elastic cable", "use `damping`")
            }
            _ => {}
        }
        cable
    }

    fn check_ends(&mut self, path: &[Station]) {
        for (index, station) in path.iter().enumerate() {
            match (
                matches!(station.kind, StationKind::Point | StationKind::Winch { .. }),
                index == 0 || index + 1 == path.len(),
            ) {
                (false, true) => self.report.error(
                    station.span,
                    "a cable must end at a `point` or a `winch`",
                    "add the end to the path",
                ),
                (true, false) => self.report.error(
                    station.span,
                    "a `point` or a `winch` can only end a cable",
                    "use a `ring` or a `pulley`, or write two cables",
                ),
                _ => {}
            }
        }
    }

    fn station(&mut self, node: &Yaml) -> Station {
        let fields = self.fields(node, node.span, grammar::STATION);
        let mut sheave = || {
            let wrap = [Wrap::Cw, Wrap::Ccw][self.choice(fields.get("wrap"), grammar::WRAPS).unwrap_or(0)];
            (self.quantity(fields, "radius", 0.0, Dimension::LENGTH), wrap)
        };
        let kind = match fields.form() {
            "point" => StationKind::Point,
            "ring" => StationKind::Ring,
            "winch" => {
                let (radius, wrap) = sheave();
                StationKind::Winch { radius, wrap }
            }
            _ => {
                let (radius, wrap) = sheave();
                StationKind::Pulley { radius, wrap, grip: self.flag(fields.get("grip")) }
            }
        };
        Station { frame: self.frame(fields, fields.form()), kind, span: node.span }
    }
}
