"""Units, as FMPy imports them. Every expected value is a closed form, or a run of the library."""

import contextlib
import ctypes
import itertools
import math
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fmpy
import numpy as np
import pytest
from fmpy.fmi1 import FMICallException
from fmpy.validation import validate_fmu

import dalembert

KINDS = [(2, "CoSimulation"), (2, "ModelExchange"), (3, "CoSimulation")]
DISCARD, ERROR = 2, 3
NUMBERS = itertools.count()


def export(model, **options):
    path = f"unit {next(NUMBERS)} é.fmu"
    (dalembert.parse(model) if isinstance(model, str) else model).export(path, **options)
    assert validate_fmu(path) == []
    return path


def simulate(path, kind, **options):
    return fmpy.simulate_fmu(path, fmi_type=kind, relative_tolerance=1e-10, **options)


class Unit:
    """One instance, with its variables by name, and with the messages of its log."""

    def __init__(self, path, kind="CoSimulation"):
        self.description, self.log = fmpy.read_model_description(path), []
        self.is_two = self.description.fmiVersion == "2.0"
        self.variables = {variable.name: variable for variable in self.description.modelVariables}
        folder = Path(f"{path} 100%").resolve()
        if not folder.exists():
            fmpy.extract(path, folder)
        self.fmu = fmpy.instantiate_fmu(
            str(folder), self.description, kind, logger=lambda *it: self.log.append(it[-1].decode())
        )

    def initialize(self, start=0, stop=None):
        if self.is_two:
            self.fmu.setupExperiment(startTime=start, stopTime=stop)
        self.fmu.enterInitializationMode(**({} if self.is_two else {"startTime": start, "stopTime": stop}))
        self.fmu.exitInitializationMode()
        return self

    def __getitem__(self, name):
        return (self.fmu.getReal if self.is_two else self.fmu.getFloat64)([self.variables[name].valueReference])[0]

    def __setitem__(self, name, value):
        (self.fmu.setReal if self.is_two else self.fmu.setFloat64)([self.variables[name].valueReference], [value])

    def step(self, length):
        self.fmu.doStep(self["t"], length)
        return np.array([self[name] for name in self.variables]).tobytes()

    def state(self, verb, *arguments):
        """The versions differ in one capital."""
        names = {name.lower(): name for name in dir(self.fmu)}
        return getattr(self.fmu, names[f"{verb}fmustate"])(*arguments)

    @contextlib.contextmanager
    def refusing(self, words, status=ERROR):
        with pytest.raises(FMICallException) as raised:
            yield
        assert raised.value.status == status
        assert words in self.log[-1]


@pytest.fixture(params=[2, 3])
def fmi(request):
    return request.param


@pytest.mark.parametrize(("fmi", "kind"), KINDS)
def test_a_spring_follows_its_input_its_parameters_and_its_start(spring, fmi, kind):
    path = export(spring, fmi=fmi, inputs="push", outputs=["x", "coil.force"])
    push = np.array([(0, 9), (1, 9), (1, 18), (2, 18)], dtype=[("time", float), ("push", float)])
    result = simulate(path, kind, start_values={"k": 9, "x": 3}, input=push, output_interval=0.25)
    t = result["time"]
    assert t[-1] == 2
    np.testing.assert_allclose(result["x"], 1 + 2 * np.cos(3 * t) + (t > 1) * (1 - np.cos(3 * (t - 1))), atol=1e-7)
    np.testing.assert_allclose(np.abs(result["coil.force"]), 9 * np.abs(result["x"]), atol=1e-12)


def test_an_input_varies_in_continuous_time_and_throws_a_switch():
    path = export("parameters: {u: 0}\nstates: {x: {initial: 0, rate: abs(u)}}", inputs="u")
    ramp = np.array([(0, -1), (3, 2)], dtype=[("time", float), ("u", float)])
    result = simulate(
        path, "ModelExchange", solver="Euler", step_size=1e-3, output_interval=1e-3, input=ramp, stop_time=3
    )
    assert result["x"][-1] == pytest.approx(2.5, abs=3e-3)


