use dalembert_expr::{Program, Programs, Step, operation_count};

use crate::{in_graph, parameter, position};

#[test]
fn work_on_parameters_is_hoisted_and_shared() {
    in_graph(|| {
        let (x, m, k) = (position(0), parameter(0), parameter(1));
        let mut programs = Programs::new(&[m, k]);
        programs.set_inputs(&[x]);
        let first = programs.add(&[(k / m).sqrt() * x, x / m]);
        let second = programs.add(&[(k / m).sqrt() + x]);
        assert_eq!((first.operation_count(), second.operation_count()), (2, 1));
        assert_eq!(programs.constants(), [m, k, (k / m).sqrt(), m.recip()]);
    });
}

#[test]
fn signs_are_absorbed_and_products_fused() {
    in_graph(|| {
        let [x, y, z] = [0, 1, 2].map(position);
        let outputs = [-(x * y) - z, z - x, -3.0 * y];
        let program = Program::standalone(&[x, y, z], &outputs);
        assert_eq!(program.steps().iter().filter(|step| !step.is_leaf()).count(), 3);
        assert_eq!((program.operation_count(), operation_count(&outputs)), (4, 4));
    });
}

#[test]
fn independent_sines_run_together() {
    in_graph(|| {
        let [x, y] = [0, 1].map(position);
        let program = Program::standalone(&[x, y], &[(x.sin() * y + (x + y).cos()).sin() * x.cos()]);
        let first = program.steps().iter().position(|step| matches!(step, Step::Sine(_))).unwrap();
        assert_eq!(program.angles_from(first).count(), 2);
    });
}
