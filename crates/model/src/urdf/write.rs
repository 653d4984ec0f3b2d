//! A robot as the text of a model.

use super::{
    UrdfOptions,
    geometry::{self, AXES, Triple, Turn},
    names::Namer,
    robot::{Joint, Motion, Robot},
};

const XYZ: [&str; 3] = ["x", "y", "z"];

/// The sections of a model, each as its lines.
#[derive(Default)]
pub(super) struct Sections {
    /// One text for the base, and then one for each joint in the file's order.
    coordinates: Vec<Vec<String>>,
    frames: Vec<String>,
    bodies: Vec<String>,
    springs: Vec<String>,
    constraints: Vec<String>,
    contacts: Vec<String>,
    /// What was called something else, and what it is called now.
    pub(super) renamed: Vec<(String, String)>,
}

impl Sections {
    pub(super) fn coordinate_count(&self) -> usize {
        self.coordinates.iter().map(Vec::len).sum()
    }

    pub(super) fn frame_count(&self) -> usize {
        self.frames.len()
    }

    pub(super) fn text(&self) -> String {
        let section = |name: &str, lines: &[String]| match lines {
            [] => String::new(),
            _ => format!("\n{name}:\n  {}\n", lines.join("\n  ")),
        };
        [
            section("coordinates", &self.coordinates.concat()),
            section("frames", &self.frames),
            section("bodies", &self.bodies),
            section("springs", &self.springs),
            section("constraints", &self.constraints),
            section("contacts", &self.contacts),
        ]
        .concat()
    }
}

struct Writer<'r> {
    robot: &'r Robot<'r>,
    /// The names of the links' frames, and of the joints.
    links: Vec<String>,
    joints: Vec<String>,
    values: Namer,
    frames: Namer,
    elements: Namer,
    out: Sections,
}

pub(super) fn sections(robot: &Robot, options: UrdfOptions) -> Sections {
    let (mut values, mut frames) = (Namer::default(), Namer::default());
    let joints = values.all(&robot.joints.iter().map(|joint| joint.name).collect::<Vec<_>>(), "joint");
    let mut links = frames.all(&robot.links.iter().map(|link| link.name).collect::<Vec<_>>(), "link");
    if robot.links[robot.root].name == "world" && !options.floating {
        links[robot.root] = "world".to_owned();
    }
    let moving = robot.joints.iter().zip(&joints).filter(|(joint, _)| joint.motion != Motion::Fixed);
    let names =
        robot.links.iter().map(|link| link.name).zip(&links).chain(moving.map(|(joint, name)| (joint.name, name)));
    let renamed = names.filter(|(old, new)| old != new).map(|(old, new)| (old.to_owned(), new.clone())).collect();

    let out = Sections { coordinates: vec![Vec::new(); 1 + joints.len()], renamed, ..Sections::default() };
    let mut writer = Writer { robot, links, joints, values, frames, elements: Namer::default(), out };
    writer.base(options.floating);
    writer.body(robot.root);
    let starts = starts(robot, options.limits);
    for &index in &robot.outwards {
        writer.joint(index, starts[index]);
        writer.body(robot.joints[index].child);
        if robot.joints[index].is_scalar() {
            writer.mimic(index);
        }
        if options.limits {
            writer.limits(index);
        }
    }
    writer.out
}

/// Each joint starts at 0, or as near as its limits and its followers' allow; a follower, where its leader puts it.
fn starts(robot: &Robot, with_limits: bool) -> Vec<f64> {
    let mut starts = vec![0.0; robot.joints.len()];
    for (index, joint) in
        robot.joints.iter().enumerate().filter(|(_, joint)| with_limits && joint.limits[0] < joint.limits[1])
    {
        let (leader, [a, b]) = match joint.mimic.filter(|mimic| mimic.multiplier != 0.0) {
            Some(mimic) => (mimic.leader, joint.limits.map(|limit| (limit - mimic.offset) / mimic.multiplier)),
            None => (index, joint.limits),
        };
        starts[leader] = f64::max(starts[leader], a.min(b)).min(a.max(b));
    }
    for (index, joint) in robot.joints.iter().enumerate() {
        if let Some(mimic) = joint.mimic {
            starts[index] = mimic.multiplier * starts[mimic.leader] + mimic.offset;
        }
    }
    starts
}

