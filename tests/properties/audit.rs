//! Each part of the audit can fail: a system with one deliberately wrong kernel trips it.

use dalembert::{Audit, Model, Options};
use dalembert_runtime::system::{Kernel, Kernels, System, Table};

/// Changes the outputs of a kernel, given its inputs.
type Fault = fn(Kernel, &[f64], &mut [f64]);

struct Faulty(Box<dyn Kernels>, Fault);

impl Kernels for Faulty {
    fn evaluate(&self, kernel: Kernel, inputs: &[f64], constants: &[f64], tables: &[Table], outputs: &mut [f64]) {
        self.0.evaluate(kernel, inputs, constants, tables, outputs);
        self.1(kernel, inputs, outputs);
    }

    fn tangent(
        &self,
        kernel: Kernel,
        inputs: (&[f64], &[f64]),
        constants: (&[f64], &[f64]),
        tables: &[Table],
        slopes: &mut [f64],
    ) {
        self.0.tangent(kernel, inputs, constants, tables, slopes);
    }
}

/// The audit and the warnings after a second, with the fault and without.
fn audits(text: &str, fault: Fault) -> [(Audit, String); 2] {
    [fault, |_, _, _| ()].map(|fault| {
        let derived =
            dalembert_symbolic::derive(&dalembert_model::parse(text, "m.yaml", "".as_ref()).unwrap()).unwrap();
        let kernels = Faulty(Box::new(dalembert_jit::Jit::new(derived.programs)), fault);
        let model = Model::from_generated(System::new(derived.description, Box::new(kernels)));
        let mut simulation = model.start(&Options::new().max_steps(5000)).unwrap();
        // A wrong system may also fail outright; its audit stands either way.
        let _ = simulation.advance_to(1.0);
        (simulation.audit(), simulation.warnings().iter().map(ToString::to_string).collect())
    })
}

const BALL: &str = "coordinates: {x: {initial: 0, rate: 1}, y: 1}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: 10*y
contacts: {floor: {gap: y}}";

#[test]
fn a_wrong_force_shows_in_the_energy() {
    let [wrong, right] = audits(BALL, |kernel, _, outputs| {
        if kernel == Kernel::Derivative {
            outputs[3] *= 1.001;
        }
    });
    assert!(wrong.0.energy_error > 5e-4 && wrong.1.contains("energy balance"), "{wrong:?}");
    assert!(right.0.energy_error < 1e-12 && right.1.is_empty(), "{right:?}");
}

/// The work of an impact is what its law predicts, so an impact that changes the energy is not explained away.
#[test]
fn a_wrong_impact_shows_in_the_energy() {
    let inelastic = BALL.replace("gap: y", "gap: y - x/10, restitution: 0.5");
    let [wrong, right] = audits(&inelastic, |kernel, _, outputs| {
        // The mass of x, which follows the rates of change.
        if kernel == Kernel::Terms {
            outputs[5] *= 0.5;
        }
    });
    assert!(wrong.0.impacts > 0 && wrong.0.energy_error > 1e-3, "{wrong:?}");
    assert!(right.0.energy_error < 1e-12, "{right:?}");
}

#[test]
fn a_contact_that_does_not_push_back_shows_in_the_gap() {
    let [wrong, right] = audits(BALL, |kernel, _, outputs| {
        // The gradient of the gap, turned round.
        if kernel == Kernel::Rows(0) {
            outputs[3] *= -1.0;
        }
    });
    assert!(wrong.0.min_gap.unwrap() < -1e-4 && wrong.1.contains("penetrated"), "{wrong:?}");
    assert!(right.0.min_gap.unwrap().abs() < 1e-13, "{right:?}");
}

#[test]
fn a_constraint_that_slips_shows_in_its_error() {
    let rod = BALL.replace("contacts: {floor: {gap: y}}", "constraints: {rod: x^2 + y^2 = 1}");
    // Short steps keep the drift of a sound run well below the fault, which is too small to have a step refused.
    let [wrong, right] = audits(&(rod + "\nsimulation: {max_step: 0.01}"), |kernel, inputs, outputs| {
        // The value jumps, and the speed knows nothing of it.
        if kernel == Kernel::Rows(0) && inputs[0] > 0.5 {
            outputs[0] += 1e-10;
        }
    });
    assert!(wrong.0.constraint_error > 9e-11, "{wrong:?}");
    assert!(right.0.constraint_error < 1e-11, "{right:?}");
}
