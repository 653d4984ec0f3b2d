//! Contacts.

use std::collections::HashSet;

use super::{Reader, fields::Fields};
use crate::{
    Axis, Contact, ContactGeometry, ContactLaw, Dimension, Frame, Id, Planes, Span,
    dependence::Allowed,
    grammar::{self, ANY},
    text::quoted,
    yaml::Pair,
};

impl Reader<'_> {
    /// All but its `if`.
    pub(super) fn contact(&mut self, pair: &Pair) -> Contact {
        let fields = self.fields(&pair.value, pair.span, grammar::CONTACT);
        let friction = self
            .optional(fields, "friction", Allowed::CONSTANT.of(Dimension::NONE))
            .filter(|mu| mu.as_number() != Some(0.0));
        let geometry = match fields.form() {
            "gap" => {
                if friction.is_some() && fields.get("slip").is_none() {
                    let remedy = "add `slip: [speed]`, the speed of sliding at the contact";
                    self.report.error(pair.span, "a `gap` with `friction` needs `slip`", remedy);
                }
                let slips = fields.get("slip").map_or(&[][..], |node| self.one_or_more(node, 2));
                let slip = slips.iter().map(|node| self.expr(node, "slip", Allowed::MOTION)).collect();
                ContactGeometry::Gap { gap: self.expr_or(fields, "gap", 0.0, Allowed::POSITION), slip }
            }
            "spheres" => ContactGeometry::Spheres {
                spheres: self.frames(fields, "spheres", 2, ANY),
                radius: self.quantity(fields, "radius", 0.0, Dimension::LENGTH),
            },
            "points" => ContactGeometry::Planes {
                points: self.frames(fields, "points", 1, ANY),
                planes: self.planes(fields),
                radius: self.quantity(fields, "radius", 0.0, Dimension::LENGTH),
            },
            "against" => ContactGeometry::Against {
                first: self.frames(fields, "points", 1, ANY),
                radius: Some(self.quantity(fields, "radius", 0.0, Dimension::LENGTH)),
                against: self.frames(fields, "against", 1, ANY),
            },
            _ => self.between_shapes(fields),
        };
        self.require_different(&geometry, pair.span);
        let law = self.contact_law(fields);
        let default = if matches!(law, ContactLaw::Compliant { .. }) { 0.0 } else { 1.0 };
        let restitution = self.quantity(fields, "restitution", default, Dimension::NONE);
        Contact { geometry, restitution, friction, law, conditions: Vec::new() }
    }

    /// They may use the gaps of any contact, so they are read once all are known. A model's own contacts come first.
    pub(super) fn contact_conditions(&mut self, pairs: &[&Pair]) {
        for (index, pair) in pairs.iter().enumerate() {
            self.model.contacts.0[index].item.conditions = self.conditions(pair.value.get("if"), Allowed::GATE);
        }
    }

    fn between_shapes(&mut self, fields: Fields) -> ContactGeometry {
        let (has_planes, has_against) = (fields.get("planes").is_some(), fields.get("against").is_some());
        if let Some(planes) = fields.pair("planes").filter(|_| has_against) {
            self.report.error(planes.span, "`planes` does not go with `against`", "write two contacts");
        }
        if let Some(normal) = fields.pair("normal").filter(|_| !has_planes) {
            self.report.error(normal.span, "`normal` means nothing without `planes`", "add `planes: [world]`");
        }
        let errors = self.report.errors();
        let shapes = self.frames(fields, "shapes", 1, ANY);
        if has_against {
            let against = self.frames(fields, "against", 1, ANY);
            return ContactGeometry::Against { first: shapes, radius: None, against };
        }
        if let Some(node) = fields.get("shapes").filter(|_| shapes.len() == 1 && !has_planes)
            && errors == self.report.errors()
        {
            let remedy = "list another frame, or add `planes: [world]` for a floor";
            self.report.error(node.span, "one frame alone has nothing to touch", remedy);
        }
        ContactGeometry::Shapes { shapes, planes: self.planes(fields) }
    }

    fn planes(&mut self, fields: Fields) -> Planes {
        let frames = self.frames(fields, "planes", 1, ANY);
        let normal = self.choice(fields.get("normal"), grammar::NORMALS).unwrap_or(1);
        Planes { frames, normal: Axis::ALL[normal % 3], flipped: grammar::NORMALS[normal].starts_with('-') }
    }

    fn require_different(&mut self, geometry: &ContactGeometry, span: Span) {
        let members = geometry.members();
        let second: HashSet<&Id<Frame>> = members.second.iter().collect();
        let Some(&both) = members.first.iter().find(|frame| second.contains(frame)) else { return };
        let roles = match geometry {
            ContactGeometry::Planes { .. } => "both a point and a plane",
            ContactGeometry::Shapes { .. } => "both a shape and a plane",
            _ => "on both sides of `against`",
        };
        let cause = format!("{} is {roles}, so it always touches itself", quoted(&self.model.frames[both].name));
        self.report.error(span, cause, "leave it out of one list, or write two contacts");
    }

    fn contact_law(&mut self, fields: Fields) -> ContactLaw {
        if fields.get("stiffness").is_none() {
            for key in ["exponent", "damping"].into_iter().filter_map(|key| fields.pair(key)) {
                let remedy = "add `stiffness`; a rigid contact loses energy by its `restitution`";
                self.report.error(key.span, format!("`{}` means nothing without `stiffness`", key.key), remedy);
            }
            let is_newton = self.choice(fields.get("law"), grammar::IMPACT_LAWS) == Some(1);
            return if is_newton { ContactLaw::Newton } else { ContactLaw::Stronge };
        }
        for key in ["restitution", "law"].into_iter().filter_map(|key| fields.pair(key)) {
            let cause = format!("`{}` is for a rigid contact, and does not go with `stiffness`", key.key);
            self.report.error(key.span, cause, "remove one of them; a compliant contact loses energy by its `damping`");
        }
        // A written gap may be of any dimension, and that of a stiffness depends on the exponent.
        let exponent = self.quantity(fields, "exponent", 1.0, Dimension::NONE);
        let is_length = fields.form() != "gap";
        let of = |is_known: bool, dimension| if is_known { Allowed::CONSTANT.of(dimension) } else { Allowed::CONSTANT };
        ContactLaw::Compliant {
            stiffness: self.expr_or(fields, "stiffness", 0.0, of(is_length && exponent.is(1.0), Dimension::STIFFNESS)),
            damping: self.expr_or(fields, "damping", 0.0, of(is_length, Dimension::of(0, -1, 1))),
            exponent,
        }
    }
}