impl Writer<'_> {
    fn base(&mut self, floating: bool) {
        let name = self.links[self.robot.root].clone();
        if floating {
            let ([x, y, z], rotation) = (XYZ.map(|axis| self.scalar(0, "base", axis)), self.orientation(0, "base"));
            self.frame(&name, "world", [x, y, z], vec![rotation]);
        } else if name != "world" {
            self.out.frames.push(format!("{name}: {{}}"));
        }
    }

    fn scalar(&mut self, slot: usize, joint: &str, part: &str) -> String {
        let name = self.values.fresh(&format!("{joint}_{part}"), "joint");
        self.out.coordinates[slot].push(format!("{name}: 0"));
        name
    }

    fn orientation(&mut self, slot: usize, joint: &str) -> String {
        let mut name = self.values.fresh(&format!("{joint}_rotation"), "joint");
        while self.links.contains(&name) {
            name = self.values.fresh(&name, "joint");
        }
        self.out.coordinates[slot].push(format!("{name}: {{orientation: 0}}"));
        name
    }

    fn frame(&mut self, name: &str, parent: &str, translate: [String; 3], rotate: Vec<String>) {
        let keys = [
            (parent != "world").then(|| format!("parent: {parent}")),
            (translate != ["0"; 3]).then(|| format!("translate: [{}]", translate.join(", "))),
            match &rotate[..] {
                [] => None,
                [turn] => Some(format!("rotate: {turn}")),
                turns => Some(format!("rotate: [{}]", turns.join(", "))),
            },
        ];
        self.out.frames.push(format!("{name}: {{{}}}", keys.into_iter().flatten().collect::<Vec<_>>().join(", ")));
    }

    fn joint(&mut self, index: usize, start: f64) {
        let (joint, name, slot) = (&self.robot.joints[index], self.joints[index].clone(), index + 1);
        if joint.is_scalar() {
            let start = if joint.mimic.is_some() { format!("{{guess: {}}}", number(start)) } else { number(start) };
            self.out.coordinates[slot].push(format!("{name}: {start}"));
        }
        let (slides, spin) = match joint.motion {
            Motion::Fixed => (Vec::new(), None),
            Motion::Turning => (Vec::new(), Some((Some(joint.axis), name.clone()))),
            Motion::Sliding => (vec![(joint.axis, name.clone())], None),
            Motion::Planar => {
                let slides = geometry::across(joint.axis)
                    .into_iter()
                    .zip(XYZ)
                    .map(|(along, part)| (along, self.scalar(slot, &name, part)))
                    .collect();
                (slides, Some((Some(joint.axis), self.scalar(slot, &name, "angle"))))
            }
            Motion::Spherical => (Vec::new(), Some((None, self.orientation(slot, &name)))),
            Motion::Floating => {
                let slides =
                    AXES.into_iter().zip(XYZ).map(|(along, part)| (along, self.scalar(slot, &name, part))).collect();
                (slides, Some((None, self.orientation(slot, &name))))
            }
        };
        self.place(
            joint,
            &name,
            &slides,
            spin.as_ref().map(|(axis, angle)| axis.map_or_else(|| angle.clone(), |axis| turn(axis, angle))),
        );
        if joint.damping != 0.0 {
            self.dampers(
                joint,
                slides
                    .iter()
                    .map(|(_, slide)| slide)
                    .chain(spin.iter().filter(|(axis, _)| axis.is_some()).map(|(_, angle)| angle)),
            );
        }
    }

    /// A frame translates before it rotates, so a joint that slides along turned axes takes two.
    fn place(&mut self, joint: &Joint, name: &str, slides: &[(Triple, String)], spin: Option<String>) {
        let (mut parent, mut offset) = (self.links[joint.parent].clone(), joint.offset);
        let mut turns: Vec<String> = joint.turns.iter().map(fixed_turn).collect();
        if !slides.is_empty() && !turns.is_empty() {
            let mount = self.frames.fresh(&format!("{name}_origin"), "joint");
            self.frame(&mount, &parent, offset.map(number), std::mem::take(&mut turns));
            (parent, offset) = (mount, [0.0; 3]);
        }
        turns.extend(spin);
        let translate =
            [0, 1, 2].map(|i| linear(offset[i], slides.iter().map(|(along, slide)| (along[i], slide.as_str()))));
        self.frame(&self.links[joint.child].clone(), &parent, translate, turns);
    }

    fn dampers<'c>(&mut self, joint: &Joint, coordinates: impl Iterator<Item = &'c String>) {
        for coordinate in coordinates {
            let name = self.elements.fresh(&format!("{coordinate}_damper"), "joint");
            self.out.springs.push(format!("{name}: {{extension: {coordinate}, damping: {}}}", number(joint.damping)));
        }
    }

    fn mimic(&mut self, index: usize) {
        let (Some(mimic), follower) = (self.robot.joints[index].mimic, &self.joints[index]) else { return };
        let name = self.elements.fresh(&format!("{follower}_mimic"), "joint");
        let value = linear(mimic.offset, [(mimic.multiplier, self.joints[mimic.leader].as_str())]);
        self.out.constraints.push(format!("{name}: {follower} = {value}"));
    }

    fn limits(&mut self, index: usize) {
        let ([lower, upper], coordinate) = (self.robot.joints[index].limits, self.joints[index].as_str());
        for (end, limit, side) in [("lower", lower, 1.0), ("upper", upper, -1.0)] {
            if limit.is_finite() && lower < upper {
                let name = self.elements.fresh(&format!("{coordinate}_{end}"), "joint");
                self.out
                    .contacts
                    .push(format!("{name}: {{gap: {}, restitution: 0}}", linear(-side * limit, [(side, coordinate)])));
            }
        }
    }

    fn body(&mut self, index: usize) {
        let (link, name) = (&self.robot.links[index], &self.links[index]);
        if !link.is_body() || name == "world" {
            return;
        }
        let center = if link.center == [0.0; 3] { String::new() } else { format!(", center: {}", list(&link.center)) };
        let inertia = match link.inertia {
            [0.0, 0.0, 0.0, 0.0, 0.0, 0.0] => String::new(),
            [.., 0.0, 0.0, 0.0] => format!(", inertia: {}", list(&link.inertia[..3])),
            _ => format!(", inertia: {}", list(&link.inertia)),
        };
        self.out.bodies.push(format!("{name}: {{mass: {}{center}{inertia}}}", number(link.mass)));
    }
}