def test_impacts_are_exact_within_long_steps(ball, fmi):
    path = export(ball, fmi=fmi)
    assert fmpy.read_model_description(path).modelExchange is None
    result = simulate(path, "CoSimulation", output_interval=0.7, stop_time=7)
    np.testing.assert_allclose(result["y"], 5 - 5 * ((result["time"] + 1) % 2 - 1) ** 2, atol=1e-9)


# The rest of a unit mass's model, and where it is at t = 5.
PUSHED = "loads: {motor: {coordinate: x, force: '%s'}}\n"
SWITCHING = {
    "a one-sided spring": ("coordinates: {x: {initial: 1, rate: -1}}\n" + PUSHED % "-min(x, 0)", 5 - 1 - math.pi),
    "a reset": (
        "coordinates: {x: 2}\npotential_energy: 4*x\n"
        "events: {e: {when: x, direction: falling, set: {der(x): -der(x)}}}",
        0,
    ),
    "dry friction": ("coordinates: {x: {initial: 0, rate: 2}}\n" + PUSHED % "2*step(t - 4) - sign(der(x))", 2.5),
    "ticks": ("coordinates: {x: 0}\nevents: {e: {every: 2, set: {der(x): der(x) + 1}}}", 2 + 4 + 3),
    "a table": (
        "coordinates: {x: 0}\ntables: {f: {points: [[0, 0], [1, 6], [2, 0], [9, 0]], interpolation: linear}}\n"
        + PUSHED % "f(t)",
        24,
    ),
    "an angle of many turns": (
        "coordinates: {x: 0}\nframes: {a: {translate: [cos(x), sin(x)]}}\npotential_energy: -3*atan2(a.y, a.x)",
        37.5,
    ),
}


@pytest.mark.parametrize("case", SWITCHING)
def test_model_exchange_finds_the_switches_by_their_indicators(case):
    text, expected = SWITCHING[case]
    path = export(f"{text}\nkinetic_energy: der(x)^2/2\nsimulation: {{duration: 5}}", outputs="x")
    assert simulate(path, "ModelExchange", output_interval=2.5)["x"][-1] == pytest.approx(expected, abs=1e-6)
    rough = simulate(path, "ModelExchange", solver="Euler", step_size=1e-3, output_interval=1e-3)
    assert rough["x"][-1] == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(("fmi", "kind"), KINDS)
def test_an_event_ends_the_simulation(fmi, kind):
    text = "states: {x: {initial: 0, rate: 2}}\nevents: {end: {when: x - 3, stop: true}}"
    last = simulate(export(text, fmi=fmi), kind, output_interval=0.4, early_return_allowed=True)[-1]
    assert (last["time"], last["x"]) == pytest.approx((1.5, 3))


def test_a_step_with_an_impact_is_repeated_to_the_byte(fmi):
    unit = Unit(export(dalembert.example("jack_in_box"), fmi=fmi, inputs="shake")).initialize()
    unit.step(0.3)
    state = unit.state("get")
    before, first = unit["der(y_jack)"], unit.step(1.5)
    assert abs(unit["der(y_jack)"] - (before - 1.5 * 9.81)) > 1
    unit["shake"] = 3
    unit.step(0.1)
    unit.state("set", state)
    assert unit.step(1.5) == first

    unit.state("set", state)
    serialized = unit.state("serialize", state)
    second = unit.step(1.5)
    np.testing.assert_allclose(np.frombuffer(second), np.frombuffer(first), atol=1e-6)
    unit.state("free", state)
    unit.fmu.reset()
    unit.state("set", unit.state("deserialize", serialized))
    assert unit.step(1.5) == second
    with unit.refusing("not a state"):
        unit.state("deserialize", serialized[:-9])
    other = Unit(export(dalembert.example("jack_in_box"), fmi=fmi))
    with other.refusing("another unit"):
        other.state("deserialize", serialized)


def test_instances_keep_apart_and_can_be_reset(spring, fmi):
    path = export(spring, fmi=fmi)
    units = [Unit(path) for _ in range(6)]

    def swing(unit, pace):
        unit["k"] = pace**2
        assert unit["period"] == pytest.approx(2 * math.pi / pace)
        unit.initialize()
        for _ in range(20):
            unit.step(0.05)
        return unit["x"]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(swing, units, range(1, 7))) == pytest.approx(np.cos(range(1, 7)), abs=1e-7)
    units[5].fmu.terminate()
    units[5].fmu.reset()
    assert (units[5]["k"], units[5].initialize()["x"], units[5]["t"]) == (4, 1, 0)
    for unit in units:
        unit.fmu.freeInstance()


