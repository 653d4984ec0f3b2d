//! Shapes of each kind, and a plain distance between two of them that shares nothing with the product's.
//! The tests of `dalembert-collision` include this file too.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, Vector2, Vector3};

pub(crate) type Vector = Vector3<f64>;
pub(crate) type Pose = Isometry3<f64>;

/// Each is about its own origin, and reaches to about 1.
#[derive(Clone, Debug)]
pub(crate) enum Figure {
    /// All within a radius of the hull of some points, or in the plane of their polygon.
    Rounded(Vec<Vector>, f64),
    /// By its half-widths.
    Box(Vector),
    /// Its radius, and its half-length along z.
    Cylinder(f64, f64),
    Ellipsoid(Vector),
    /// At the angle s, its radius is the first plus the second times the cosine of the third times s.
    Profile(f64, f64, f64),
    /// All that is below y = 0.
    HalfSpace,
}

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) name: String,
    pub(crate) figure: Figure,
    pub(crate) plane: bool,
    /// A hollow one is large, and holds the other.
    pub(crate) hollow: bool,
}

fn kinds(plane: bool) -> Vec<Kind> {
    let flat =
        |corners: &[[f64; 2]]| Figure::Rounded(corners.iter().map(|&[x, y]| Vector::new(x, y, 0.0)).collect(), 0.0);
    let capsule = Figure::Rounded(vec![Vector::new(-0.5, 0.0, 0.0), Vector::new(0.5, 0.0, 0.0)], 0.375);
    let mut figures = vec![("ball", Figure::Rounded(vec![Vector::zeros()], 0.5)), ("capsule", capsule)];
    if plane {
        let notched =
            [[-0.75, -0.5], [0.75, -0.5], [0.75, 0.625], [0.5, 0.625], [0.125, 0.375], [-0.375, 0.375], [-0.75, 0.75]];
        figures.extend([
            ("box", Figure::Box(Vector::new(0.75, 0.5, 0.0))),
            ("polygon", flat(&[[-0.625, -0.5], [0.75, -0.5], [0.5, 0.375], [0.0, 0.75], [-0.75, 0.25]])),
            ("concave", flat(&notched)),
            ("oval", Figure::Profile(0.65, 0.1, 2.0)),
            ("trefoil", Figure::Profile(0.7, 0.18, 3.0)),
        ]);
    } else {
        // Points that spiral over an ellipsoid.
        let spiral = |count: u8| {
            let point = |index: u8| {
                let (z, angle) = (2.0 * (f64::from(index) + 0.5) / f64::from(count) - 1.0, 2.4 * f64::from(index));
                Vector::new(0.9 * angle.cos() * (1.0 - z * z).sqrt(), 0.7 * angle.sin() * (1.0 - z * z).sqrt(), 0.6 * z)
            };
            Figure::Rounded((0..count).map(point).collect(), 0.0)
        };
        figures.extend([
            ("box", Figure::Box(Vector::new(0.75, 0.5, 0.375))),
            ("hull", spiral(7)),
            ("stone", spiral(24)),
            ("cylinder", Figure::Cylinder(0.625, 0.5)),
            ("ellipsoid", Figure::Ellipsoid(Vector::new(0.8, 0.65, 0.55))),
        ]);
    }
    figures.into_iter().map(|(name, figure)| Kind { name: name.to_owned(), figure, plane, hollow: false }).collect()
}

/// Every pair that is supported. Only the second may be hollow, or a half-space.
pub(crate) fn pairs() -> Vec<[Kind; 2]> {
    let mut pairs = Vec::new();
    for plane in [true, false] {
        let kinds = kinds(plane);
        for (index, one) in kinds.iter().enumerate() {
            let floor = Kind { name: "floor".to_owned(), figure: Figure::HalfSpace, plane, hollow: false };
            let is_round = matches!(one.figure, Figure::Cylinder(..) | Figure::Ellipsoid(_));
            let hollows = kinds.iter().filter(|it| !["hull", "stone"].contains(&&*it.name)).map(Kind::hollowed);
            let hollows = hollows.filter(|it| !is_round || matches!(it.figure, Figure::Box(_)));
            pairs.extend(kinds[index..].iter().cloned().chain([floor]).chain(hollows).map(|two| [one.clone(), two]));
        }
    }
    pairs
}

pub(crate) fn name([one, two]: &[Kind; 2]) -> String {
    format!("{}_{}_{}", if one.plane { "plane" } else { "space" }, one.name, two.name)
}

