//! Every back end against the graph's own evaluator, on random programs.

mod saddle_point;
mod taylor;

use std::array::from_fn;
use std::cell::RefCell;
use std::collections::BTreeSet;

use dalembert_expr::{Derivative, Expr, Function, Graph, Input, Kind, Program, Programs, evaluate};
use dalembert_jit::{Backend, Jit};
use dalembert_system::{Arity, Beyond, Interpolation, Kernel, Kernels, Lanes, Table};
use fastrand::Rng;

const KERNEL: Kernel = Kernel::Rows(2);

/// The interpreter, and each back end that this processor can run.
fn available() -> impl Iterator<Item = Backend> {
    let is_native = |&backend: &Backend| Jit::with_backend(Vec::new(), backend).backend() != "interpreter";
    [Backend::Avx2, Backend::Avx512, Backend::Neon].into_iter().filter(is_native).chain([Backend::Interpreter])
}

fn tables() -> Vec<Table> {
    let points = |scale: f64| (-3..4).map(|i| [0.4 * f64::from(i), (scale * f64::from(i)).sin()]).collect();
    [0.3, 0.5].map(|scale| Table::new(points(scale), Interpolation::Akima, Beyond::Linear)).into()
}

/// Outputs built from `leaves` by well-conditioned operations. Without `calls`, registers stay full for long.
fn random_outputs(random: &mut Rng, leaves: &[Expr], size: usize, calls: bool) -> Vec<Expr> {
    let mut pool = leaves.to_vec();
    pool.extend([0.7, 0.0, -1.25].map(Expr::from));
    for _ in 0..size {
        let reach = if random.bool() { 4 } else { pool.len() };
        let [a, b, c] = [(); 3].map(|()| pool[pool.len() - 1 - random.usize(..reach)].negated_if(random.bool()));
        let squashed = a / (1.0 + a * a);
        pool.push(match random.u8(..if calls { 14 } else { 8 }) {
            0 => 0.5 * (a + b),
            1 => squashed * b,
            2 | 3 => squashed * b + 0.5 * c,
            4 => (a * b - c) / (2.0 + a * a),
            5 => (a * a + 0.3).sqrt() - 0.5,
            6 => Expr::select(a - 0.123, b, c),
            7 => Expr::select(a - 0.321, (a - 0.1).sqrt(), b),
            8 => a.sin() * b.cos(),
            9 => (leaves[random.usize(..leaves.len())] + random.f64()).sin(),
            10 => (squashed + 0.4).call(Function::ALL[random.usize(..10)]) * 0.4,
            11 => (1.0 + squashed).pow(b.tanh()).log(),
            12 => 0.3 * (a + 0.01).atan2(b * b + 0.5),
            _ => Expr::table(random.usize(..2), 0, squashed, squashed + 0.0123),
        });
    }
    (0..size / 4 + 3).map(|_| pool[random.usize(..pool.len())].negated_if(random.bool())).collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], context: (u64, Backend)) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= 1e-11 * (1.0 + expected.abs()), "{found} is not {expected} in {context:?}");
    }
}

