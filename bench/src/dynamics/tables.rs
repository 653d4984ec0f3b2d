//! The figures of `dynamics`, and their ratios.

use super::{Measurement, PEERS};
use crate::report::{Report, figure};

/// What is compared, or none where it was not measured.
type Quantity = fn(&Measurement) -> Option<f64>;

const TIME: Quantity = |measurement| measurement.ns_per_call;
const OPERATIONS: Quantity = |measurement| measurement.ops.map(|count| count as f64);
const DERIVING: Quantity = |measurement| measurement.derive_s.map(|seconds| 1e3 * seconds);

const CASADI: &[&str] = &["casadi-aba", "casadi-lagrange"];
const GENERATORS: &[&str] = &["casadi-aba", "casadi-lagrange", "sympy-kane", "sympy-lagrange"];

/// The least that any of these routes needs.
fn best(case: &[Measurement], routes: &[&str], quantity: Quantity) -> Option<f64> {
    let measured = case.iter().filter(|measurement| measurement.status == "ok" && routes.contains(&&*measurement.peer));
    measured.filter_map(quantity).reduce(f64::min)
}

pub(super) fn report(cases: &[Vec<Measurement>]) -> Report {
    let mut report = Report::default();
    let rows = |cells: &dyn Fn(&[Measurement]) -> Vec<String>| -> Vec<Vec<String>> {
        cases.iter().map(|case| [vec![case[0].case.clone()], cells(case)].concat()).collect()
    };

    let mut routes = vec!["generated", "generated-default", "jit", "batch"];
    routes.extend(PEERS.iter().filter(|peer| cases.iter().any(|case| best(case, &[peer], TIME).is_some())));
    let times = rows(&|case| routes.iter().map(|route| figure(best(case, &[route], TIME))).collect());
    report.table("Nanoseconds for the accelerations of one state:", &[&["case"], &routes[..]].concat(), times);

    let ratios: [(&str, &[&str], &str); 5] = [
        ("Pinocchio / generated", &["pinocchio"], "generated"),
        ("MuJoCo / generated", &["mujoco"], "generated"),
        ("best of CasADi and SymPy / generated", GENERATORS, "generated"),
        ("JIT / generated", &["jit"], "generated"),
        ("JIT / batch", &["jit"], "batch"),
    ];
    let ratio = |case: &[Measurement], routes, ours, quantity| {
        Some(best(case, routes, quantity)? / best(case, &[ours], quantity)?)
    };
    let cells = rows(&|case| ratios.iter().map(|&(_, routes, ours)| figure(ratio(case, routes, ours, TIME))).collect());
    report.table("Ratios of those times:", &[&["case"], &ratios.map(|ratio| ratio.0)[..]].concat(), cells);

    let costs = rows(&|case| {
        let counts = [&["jit"], GENERATORS]
            .map(|routes| best(case, routes, OPERATIONS).map_or("–".into(), |count| count.to_string()));
        let times =
            [best(case, &["jit"], DERIVING), best(case, CASADI, DERIVING), ratio(case, CASADI, "jit", DERIVING)];
        let error = case.iter().filter_map(|measurement| measurement.rel_error).fold(0.0, f64::max);
        counts.into_iter().chain(times.map(figure)).chain([format!("{error:.0e}")]).collect()
    });
    let headings =
        ["case", "operations", "fewest of a peer", "ms to derive", "CasADi's best", "ratio", "largest disagreement"];
    report.table("Operations in a call, and the time to derive:", &headings, costs);
    report
}
