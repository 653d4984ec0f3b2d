//! Loads, springs, constraints and frictions.

use super::{Reader, values::zeros};
use crate::{
    Channel, Constraint, Dimension, Expr, Friction, FrictionLaw, FrictionSite, Load, Spring, SpringGeometry,
    dependence::Allowed,
    grammar,
    syntax::Local,
    yaml::{Pair, Value},
};

impl Reader<'_> {
    pub(super) fn load(&mut self, pair: &Pair) -> Load {
        let fields = self.fields(&pair.value, pair.span, grammar::LOAD);
        if fields.form() == "coordinate" {
            return Load::Coordinate {
                coordinate: self.coordinate(fields),
                force: self.expr_or(fields, "force", 0.0, Allowed::LOAD),
            };
        }
        let torque = fields.get("torque").map(|node| {
            let written = self.number_or_vector(node, "torque", Allowed::LOAD.of(Dimension::ENERGY));
            written
                .try_into()
                .unwrap_or_else(|mut about_z: Vec<Expr>| [Expr::number(0.0), Expr::number(0.0), about_z.remove(0)])
        });
        let force = self.vector(fields, "force", Allowed::LOAD.of(Dimension::FORCE));
        if force.is_none() && torque.is_none() {
            self.report.warning(pair.span, "this load does nothing", "give it a `force` or a `torque`");
        }
        let (force, torque) = (force.unwrap_or_else(zeros), torque.unwrap_or_else(zeros));
        Load::Frame { frame: self.frame(fields, "frame"), force, torque, axes: self.frame(fields, "axes") }
    }

    pub(super) fn spring(&mut self, pair: &Pair) -> Spring {
        let fields = self.fields(&pair.value, pair.span, grammar::SPRING);
        let geometry = match fields.form() {
            "extension" => SpringGeometry::Extension(self.expr_or(fields, "extension", 0.0, Allowed::EXTENSION)),
            _ => SpringGeometry::Frames {
                frames: self.two_frames(fields, "frames"),
                length: self.expr_or(fields, "length", 0.0, Allowed::LENGTH.of(Dimension::LENGTH)),
            },
        };
        let allowed = match self.model.names.elements.get(&*pair.key).and_then(|channels| channels.get("rate")) {
            Some(&Channel::Spring(id, _)) => Allowed::force_of(id),
            _ => Allowed::SIGNAL,
        };
        // An extension may be of any dimension.
        let of = |allowed: Allowed, dimension| if fields.form() == "frames" { allowed.of(dimension) } else { allowed };
        let (tension, own) = (of(allowed, Dimension::FORCE), Local::Spring(&pair.key));
        Spring {
            geometry,
            stiffness: self.expr_or(fields, "stiffness", 0.0, of(Allowed::CONSTANT, Dimension::STIFFNESS)),
            damping: self.expr_or(fields, "damping", 0.0, of(Allowed::CONSTANT, Dimension::DAMPING)),
            force: fields.get("force").map(|node| self.expr_with(node, "force", tension, own)),
        }
    }

    pub(super) fn constraint(&mut self, pair: &Pair) -> Constraint {
        if !matches!(pair.value.value, Value::Map(_)) {
            return Constraint::Equation(self.equation(&pair.value, "constraints", Allowed::MOTION));
        }
        let fields = self.fields(&pair.value, pair.span, grammar::CONSTRAINT);
        match fields.form() {
            "no_slip" => {
                Constraint::NoSlip { frames: self.two_frames(fields, "no_slip"), at: self.frame(fields, "at") }
            }
            _ => Constraint::Coincide(self.two_frames(fields, "coincide")),
        }
    }

    pub(super) fn friction(&mut self, pair: &Pair) -> Friction {
        let errors = self.report.errors();
        let fields = self.fields(&pair.value, pair.span, grammar::FRICTION);
        let site = match fields.form() {
            "coordinate" => FrictionSite::Coordinate(self.coordinate(fields)),
            _ => FrictionSite::Rail { frame: self.frame(fields, "frame"), along: self.frame(fields, "along") },
        };
        let has = |keys: [&str; 2]| keys.iter().any(|key| fields.get(key).is_some());
        match site {
            FrictionSite::Coordinate(_)
                if has(["coulomb", "breakaway"]) && !has(["normal_force", "extra_normal_force"]) =>
            {
                self.report.warning(
                    pair.span,
                    "a friction on a coordinate gets no normal force from weight, so this has no dry friction",
                    "give it a `normal_force`",
                );
            }
            FrictionSite::Rail { frame, along } if frame == along && errors == self.report.errors() => {
                self.report.error(pair.span, "a frame cannot slide along itself", "name the rail's frame in `along`");
            }
            _ => {}
        }
        // On a coordinate, a coefficient may include a radius, and a speed may be an angle's.
        let of = |allowed: Allowed, dimension| if fields.form() == "frame" { allowed.of(dimension) } else { allowed };
        let (coefficient, force) = (of(Allowed::CONSTANT, Dimension::NONE), of(Allowed::SIGNAL, Dimension::FORCE));
        let coulomb = self.expr_or(fields, "coulomb", 0.0, coefficient);
        Friction {
            site,
            breakaway: self.optional(fields, "breakaway", coefficient).unwrap_or_else(|| coulomb.clone()),
            coulomb,
            breakaway_velocity: self.expr_or(
                fields,
                "breakaway_velocity",
                0.1,
                of(Allowed::CONSTANT, Dimension::SPEED),
            ),
            viscous: self.expr_or(fields, "viscous", 0.0, of(Allowed::CONSTANT, Dimension::DAMPING)),
            normal_force: self.optional(fields, "normal_force", force),
            extra_normal_force: self.expr_or(fields, "extra_normal_force", 0.0, force),
            law: [FrictionLaw::Smooth, FrictionLaw::Stick][self.choice(fields.get("law"), grammar::LAWS).unwrap_or(0)],
        }
    }
}