fn check_random_program(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let (count, size) = ([3, 40, 400][random.usize(..3)], [5, 60, 300, 1500][random.usize(..4)]);
    let inputs: Vec<Expr> = (0..count).map(|i| Expr::input(Kind::Position, i)).collect();
    let parameters: Vec<Expr> = (count..count + 3).map(|i| Expr::input(Kind::Parameter, i)).collect();
    let leaves = [&parameters[..], &inputs].concat();
    let outputs = random_outputs(&mut random, &leaves, size, seed.is_multiple_of(2));
    let mut set = Programs::new(&parameters);
    set.set_inputs(&inputs);
    let mut programs = vec![(KERNEL, set.add(&outputs))];
    programs.push((Kernel::Constants, Program::standalone(&parameters, set.constants())));

    let tables = tables();
    let points = [(); Lanes::COUNT].map(|()| (0..count + 3).map(|_| 2.0 * random.f64() - 1.0).collect::<Vec<f64>>());
    let reference = |roots: &[Expr], point: &[f64]| {
        evaluate(roots, |input| point[input.index as usize], |id, order, x, at| tables[id].evaluate(order as u8, x, at))
    };
    let (point, direction) = (&points[0], &points[1]);
    let seed_of =
        |&leaf: &Expr| (leaf, leaf.as_input().map_or(0.0, |Input { index, .. }| direction[index as usize]).into());
    let mut derivative = Derivative::new(leaves.iter().map(seed_of));
    let slopes: Vec<Expr> = outputs.iter().map(|&output| derivative.of(output)).collect();
    let (expected, expected_slopes) =
        (points.each_ref().map(|point| reference(&outputs, point)), reference(&slopes, point));

    for backend in available() {
        let jit = Jit::with_backend(programs.clone(), backend);
        let ((x, p), (dx, dp)) = (point.split_at(count), direction.split_at(count));
        let (mut c, mut found) = (vec![0.0; set.constants().len()], vec![f64::NAN; outputs.len()]);
        jit.evaluate(Kernel::Constants, p, &[], &tables, &mut c);
        jit.evaluate(KERNEL, x, &c, &tables, &mut found);
        assert_close(&found, &expected[0], (seed, backend));

        let mut dc = c.clone();
        jit.tangent(Kernel::Constants, (p, dp), (&[], &[]), &tables, &mut dc);
        jit.tangent(KERNEL, (x, dx), (&c, &dc), &tables, &mut found);
        assert_close(&found, &expected_slopes, (seed, backend));

        let lanes: Vec<Lanes> = (0..count + 3).map(|i| Lanes(points.each_ref().map(|point| point[i]))).collect();
        let (mut c, mut found) = (vec![Lanes::default(); c.len()], vec![Lanes([f64::NAN; 8]); outputs.len()]);
        jit.evaluate_lanes(Kernel::Constants, &lanes[count..], &[], &tables, &mut c);
        jit.evaluate_lanes(KERNEL, &lanes[..count], &c, &tables, &mut found);
        for (lane, expected) in expected.iter().enumerate() {
            assert_close(&found.iter().map(|lanes| lanes.0[lane]).collect::<Vec<_>>(), expected, (seed, backend));
        }
        assert_eq!(jit.backend() == "interpreter", backend == Backend::Interpreter);
    }
}

#[test]
fn values_tangents_and_lanes_match_the_graph() {
    for seed in 0..200 {
        Graph::new().enter(|| check_random_program(seed)).unwrap();
    }
}

#[test]
fn an_output_depends_on_the_inputs_that_the_graph_reads_for_it() {
    let check = |seed: u64| {
        let mut random = Rng::with_seed(seed);
        let inputs: Vec<Expr> = (0..30).map(|i| Expr::input(Kind::Position, i)).collect();
        let outputs = random_outputs(&mut random, &inputs, 80, true);
        let jit = Jit::new(vec![(KERNEL, Program::standalone(&inputs, &outputs))]);
        let mut dependence =
            jit.dependence(KERNEL, Arity { inputs: 30, constants: 0, outputs: outputs.len(), traces_constants: false });
        for (index, &output) in outputs.iter().enumerate() {
            let read = RefCell::new(BTreeSet::new());
            let note = |input: Input| f64::from(read.borrow_mut().insert(input.index as usize));
            evaluate(&[output], note, |_, _, x, _| x);
            assert_eq!(dependence.inputs_of([index]).collect::<BTreeSet<_>>(), read.into_inner(), "seed {seed}");
        }
    };
    (0..50).for_each(|seed| Graph::new().enter(|| check(seed)).unwrap());
}

