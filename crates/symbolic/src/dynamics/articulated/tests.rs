//! The recursion against the Euler–Lagrange equations of the literal Lagrangian, on random mechanisms.

use std::array::from_fn;

use dalembert_expr::{Derivative, Expr, Graph, Kind, evaluate, gradient};
use fastrand::Rng;

use super::accelerations;
use super::spatial::{
    IDENTITY, Matrix, Vector, ZERO, add, plus_cross, plus_dot, plus_product, product, scale, symmetric, transpose,
};
use super::tree::{Body, Joint, Link, Tree};

fn position(index: usize) -> Expr {
    Expr::input(Kind::Position, index)
}

fn rate(index: usize) -> Expr {
    Expr::input(Kind::Rate, index)
}

fn time() -> Expr {
    Expr::input(Kind::Time, 0)
}

/// By Rodrigues' formula.
fn rotation(axis: Vector, angle: Expr) -> Matrix {
    transpose(&IDENTITY.map(|v| {
        let across = plus_cross(ZERO, axis, v);
        add(add(v, scale(angle.sin(), across)), scale(1.0 - angle.cos(), plus_cross(ZERO, axis, across)))
    }))
}

struct Maker {
    random: Rng,
    tree: Tree,
    /// Keeps to point masses on rods in a plane.
    is_planar: bool,
}

impl Maker {
    /// A number or a parameter, from 0.5 to 1.5.
    fn size(&mut self) -> Expr {
        if self.random.bool() {
            (0.5 + self.random.f64()).into()
        } else {
            Expr::input(Kind::Parameter, self.random.usize(..8))
        }
    }

    fn offset(&mut self) -> Vector {
        if self.is_planar {
            return scale(self.size(), IDENTITY[self.random.usize(..2)]);
        }
        from_fn(|_| if self.random.bool() { Expr::ZERO } else { self.size() - 1.1 })
    }

    fn axis(&mut self) -> Vector {
        if self.is_planar || self.random.u8(..4) > 0 {
            return IDENTITY[if self.is_planar { 2 } else { self.random.usize(..3) }].map(|entry| -entry);
        }
        let direction: Vector = from_fn(|_| self.size() - 1.01);
        scale(plus_dot(Expr::ZERO, direction, direction).sqrt().recip(), direction)
    }

    fn coordinate(&mut self) -> usize {
        let index = self.tree.rate_count;
        self.tree.rate_count += 1;
        self.tree.rates.push((position(index), rate(index)));
        index
    }

    /// A function of a new coordinate, and perhaps of time and an earlier one.
    fn variable(&mut self) -> Expr {
        let index = self.coordinate();
        match self.random.u8(..6) {
            0 => 0.3 - self.size() * position(index),
            1 if index > 0 => position(index) - position(self.random.usize(..index)),
            2 => position(index).exp() * (2.0 + time().sin()),
            _ => position(index),
        }
    }

    fn push(&mut self, parent: Option<usize>, joint: Joint) -> Option<usize> {
        self.tree.links.push(Link { parent, joint, bodies: Vec::new() });
        Some(self.tree.links.len() - 1)
    }

    /// Adds a joint, a fixed offset and a body.
    fn grow(&mut self, parent: Option<usize>) -> Option<usize> {
        let joint = match self.random.u8(..10) {
            0 if !self.is_planar => Joint::Translate(scale(position(self.coordinate()) - 0.2, self.axis())),
            1 if !self.is_planar => Joint::Translate([self.variable(), time().cos(), self.variable()]),
            2 => Joint::Rotate { axis: self.axis(), angle: time().square() },
            3 => Joint::Rotate { axis: self.axis(), angle: self.size() },
            _ => Joint::Rotate { axis: self.axis(), angle: self.variable() },
        };
        let (joint, offset) = (self.push(parent, joint), self.offset());
        let tip = self.push(joint, Joint::Translate(offset));
        let mut body = Body { mass: self.size(), center: ZERO, inertia: [Expr::ZERO; 6] };
        if !self.is_planar {
            (body.center, body.inertia) = (self.offset(), from_fn(|i| self.size() * if i < 3 { 1.0 } else { 0.1 }));
        }
        self.tree.links.last_mut()?.bodies.push(body);
        tip
    }
}

fn lagrangian(tree: &Tree, by_time: &mut Derivative) -> Expr {
    let (mut poses, mut total) = (Vec::new(), Expr::ZERO);
    for link in &tree.links {
        let (origin, axes) = link.parent.map_or((ZERO, IDENTITY), |parent| poses[parent]);
        let (origin, axes) = match link.joint {
            Joint::Translate(offset) => (plus_product(origin, &axes, offset), axes),
            Joint::Rotate { axis, angle } => (origin, product(&axes, &rotation(axis, angle))),
            Joint::Orientation { matrix, .. } | Joint::Inverse { matrix, .. } => (origin, product(&axes, &matrix)),
        };
        poses.push((origin, axes));
        let skew = product(&transpose(&axes), &axes.map(|row| row.map(|entry| by_time.of(entry))));
        let spin = [skew[2][1], skew[0][2], skew[1][0]];
        for Body { mass, center, inertia: [xx, yy, zz, xy, xz, yz] } in &link.bodies {
            let center = plus_product(origin, &axes, *center);
            let (velocity, inertia) =
                (center.map(|entry| by_time.of(entry)), [[*xx, *xy, *xz], [*xy, *yy, *yz], [*xz, *yz, *zz]]);
            total += *mass * plus_dot(0.5 * plus_dot(Expr::ZERO, velocity, velocity), tree.gravity, center);
            total += 0.5 * plus_dot(Expr::ZERO, spin, plus_product(ZERO, &inertia, spin));
        }
    }
    total
}

