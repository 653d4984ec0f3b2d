//! A robot as the text of a model.

use super::{
    UrdfOptions, floor,
    geometry::{self, AXES, Triple, Turn},
    names::Namer,
    robot::{Joint, Motion, Robot},
    shapes::{Shape, Solid},
};

const XYZ: [&str; 3] = ["x", "y", "z"];
/// About that of rubber on a dry floor.
const FLOOR_FRICTION: f64 = 0.8;

/// The sections of a model, each as its lines.
#[derive(Default)]
pub(super) struct Sections {
    parameters: Vec<String>,
    /// One text for the base, and then one for each joint in the file's order.
    coordinates: Vec<Vec<String>>,
    frames: Vec<String>,
    bodies: Vec<String>,
    springs: Vec<String>,
    frictions: Vec<String>,
    constraints: Vec<String>,
    contacts: Vec<String>,
    /// What was called something else, and what it is called now.
    pub(super) renamed: Vec<(String, String)>,
    /// The links that start below the floor, since no coordinate lifts them.
    pub(super) sunk: Vec<String>,
    pub(super) has_floor: bool,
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
            section("parameters", &self.parameters),
            section("coordinates", &self.coordinates.concat()),
            section("frames", &self.frames),
            section("bodies", &self.bodies),
            section("springs", &self.springs),
            section("frictions", &self.frictions),
            section("constraints", &self.constraints),
            section("contacts", &self.contacts),
        ]
        .concat()
    }
}

struct Writer<'r> {
    robot: &'r Robot<'r>,
    /// For each link.
    shapes: &'r [Vec<Shape>],
    /// The names of the links' frames, and of the joints.
    links: Vec<String>,
    joints: Vec<String>,
    values: Namer,
    frames: Namer,
    elements: Namer,
    out: Sections,
}

pub(super) fn sections(robot: &Robot, shapes: &[Vec<Shape>], options: UrdfOptions) -> Sections {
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
    let mut writer = Writer { robot, shapes, links, joints, values, frames, elements: Namer::default(), out };
    writer.base(options.floating);
    writer.body(robot.root);
    let starts = starts(robot, options.limits);
    for &index in &robot.outwards {
        writer.joint(index, starts[index]);
        writer.body(robot.joints[index].child);
        if robot.joints[index].is_scalar() {
            writer.friction(index);
            writer.mimic(index);
        }
        if options.limits {
            writer.limits(index);
        }
    }
    if options.floor {
        writer.floor(&starts);
    }
    writer.out
}

/// Each joint starts at 0, or as near as its limits and its followers' allow; a follower, where its leader puts it.
fn starts(robot: &Robot, with_limits: bool) -> Vec<f64> {
    let heads = Vec::from_iter((0..robot.joints.len()).map(|joint| robot.head(joint)));
    let mut starts = vec![0.0; heads.len()];
    for (joint, head) in robot.joints.iter().zip(&heads) {
        if with_limits && joint.limits[0] < joint.limits[1] && head.multiplier != 0.0 {
            let [a, b] = joint.limits.map(|limit| (limit - head.offset) / head.multiplier);
            starts[head.leader] = f64::max(starts[head.leader], a.min(b)).min(a.max(b));
        }
    }
    heads.iter().map(|head| head.multiplier * starts[head.leader] + head.offset).collect()
}