def test_calls_out_of_order_are_errors_and_a_reset_mends_them(spring, fmi):
    unit = Unit(export(spring, fmi=fmi, inputs="push"))
    fmu, write = unit.fmu, unit.__setitem__
    for is_initialized, words, call in [
        (False, "before initialization", lambda: fmu.doStep(0, 1)),
        (False, "before initialization", fmu.exitInitializationMode),
        (False, "before initialization", fmu.terminate),
        (False, "works it out", lambda: write("period", 1)),
        (False, "mass", lambda: (write("m", -1), write("k", -1), unit.initialize())),
        (True, "between the steps", unit.initialize),
        (True, "after termination", lambda: (fmu.terminate(), fmu.doStep(0, 1))),
        (True, "after termination", lambda: (fmu.terminate(), write("push", 1))),
        (True, "`x` cannot be set", lambda: write("x", 1)),
        (True, "to NaN", lambda: write("push", math.nan)),
        (True, "`period` has no finite value", lambda: write("m", -1)),
        (True, "stands at 0", lambda: fmu.doStep(1, 1)),
        (True, "above 0", lambda: fmu.doStep(0, -1)),
        (True, "above 0", lambda: fmu.doStep(0, math.inf)),
        (True, "after the stop time", lambda: fmu.doStep(0, 9)),
        (True, "are real", lambda: fmu.getBoolean([0])),
        (True, "reference 999", lambda: (fmu.getReal if unit.is_two else fmu.getFloat64)([999])),
        (True, "null", lambda: unit.state("set", None)),
    ]:
        fmu.reset()
        if is_initialized:
            unit.initialize(stop=5)
        with unit.refusing(words):
            call()
        with unit.refusing("after an error"):
            fmu.doStep(0, 1)
    fmu.reset()
    unit.initialize().step(1)
    assert unit["x"] == pytest.approx(math.cos(2), abs=1e-7)


def test_model_exchange_keeps_to_its_modes(spring):
    unit = Unit(export(spring), "ModelExchange")
    fmu, values = unit.fmu, (ctypes.c_double * 3)(1, 0, 0)
    for modes, words, call in [
        (0, "before initialization", lambda: fmu.getDerivatives(values, 3)),
        (0, "before initialization", fmu.newDiscreteStates),
        (0, "before initialization", fmu.completedIntegratorStep),
        (0, "before initialization", lambda: fmu.setContinuousStates(values, 3)),
        (1, "in event mode", lambda: fmu.fmi2ExitInitializationMode(fmu.component)),
        (2, "in continuous-time mode", fmu.newDiscreteStates),
        (2, "in continuous-time mode", lambda: unit.__setitem__("k", 1)),
        (2, "there are 3 states", lambda: fmu.getDerivatives(values, 2)),
        (2, "null", lambda: fmu.getDerivatives(None, 3)),
    ]:
        fmu.reset()
        for enter in [unit.initialize, fmu.enterContinuousTimeMode][:modes]:
            enter()
        with unit.refusing(words):
            call()
    fmu.reset()
    unit.initialize().fmu.enterContinuousTimeMode()
    fmu.setContinuousStates((ctypes.c_double * 3)(math.inf, 0, 0), 3)
    with unit.refusing("finite", DISCARD):
        fmu.getDerivatives(values, 3)
    fmu.setContinuousStates((ctypes.c_double * 3)(0.5, 3, 0), 3)
    assert (unit["derivative.x"], unit["derivative.der(x)"], unit["speed"]) == (3, -2, 3)


def test_a_parameter_that_is_set_just_after_initialization_still_moves_the_start():
    unit = Unit(export("parameters: {h: 1}\nstates: {x: {initial: 2*h, rate: -x}}"), "ModelExchange").initialize()
    unit["h"] = 3
    assert unit["x"] == 6
    unit.fmu.newDiscreteStates()
    unit["h"] = 4
    assert unit["x"] == 6


def test_a_failure_in_a_step_goes_to_the_log_with_its_line(fmi):
    unit = Unit(export("states: {x: {initial: 1, rate: sqrt(1 - t)}}  # 100%s #r1#", fmi=fmi)).initialize()
    with unit.refusing(".yaml:1:"):
        unit.step(2)
    assert unit["t"] == pytest.approx(1, abs=1e-3)


