//! What the C functions of both versions share. No panic leaves them, and each refuses a null pointer that it needs.
//!
//! # Safety
//! Any other pointer must be as the standard describes it: an instance or a state that this library gave and has not
//! freed, text that ends in a zero, or an array of the length that comes with it.

use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use crate::contents::Contents;
use crate::failure::{Failure, Outcome, Status};
use crate::instance::Instance;
use crate::phase::Kind;
use crate::snapshot::Snapshot;

/// Takes a message to the importer, with its status and its category.
pub(crate) type Log = Box<dyn Fn(Status, &CStr, &str)>;

/// What an importer holds.
pub(crate) struct Handle {
    instance: Instance,
    log: Log,
    /// Whether a step of FMI 3.0 may say that it has ended early.
    pub(crate) may_return_early: bool,
}

/// What it holds of a snapshot.
pub(crate) struct State(Snapshot);

fn tell(log: &Log, status: Status, function: &str, message: &str) {
    let category = match status {
        Status::Ok | Status::Warning => c"logStatusWarning",
        Status::Discard => c"logStatusDiscard",
        Status::Error => c"logStatusError",
    };
    let message = message.trim_start_matches("error: ").trim_start_matches("warning: ");
    log(status, category, &format!("{function}: {message}"));
}

fn caught<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::error(format!(
            "dalembert has a fault of its own, which we would like to hear of: {}",
            cause.unwrap_or("?")
        )))
    })
}

/// Null if it fails. `asked` gives the kind of instance, and the folder of the resources.
pub(crate) unsafe fn instantiate(
    function: &str,
    log: Log,
    token: *const c_char,
    asked: impl FnOnce() -> Outcome<(Kind, PathBuf)>,
) -> *mut Handle {
    let make = || {
        let (kind, resources) = asked()?;
        Instance::new(Contents::read(&resources, &unsafe { text(token, "the unit's token") }?)?, kind)
    };
    match caught(make) {
        Ok(instance) => Box::into_raw(Box::new(Handle { instance, log, may_return_early: false })),
        Err(failure) => {
            tell(&log, failure.status, function, &failure.message);
            std::ptr::null_mut()
        }
    }
}

pub(crate) unsafe fn free<T>(pointer: *mut T) {
    if !pointer.is_null() {
        drop(unsafe { Box::from_raw(pointer) });
    }
}

/// Does the work of a function, logs what it has to say, and gives the worst status of that.
pub(crate) unsafe fn call(handle: *mut Handle, function: &str, work: impl FnOnce(&mut Instance) -> Outcome) -> Status {
    let Some(Handle { instance, log, .. }) = (unsafe { handle.as_mut() }) else { return Status::Error };
    let failure = caught(|| work(instance)).err();
    let warnings = instance.take_warnings().into_iter().map(|message| Failure { status: Status::Warning, message });
    let mut worst = Status::Ok;
    for Failure { status, message } in warnings.chain(failure) {
        tell(log, status, function, &message);
        worst = worst.max(status);
    }
    if worst == Status::Error {
        instance.fail();
    }
    worst
}

/// Defines functions that are [`call`]ed on an instance, which is their first argument.
macro_rules! functions {
    ($($name:ident($instance:pat_param $(, $argument:tt: $kind:ty)*) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        pub(crate) unsafe extern "C" fn $name(handle: *mut $crate::ffi::Handle $(, $argument: $kind)*) -> $crate::failure::Status {
            unsafe { $crate::ffi::call(handle, stringify!($name), |$instance| $body) }
        }
    )*};
}
pub(crate) use functions;

/// Defines functions for what a unit does not have, which its description says. They read no argument but the first, and
/// in C's calling convention the caller clears away the others.
macro_rules! absent {
    ($what:literal: $($name:ident)*) => {
        $crate::ffi::functions! { $($name(_) { Err($crate::failure::Failure::error(concat!("this unit has no ", $what))) })* }
    };
}
pub(crate) use absent;