fn values(exprs: &[Expr]) -> Vec<f64> {
    evaluate(
        exprs,
        |input| 1.0 + 0.5 * (f64::from(input.index) * 1.7 + f64::from(input.kind as u8)).sin(),
        |_, _, _, _| 0.0,
    )
}

fn random_tree(seed: u64) -> Tree {
    let gravity = [0.4, -9.0, 2.0].map(Expr::from);
    let tree = Tree { links: Vec::new(), gravity, rate_count: 0, rates: Vec::new() };
    let mut maker = Maker { random: Rng::with_seed(seed), tree, is_planar: seed.is_multiple_of(3) };
    let mut tips = vec![None];
    for _ in 0..maker.random.usize(1..8) {
        let parent = tips[if maker.random.u8(..4) == 0 { maker.random.usize(..tips.len()) } else { tips.len() - 1 }];
        tips.push(maker.grow(parent));
    }
    maker.tree
}

#[test]
fn satisfies_the_euler_lagrange_equations() {
    let check = |seed| {
        let tree = random_tree(seed);
        let rates: Vec<Expr> = (0..tree.rate_count).map(rate).collect();
        let forces: Vec<Expr> =
            (0..tree.rate_count).map(|i| if seed.is_multiple_of(2) { rate(i).cos() } else { Expr::ZERO }).collect();
        let found = accelerations(&tree, &forces).expect("every joint brings in one rate");

        let seeds = tree.rates.iter().copied().chain([(time(), Expr::ONE)]);
        let mut by_time = Derivative::new(seeds.chain(rates.iter().copied().zip(found)));
        let lagrangian = lagrangian(&tree, &mut by_time);
        let change = values(
            &gradient(lagrangian, Kind::Rate, rates.len()).into_iter().map(|p| by_time.of(p)).collect::<Vec<_>>(),
        );
        for ((change, pull), force) in
            change.into_iter().zip(values(&gradient(lagrangian, Kind::Position, rates.len()))).zip(values(&forces))
        {
            assert!(
                (change - pull - force).abs() < 1e-9 * (1.0 + pull.abs()),
                "seed {seed}: {change} ≠ {pull} + {force}"
            );
        }
    };
    (0..300).for_each(|seed| Graph::new().enter(|| check(seed)).unwrap());
}

/// With three angles at zero, a gimbal's rates are the spin, and its accelerations differ by products of the rates.
#[test]
fn a_ball_joint_moves_as_a_gimbal_does() {
    let check = || {
        let tilt = rotation([0.6, 0.0, 0.8].map(Expr::from), 0.7.into());
        let hinge = |axis: usize, index| Joint::Rotate { axis: IDENTITY[axis], angle: position(index) };
        let angle = |index| position(index) - values(&[position(index)])[0];
        let gimbal = [0, 1, 2].map(|axis| Joint::Rotate { axis: IDENTITY[axis], angle: angle(axis + 1) });
        let tilted =
            [Joint::Rotate { axis: [0.6, 0.0, 0.8].map(Expr::from), angle: 0.7.into() }].into_iter().chain(gimbal);
        let middles = [vec![Joint::Orientation { matrix: tilt, first_rate: 1 }], tilted.collect()];
        let [ball, gimbal] = middles.map(|middle| {
            let arm = || Joint::Translate([0.5, -0.2, 0.3].map(Expr::from));
            let joints = [hinge(1, 0), arm()].into_iter().chain(middle).chain([arm(), hinge(0, 4), arm()]);
            let link = |(index, joint): (usize, Joint)| {
                let inertia: Matrix = symmetric(|i, j| if i == j { (1.0 + i as f64).into() } else { 0.1.into() });
                let body =
                    Body { mass: 2.0.into(), center: ZERO, inertia: from_fn(|i| inertia[i % 3][(i + i / 3) % 3]) };
                let bodies = if matches!(joint, Joint::Translate(_)) { vec![body] } else { Vec::new() };
                Link { parent: index.checked_sub(1), joint, bodies }
            };
            let (links, rates) =
                (joints.enumerate().map(link).collect(), (0..5).map(|i| (position(i), rate(i))).collect());
            let tree = Tree { links, gravity: [0.0, 0.0, -9.0].map(Expr::from), rate_count: 5, rates };
            accelerations(&tree, &[Expr::ZERO; 5]).unwrap()
        });
        let products = [Expr::ZERO, rate(2) * rate(3), -rate(1) * rate(3), rate(1) * rate(2), Expr::ZERO];
        let errors: [Expr; 5] = from_fn(|i| gimbal[i] + products[i] - ball[i]);
        assert!(values(&errors).iter().all(|error| error.abs() < 1e-12), "{:?}", values(&errors));
    };
    Graph::new().enter(check).unwrap();
}

#[test]
fn declines_a_coordinate_that_is_used_twice_or_moves_nothing() {
    let check = || {
        let body = || vec![Body { mass: Expr::ONE, center: IDENTITY[0], inertia: [Expr::ZERO; 6] }];
        let hinge = |parent, axis: usize| Link {
            parent,
            joint: Joint::Rotate { axis: IDENTITY[axis], angle: position(0) },
            bodies: body(),
        };
        for links in [vec![hinge(None, 2), hinge(Some(0), 1)], vec![hinge(None, 0)], Vec::new()] {
            let tree = Tree { links, gravity: ZERO, rate_count: 1, rates: vec![(position(0), rate(0))] };
            assert!(accelerations(&tree, &[Expr::ONE]).is_none());
        }
    };
    Graph::new().enter(check).unwrap();
}
