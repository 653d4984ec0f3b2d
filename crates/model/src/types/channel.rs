//! The quantities that elements offer to outputs, targets and plots.

use super::{Axis, Bushing, Cable, Constraint, Contact, Friction, Id, Spring};

/// A channel that its element is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    /// `energy.*`.
    Energy(EnergyChannel),
    /// Of a spring.
    Spring(Id<Spring>, SpringChannel),
    /// `.force` of an equation.
    ConstraintForce(Id<Constraint>),
    /// `.fx`, `.fy` or `.fz` of `coincide` or `no_slip`.
    ConstraintComponent(Id<Constraint>, Axis),
    /// Of the pair at this position in [`Contact::pairs`]; 0 for the `gap` form.
    Contact(Id<Contact>, u32, ContactChannel),
    /// Of a friction.
    Friction(Id<Friction>, FrictionChannel),
    /// Of the run at this position, counted from 0.
    Cable(Id<Cable>, u32, CableChannel),
    /// `.F.angle` of the idle pulley at this position in [`Cable::path`].
    PulleyAngle(Id<Cable>, u32),
    /// Of a bushing: the position of its name in [`Bushing::CHANNELS`].
    Bushing(Id<Bushing>, u8),
}

macro_rules! channels {
    ($(#[$doc:meta])* $type:ident { $($variant:ident = $name:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $type {
            $(#[doc = concat!("`.", $name, "`")] $variant),*
        }

        impl $type {
            /// All of them, in the order of their columns.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// What follows the dot.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }
        }
    };
}

channels! {
    /// A channel of `energy`.
    EnergyChannel { Kinetic = "kinetic", Potential = "potential", Total = "total", Work = "work" }
}

channels! {
    /// A channel of a spring. Only one between frames has a length.
    SpringChannel { Extension = "extension", Rate = "rate", Force = "force", Length = "length" }
}

channels! {
    /// A channel of a contact pair.
    ContactChannel { Gap = "gap", Force = "force", Friction = "friction" }
}

channels! {
    /// A channel of a friction. One on a coordinate has the first three only.
    FrictionChannel {
        Velocity = "velocity", Normal = "f_normal", Friction = "f_friction",
        Weight = "f_gp", Inertial = "f_acc", Other = "f"
    }
}

channels! {
    /// A channel of a cable's run. With several runs, the run's number follows the name.
    CableChannel { Tension = "tension", Elongation = "elongation", Length = "length" }
}