fn jit_of(backend: Backend, outputs: impl Fn(Expr, Expr) -> Vec<Expr>) -> Jit {
    let program = Graph::new().enter(|| {
        let [x, y] = [0, 1].map(|i| Expr::input(Kind::Position, i));
        Program::standalone(&[x, y], &outputs(x, y))
    });
    Jit::with_backend(vec![(KERNEL, program.unwrap())], backend)
}

#[test]
fn what_does_not_move_has_no_slope_even_at_a_singular_point() {
    for backend in available() {
        let jit = jit_of(backend, |x, y| vec![x.sqrt() + y, x.atan2(x) + y, x.pow(0.3) + y, (x + 1.0).asin() + y]);
        let mut slopes = [0.0; 4];
        jit.tangent(KERNEL, (&[0.0, 1.0], &[0.0, 2.0]), (&[], &[]), &[], &mut slopes);
        assert_eq!(slopes, [2.0; 4]);
    }
}

#[test]
fn edge_values_mean_the_same_everywhere() {
    for backend in available() {
        let jit = jit_of(backend, |x, y| vec![(-x).step(), (-x).atan2(-Expr::ONE), (-y).sqrt().step(), y.sin()]);
        let mut values = [0.0; 4];
        jit.evaluate(KERNEL, &[0.0, 1e22], &[], &[], &mut values);
        assert_eq!(values, [1.0, std::f64::consts::PI, 0.0, 1e22f64.sin()]);
    }
}

#[test]
#[should_panic]
fn short_inputs_are_refused() {
    jit_of(Backend::best(), |x, y| vec![x + y]).evaluate(KERNEL, &[1.0], &[], &[], &mut [0.0]);
}

#[test]
fn sines_are_accurate_in_every_lane_and_at_every_scale() {
    let mut random = Rng::with_seed(2);
    for (backend, count) in available().flat_map(|backend| (1..8).map(move |count| (backend, count))) {
        let program = Graph::new().enter(|| {
            let angles: Vec<Expr> = (0..count).map(|i| Expr::input(Kind::Position, i)).collect();
            Program::standalone(
                &angles,
                &angles.iter().flat_map(|angle| [angle.sin(), angle.cos()]).collect::<Vec<_>>(),
            )
        });
        let jit = Jit::with_backend(vec![(KERNEL, program.unwrap())], backend);
        for _ in 0..300 {
            let mut angle = |()| (random.f64() - 0.5) * 2f64.powi(random.i32(-4..21));
            let lanes: Vec<Lanes> = (0..count).map(|_| Lanes([(); Lanes::COUNT].map(&mut angle))).collect();
            let (mut wide, mut single) = (vec![Lanes::default(); 2 * count], vec![0.0; 2 * count]);
            jit.evaluate_lanes(KERNEL, &lanes, &[], &[], &mut wide);
            for lane in 0..Lanes::COUNT {
                let angles: Vec<f64> = lanes.iter().map(|angle| angle.0[lane]).collect();
                jit.evaluate(KERNEL, &angles, &[], &[], &mut single);
                for (i, expected) in angles.iter().flat_map(|angle| [angle.sin(), angle.cos()]).enumerate() {
                    assert!(single[i].to_bits().abs_diff(expected.to_bits()) <= 2, "{backend:?} at {angles:?}");
                    assert_eq!(wide[i].0[lane], single[i]);
                }
            }
        }
    }
}

