//! Compiles programs to machine code, and calls it. All but `isa` is the same for every processor.

mod compiler;
mod helpers;
#[cfg_attr(target_arch = "x86_64", path = "x86/mod.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64/mod.rs")]
mod isa;
mod memory;
mod operand;
mod registers;

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use dalembert_expr::{Program, Step};
use dalembert_system::{Lanes, Table};

use crate::Backend;
use crate::tangent::ARRAYS;
use compiler::Target;
use memory::Executable;
use operand::Width;

/// Whether this processor can run the machine code of `backend`.
pub(crate) fn supports(backend: Backend) -> bool {
    isa::supports(backend)
}

/// Inputs, constants, outputs, scratch memory, tables, and the directions of the inputs and the constants.
type Entry = isa::foreign!(unsafe fn(*const u8, *const u8, *mut u8, *mut u8, &&[Table], &[*const u8; 2]));

/// With at most this many steps, outputs and entries in an array, every offset fits in 31 bits.
const MOST_ENTRIES: usize = 1 << 23;

/// Scratch memory up to this many cache lines is taken from the stack.
const STACK_LINES: usize = 48;

thread_local! {
    static SCRATCH: Cell<Vec<Lanes>> = const { Cell::new(Vec::new()) };
}

/// A type that is one or more `f64` and nothing else.
pub(crate) trait Packed {}
impl Packed for f64 {}
impl Packed for Lanes {}

/// A compiled program on `f64` or on [`Lanes`].
pub(crate) struct Native<T> {
    code: Executable,
    /// The bytes of each entry that one pass of the code works on.
    pass_bytes: usize,
    passes: usize,
    scratch_lines: usize,
    extents: [usize; ARRAYS],
    outputs: usize,
    tables: usize,
    number: PhantomData<T>,
}

impl<T: Packed> Native<T> {
    /// None if the processor lacks `backend`, the program is too large, or executable memory is refused.
    #[cold]
    pub(crate) fn compile(program: &Program, backend: Backend) -> Option<Self> {
        let extents: [usize; ARRAYS] = std::array::from_fn(|array| program.extent(array as u8));
        let outputs = program.outputs().len();
        let fits = extents.iter().chain(&[outputs, program.steps().len()]).all(|&count| count <= MOST_ENTRIES);
        if !supports(backend) || !fits {
            return None;
        }
        let (stride, has_directions) = (size_of::<T>() as i32, extents[2..].iter().any(|&extent| extent > 0));
        let width = if stride == Width::One.bytes() { Width::One } else { isa::vectors(backend).1 };
        let (bytes, scratch_bytes) = compiler::compile(program, Target { backend, width, stride, has_directions })?;
        let tables_needed = |step: &Step| if let Step::Table { id, .. } = step { *id as usize + 1 } else { 0 };
        Some(Self {
            code: Executable::new(&bytes)?,
            pass_bytes: width.bytes() as usize,
            passes: (stride / width.bytes()) as usize,
            scratch_lines: scratch_bytes.div_ceil(size_of::<Lanes>()),
            extents,
            outputs,
            tables: program.steps().iter().map(tables_needed).max().unwrap_or(0),
            number: PhantomData,
        })
    }

    /// # Panics
    /// If an array is shorter than the program needs.
    #[inline(always)]
    pub(crate) fn run(&self, arrays: [&[T]; 2], directions: Option<[&[T]; 2]>, tables: &[Table], outputs: &mut [T]) {
        let [x, c] = arrays;
        let [dx, dc] = directions.unwrap_or([&[], &[]]);
        let are_long_enough = (x.len() >= self.extents[0])
            & (c.len() >= self.extents[1])
            & (dx.len() >= self.extents[2])
            & (dc.len() >= self.extents[3])
            & (tables.len() >= self.tables);
        assert!(are_long_enough & (outputs.len() == self.outputs), "a kernel was given arrays of the wrong length");

        let mut on_stack = [const { MaybeUninit::uninit() }; STACK_LINES];
        let mut on_heap = (self.scratch_lines > STACK_LINES).then(|| HeapScratch::lend(self.scratch_lines));
        let scratch = on_heap.as_mut().map_or(&mut on_stack[..], |heap| heap.0.spare_capacity_mut());
        // This lets the compiler drop the loop for single numbers.
        let passes = if size_of::<T>() > size_of::<f64>() { self.passes } else { 1 };
        for offset in (0..passes).map(|pass| pass * self.pass_bytes) {
            let start = |array: &[T]| array.as_ptr().cast::<u8>().wrapping_add(offset);
            let out = outputs.as_mut_ptr().cast::<u8>().wrapping_add(offset);
            // SAFETY: `code` is a function of this type, in instructions that `compile` found the processor to have.
            // It has no loops. It reads each array below its extent and writes `self.outputs` entries, all checked
            // above, and of each entry only the `pass_bytes` from `offset` on. It writes scratch memory before it
            // reads it, within `scratch_lines`.
            #[expect(unsafe_code, reason = "there is no safe way to call generated code")]
            unsafe {
                let entry = std::mem::transmute::<*const u8, Entry>(self.code.entry());
                entry(start(x), start(c), out, scratch.as_mut_ptr().cast(), &tables, &[start(dx), start(dc)]);
            }
        }
    }
}

/// The thread's scratch memory, which goes back to it when this is dropped.
struct HeapScratch(Vec<Lanes>);

impl HeapScratch {
    #[inline(never)]
    fn lend(lines: usize) -> Self {
        let mut memory = SCRATCH.take();
        memory.reserve(lines);
        Self(memory)
    }
}

impl Drop for HeapScratch {
    #[inline(never)]
    fn drop(&mut self) {
        SCRATCH.set(std::mem::take(&mut self.0));
    }
}
