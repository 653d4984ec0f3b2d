"""Gradients, orbits, branches, exponents and optima, against closed forms."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import dalembert


def test_a_gradient_is_that_of_the_cosine(spring):
    gradient = spring.gradient(of=["x", "integral(x)"], by=["k", "x"], duration=1, out="pictures")
    by_k = [-np.sin(2) / 4, np.cos(2) / 8 - np.sin(2) / 16]
    assert_allclose(gradient.jacobian, np.transpose([by_k, [np.cos(2), np.sin(2) / 2]]), rtol=1e-7)
    assert list(gradient.charts()) == ["gradient"]
    assert pickle.loads(pickle.dumps(gradient))["x"] == gradient["x"]


def test_a_graze_is_a_warning(ball):
    with pytest.warns(dalembert.ModelWarning, match="at t = 1, `away` is only just touched"):
        ball.gradient("y", "der(y)", set={"y": 95, "der(y)": 10}, duration=2)


def test_an_elastic_balls_orbit_takes_two_seconds(ball):
    orbit = ball.orbit("floor")
    assert_allclose([orbit.period, orbit["der(y)"], *orbit.multipliers], [2, 10, 1])
    assert_allclose(orbit.samples["y"], 10 * orbit.samples["t"] - 5 * orbit.samples["t"] ** 2, atol=1e-8)
    with pytest.raises(dalembert.ModelError, match="needs a `section`"):
        ball.orbit()


def test_a_driven_springs_orbit_follows_its_stiffness():
    sections = {"parameters": {"k": 4}, "coordinates": {"x": 0}, "kinetic_energy": "der(x)^2/2"}
    model = dalembert.Model(sections | {"loads": {"all": {"coordinate": "x", "force": "cos(t) - k*x - der(x)"}}})
    points = model.follow_orbit({"k": (2, 4, 3)}, period="2*pi").points
    assert_allclose([point["x"] for point in points], [(k - 1) / ((k - 1) ** 2 + 1) for k in (2, 3, 4)], rtol=1e-8)


def test_the_bead_leaves_the_bottom_of_its_hoop():
    branches = dalembert.example("bead_on_hoop").follow_equilibrium({"spin": (2, 8, 4)})
    assert [(each.kind, each.value) for each in branches.bifurcations] == [
        ("branch", pytest.approx(np.sqrt(9.81 / 0.5)))
    ]
    poses = sorted(point["theta"] for point in branches.points if point.value == 8)
    assert_allclose(poses, np.arccos(9.81 / 32) * np.array([-1, 0, 1]), atol=1e-9)


def test_a_damped_springs_exponents_are_its_eigenvalues(spring):
    assert_allclose(spring.lyapunov({"c": 5}, duration=500).exponents, [-1, -4], atol=0.02)


def test_an_optimum_meets_its_constraints_or_is_an_error(spring):
    best = spring.optimize(minimize="k", free={"k": (0.1, 5)}, such_that="x <= 0", set={"k": 2})
    assert_allclose(best["k"], (np.pi / 4) ** 2, rtol=1e-6)
    with pytest.raises(dalembert.SimulationError, match="miss the constraint `x >= 2`") as caught:
        spring.optimize(minimize="k", free={"k": (0.1, None)}, such_that="x >= 2")
    assert not caught.value.optimum.constraints[0].met
