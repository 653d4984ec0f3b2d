//! The functions of FMI 2.0, for co-simulation and for model exchange. See [`ffi`] for what their pointers must be.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::PathBuf;

use crate::failure::{Failure, Outcome, Status};
use crate::ffi::{self, Handle, absent, c_string, check_length, functions, other_types, states, text};
use crate::phase::Kind;
use crate::phase::Phase::{self, *};

type Logger = unsafe extern "C" fn(*mut c_void, *const c_char, Status, *const c_char, *const c_char, ...);

#[repr(C)]
pub(crate) struct Callbacks {
    logger: Option<Logger>,
    /// For memory, and for steps that run in the background.
    unused: [*const c_void; 3],
    environment: *mut c_void,
}

#[repr(C)]
pub(crate) struct EventInfo {
    needs_new_discrete_states: c_int,
    terminate_simulation: c_int,
    nominals_have_changed: c_int,
    values_have_changed: c_int,
    has_next_event_time: c_int,
    next_event_time: f64,
}

/// Two values of `fmi2StatusKind`.
const LAST_SUCCESSFUL_TIME: c_int = 2;
const TERMINATED: c_int = 3;

#[unsafe(no_mangle)]
pub(crate) extern "C" fn fmi2GetTypesPlatform() -> *const c_char {
    c"default".as_ptr()
}

