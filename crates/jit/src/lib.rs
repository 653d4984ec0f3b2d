//! Runs flat programs: as machine code on AArch64 and on x86-64 with AVX2 and FMA, and by an interpreter elsewhere.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

mod builder;
mod interpreter;
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), path = "no_native.rs")]
mod native;
mod saddle_point;
mod series;
mod tangent;
mod taylor_step;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use dalembert_expr::{Map, Program};
use dalembert_system::{Arity, Dependence, Kernel, Kernels, Lanes, SaddlePoint, SeriesCost, Solver, Table};

use interpreter::{Celled, Machine, Tape};
use native::{Native, Packed};

/// How programs are run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Step by step, on any processor.
    Interpreter,
    /// As x86-64 code with 16 registers and four lanes.
    Avx2,
    /// As x86-64 code with 32 registers and eight lanes. It gives the same bits as [`Avx2`](Self::Avx2).
    Avx512,
    /// As AArch64 code with 32 registers and two lanes.
    Neon,
}

impl Backend {
    /// The fastest that this processor has, or the interpreter if the variable `DALEMBERT_NO_JIT` is neither empty nor 0.
    pub fn best() -> Self {
        let is_allowed = std::env::var_os("DALEMBERT_NO_JIT").is_none_or(|value| value.is_empty() || value == "0");
        let fastest = [Self::Avx512, Self::Avx2, Self::Neon].into_iter().find(|&backend| native::supports(backend));
        fastest.filter(|_| is_allowed).unwrap_or(Self::Interpreter)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Interpreter => "interpreter",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }
}

/// The kernels of a model. Each is compiled when it is first used, and interpreted if the operating system refuses
/// executable memory.
pub struct Jit {
    backend: Backend,
    /// By [`kind`] and [`number`].
    entries: [Vec<Option<Entry>>; KINDS],
    series_cost: OnceLock<Option<SeriesCost>>,
    /// By order.
    taylor_steps: Vec<OnceLock<Box<Entry>>>,
    /// Kept for the next run that comes to the same pattern.
    solvers: Mutex<Map<SaddlePoint, Option<Arc<dyn Solver>>>>,
}

/// The highest order of a series, and the most solvers that are kept.
const HIGHEST_ORDER: usize = 24;
const MOST_SOLVERS: usize = 64;

struct Entry {
    program: Program,
    values: OnceLock<Code<f64>>,
    slopes: OnceLock<Code<f64>>,
    lanes: OnceLock<Code<Lanes>>,
    slope_lanes: OnceLock<Code<Lanes>>,
}

impl Entry {
    fn new(program: Program) -> Self {
        let (values, slopes, lanes, slope_lanes) = Default::default();
        Self { program, values, slopes, lanes, slope_lanes }
    }

    fn has_been_interpreted(&self) -> bool {
        [&self.values, &self.slopes].iter().any(|code| matches!(code.get(), Some(Code::Interpreted(_))))
            || [&self.lanes, &self.slope_lanes].iter().any(|code| matches!(code.get(), Some(Code::Interpreted(_))))
    }
}

enum Code<T> {
    Native(Native<T>),
    Interpreted(Tape),
}

impl<T: Celled + Packed> Code<T> {
    fn new(program: &Program, backend: Backend) -> Self {
        Native::compile(program, backend).map_or_else(|| Self::Interpreted(Tape::new(program)), Self::Native)
    }

    #[inline(always)]
    fn run(&self, arrays: [&[T]; 2], directions: Option<[&[T]; 2]>, tables: &[Table], outputs: &mut [T]) {
        match self {
            Self::Native(native) => native.run(arrays, directions, tables, outputs),
            Self::Interpreted(tape) => tape.run(arrays, directions, tables, outputs),
        }
    }
}

impl Jit {
    /// Runs these programs in the fastest way available.
    pub fn new(programs: Vec<(Kernel, Program)>) -> Self {
        Self::with_backend(programs, Backend::best())
    }

    /// Runs these programs with `backend`, or by the interpreter if the processor lacks it.
    pub fn with_backend(programs: Vec<(Kernel, Program)>, backend: Backend) -> Self {
        let mut entries: [Vec<Option<Entry>>; KINDS] = Default::default();
        for (kernel, program) in programs {
            let of_kind = &mut entries[kind(kernel)];
            of_kind.resize_with(of_kind.len().max(number(kernel) + 1), || None);
            of_kind[number(kernel)] = Some(Entry::new(program));
        }
        Self {
            backend: if native::supports(backend) { backend } else { Backend::Interpreter },
            entries,
            series_cost: OnceLock::new(),
            taylor_steps: (0..=HIGHEST_ORDER).map(|_| OnceLock::new()).collect(),
            solvers: Mutex::default(),
        }
    }

    /// The step that has this many outputs.
    #[inline]
    fn taylor_entry(&self, outputs: usize) -> &Entry {
        let derivative = &self.entry(Kernel::Derivative).program;
        let order = (outputs - 2) / derivative.outputs().len() - 2;
        self.taylor_steps[order].get_or_init(|| Box::new(Entry::new(taylor_step::program(derivative, order))))
    }

    #[inline]
    fn entry(&self, kernel: Kernel) -> &Entry {
        let entry = self.entries[kind(kernel)].get(number(kernel));
        entry.and_then(Option::as_ref).expect("the description lists only kernels that exist")
    }
}

