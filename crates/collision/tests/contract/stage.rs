//! Builds a world without a model file.

use std::{f64::consts::TAU, sync::Arc};

use dalembert_collision::World;
use dalembert_system::*;

use crate::plain::{Figure, Kind, Pose, Vector};

/// The profiles, each as its mean, wave and lobes.
struct Profiles(Vec<[f64; 3]>);

/// As a sum of three circular motions.
fn jet([mean, wave, lobes]: [f64; 3], s: f64) -> [[f64; 2]; 5] {
    let mut jet = [[0.0; 2]; 5];
    for (size, rate) in [(mean, 1.0), (wave / 2.0, 1.0 + lobes), (wave / 2.0, 1.0 - lobes)] {
        let (mut x, mut y) = (size * (rate * s).cos(), size * (rate * s).sin());
        for part in &mut jet {
            *part = [part[0] + x, part[1] + y];
            (x, y) = (-rate * y, rate * x);
        }
    }
    jet
}

impl Kernels for Profiles {
    fn evaluate(&self, kernel: Kernel, inputs: &[f64], _: &[f64], _: &[Table], outputs: &mut [f64]) {
        let Kernel::Profile(index) = kernel else { unreachable!() };
        outputs.copy_from_slice(jet(self.0[index], inputs[0]).as_flattened());
    }

    fn tangent(&self, _: Kernel, _: (&[f64], &[f64]), _: (&[f64], &[f64]), _: &[Table], _: &mut [f64]) {
        unreachable!()
    }
}

/// One set that pairs them all, each on a collider of its own. A mirrored shape has left-handed axes.
pub(crate) fn world(kinds: &[Kind], scale: f64, is_mirrored: bool) -> World {
    let (mut constants, mut profiles, mut collisions) = (Vec::new(), Vec::new(), Collisions::default());
    let mut slot = |value: f64| {
        constants.push(value);
        constants.len() - 1
    };
    let mut members = Vec::new();
    for (collider, kind) in kinds.iter().enumerate() {
        let way = if is_mirrored { -1.0 } else { 1.0 };
        let axes = [[way, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|axis| axis.map(&mut slot));
        let origin = [slot(0.0); 3];
        let mut point = |it: &Vector| [way * it.x, it.y, it.z].map(|part| slot(scale * part));
        let geometry = match &kind.figure {
            Figure::Rounded(points, radius) => match points.iter().map(&mut point).collect::<Vec<_>>()[..] {
                [_] => Geometry::Ball { radius: slot(scale * radius) },
                [from, to] => Geometry::Capsule { radius: slot(scale * radius), ends: [from, to] },
                ref all if kind.plane => Geometry::Polygon { corners: all.iter().map(|it| [it[0], it[1]]).collect() },
                ref all => Geometry::Hull { points: all.to_vec(), faces: Vec::new() },
            },
            Figure::Box(half) => Geometry::Box { size: [0, 1, 2].map(|i| slot(2.0 * scale * half[i])) },
            &Figure::Cylinder(radius, half) => {
                let ends = [-half, half].map(|z| point(&(Vector::z() * z)));
                Geometry::Cylinder { radius: slot(scale * radius), ends }
            }
            Figure::Ellipsoid(radii) => Geometry::Ellipsoid { radii: [0, 1, 2].map(|i| slot(scale * radii[i])) },
            &Figure::Profile(mean, wave, lobes) => {
                let numbers = [scale * mean, scale * wave * way.powf(lobes), lobes];
                profiles.push(numbers);
                let points = (0..=90).map(|step| jet(numbers, f64::from(step) * TAU / 90.0)[0].map(&mut slot));
                Geometry::Profile { points: points.collect() }
            }
            Figure::HalfSpace => Geometry::Ball { radius: origin[0] },
        };
        let curve = matches!(geometry, Geometry::Profile { .. }).then(|| profiles.len() - 1);
        let (plane, hollow, subject, place) = (kind.plane, kind.hollow, kind.name.clone(), Place::default());
        let shape = Shape { geometry, origin, axes, colour: None, plane, hollow, gives_mass: false, subject, place };
        let twist = [0, 1, 2, 3, 4, 5].map(|row| (!plane || [0, 1, 5].contains(&row)).then_some(row));
        let shapes = vec![CollidingShape { shape, curve }];
        collisions.colliders.push(Collider { twist, rigid_body: collider, joined: Vec::new(), shapes });
        let form = if matches!(kind.figure, Figure::HalfSpace) { Form::Plane([0.0, 1.0, 0.0]) } else { Form::Shapes };
        members.push(Member { name: kind.name.clone(), collider, form });
    }
    collisions.sets.push(ContactSet {
        name: "all".to_owned(),
        members,
        split: kinds.len(),
        among_first: true,
        spares_neighbours: true,
        restitution: 0,
        friction: None,
        law: ContactLaw::default(),
        place: Place::default(),
    });
    let system = System::new(Description { collisions, ..Description::default() }, Box::new(Profiles(profiles)));
    World::new(&Arc::new(system), &constants).unwrap_or_else(|errors| panic!("{errors:?}"))
}

/// As `Kernel::Poses` gives them.
pub(crate) fn numbers(poses: &[Pose], scale: f64) -> Vec<f64> {
    let mut numbers = Vec::new();
    for pose in poses {
        numbers.extend((pose.translation.vector * scale).iter());
        numbers.extend(pose.rotation.to_rotation_matrix().matrix().transpose().iter());
    }
    numbers
}