def test_a_later_start_counts_as_the_models_zero(spring, fmi):
    unit = Unit(export(spring, fmi=fmi)).initialize(start=10)
    unit.step(1)
    assert (unit["t"], unit["x"]) == pytest.approx((11, math.cos(2)), abs=1e-7)
    assert "counts from the start" in unit.log[0]


def test_a_unit_with_the_wrong_token_or_no_model_is_not_made(spring, fmi):
    path = export(spring, fmi=fmi)
    description, folder, log = fmpy.read_model_description(path), fmpy.extract(path, Path("unit").resolve()), []
    for damage in [lambda: setattr(description, "guid", "{}"), lambda: shutil.rmtree("unit/resources")]:
        damage()
        with pytest.raises(Exception, match="instantiate"):
            fmpy.instantiate_fmu(folder, description, "CoSimulation", logger=lambda *it: log.append(it[-1].decode()))
    assert ["import it again" in log[0], "cannot read" in log[1]] == [True, True]


def test_variables_have_units_descriptions_and_dependencies(fmi):
    text = """
description: "<b> & \\"x\\" \\x01"
parameters:
  m: 2  # the cart's <mass> & load
  tilt: 30 deg
  ohms: 3 ohm
  push: 0
  weight: 10*m
coordinates: {x: 0}
frames: {cart: {translate: [x, 0], rotate: tilt}}
bodies: {cart: {mass: m}}
loads: {motor: {coordinate: x, force: push}}
outputs: {gap: {value: 1 - x, unit: mm, label: The gap}, jolt: der(der(x)), echo: 2*push}
"""
    description = fmpy.read_model_description(export(text, fmi=fmi, inputs="push"))
    named = {variable.name: variable for variable in description.modelVariables}
    assert (description.description, named["m"].description) == ('<b> & "x"  ', "the cart's <mass> & load")
    assert [named[name].unit for name in ["m", "tilt", "push", "gap", "der(x)"]] == ["kg", "rad", "N", "mm", "m/s"]
    units = {unit.name: unit.baseUnit for unit in description.unitDefinitions}
    assert (units["mm"].factor, units["mm"].m, units[named["ohms"].unit].A) == (0.001, 1, -2)
    assert (named["weight"].causality, named["gap"].description) == ("calculatedParameter", "The gap")
    feeling = [output.variable.name for output in description.outputs if named["push"] in output.dependencies]
    assert feeling == ["jolt", "echo"]


def test_data_files_and_parts_travel_inside(fmi):
    Path("push.csv").write_text("t,f\n0,0\n2,12\n")
    Path("slider.yaml").write_text(
        "coordinates: {x: 0}\nkinetic_energy: der(x)^2/2\ntables: {f: {file: push.csv, x: t, y: f}}\n"
        "loads: {motor: {coordinate: x, force: f(t)}}"
    )
    Path("m.yaml").write_text("parts: {a: {use: slider.yaml}}")
    path = export(dalembert.load("m.yaml"), fmi=fmi)
    for name in ["push.csv", "slider.yaml", "m.yaml"]:
        Path(name).unlink()
    assert simulate(path, "CoSimulation", stop_time=2, output_interval=1)["a.x"] == pytest.approx([0, 1, 8])


def test_another_platforms_library_is_carried_along(spring):
    with zipfile.ZipFile(export(spring)) as own, zipfile.ZipFile("other.fmu", "w") as other:
        other.writestr("binaries/win64/other.dll", "a library")
        other.comment = own.comment.splitlines()[0] + b"\nx86_64-windows binaries/win64/other.dll"
    exported = spring.export("both.fmu", fmi=3, platforms_from=["other.fmu"])
    assert "x86_64-windows" in exported.platforms
    with zipfile.ZipFile("both.fmu") as both:
        assert both.read("binaries/x86_64-windows/spring.dll") == b"a library"
    with zipfile.ZipFile("other.fmu", "a") as other:
        other.comment = b"dalembert 0.0.1"
    with pytest.raises(dalembert.ModelError, match="was not made by"):
        spring.export("both.fmu", platforms_from=["other.fmu"])