/// Its inputs, outputs, numbers and spilled values all lie beyond the reach of a short offset.
#[test]
fn a_large_program_reaches_all_its_memory() {
    const COUNT: usize = 9000;
    let (factor, input) = (|i: usize| 1.0 + i as f64 / 7.0, |i: usize, lane: usize| (i + lane) as f64 * 20.0);
    let program = Graph::new().enter(|| {
        let inputs = Vec::from_iter((0..COUNT).map(|i| Expr::input(Kind::Position, i)));
        let terms = Vec::from_iter(inputs.iter().enumerate().map(|(i, &x)| (x * factor(i)).atan() + x.sin()));
        let sum = terms.iter().fold(Expr::from(0.0), |sum, &term| sum + term * term);
        Program::standalone(&inputs, &Vec::from_iter(terms.iter().map(|&term| term / sum)))
    });
    let (program, lanes) =
        (program.unwrap(), Vec::from_iter((0..COUNT).map(|i| Lanes(from_fn(|lane| input(i, lane))))));
    for backend in available() {
        let jit = Jit::with_backend(vec![(KERNEL, program.clone())], backend);
        let (mut wide, mut single) = (vec![Lanes::default(); COUNT], vec![0.0; COUNT]);
        jit.evaluate_lanes(KERNEL, &lanes, &[], &[], &mut wide);
        for lane in 0..Lanes::COUNT {
            let inputs = Vec::from_iter(lanes.iter().map(|x| x.0[lane]));
            let terms = Vec::from_iter(inputs.iter().enumerate().map(|(i, x)| (x * factor(i)).atan() + x.sin()));
            let sum: f64 = terms.iter().map(|term| term * term).sum();
            jit.evaluate(KERNEL, &inputs, &[], &[], &mut single);
            assert_close(&Vec::from_iter(single.iter().map(|it| it * sum)), &terms, (0, backend));
            assert_close(&Vec::from_iter(wide.iter().map(|it| it.0[lane] * sum)), &terms, (0, backend));
        }
    }
}

#[test]
fn a_product_may_be_added_to_its_own_factor() {
    let sums = |x: f64, y: f64| [x * y - x, x - x * y, -(x * y) - y, y * y + y];
    for (backend, which) in available().flat_map(|backend| (0..4).map(move |which| (backend, which))) {
        let jit = jit_of(backend, |x, y| vec![[x * y - x, x - x * y, -(x * y) - y, y * y + y][which]]);
        let mut found = [Lanes::default()];
        jit.evaluate_lanes(KERNEL, &[Lanes([3.0; 8]), Lanes([5.0; 8])], &[], &[], &mut found);
        assert_eq!(found[0].0, [sums(3.0, 5.0)[which]; 8], "{backend:?}");
    }
}

#[test]
#[cfg(target_arch = "aarch64")]
#[expect(unsafe_code, reason = "only assembly can say which registers hold what")]
fn neon_code_preserves_its_callers_registers() {
    extern "C" fn run(jit: &Jit, outputs: &mut Vec<f64>) {
        jit.evaluate(KERNEL, &[0.5; 400], &[], &[], outputs);
    }
    let program = Graph::new().enter(|| {
        let inputs = Vec::from_iter((0..400).map(|i| Expr::input(Kind::Position, i)));
        Program::standalone(&inputs, &random_outputs(&mut Rng::with_seed(3), &inputs, 1500, false))
    });
    let program = program.unwrap();
    let (mut outputs, jit) =
        (vec![0.0; program.outputs().len()], Jit::with_backend(vec![(KERNEL, program)], Backend::Neon));
    let (mut vector, mut general): ([f64; 8], [usize; 9]) = (from_fn(|i| i as f64), from_fn(|i| i));
    // SAFETY: it calls `run` with its arguments, and declares all that a call may change.
    unsafe {
        std::arch::asm!(
            "bl {run}",
            run = sym run,
            in("x0") &jit,
            in("x1") &mut outputs,
            inout("d8") vector[0], inout("d9") vector[1], inout("d10") vector[2], inout("d11") vector[3],
            inout("d12") vector[4], inout("d13") vector[5], inout("d14") vector[6], inout("d15") vector[7],
            inout("x20") general[0], inout("x21") general[1], inout("x22") general[2],
            inout("x23") general[3], inout("x24") general[4], inout("x25") general[5],
            inout("x26") general[6], inout("x27") general[7], inout("x28") general[8],
            clobber_abi("C"),
        );
    }
    assert_eq!((jit.backend(), vector, general), ("neon", from_fn(|i| i as f64), from_fn(|i| i)));
}