impl Writer<'_> {
    fn base(&mut self, floating: bool) {
        let (name, shapes) = (self.links[self.robot.root].clone(), &self.shapes[self.robot.root]);
        if floating {
            let ([x, y, z], rotation) = (XYZ.map(|axis| self.scalar(0, "base", axis)), self.orientation(0, "base"));
            self.frame(&name, "world", [x, y, z], vec![rotation], shapes);
        } else if name != "world" {
            self.frame(&name, "world", [0.0; 3].map(number), Vec::new(), shapes);
        } else if !shapes.is_empty() {
            let name = self.frames.fresh("world_shapes", "link");
            self.frame(&name, "world", [0.0; 3].map(number), Vec::new(), shapes);
        }
    }

    /// What floats starts just above it.
    fn floor(&mut self, starts: &[f64]) {
        let (robot, bottoms) = (self.robot, floor::bottoms(self.robot, self.shapes, starts));
        // For each link, whether it moves, and the slot whose z lifts it.
        let floats = !self.out.coordinates[0].is_empty();
        let mut carried = vec![(floats, floats.then_some(0)); robot.links.len()];
        for &index in &robot.outwards {
            let joint = &robot.joints[index];
            let (moves, slot) = carried[joint.parent];
            let is_upright = joint.motion == Motion::Floating && joint.parent == robot.root && joint.turns.is_empty();
            carried[joint.child] = (moves || joint.motion != Motion::Fixed, slot.or(is_upright.then_some(index + 1)));
        }
        let (mut lowest, mut names) = (std::collections::BTreeMap::new(), Vec::new());
        for link in (0..robot.links.len()).filter(|&link| carried[link].0 && !self.shapes[link].is_empty()) {
            names.push(self.links[link].as_str());
            match carried[link].1 {
                Some(slot) => {
                    _ = lowest.entry(slot).and_modify(|low| *low = bottoms[link].min(*low)).or_insert(bottoms[link])
                }
                None => self.out.sunk.extend((bottoms[link] < 0.0).then(|| self.links[link].clone())),
            }
        }
        for (slot, bottom) in lowest {
            let z = &mut self.out.coordinates[slot][2];
            *z = format!("{}{}", z.strip_suffix('0').unwrap_or(z), number(floor::lift(bottom)));
        }
        // One contact with all of the links would make them collide with each other too.
        let friction = self.values.fresh("floor_friction", "joint");
        for link in names {
            let name = self.elements.fresh(&format!("{link}_floor"), "joint");
            let keys = format!("planes: [world], normal: z, friction: {friction}, restitution: 0");
            self.out.contacts.push(format!("{name}: {{shapes: [{link}], {keys}}}"));
            self.out.has_floor = true;
        }
        self.out.parameters.extend(self.out.has_floor.then(|| format!("{friction}: {FLOOR_FRICTION}")));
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

    fn frame(&mut self, name: &str, parent: &str, translate: [String; 3], rotate: Vec<String>, shapes: &[Shape]) {
        let keys = [
            (parent != "world").then(|| format!("parent: {parent}")),
            (translate != ["0"; 3]).then(|| format!("translate: [{}]", translate.join(", "))),
            one_or_more("rotate", &rotate, ", "),
            one_or_more("shape", &Vec::from_iter(shapes.iter().map(shape)), ",\n    "),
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
            self.frame(&mount, &parent, offset.map(number), std::mem::take(&mut turns), &[]);
            (parent, offset) = (mount, [0.0; 3]);
        }
        turns.extend(spin);
        let translate =
            [0, 1, 2].map(|i| linear(offset[i], slides.iter().map(|(along, slide)| (along[i], slide.as_str()))));
        self.frame(&self.links[joint.child].clone(), &parent, translate, turns, &self.shapes[joint.child]);
    }

    fn dampers<'c>(&mut self, joint: &Joint, coordinates: impl Iterator<Item = &'c String>) {
        for coordinate in coordinates {
            let name = self.elements.fresh(&format!("{coordinate}_damper"), "joint");
            self.out.springs.push(format!("{name}: {{extension: {coordinate}, damping: {}}}", number(joint.damping)));
        }
    }

    /// URDF gives the force or the torque itself, and no coefficient.
    fn friction(&mut self, index: usize) {
        let (force, coordinate) = (self.robot.joints[index].friction, &self.joints[index]);
        if force > 0.0 {
            let (name, force) = (self.elements.fresh(&format!("{coordinate}_friction"), "joint"), number(force));
            self.out
                .frictions
                .push(format!("{name}: {{coordinate: {coordinate}, normal_force: {force}, coulomb: 1, law: stick}}"));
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

fn one_or_more(key: &str, items: &[String], separator: &str) -> Option<String> {
    match items {
        [] => None,
        [item] => Some(format!("{key}: {item}")),
        items => Some(format!("{key}: [{}]", items.join(separator))),
    }
}

fn shape(shape: &Shape) -> String {
    let along_z = |kind, radius: f64, length: f64| {
        format!(
            "{kind}: {}, from: {}, to: {}",
            number(radius),
            list(&[0.0, 0.0, -length / 2.0]),
            list(&[0.0, 0.0, length / 2.0])
        )
    };
    let solid = match &shape.solid {
        Solid::Box(size) => format!("box: {}", list(size)),
        Solid::Sphere(radius) => format!("sphere: {}", number(*radius)),
        Solid::Cylinder { radius, length } => along_z("cylinder", *radius, *length),
        Solid::Capsule { radius, length } => along_z("capsule", *radius, *length),
        Solid::Mesh { file, scale } => {
            format!("mesh: '{}', scale: {}", file.written.replace('\'', "''"), number(*scale))
        }
        Solid::Hull(points) => format!("hull: [{}]", Vec::from_iter(points.iter().map(|point| list(point))).join(", ")),
    };
    let translate = (shape.offset != [0.0; 3]).then(|| format!("translate: {}", list(&shape.offset)));
    let rotate = one_or_more("rotate", &Vec::from_iter(shape.turns.iter().map(fixed_turn)), ", ");
    format!("{{{}}}", Vec::from_iter([Some(solid), translate, rotate].into_iter().flatten()).join(", "))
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
