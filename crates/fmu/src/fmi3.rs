//! The functions of FMI 3.0, for co-simulation. See [`ffi`] for what their pointers must be.

use std::ffi::{CStr, c_char, c_void};

use crate::failure::{Failure, Status};
use crate::ffi::{self, Handle, Log, absent, c_string, check_length, functions, other_types, states, text};
use crate::phase::Kind;
use crate::phase::Phase::*;

type Logger = Option<unsafe extern "C" fn(*mut c_void, Status, *const c_char, *const c_char)>;

fn log(logger: Logger, environment: *mut c_void) -> Log {
    Box::new(move |status: Status, category: &CStr, message: &str| {
        if let Some(logger) = logger {
            unsafe { logger(environment, status, category.as_ptr(), c_string(message).as_ptr()) };
        }
    })
}

#[unsafe(no_mangle)]
pub(crate) extern "C" fn fmi3GetVersion() -> *const c_char {
    c"3.0".as_ptr()
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn fmi3InstantiateCoSimulation(
    _name: *const c_char,
    token: *const c_char,
    resources: *const c_char,
    _is_visible: bool,
    _is_logging: bool,
    uses_event_mode: bool,
    may_return_early: bool,
    _intermediate_variables: *const u32,
    _intermediate_count: usize,
    environment: *mut c_void,
    logger: Logger,
    _intermediate_update: *const c_void,
) -> *mut Handle {
    let asked = || match uses_event_mode {
        true => Err(Failure::error("this unit has no event mode: it takes its events within its steps")),
        false => Ok((Kind::CoSimulation, unsafe { text(resources, "the place of the resources") }?.into())),
    };
    let handle = unsafe { ffi::instantiate("fmi3InstantiateCoSimulation", log(logger, environment), token, asked) };
    unsafe { handle.as_mut() }.into_iter().for_each(|handle| handle.may_return_early = may_return_early);
    handle
}

macro_rules! other_kinds {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        pub(crate) unsafe extern "C" fn $name(
            _name: *const c_char,
            token: *const c_char,
            _resources: *const c_char,
            _is_visible: bool,
            _is_logging: bool,
            environment: *mut c_void,
            logger: Logger,
        ) -> *mut Handle {
            let asked = || Err(Failure::error("this unit offers only co-simulation; one of FMI 2.0 may offer model exchange"));
            unsafe { ffi::instantiate(stringify!($name), log(logger, environment), token, asked) }
        }
    )*};
}

other_kinds!(fmi3InstantiateModelExchange fmi3InstantiateScheduledExecution);

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn fmi3FreeInstance(handle: *mut Handle) {
    unsafe { ffi::free(handle) }
}

functions! {
    // There are only warnings and errors, which are always logged.
    fmi3SetDebugLogging(_) { Ok(()) }
    fmi3EnterInitializationMode(instance, has_tolerance: bool, tolerance: f64, start: f64, has_stop: bool, stop: f64) {
        instance.set_experiment(start, has_stop.then_some(stop), has_tolerance.then_some(tolerance))?;
        instance.pass(&[Instantiated], Initialization)
    }
    fmi3ExitInitializationMode(instance) { instance.exit_initialization() }
    fmi3Terminate(instance) { instance.terminate() }
    fmi3Reset(instance) {
        instance.reset();
        Ok(())
    }
    fmi3GetFloat64(instance, references: *const u32, count: usize, values: *mut f64, room: usize) {
        check_length(room, count, "values")?;
        instance.get(array(references, count)?, array_mut(values, count)?)
    }
    fmi3SetFloat64(instance, references: *const u32, count: usize, values: *const f64, room: usize) {
        check_length(room, count, "values")?;
        instance.set(array(references, count)?, array(values, count)?)
    }
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn fmi3DoStep(
    handle: *mut Handle,
    from: f64,
    length: f64,
    _will_not_go_back: bool,
    needs_event_mode: *mut bool,
    terminate: *mut bool,
    has_returned_early: *mut bool,
    reached: *mut f64,
) -> Status {
    unsafe {
        let may_return_early = handle.as_ref().is_some_and(|handle| handle.may_return_early);
        ffi::call(handle, "fmi3DoStep", |instance| {
            let flags = [place(needs_event_mode)?, place(terminate)?, place(has_returned_early)?];
            let (reached, has_ended) = (place(reached)?, instance.step(from, length)?);
            flags
                .into_iter()
                .zip([false, has_ended, has_ended && may_return_early])
                .for_each(|(flag, value)| *flag = value);
            instance.standing().map(|(time, _)| *reached = time)
        })
    }
}

other_types!(
    fmi3GetFloat32 fmi3GetInt8 fmi3GetUInt8 fmi3GetInt16 fmi3GetUInt16 fmi3GetInt32 fmi3GetUInt32 fmi3GetInt64
    fmi3GetUInt64 fmi3GetBoolean fmi3GetString fmi3GetBinary fmi3GetClock
    fmi3SetFloat32 fmi3SetInt8 fmi3SetUInt8 fmi3SetInt16 fmi3SetUInt16 fmi3SetInt32 fmi3SetUInt32 fmi3SetInt64
    fmi3SetUInt64 fmi3SetBoolean fmi3SetString fmi3SetBinary fmi3SetClock
);
states!(fmi3GetFMUState fmi3SetFMUState fmi3FreeFMUState fmi3SerializedFMUStateSize fmi3SerializeFMUState fmi3DeserializeFMUState);
absent!("directional derivatives": fmi3GetDirectionalDerivative fmi3GetAdjointDerivative);
absent!("derivatives of outputs": fmi3GetOutputDerivatives);
absent!("arrays": fmi3GetNumberOfVariableDependencies fmi3GetVariableDependencies);
absent!("structural parameters": fmi3EnterConfigurationMode fmi3ExitConfigurationMode);
absent!("event mode": fmi3EnterEventMode fmi3EvaluateDiscreteStates fmi3UpdateDiscreteStates fmi3EnterStepMode);
absent!("clocks":
    fmi3GetIntervalDecimal fmi3GetIntervalFraction fmi3GetShiftDecimal fmi3GetShiftFraction fmi3SetIntervalDecimal
    fmi3SetIntervalFraction fmi3SetShiftDecimal fmi3SetShiftFraction fmi3ActivateModelPartition
);
absent!("model exchange":
    fmi3EnterContinuousTimeMode fmi3CompletedIntegratorStep fmi3SetTime fmi3SetContinuousStates
    fmi3GetContinuousStateDerivatives fmi3GetEventIndicators fmi3GetContinuousStates fmi3GetNominalsOfContinuousStates
    fmi3GetNumberOfEventIndicators fmi3GetNumberOfContinuousStates
);