const KINDS: usize = 15;

/// In the order of declaration, so that this takes no indirect jump, which can cost as much as a small kernel.
#[inline]
fn kind(kernel: Kernel) -> usize {
    match kernel {
        Kernel::Constants => 0,
        Kernel::Derivative => 1,
        Kernel::Terms => 2,
        Kernel::Rows(_) => 3,
        Kernel::Guards => 4,
        Kernel::Energy => 5,
        Kernel::Momentum => 6,
        Kernel::Outputs => 7,
        Kernel::Targets => 8,
        Kernel::Reset(_) => 9,
        Kernel::FirstMemory => 10,
        Kernel::Remember => 11,
        Kernel::Scene => 12,
        Kernel::Poses => 13,
        Kernel::Profile(_) => 14,
    }
}

#[inline]
fn number(kernel: Kernel) -> usize {
    if let Kernel::Rows(number) | Kernel::Reset(number) | Kernel::Profile(number) = kernel { number } else { 0 }
}

impl Kernels for Jit {
    fn backend(&self) -> &'static str {
        let has_fallen_back = self.entries.iter().flatten().flatten().any(Entry::has_been_interpreted);
        if has_fallen_back { Backend::Interpreter } else { self.backend }.name()
    }

    fn evaluate(&self, kernel: Kernel, inputs: &[f64], constants: &[f64], tables: &[Table], outputs: &mut [f64]) {
        let Entry { program, values, .. } = self.entry(kernel);
        values.get_or_init(|| Code::new(program, self.backend)).run([inputs, constants], None, tables, outputs);
    }

    fn tangent(
        &self,
        kernel: Kernel,
        inputs: (&[f64], &[f64]),
        constants: (&[f64], &[f64]),
        tables: &[Table],
        slopes: &mut [f64],
    ) {
        let Entry { program, slopes: code, .. } = self.entry(kernel);
        let code = code.get_or_init(|| Code::new(&tangent::differentiate(program), self.backend));
        code.run([inputs.0, constants.0], Some([inputs.1, constants.1]), tables, slopes);
    }

    fn evaluate_lanes(
        &self,
        kernel: Kernel,
        inputs: &[Lanes],
        constants: &[Lanes],
        tables: &[Table],
        out: &mut [Lanes],
    ) {
        let Entry { program, lanes, .. } = self.entry(kernel);
        lanes.get_or_init(|| Code::new(program, self.backend)).run([inputs, constants], None, tables, out);
    }

    fn tangent_lanes(
        &self,
        kernel: Kernel,
        inputs: (&[Lanes], &[Lanes]),
        constants: (&[Lanes], &[Lanes]),
        tables: &[Table],
        slopes: &mut [Lanes],
    ) {
        let Entry { program, slope_lanes, .. } = self.entry(kernel);
        let code = slope_lanes.get_or_init(|| Code::new(&tangent::differentiate(program), self.backend));
        code.run([inputs.0, constants.0], Some([inputs.1, constants.1]), tables, slopes);
    }

    fn has_lanes(&self) -> bool {
        true
    }

    fn series_cost(&self) -> Option<SeriesCost> {
        let derivative = || self.entries[kind(Kernel::Derivative)].first()?.as_ref();
        *self.series_cost.get_or_init(|| series::cost(&derivative()?.program))
    }

    fn taylor_step(&self, arrays: [&[f64]; 2], control: &[f64], tables: &[Table], outputs: &mut [f64]) {
        let Entry { program, values, .. } = self.taylor_entry(outputs.len());
        values.get_or_init(|| Code::new(program, self.backend)).run(arrays, Some([control, &[]]), tables, outputs);
    }

    fn taylor_step_lanes(&self, arrays: [&[Lanes]; 2], control: &[Lanes], tables: &[Table], outputs: &mut [Lanes]) {
        let Entry { program, lanes, .. } = self.taylor_entry(outputs.len());
        lanes.get_or_init(|| Code::new(program, self.backend)).run(arrays, Some([control, &[]]), tables, outputs);
    }

    fn solver(&self, pattern: SaddlePoint) -> Option<Arc<dyn Solver>> {
        // The interpreter would be no quicker than the caller's own loops.
        let compile = |pattern: &SaddlePoint| {
            let program = (self.backend != Backend::Interpreter).then(|| saddle_point::solver(pattern))??;
            Some(Arc::new(Native::<f64>::compile(&program, self.backend)?) as Arc<dyn Solver>)
        };
        let mut solvers = self.solvers.lock().unwrap_or_else(PoisonError::into_inner);
        if solvers.len() >= MOST_SOLVERS {
            solvers.clear();
        }
        solvers.entry(pattern).or_insert_with_key(compile).clone()
    }

    fn dependence(&self, kernel: Kernel, arity: Arity) -> Dependence {
        Dependence::trace(arity, |inputs, constants, outputs| {
            let machine = Machine::new(|array, index| [inputs, constants][array][index], &[]);
            outputs.copy_from_slice(&machine.outputs(&self.entry(kernel).program));
        })
    }
}

impl Solver for Native<f64> {
    fn solve(&self, entries: [&[f64]; 2], right: &[f64], outputs: &mut [f64]) {
        self.run(entries, Some([right, &[]]), &[], outputs);
    }
}
