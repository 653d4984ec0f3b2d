//! Taylor steps against repeated symbolic differentiation, and against closed forms.

use dalembert_expr::{Derivative, Expr, Graph, Kind, Program, evaluate};
use dalembert_jit::{Backend, Jit};
use dalembert_system::{Kernel, Kernels, Lanes};
use fastrand::Rng;

use crate::available;

/// The time, three components, and a frozen sign.
fn inputs() -> [Expr; 5] {
    std::array::from_fn(|index| Expr::input(Kind::Position, index))
}

fn programs(slopes: &[Expr]) -> Vec<(Kernel, Program)> {
    vec![(Kernel::Derivative, Program::standalone(&inputs(), slopes))]
}

fn random_slopes(random: &mut Rng) -> [Expr; 3] {
    let (sign, mut pool) = (inputs()[4], inputs()[..4].to_vec());
    pool.extend([0.7.into(), sign.exp()]);
    for _ in 0..5 {
        let [a, b, c] = [(); 3].map(|()| pool[random.usize(..pool.len())].negated_if(random.bool()));
        pool.push(match random.u8(..7) {
            0 => a + b,
            1 => a * b - c,
            2 => c - a * a,
            3 => a / (3.0 + b * b),
            4 => a.sin() * b,
            5 => a.cos(),
            _ => Expr::select(sign, a, b),
        });
    }
    [pool[pool.len() - 1], pool[pool.len() - 2], pool[random.usize(..pool.len())] * f64::from(random.u8(..3))]
}

#[test]
fn coefficients_are_the_derivatives_of_the_solution() {
    const ORDER: usize = 8;
    let check = |seed: u64| {
        let mut random = Rng::with_seed(seed);
        let (slopes, point) = (random_slopes(&mut random), [(); 5].map(|()| 2.0 * random.f64() - 1.0));
        let mut along = Derivative::new(inputs().into_iter().zip([Expr::ONE].into_iter().chain(slopes)));
        let derivatives = slopes
            .map(|slope| std::iter::successors(Some(slope), |&it| Some(along.of(it))).take(ORDER).collect::<Vec<_>>());
        let expected = evaluate(&derivatives.concat(), |input| point[input.index as usize], |_, _, _, _| 0.0);
        for backend in available() {
            let (jit, mut outputs) = (Jit::with_backend(programs(&slopes), backend), [0.0; 2 + 3 * (2 + ORDER)]);
            assert!(jit.series_cost().is_some());
            jit.taylor_step([&point, &[]], &[point[0] + 0.25, 1.0, 1.0, 1.0], &[], &mut outputs);
            for (index, (found, derivative)) in outputs[8..].iter().zip(&expected).enumerate() {
                let expected = (1..=index % ORDER + 1).fold(*derivative, |term, k| term * 0.25 / k as f64);
                assert!((found - expected).abs() < 1e-13 * (1.0 + expected.abs()), "seed {seed}, {backend:?}, {index}");
            }
        }
    };
    (0..60).for_each(|seed| Graph::new().enter(|| check(seed)).unwrap());
}

/// y = tan(t), z = sin(t), and w = 1/(2 − t).
#[test]
fn a_step_meets_its_tolerance_at_every_order_and_has_the_same_bits_in_a_lane() {
    let programs = Graph::new().enter(|| {
        let [t, y, _, w, _] = inputs();
        programs(&[1.0 + y * y, t.cos(), w / (2.0 - t)])
    });
    let (programs, solution) = (programs.unwrap(), |t: f64| [t.tan(), t.sin(), 1.0 / (2.0 - t)]);
    for (backend, order) in available().flat_map(|backend| [8, 12, 16, 20, 24].map(|order| (backend, order))) {
        let (jit, count) = (Jit::with_backend(programs.clone(), backend), 2 + 3 * (2 + order));
        let starts: [f64; Lanes::COUNT] = std::array::from_fn(|lane| 0.17 * lane as f64);
        let given = starts.map(|t| ([&[t][..], &solution(t), &[1.0]].concat(), [t + 0.6, 1e11, 1e11, 1e11]));
        let inputs = Vec::from_iter((0..5).map(|index| Lanes(given.each_ref().map(|it| it.0[index]))));
        let control = Vec::from_iter((0..4).map(|index| Lanes(given.each_ref().map(|it| it.1[index]))));
        let (mut lanes, mut outputs) = (vec![Lanes::default(); count], vec![0.0; count]);
        jit.taylor_step_lanes([&inputs, &[]], &control, &[], &mut lanes);
        for (lane, (inputs, control)) in given.iter().enumerate() {
            jit.taylor_step([inputs, &[]], control, &[], &mut outputs);
            for (index, (one, all)) in outputs.iter().zip(&lanes).enumerate() {
                // In the interpreter on ARM, a zero's sign can differ between a single call and a lane.
                let sign = if backend == Backend::Interpreter { 0.0 } else { -0.0 };
                assert_eq!((one + sign).to_bits(), (all.0[lane] + sign).to_bits(), "{backend:?}, {order}, {index}");
            }
            let (end, known) = (outputs[0], solution(outputs[0]));
            // The pole of the tangent is the nearest, and its terms fall as the step over its distance.
            let share = (end - inputs[0]) / (std::f64::consts::FRAC_PI_2 - inputs[0]);
            assert!(share > 0.5 * 1e-11_f64.powf(1.0 / (order - 1) as f64), "{order}: {share}");
            assert!((0..3).all(|index| (outputs[2 + index] - known[index]).abs() < 1e-11), "{order}, {backend:?}");
            assert!((outputs[6] - end.cos()).abs() < 1e-15 && outputs[1].sqrt() < order as f64);
        }
    }
}

#[test]
fn what_could_hide_a_feature_has_no_series() {
    let check = || {
        let [t, y, held, _, sign] = inputs();
        let has_series = |slope: Expr| Jit::new(programs(&[slope, Expr::ZERO, y])).series_cost().is_some();
        let hiding = |x: Expr| [(x * x + sign).sqrt(), x.exp(), x.tanh(), x.pow(40.5), Expr::select(x, y, t)];
        assert!([t, y].into_iter().flat_map(hiding).all(|slope| !has_series(slope)));
        assert!([held, sign].into_iter().flat_map(hiding).all(has_series));
    };
    Graph::new().enter(check).unwrap();
}
