"""pandas, matplotlib, SymPy, python-control, CasADi and Gymnasium."""

import pickle
import sys

import casadi
import control
import gymnasium
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import sympy
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose, assert_array_equal

import dalembert


def test_pandas(ball):
    run = ball.run(duration=4)
    assert_array_equal(run.to_pandas()["der(y)"], run["der(y)"])
    assert_allclose(pd.DataFrame(run.events)["t"], [1, 3])


def test_an_extra_that_is_missing_is_named(ball, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ModuleNotFoundError, match=r"dalembert\[pandas\]"):
        ball.run().to_pandas()


def test_matplotlib(spring):
    run = spring.run()
    upper, lower = run.plot("x", "coil.force").axes
    assert (upper.get_ylabel(), lower.get_ylabel(), lower.get_xlabel()) == ("x (m)", "coil.force (N)", "t (s)")
    assert_array_equal(lower.lines[0].get_ydata(), run["coil.force"])
    (line,) = spring.sweep({"k": [9, 1, 4]}).plot("x").axes[0].lines
    assert_allclose(line.get_xydata(), [[k, np.cos(2 * np.sqrt(k))] for k in (1, 4, 9)], atol=1e-7)
    mesh = spring.sweep({"k": [9, 1, 4], "x": [1, 2]}).plot("x").axes[0].collections[0]
    assert_allclose(mesh.get_array(), np.outer([1, 2], np.cos([2, 4, 6])), atol=1e-7)
    plt.close("all")


def test_sympy_has_the_cart_poles_equations():
    lines = dalembert.example("cart_pole").to_sympy()
    big, m, length, push, theta, spin, a, alpha = sympy.symbols(
        "cart_mass pole_mass l push theta theta_dot x_ddot theta_ddot"
    )
    swing = m * length * (spin**2 * sympy.sin(theta) - alpha * sympy.cos(theta))
    assert sympy.expand(lines["eom_x"] - ((big + m) * a + swing - push)) == 0
    assert lines["cart_mass"] == 2


@pytest.mark.parametrize("inline", [True, False])
def test_sympy_takes_no_name_for_its_own(inline):
    model = dalembert.parse("""
parameters: {S: 2, N: 3, Symbol: 5, Integer: 7, Float: 1.5e-3, re: 11}
coordinates: {x: 0}
tables: {road: {points: [[0, 0], [1, 1], [2, 0]]}}
kinetic_energy: S * der(x)^2 / 2
loads: {all: {coordinate: x, force: 'N * step(x) + Symbol * max(x, 1.5) + Integer * abs(x) + Float + re * road(x)'}}
""")
    lines = model.to_sympy("solved", inline=inline)
    found = lines["x_ddot"]
    for name, line in [*reversed(lines.items()), *lines.items()]:
        found = found.subs(sympy.Symbol(name), line)
    found = found.subs(sympy.Symbol("x"), 1).subs(sympy.Function("road")(1), 1)
    assert float(found) == pytest.approx((3 + 7.5 + 7 + 1.5e-3 + 11) / 2)


def test_control(spring):
    linear = spring.linearize(inputs="push", outputs=["x", "coil.force"], set={"x": 0, "c": 1})
    system = linear.to_control()
    assert system.output_labels == ["x", "coil_force"]
    assert system(2j)[0, 0] == pytest.approx(1 / (4 - 2**2 + 2j))
    assert_allclose(control.dcgain(spring.linearize("push", set={"x": 0}).to_control()).ravel(), [0.25, 0])