#[unsafe(no_mangle)]
pub(crate) extern "C" fn fmi2GetVersion() -> *const c_char {
    c"2.0".as_ptr()
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn fmi2Instantiate(
    name: *const c_char,
    kind: c_int,
    guid: *const c_char,
    resources: *const c_char,
    callbacks: *const Callbacks,
    _is_visible: c_int,
    _is_logging: c_int,
) -> *mut Handle {
    let name = c_string(&unsafe { text(name, "a name") }.unwrap_or_default());
    let logger = unsafe { callbacks.as_ref() }.and_then(|it| Some((it.logger?, it.environment)));
    let log = move |status: Status, category: &CStr, message: &str| {
        // The message is a format for `printf`, in which `#` may also begin the reference of a variable.
        let format = c_string(&message.replace('%', "%%").replace('#', "##"));
        if let Some((logger, environment)) = logger {
            unsafe { logger(environment, name.as_ptr(), status, category.as_ptr(), format.as_ptr()) };
        }
    };
    let asked = || {
        let kind = [Kind::ModelExchange, Kind::CoSimulation].get(kind as usize).copied();
        let kind =
            kind.ok_or_else(|| Failure::error("it is neither model exchange nor co-simulation that is asked for"));
        Ok((kind?, path_of(&unsafe { text(resources, "the place of the resources") }?)?))
    };
    unsafe { ffi::instantiate("fmi2Instantiate", Box::new(log), guid, asked) }
}

/// Importers write `file:///tmp/x`, `file:/tmp/x`, `file://localhost/tmp/x`, and on Windows `file:///C:/x`.
fn path_of(uri: &str) -> Outcome<PathBuf> {
    let rest = uri.strip_prefix("file:").ok_or_else(|| Failure::error(format!("`{uri}` is not the URI of a file")))?;
    let rest = rest
        .strip_prefix("//localhost")
        .or(rest.strip_prefix("//").filter(|path| path.starts_with('/')))
        .unwrap_or(rest);
    let bare = rest.trim_start_matches('/');
    let path = if cfg!(windows) && bare.get(1..2) == Some(":") { bare } else { rest };
    let decoded = PathBuf::from(&*percent_encoding::percent_decode_str(path).decode_utf8_lossy());
    // Not all of them encode it.
    Ok(if decoded.exists() { decoded } else { path.into() })
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn fmi2FreeInstance(handle: *mut Handle) {
    unsafe { ffi::free(handle) }
}

functions! {
    // There are only warnings and errors, which are always logged.
    fmi2SetDebugLogging(_) { Ok(()) }
    fmi2SetupExperiment(instance, has_tolerance: c_int, tolerance: f64, start: f64, has_stop: c_int, stop: f64) {
        instance.set_experiment(start, (has_stop != 0).then_some(stop), (has_tolerance != 0).then_some(tolerance))
    }
    fmi2EnterInitializationMode(instance) { instance.pass(&[Instantiated], Initialization) }
    fmi2ExitInitializationMode(instance) { instance.exit_initialization() }
    fmi2Terminate(instance) { instance.terminate() }
    fmi2Reset(instance) {
        instance.reset();
        Ok(())
    }
    fmi2GetReal(instance, references: *const u32, count: usize, values: *mut f64) {
        instance.get(array(references, count)?, array_mut(values, count)?)
    }
    fmi2SetReal(instance, references: *const u32, count: usize, values: *const f64) {
        instance.set(array(references, count)?, array(values, count)?)
    }
}

other_types!(fmi2GetInteger fmi2GetBoolean fmi2GetString fmi2SetInteger fmi2SetBoolean fmi2SetString);
states!(fmi2GetFMUstate fmi2SetFMUstate fmi2FreeFMUstate fmi2SerializedFMUstateSize fmi2SerializeFMUstate fmi2DeSerializeFMUstate);
absent!("directional derivatives": fmi2GetDirectionalDerivative);

// Co-simulation.
functions! {
    fmi2DoStep(instance, from: f64, length: f64, _: c_int) {
        match instance.step(from, length)? {
            true => Err(Failure::discard("an event of the model has ended the simulation")),
            false => Ok(()),
        }
    }
    fmi2GetRealStatus(instance, kind: c_int, value: *mut f64) {
        *place(value)? = instance.standing().and_then(|(time, _)| status(kind == LAST_SUCCESSFUL_TIME, time))?;
        Ok(())
    }
    fmi2GetBooleanStatus(instance, kind: c_int, value: *mut c_int) {
        *place(value)? = instance.standing().and_then(|(_, has_ended)| status(kind == TERMINATED, has_ended.into()))?;
        Ok(())
    }
    fmi2GetStatus(_) { status(false, ()) }
    fmi2GetIntegerStatus(_) { status(false, ()) }
    fmi2GetStringStatus(_) { status(false, ()) }
}

fn status<T>(is_known: bool, value: T) -> Outcome<T> {
    is_known.then_some(value).ok_or_else(|| Failure::discard("this unit has no such status"))
}

absent!("derivatives of inputs or outputs": fmi2SetRealInputDerivatives fmi2GetRealOutputDerivatives);
absent!("steps that run in the background": fmi2CancelStep);

/// The standard has only the second. OpenModelica 1.26 takes its first step before it leaves the first.
const INTEGRATING: &[Phase] = &[Event, ContinuousTime];

// Model exchange.
functions! {
    fmi2EnterEventMode(instance) { instance.pass(&[Event, ContinuousTime], Event) }
    fmi2NewDiscreteStates(instance, info: *mut EventInfo) {
        let (info, transition) = (place(info)?, instance.transition()?);
        *info = EventInfo {
            needs_new_discrete_states: 0,
            terminate_simulation: transition.stop.is_some().into(),
            nominals_have_changed: 0,
            values_have_changed: transition.has_jumped.into(),
            has_next_event_time: transition.next_tick.is_finite().into(),
            next_event_time: transition.next_tick.min(f64::MAX),
        };
        Ok(())
    }
    fmi2EnterContinuousTimeMode(instance) { instance.pass(&[Event], ContinuousTime) }
    fmi2CompletedIntegratorStep(instance, _: c_int, enter_event_mode: *mut c_int, terminate: *mut c_int) {
        (*place(enter_event_mode)?, *place(terminate)?) = (instance.exchange(INTEGRATING)?.complete_step().into(), 0);
        Ok(())
    }
    fmi2SetTime(instance, time: f64) { instance.set_time(time) }
    fmi2SetContinuousStates(instance, values: *const f64, count: usize) {
        let exchange = instance.exchange(INTEGRATING)?;
        check_length(count, exchange.variables().len(), "states")?;
        exchange.set_variables(array(values, count)?);
        Ok(())
    }
    fmi2GetContinuousStates(instance, values: *mut f64, count: usize) { copy(instance.equations()?.variables(), values, count) }
    fmi2GetNominalsOfContinuousStates(instance, values: *mut f64, count: usize) { copy(instance.nominals()?, values, count) }
    fmi2GetDerivatives(instance, values: *mut f64, count: usize) {
        let exchange = instance.equations()?;
        check_length(count, exchange.variables().len(), "states")?;
        exchange.write_derivative(array_mut(values, count)?).map_err(Failure::discard)
    }
    fmi2GetEventIndicators(instance, values: *mut f64, count: usize) {
        check_length(count, instance.indicator_count(), "event indicators")?;
        let values = array_mut(values, count)?;
        instance.equations()?.write_indicators(values);
        let is_defined = values.iter().all(|value| value.is_finite());
        is_defined.then_some(()).ok_or_else(|| Failure::discard("an event indicator has no finite value"))
    }
}

unsafe fn copy(states: &[f64], values: *mut f64, count: usize) -> Outcome {
    check_length(count, states.len(), "states")?;
    unsafe { array_mut(values, count) }.map(|values| values.copy_from_slice(states))
}