/// Defines the functions that get and set variables of other types than real numbers. They succeed for an empty list.
macro_rules! other_types {
    ($($name:ident)*) => {
        $crate::ffi::functions! { $($name(_, _: *const u32, count: usize) {
            if count == 0 { Ok(()) } else { Err($crate::failure::Failure::error("all the variables of this unit are real")) }
        })* }
    };
}
pub(crate) use other_types;

/// Defines the six functions of FMU states, which the versions spell differently.
macro_rules! states {
    ($get:ident $set:ident $free:ident $size:ident $serialize:ident $deserialize:ident) => {
        use $crate::ffi::{State, array, array_mut, place};

        $crate::ffi::functions! {
            $get(instance, state: *mut *mut State) { place(state).map(|state| State::put(state, instance.snapshot())) }
            $set(instance, state: *mut State) { instance.go_back_to(place(state)?.snapshot()) }
            $free(_, state: *mut *mut State) {
                state.as_mut().into_iter().for_each(|state| $crate::ffi::free(std::mem::take(state)));
                Ok(())
            }
            $size(instance, state: *mut State, size: *mut usize) {
                *place(size)? = instance.serialize(place(state)?.snapshot())?.len();
                Ok(())
            }
            $serialize(instance, state: *mut State, bytes: *mut u8, size: usize) {
                let own = instance.serialize(place(state)?.snapshot())?;
                $crate::ffi::check_length(size.min(own.len()), own.len(), "bytes")?;
                let (used, spare) = array_mut(bytes, size)?.split_at_mut(own.len());
                used.copy_from_slice(own);
                // JSON may end in spaces.
                spare.fill(b' ');
                Ok(())
            }
            $deserialize(instance, bytes: *const u8, size: usize, state: *mut *mut State) {
                // The standard does not say that the importer has cleared it, so it cannot be freed.
                *place(state)? = State::boxed(instance.deserialize(array(bytes, size)?)?);
                Ok(())
            }
        }
    };
}
pub(crate) use states;

impl State {
    pub(crate) fn boxed(snapshot: Snapshot) -> *mut Self {
        Box::into_raw(Box::new(Self(snapshot)))
    }

    /// In the place of an earlier one, if there is one.
    pub(crate) unsafe fn put(state: &mut *mut Self, snapshot: Snapshot) {
        match unsafe { state.as_mut() } {
            Some(earlier) => earlier.0 = snapshot,
            None => *state = Self::boxed(snapshot),
        }
    }

    pub(crate) fn snapshot(&mut self) -> &mut Snapshot {
        &mut self.0
    }
}

fn null() -> Failure {
    Failure::error("a pointer is null")
}

pub(crate) unsafe fn place<'a, T>(pointer: *mut T) -> Outcome<&'a mut T> {
    unsafe { pointer.as_mut() }.ok_or_else(null)
}

/// An empty one may be null.
pub(crate) unsafe fn array<'a, T>(first: *const T, length: usize) -> Outcome<&'a [T]> {
    match length {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null()),
        _ => Ok(unsafe { std::slice::from_raw_parts(first, length) }),
    }
}

pub(crate) unsafe fn array_mut<'a, T>(first: *mut T, length: usize) -> Outcome<&'a mut [T]> {
    match length {
        0 => Ok(&mut []),
        _ if first.is_null() => Err(null()),
        _ => Ok(unsafe { std::slice::from_raw_parts_mut(first, length) }),
    }
}

pub(crate) fn check_length(given: usize, needed: usize, what: &str) -> Outcome {
    if given == needed {
        Ok(())
    } else {
        Err(Failure::error(format!("there are {needed} {what}, and room is given for {given}")))
    }
}

pub(crate) unsafe fn text(text: *const c_char, what: &str) -> Outcome<String> {
    match text.is_null() {
        true => Err(Failure::error(format!("the importer has not given {what}"))),
        false => Ok(unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()),
    }
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}