impl Kind {
    fn hollowed(&self) -> Self {
        let figure = match self.figure.clone() {
            Figure::Rounded(points, radius) => {
                Figure::Rounded(points.iter().map(|it| it * 4.0).collect(), radius * 4.0)
            }
            Figure::Box(half) => Figure::Box(half * 4.0),
            Figure::Cylinder(radius, half) => Figure::Cylinder(radius * 4.0, half * 4.0),
            Figure::Ellipsoid(radii) => Figure::Ellipsoid(radii * 4.0),
            Figure::Profile(mean, wave, lobes) => Figure::Profile(mean * 4.0, wave * 4.0, lobes),
            Figure::HalfSpace => Figure::HalfSpace,
        };
        Self { name: format!("hollow_{}", self.name), figure, plane: self.plane, hollow: true }
    }

    /// Its points and its radius, if it is of that kind.
    pub(crate) fn core(&self) -> (Vec<Vector>, f64) {
        match &self.figure {
            Figure::Rounded(points, radius) => (points.clone(), *radius),
            Figure::Box(half) => {
                let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
                let layer = |z: f64| signs.map(|[x, y]| half.component_mul(&Vector::new(x, y, z)));
                ([layer(1.0), layer(-1.0)][..if self.plane { 1 } else { 2 }].concat(), 0.0)
            }
            _ => (Vec::new(), 0.0),
        }
    }

    /// Its farthest point in a direction, in the world.
    fn support(&self, pose: &Pose, direction: Vector) -> Vector {
        let n = pose.rotation.inverse() * direction;
        let local = match &self.figure {
            Figure::Rounded(points, radius) => {
                points.iter().max_by(|a, b| a.dot(&n).total_cmp(&b.dot(&n))).unwrap() + n.normalize() * *radius
            }
            Figure::Box(half) => half.zip_map(&n, f64::copysign),
            Figure::Cylinder(radius, half) => {
                (n.xy().try_normalize(0.0).unwrap_or_default() * *radius).push(half.copysign(n.z))
            }
            Figure::Ellipsoid(radii) => radii.component_mul(&radii.component_mul(&n).normalize()),
            Figure::Profile(..) | Figure::HalfSpace => unreachable!(),
        };
        pose.translation.vector + pose.rotation * local
    }
}

/// Negative in overlap. Near contact it is exact; otherwise only its sign need be.
pub(crate) fn distance([one, two]: &[Kind; 2], poses: [Pose; 2]) -> f64 {
    let pose = poses[1].inverse() * poses[0];
    if one.plane {
        let is_swapped = matches!(two.figure, Figure::Profile(..));
        return if is_swapped { in_plane(two, &pose.inverse(), one) } else { in_plane(one, &pose, two) };
    }
    let reach = |direction: Vector| one.support(&pose, direction).dot(&direction);
    let walls = |half: f64, axis: Vector| half - reach(axis).max(reach(-axis));
    let (points, radius) = one.core();
    let least = |room: &dyn Fn(Vector) -> f64| {
        points
            .iter()
            .map(|point| room(pose.translation.vector + pose.rotation * point) - radius)
            .fold(f64::MAX, f64::min)
    };
    match (&two.figure, two.hollow) {
        (Figure::HalfSpace, _) => -reach(-Vector::y()),
        (Figure::Box(half), true) => (0..3).map(|i| walls(half[i], Vector::ith(i, 1.0))).fold(f64::MAX, f64::min),
        (Figure::Cylinder(bore, half), true) => walls(*half, Vector::z()).min(least(&|point| bore - point.xy().norm())),
        (Figure::Rounded(ends, bore), true) => {
            least(&|point| bore - from_segment(point, ends[0], ends[ends.len() - 1]))
        }
        (Figure::Ellipsoid(radii), true) => least(&|point| depth_in_ellipsoid(point, radii)),
        _ => widest_slab(&|n| one.support(&pose, -n) - two.support(&Pose::identity(), n), pose.translation.vector),
    }
}

/// The nearest point of the surface is rᵢ²·pᵢ/(rᵢ² − c² + s), where c is the least radius; s is found by bisection.
fn depth_in_ellipsoid(point: Vector, radii: &Vector) -> f64 {
    let (point, least) = (point.map(|part| part.abs().max(1e-14)), radii.min() * radii.min());
    let foot = |s: f64| point.zip_map(radii, |part, radius| radius * radius * part / (radius * radius - least + s));
    let (mut low, mut high) = (1e-30_f64, 1e6);
    for _ in 0..70 {
        let middle = (low * high).sqrt();
        *(if foot(middle).component_div(radii).norm() > 1.0 { &mut low } else { &mut high }) = middle;
    }
    (foot(low) - point).norm().copysign(least - low)
}

