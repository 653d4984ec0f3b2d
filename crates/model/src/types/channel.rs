//! The quantities that elements offer to outputs, targets and plots.

use super::{
    Axis, Bushing, Cable, Constraint, Contact, ContactGeometry, Entry, Frame, Friction, FrictionSite, Id, Model,
    Spring, SpringGeometry, StationKind,
};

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
    /// Of the pair of these [members](super::Members), ascending; both 0 for the `gap` form.
    Contact(Id<Contact>, [u32; 2], ContactChannel),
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

impl Model {
    /// Every channel but those of pairs: its element's name, what follows the dot, and the channel. A cable that passes
    /// one pulley twice has an angle for the first pass only.
    pub(crate) fn channels(&self) -> Vec<(String, String, Channel)> {
        let mut all = Vec::new();
        let mut add = |element: &str, member: &str, channel| all.push((element.to_owned(), member.to_owned(), channel));
        EnergyChannel::ALL.iter().for_each(|&channel| add("energy", channel.name(), Channel::Energy(channel)));
        for (id, spring) in self.springs.iter() {
            let count = if matches!(spring.geometry, SpringGeometry::Frames { .. }) { 4 } else { 3 };
            SpringChannel::ALL[..count]
                .iter()
                .for_each(|&channel| add(&spring.name, channel.name(), Channel::Spring(id, channel)));
        }
        for (id, constraint) in self.constraints.iter() {
            match constraint.item {
                Constraint::Equation(_) => add(&constraint.name, "force", Channel::ConstraintForce(id)),
                Constraint::Coincide(_) | Constraint::NoSlip { .. } => {
                    for (member, axis) in ["fx", "fy", "fz"].into_iter().zip(Axis::ALL) {
                        add(&constraint.name, member, Channel::ConstraintComponent(id, axis));
                    }
                }
                Constraint::Weld(_) => {}
            }
        }
        for (id, contact) in self.contacts.iter() {
            if let ContactGeometry::Gap { .. } = contact.geometry {
                for &channel in ContactChannel::ALL {
                    add(&contact.name, channel.name(), Channel::Contact(id, [0; 2], channel));
                }
            }
        }
        for (id, friction) in self.frictions.iter() {
            let count = if matches!(friction.site, FrictionSite::Rail { .. }) { 6 } else { 3 };
            FrictionChannel::ALL[..count]
                .iter()
                .for_each(|&channel| add(&friction.name, channel.name(), Channel::Friction(id, channel)));
        }
        for (id, cable) in self.cables.iter() {
            self.cable_channels(id, cable).into_iter().for_each(|(member, channel)| add(&cable.name, &member, channel));
        }
        for (id, bushing) in self.bushings.iter() {
            (0..)
                .zip(Bushing::CHANNELS)
                .for_each(|(index, member)| add(&bushing.name, member, Channel::Bushing(id, index)));
        }
        all
    }

    /// What the log calls a pair of a contact's members.
    pub fn pair_name(&self, contact: &Entry<Contact>, pair: [u32; 2]) -> String {
        let [first, second] =
            pair.map(|it| self.frame_name_within(&contact.name, contact.geometry.members().frame(it)));
        format!("{}.{first}.{second}", contact.name)
    }

    /// A frame's name as an element knows it: without the names of the parts that hold them both.
    pub fn frame_name_within(&self, element: &str, frame: Id<Frame>) -> &str {
        let (name, part) = (&self.frames[frame].name, &element[..element.rfind('.').map_or(0, |dot| dot + 1)]);
        name.strip_prefix(part).unwrap_or(name)
    }

    fn cable_channels(&self, id: Id<Cable>, cable: &Entry<Cable>) -> Vec<(String, Channel)> {
        let mut channels = Vec::new();
        let runs = cable.runs() as u32;
        for run in 0..runs {
            let number = if runs == 1 { String::new() } else { (run + 1).to_string() };
            channels.extend(
                CableChannel::ALL
                    .iter()
                    .map(|&channel| (format!("{}{number}", channel.name()), Channel::Cable(id, run, channel))),
            );
        }
        let mut seen = std::collections::HashSet::new();
        for (index, station) in (0..).zip(&cable.path) {
            if matches!(station.kind, StationKind::Pulley { grip: false, .. }) && seen.insert(station.frame) {
                channels.push((
                    format!("{}.angle", self.frame_name_within(&cable.name, station.frame)),
                    Channel::PulleyAngle(id, index),
                ));
            }
        }
        channels
    }
}