/// Fifteen digits keep what a file says, and drop what rounding added to what was computed from it.
fn number(value: f64) -> String {
    let value: f64 = format!("{value:.14e}").parse().unwrap_or(value) + 0.0;
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

fn list(values: &[f64]) -> String {
    format!("[{}]", values.iter().map(|&value| number(value)).collect::<Vec<_>>().join(", "))
}

/// `constant + Σ factor·name`, as a person would write it.
fn linear<'n>(constant: f64, terms: impl IntoIterator<Item = (f64, &'n str)>) -> String {
    let mut text = if constant == 0.0 { String::new() } else { number(constant) };
    for (factor, name) in terms.into_iter().filter(|&(factor, _)| factor != 0.0) {
        text += [["", "-"], [" + ", " - "]][usize::from(!text.is_empty())][usize::from(factor < 0.0)];
        if factor.abs() != 1.0 {
            text += &(number(factor.abs()) + "*");
        }
        text += name;
    }
    if text.is_empty() { "0".to_owned() } else { text }
}

fn turn(axis: Triple, angle: &str) -> String {
    match AXES.iter().position(|&known| known == axis.map(f64::abs)) {
        Some(index) if axis[index] > 0.0 => format!("{{{}: {angle}}}", XYZ[index]),
        Some(index) => format!(
            "{{{}: {}}}",
            XYZ[index],
            angle.strip_prefix('-').map_or_else(|| format!("-{angle}"), str::to_owned)
        ),
        None => format!("{{axis: {}, angle: {angle}}}", list(&axis)),
    }
}

/// An angle that is a whole number of degrees, to the last digits of a double, is written so.
fn fixed_turn(&(axis, angle): &Turn) -> String {
    let degrees = angle.to_degrees().round();
    let is_whole = degrees != 0.0 && (degrees.to_radians() - angle).abs() < 1e-14;
    turn(axis, &if is_whole { format!("{} deg", number(degrees)) } else { number(angle) })
}