/// The greatest separation along any direction n, which is n·`offset`(n). That is concave on the plane n·u = 1, where
/// the offset is its gradient; so each trial cuts away half of the region that holds its maximum.
fn widest_slab(offset: &dyn Fn(Vector) -> Vector, start: Vector) -> f64 {
    let (mut u, mut widest) = (start.normalize(), f64::MIN);
    for _ in 0..3 {
        let x = u.cross(&Vector::ith(u.iamin(), 1.0)).normalize();
        let (y, before, mut best) = (u.cross(&x), widest, (f64::MIN, u));
        let mut region = vec![
            Vector2::new(-20.0, -20.0),
            Vector2::new(20.0, -20.0),
            Vector2::new(20.0, 20.0),
            Vector2::new(-20.0, 20.0),
        ];
        for _ in 0..130 {
            let middle = region.iter().sum::<Vector2<f64>>() / region.len() as f64;
            let n = u + x * middle.x + y * middle.y;
            let offset = offset(n);
            widest = widest.max(offset.dot(&n) / n.norm());
            best = if offset.dot(&n) > best.0 { (offset.dot(&n), n) } else { best };
            let rise = |corner: Vector2<f64>| (corner - middle).dot(&Vector2::new(offset.dot(&x), offset.dot(&y)));
            let mut kept = Vec::new();
            for (index, &from) in region.iter().enumerate() {
                let to = region[(index + 1) % region.len()];
                kept.extend((rise(from) >= 0.0).then_some(from));
                kept.extend(
                    (rise(from) * rise(to) < 0.0).then(|| from.lerp(&to, rise(from) / (rise(from) - rise(to)))),
                );
            }
            region = if kept.is_empty() { break } else { kept };
        }
        u = best.1.normalize();
        if widest - before < 1e-13 {
            break;
        }
    }
    // Between corners that are far apart, the rounds can stall. Gilbert's walk to the nearest offset does not.
    let mut nearest = offset(u);
    for _ in 0..if widest > 0.0 { 100 } else { 0 } {
        let next = offset(nearest);
        widest = widest.max(next.dot(&nearest) / nearest.norm());
        let share = nearest.dot(&(nearest - next)) / (nearest - next).norm_squared().max(1e-300);
        nearest = nearest.lerp(&next, share.clamp(0.0, 1.0));
    }
    widest
}

fn from_segment(point: Vector, from: Vector, to: Vector) -> f64 {
    let share = (point - from).dot(&(to - from)) / (to - from).norm_squared().max(1e-300);
    (point - from.lerp(&to, share.clamp(0.0, 1.0))).norm()
}

/// The least height over the second of any point of the first's outline, by sampling and then trisection.
fn in_plane(one: &Kind, pose: &Pose, two: &Kind) -> f64 {
    let ((corners, rounding), (others, radius)) = (one.core(), two.core());
    let outline = |turns: f64| match one.figure {
        Figure::Profile(mean, wave, lobes) => {
            Vector::new((TAU * turns).cos(), (TAU * turns).sin(), 0.0) * (mean + wave * (lobes * TAU * turns).cos())
        }
        _ => {
            let place = (turns + 1.0) * corners.len() as f64;
            corners[place as usize % corners.len()].lerp(&corners[(place as usize + 1) % corners.len()], place.fract())
        }
    };
    let height = |point: Vector| match two.figure {
        Figure::HalfSpace => point.y,
        Figure::Profile(mean, wave, lobes) => {
            let (sine, cosine) = (lobes * point.y.atan2(point.x)).sin_cos();
            (point.norm() - mean - wave * cosine) / (wave * lobes * sine / (mean + wave * cosine)).hypot(1.0)
        }
        _ => {
            let edges = || (0..others.len()).map(|index| (others[index], others[(index + 1) % others.len()]));
            let passes = |&(a, b): &(Vector, Vector)| {
                (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
            };
            let distance = edges().map(|(a, b)| from_segment(point, a, b)).fold(f64::MAX, f64::min);
            (if others.len() > 2 && edges().filter(passes).count() % 2 == 1 { -distance } else { distance }) - radius
        }
    };
    let gap = |turns: f64| {
        let point = pose.translation.vector + pose.rotation * outline(turns);
        height(Vector::new(point.x, point.y, 0.0)) * if two.hollow { -1.0 } else { 1.0 } - rounding
    };
    // Each corner is a sample.
    let step = 1.0 / 420.0;
    let gaps: Vec<_> = (0..422).map(|index| gap(f64::from(index) * step)).collect();
    let lowest = gaps.iter().copied().fold(f64::MAX, f64::min);
    let is_dip = |three: &[f64]| three[1] < three[0] && three[1] <= three[2] && three[1] < lowest + 0.1;
    let dips = gaps.windows(3).zip(0..).filter(|(three, _)| is_dip(three)).map(|(_, index)| {
        let (mut low, mut high) = (f64::from(index) * step, f64::from(index + 2) * step);
        for _ in 0..64 {
            let (left, right) = ((2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0);
            (low, high) = if gap(left) < gap(right) { (low, right) } else { (left, high) };
        }
        gap(low)
    });
    dips.fold(lowest, f64::min)
}