def test_an_input_that_moves_a_frame_is_not_dropped_in_silence():
    crane = dalembert.parse(
        "parameters: {u: 0}\ncoordinates: {theta: 0}\ngravity: [0, -10]\noutputs: {place: load.x}\n"
        "frames: {rope: {translate: [u, 0], rotate: theta}, load: {parent: rope, translate: [0, -5]}}\n"
        "bodies: {load: {mass: 1000}}"
    )
    simulation = crane.start()
    simulation.advance_to(30)
    with pytest.warns(dalembert.ModelWarning, match="acceleration of `u`"):
        linear = simulation.linearize("u", "place")
    assert_allclose(linear.B_acceleration, [[0], [-0.2]])
    hertz = np.array([0.1, 1])
    assert_allclose(linear.frequency_response(hertz), [[2 / (2 - (2 * np.pi * hertz) ** 2)]])
    with pytest.warns(dalembert.ModelWarning, match="StateSpace"):
        linear.to_control()
    with pytest.raises(dalembert.ModelError, match="cannot be -1 Hz"):
        linear.frequency_response(-1)


@pytest.mark.parametrize("name", ["cart_pole", "heavy_top", "spatial_arm", "four_bar", "slider_crank", "engine_mounts"])
def test_casadi_gives_the_accelerations_of_a_simulation(name):
    model = dalembert.example(name)
    function, simulation = model.to_casadi(), model.start()
    for _ in range(3):
        simulation.advance_to(simulation.t + 0.07)
        q, v = ([simulation[name] for name in names] for names in (model.positions, model.rates))
        found = function(simulation.t, q, v, list(model.parameters.values()))
        assert_allclose(found.full().ravel(), simulation.accelerations(), rtol=1e-8, atol=1e-8)


def test_casadi_has_exact_derivatives_and_the_states():
    model = dalembert.parse("""
parameters: {m: 2, h: 3}
coordinates: {x: 0}
states: {z: {initial: 0, rate: x - z}}
tables: {ramp: {points: [[0, 0], [1, h], [2, 4 * h]], interpolation: linear}}
kinetic_energy: m * der(x)^2 / 2
loads: {all: {coordinate: x, force: z * ramp(x)}}
""")
    with pytest.warns(dalembert.ModelWarning, match="present values of `h`"):
        function = model.to_casadi()
    x, m = casadi.SX.sym("x"), casadi.SX.sym("m")
    a, z_dot = function(0, x, 0, casadi.vertcat(m, 3), 5)
    found = casadi.Function("f", [x, m], [casadi.vertcat(a, z_dot, casadi.gradient(a, casadi.vertcat(x, m)))])(1.5, 2)
    assert_allclose(found.full().ravel(), [5 * 7.5 / 2, -3.5, 5 * 9 / 2, -5 * 7.5 / 4])
    with pytest.raises(dalembert.ModelError, match="friction that sticks"):
        dalembert.example("inclined_rail").to_casadi()


def drop(random):
    return {"y": random.uniform(4, 6)}


@pytest.mark.filterwarnings("ignore:.*(infinity|symmetric and normalized):UserWarning")
def test_gymnasium(ball):
    environment = ball.to_gymnasium({"push": (0, 40)}, reward="y", period=0.3, start=drop, duration=0.9)
    check_env(environment, skip_render_check=True)
    environment = gymnasium.wrappers.RecordEpisodeStatistics(pickle.loads(pickle.dumps(environment)))
    assert environment.reset(seed=1)[0][0] == environment.reset(seed=1)[0][0] != environment.reset(seed=2)[0][0]

    # The action is clipped to 40 N, which lifts it at 10 m/s².
    environment.reset(options={"set": {"y": 1}})
    steps = [environment.step(np.array([1e3])) for _ in range(3)]
    assert_allclose(
        [[*step[0], step[1]] for step in steps], [[1 + 5 * t**2, 10 * t, 1 + 5 * t**2] for t in (0.3, 0.6, 0.9)]
    )
    assert [step[2:4] for step in steps] == [(False, False), (False, False), (False, True)]
    environment.reset(options={"set": {"y": 99.9}})
    assert environment.step([40])[2:4] == (True, False)
    for inputs, reward in [({"y": (0, 1)}, "y"), ({"push": (1, 0)}, "y"), ({"push": (0, 1)}, "height")]:
        with pytest.raises(dalembert.ModelError):
            ball.to_gymnasium(inputs, reward)
