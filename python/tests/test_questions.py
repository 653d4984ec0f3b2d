"""Rest poses, linear models and fits."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import dalembert


def test_a_rest_pose(spring):
    rest = spring.equilibrium(set={"push": 2})
    assert (rest["x"], rest.stable) == (pytest.approx(0.5), True)
    upright = dalembert.example("pendulum").equilibrium(set={"theta": 3})
    assert (upright["theta"], upright.stable, upright.runaway) == (pytest.approx(np.pi), False, "theta")
    with pytest.raises(dalembert.SimulationError):
        spring.without("coil").equilibrium(set={"push": 1})


def test_a_linear_model(spring):
    linear = spring.linearize(inputs=["push"], outputs=["coil.force"], set={"m": 2, "c": 0.4}, at_equilibrium=True)
    assert_allclose(np.block([[linear.A, linear.B]]), [[0, 1, 0], [-2, -0.2, 0.5]])
    assert_allclose(abs(np.block([[linear.C, linear.D]])), [[4, 0.4, 0]])
    assert linear.modes[0].eigenvalue == pytest.approx(-0.1 + 1j * np.sqrt(1.99))
    assert "Hz" in repr(linear)
    assert spring.linearize(set={"x": 0}).C.shape == (0, 2)
    with pytest.warns(dalembert.ModelWarning, match="rest"):
        dalembert.example("pendulum").linearize()


T = np.linspace(0, 3, 40)
DATA = {"t": T, "x": np.where(T[5] == T, np.nan, 0.8 * np.cos(np.sqrt(5) * T))}


def as_a_file():
    pd.DataFrame(DATA).to_csv("data.csv", index=False)
    return Path("data.csv")


@pytest.mark.parametrize(
    "data",
    [lambda: DATA, lambda: pd.DataFrame(DATA).set_index("t"), lambda: pd.DataFrame(DATA).convert_dtypes(), as_a_file],
)
def test_a_fit_finds_the_values(spring, data):
    fit = spring.fit(data(), free=["k", "x"], weights={"x": 10}, out="results")
    assert fit.parameters == pytest.approx({"k": 5, "x": 0.8}, rel=1e-7)
    assert fit.converged
    assert Path("results/fit.png").exists()


def test_a_fit_says_what_it_leaves_out(spring):
    with pytest.warns(dalembert.ModelWarning, match="no column `volts`"):
        assert spring.fit(DATA | {"volts": T}, free="k", set={"x": 0.8})["k"] == pytest.approx(5)
    assert spring.fit(DATA | {"speed": T}, "k", weights={"speed": 0}, set={"x": 0.8})["k"] == pytest.approx(5)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"x": T}, "no column `t`"),
        ({"t": T, "y": T}, "`y`"),
        ({"t": T, "x": T[1:]}, "39 rows"),
        ({"t": T, "x": ["one"] * 40}, "not a column of numbers"),
        ({"t": pd.to_timedelta(T, "s"), "x": T}, "in seconds"),
        ({"t": T - 1, "x": T}, "t = -1"),
    ],
)
def test_bad_data_are_refused(spring, data, words):
    with pytest.raises(dalembert.ModelError, match=words):
        spring.fit(data, free="k")


def test_a_fit_leaves_out_masked_entries(spring):
    t = np.linspace(0, 1, 21)
    x = np.ma.array(np.where(t == 0.5, 0, np.cos(3 * t)), mask=t == 0.5)
    assert dict(spring.fit({"Time": t, "x": x}, "k", set={"k": 8})) == {"k": pytest.approx(9, rel=1e-6)}


def test_units_in_a_header_do_not_make_the_space_its_separator(spring, tmp_path):
    (tmp_path / "data.csv").write_text("t (s),x (m)\n0.0,1.0\n0.1,0.98\n")
    with pytest.raises(dalembert.ModelError, match=r"t \(s\)"):
        spring.fit("data.csv", "k")
