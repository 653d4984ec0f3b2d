//! A step allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use dalembert::{Method, Options};

use crate::{gallery, model};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call goes on, unchanged, to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static COUNTING: Counting = Counting;

/// Each with a stretch of time in which it has no event, and by which its solve has been compiled.
const QUIET: &[(&str, Method, f64, f64)] = &[
    ("double_pendulum", Method::Explicit, 1.0, 5.0),
    ("double_pendulum", Method::Implicit, 1.0, 5.0),
    ("jack_in_box", Method::Explicit, 0.5, 1.05),
    ("heavy_top", Method::Explicit, 0.5, 1.0),
    ("rolling_disc", Method::Explicit, 1.0, 3.0),
    ("bricard", Method::Implicit, 1.0, 3.0),
    ("skidding_ball", Method::Explicit, 0.2, 0.8),
    ("atwood", Method::Explicit, 0.6, 1.2),
];

#[test]
fn steps_between_events_allocate_nothing() {
    for &(name, method, start, end) in QUIET {
        let mut simulation = gallery(name).start(&Options::new().method(method)).unwrap();
        simulation.advance_to(start).unwrap();
        let (steps, before) = (simulation.audit().steps, ALLOCATIONS.get());
        simulation.advance_to(end).unwrap();
        let allocations = ALLOCATIONS.get() - before;
        assert!(
            simulation.audit().steps > steps && simulation.events().is_empty(),
            "{name}: {:?}",
            simulation.events()
        );
        assert_eq!(allocations, 0, "{name}");
    }
}

#[test]
fn steps_along_switching_surfaces_allocate_nothing() {
    let groove = model(
        "coordinates: {x: 1, y: {initial: 0, rate: 1}, z: 0}
kinetic_energy: (der(x)^2 + der(y)^2 + der(z)^2) / 2
potential_energy: 4*abs(x^2 + y^2 - 1)
loads: {dry: {coordinate: z, force: x/2 - sign(der(z))}}",
    );
    for method in [Method::Explicit, Method::Implicit] {
        let mut simulation = groove.start(&Options::new().method(method)).unwrap();
        simulation.advance_to(1.0).unwrap();
        let before = ALLOCATIONS.get();
        simulation.advance_to(5.0).unwrap();
        assert_eq!(ALLOCATIONS.get() - before, 0);
        assert!((simulation.get("x").unwrap() - 5_f64.cos()).abs() < 1e-7 && simulation.events().is_empty());
    }
}
