//! The crate's promises, tried on seeded motions of every supported pair against a plain distance.
//!
//! `SEEDS=100` tries more motions, `FIRST=50` starts at that seed, and `PAIR=space_box` only the pairs whose names hold that.

mod flight;
#[path = "../../../../tests/properties/shapes/plain.rs"]
mod plain;
mod stage;

use dalembert_collision::{BroadPhase, Manifold, Slack};
use fastrand::Rng;
use plain::{Figure, Kind, Pose, Vector};

#[test]
fn manifolds_keep_their_contract() {
    let number = |name: &str| std::env::var(name).ok().map(|count| count.parse::<u64>().unwrap());
    let (seeds, first) = (number("SEEDS"), number("FIRST").unwrap_or(0));
    let only = std::env::var("PAIR").unwrap_or_default();
    let mut faults = Vec::new();
    for (kinds, index) in plain::pairs().iter().zip(0..).filter(|(kinds, _)| plain::name(kinds).contains(&only)) {
        let failures = seeds
            .map_or(index..index + 1, |count| first..first + count)
            .filter_map(|seed| Some((seed, flight::fly(kinds, seed).err()?)));
        faults
            .extend(failures.take(2).map(|(seed, fault)| format!("{} with seed {seed}: {fault}", plain::name(kinds))));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Each of these seeds meets a rare arrangement.
#[test]
fn rare_arrangements_keep_it_too() {
    let rare = [
        ("plane_capsule_hollow_oval", 81),  // both ends lie on one normal of the curve
        ("plane_concave_concave", 5),       // two edges pass wholly behind each other
        ("space_ball_hollow_ellipsoid", 9), // on an axis, with two nearest points
        ("space_box_box", 17),              // parallel faces cross, with no corner over either
        ("space_stone_cylinder", 90),       // a corner enters the side, just under a cap
    ];
    for (name, seed) in rare {
        let kinds = plain::pairs().into_iter().find(|kinds| plain::name(kinds) == name).unwrap();
        assert_eq!(flight::fly(&kinds, seed), Ok(()), "{name}");
    }
}

fn kind(figure: Figure, plane: bool) -> Kind {
    Kind { name: "shape".to_owned(), figure, plane, hollow: false }
}

#[test]
fn equal_boxes_rest_on_their_corners_alone() {
    for (plane, corners) in [(true, 2), (false, 4)] {
        let world = stage::world(&vec![kind(Figure::Box(Vector::new(0.3, 0.1, 0.2)), plane); 2], 1.0, false);
        let turned = Pose::new(Vector::new(0.3, 7.0, 0.0), Vector::z() * 0.7);
        let (poses, still) = (stage::numbers(&[turned * Pose::translation(0.0, 0.2, 0.0), turned], 1.0), [0.0; 24]);
        let (mut near, mut points) = (Vec::new(), Vec::new());
        BroadPhase::default().near(&world, &poses, &still, 1e-3, &mut near);
        let manifold = Manifold::new(&world, near[0], &poses, &still, Slack { length: 1e-10, speed: 1e-10 }, None);
        world.points(near[0], &poses, 1e-3, Default::default(), &mut points).unwrap();
        assert_eq!([manifold.unwrap().features().len(), points.len()], [corners; 2]);
    }
}

#[test]
fn the_broad_phase_finds_just_the_balls_that_can_meet() {
    let (mut rng, count) = (Rng::with_seed(0), 300);
    let world = stage::world(&vec![kind(Figure::Rounded(vec![Vector::zeros()], 0.5), false); count], 1.0, false);
    let swings: Vec<_> = (0..12 * count).map(|index| if index % 12 == 0 { 0.25 } else { 0.0 }).collect();
    let (mut broad, mut near) = (BroadPhase::default(), Vec::new());
    for _ in 0..3 {
        let centres: Vec<_> = (0..count).map(|_| Vector::from_fn(|_, _| 8.0 * rng.f64())).collect();
        let poses: Vec<_> = centres.iter().map(|&centre| Pose::from(centre)).collect();
        broad.near(&world, &stage::numbers(&poses, 1.0), &swings, 0.0, &mut near);
        let can_meet = |&[a, b]: &[usize; 2]| {
            let offset = centres[a] - centres[b];
            (offset.x.abs() - 0.5).max(0.0).hypot(offset.yz().norm()) <= 1.0
        };
        let expected: Vec<_> = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).filter(can_meet).collect();
        assert_eq!(near.iter().map(|&pieces| world.pair(pieces).members).collect::<Vec<_>>(), expected);
    }
}
