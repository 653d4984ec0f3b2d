"""The ways to a model, its errors and warnings, and its pickles."""

import copy
import pickle
import shutil
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy
import yaml
from numpy.testing import assert_allclose

import dalembert

ROW = """
parameters: {n: 1, h: 1}
tables:
  slope: {points: [[0, 0], [1, h]], interpolation: linear}
  road: {file: road.csv, x: x, y: y, interpolation: linear}
repeat:
  - for: i = 1..n
    coordinates: {x$i: 0}
    kinetic_energy: der(x$i)^2 / 2
    loads:
      push$i: {coordinate: x$i, force: slope(2) + road(1)}
"""


@pytest.fixture
def row():
    """Each of n masses accelerates at 2·h + 7. Its files are gone."""
    folder = Path("row")
    folder.mkdir()
    (folder / "row.yaml").write_text(ROW)
    (folder / "road.csv").write_text("x,y\n0,0\n2,14\n")
    model = dalembert.load(folder / "row.yaml")
    shutil.rmtree(folder)
    return model


def test_a_model_lists_its_names(spring):
    assert (spring.name, spring.positions, spring.rates, spring.states) == ("spring", ["x"], ["der(x)"], [])
    assert spring.parameters == pytest.approx({"m": 1, "k": 4, "c": 0, "push": 0, "period": np.pi})
    assert spring.replace({"m": 4}).parameters["period"] == pytest.approx(2 * np.pi)
    assert spring.units["coil.force"] == "N"
    assert spring.check().degrees_of_freedom == 1
    assert_allclose(spring.without("coil").evaluate().accelerations, [0])


def test_every_example_is_the_same_as_a_dictionary(checkout):
    for name in dalembert.gallery().keys() - {"hopper"}:
        sections = yaml.safe_load((checkout / "models" / f"{name}.yaml").read_text(encoding="utf-8"))
        ours, theirs = dalembert.Model(sections, folder=checkout / "models"), dalembert.example(name)
        assert ours.evaluate().columns == theirs.evaluate().columns, name


def test_a_dictionary_may_hold_what_python_programs_make():
    x, k = sympy.symbols("x k")
    model = dalembert.Model(
        {
            "description": 'a "quoted" text,\nwith # and: θ',
            "parameters": {"k": np.float32(3), "m": Fraction(1, 4), "tiny": 1e-7, "P": np.array([1, 2, 3])},
            "coordinates": {"x": np.int64(2)},
            "kinetic_energy": "m * der(x)^2 / 2",
            "potential_energy": k * x**4 / 4,
        }
    )
    assert model.description == 'a "quoted" text,\nwith # and: θ'
    assert_allclose(model.evaluate().accelerations, [-3 * 2**3 * 4])
    assert model.replace({"P": (4, "2*k", 5.0)}).parameters["P.y"] == 6
    with pytest.raises(TypeError, match="takes a file"):
        dalembert.Model("arm.yaml")
    with pytest.raises(TypeError, match="cannot hold"):
        dalembert.Model({"parameters": {"k": {1, 2}}})


def test_an_error_has_its_place_its_cause_and_its_remedy():
    with pytest.raises(dalembert.ModelError) as caught:
        dalembert.parse("coordinates: {theta: 0}\nkinetic_energy: der(thetaa)^2\n", name="arm")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        (message,) = error.messages
        assert (message.file, message.line, message.column) == ("arm.yaml", 2, 21)
        assert "`theta`" in message.remedy
        assert "2 | kinetic_energy: der(thetaa)^2" in str(error)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda model: dalembert.load("missing.yaml"), dalembert.ModelError, "no such file"),
        (lambda model: dalembert.example("pendulm"), dalembert.ModelError, "`pendulum`"),
        (lambda model: model.run(set={"mass": 1}), dalembert.ModelError, "`mass`"),
        (lambda model: model.run(set={"m": -1, "k": -1}), dalembert.ModelError, "mass"),
        (lambda model: model.run(set={"m": np.nan}), dalembert.ModelError, "`m`"),
        (lambda model: model.run(set={"m": "2 *"}), dalembert.ModelError, r"m=2 \*"),
        (lambda model: model.run(set={"m": None}), TypeError, "real number"),
        (lambda model: model.run(set={"m": np.complex128(1j)}), TypeError, "real number"),
        (lambda model: model.run(5), TypeError, "dictionary"),
        (lambda model: model.run(m=2), TypeError, "go in `set`"),
        (lambda model: model.run(duration=-1), dalembert.ModelError, "duration"),
        (lambda model: model.run(duration=1e5, sample=1e-3), dalembert.ModelError, "in memory"),
        (lambda model: model.run(method="rk4"), dalembert.ModelError, "`implicit`"),
        (lambda model: model.run(max_steps=0.5), dalembert.ModelError, "whole number"),
        (lambda model: model.run(animate=True), dalembert.ModelError, "`out`"),
        (lambda model: model.run()["X"], KeyError, "not a column"),
        (lambda model: model.start()["y"], KeyError, "`y`"),
        (lambda model: model.start().advance_to(np.inf), dalembert.ModelError, "finite"),
        (lambda model: model.resume("{}"), dalembert.ModelError, "not a saved state"),
        (lambda model: model.without("coyl"), dalembert.ModelError, "`coil`"),
        (lambda model: model.equations("pdf"), dalembert.ModelError, "markdown"),
        (lambda model: model.equations(form="newton"), dalembert.ModelError, "`hamilton`"),
    ],
)
def test_bad_input_is_refused_with_its_cause(spring, call, error, words):
    with pytest.raises(error, match=words):
        call(spring)


def test_a_warning_is_pythons_and_points_at_the_caller():
    text = "parameters: {d: 3/8 in}\ncoordinates: {x: 0}\nkinetic_energy: der(x)^2"
    with pytest.warns(dalembert.ModelWarning, match="model.yaml:1") as caught:
        model = dalembert.parse(text)
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert len(model.run().summary["warnings"]) == 1
        pickle.loads(pickle.dumps(model))


def test_values_may_reshape_a_model(row):
    run = row.run(set={"n": 3, "h": 2}, duration=1)
    assert run["x3"][-1] == pytest.approx(11 / 2)
    assert row.positions == ["x1"]


def test_a_model_pickles_with_its_files_and_its_values(row):
    model = pickle.loads(pickle.dumps(row.replace({"n": 2, "h": "n"}, without="push1")))
    assert_allclose(model.accelerations([0, 0], [0, 0]), [0, 11])
    assert copy.deepcopy(model).positions == copy.copy(model).positions == ["x1", "x2"]


def test_a_pickle_of_the_first_release_opens(checkout):
    """That file must never be written again. It has the spring with k = 9, and its motion at t = 0.5."""
    model, simulation = pickle.loads((checkout / "tests/stored/spring.pickle").read_bytes())
    simulation.advance_to(2)
    assert [model.run()["x"][-1], simulation["x"]] == pytest.approx([np.cos(6)] * 2, abs=1e-7)


def test_a_robot_is_imported():
    Path("arm.urdf").write_text("""<robot name="arm"><link name="base"/>
      <link name="rod"><inertial><origin xyz="0.5 0 0"/><mass value="2"/>
        <inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial></link>
      <joint name="pivot" type="continuous"><parent link="base"/><child link="rod"/>
        <axis xyz="0 1 0"/></joint></robot>""")
    for arm in (dalembert.import_urdf("arm.urdf"), dalembert.import_urdf("arm.urdf", out="arm.yaml")):
        assert_allclose(arm.inverse_dynamics([0], [0], [3]), [(0.1 + 2 * 0.5**2) * 3 - 2 * 9.81 * 0.5])
    assert "coordinates" in dalembert.schema()["properties"]


def test_a_notebook_shows_equations_and_plots_and_text_stays_text():
    text = "description: <script>x</script>\ncoordinates: {x: 1}\nkinetic_energy: der(x)^2/2\npotential_energy: x^2/2"
    model = dalembert.parse(text, name="<b>")
    page, shown = model._repr_markdown_(), model.run()._repr_html_()
    assert r"\ddot{x}" in page
    assert shown.count("data:image/png;base64,iVBOR") >= 3
    assert "<script>" not in page
    assert "<b>" not in page + shown
    assert "too long" in dalembert.example("car")._repr_markdown_()


def test_a_replaced_expression_is_worked_out_once(spring):
    model = spring.replace({"k": "10*m"})
    simulation = model.start()
    simulation["m"] = 5
    by_each_route = [
        model.evaluate(set={"m": 5}).accelerations,
        model.replace({"m": 5}).evaluate().accelerations,
        model.accelerations([1], [0], set={"m": 5}),
        model.accelerations([1], [0], set={"m": "5 kg"}),
        simulation.accelerations(),
    ]
    assert_allclose(by_each_route, -2)


def test_equations_that_leave_out_the_set_values_say_so(spring):
    with pytest.warns(dalembert.ModelWarning, match="values and tables of the model's file"):
        spring.replace({"k": 9}).to_sympy()
    assert spring.replace({"k": 9}).to_sympy("steps")["k"] == 9


def test_sympy_expressions_keep_their_meaning():
    t, young = sympy.symbols("t E")
    x, ramp = sympy.Function("x")(t), sympy.Function("ramp")
    force = sympy.Max(x, 1, 2 * x) + sympy.Abs(x) + sympy.Heaviside(x) + sympy.E + ramp(t)
    force += sympy.Piecewise((x**2, x < 0), (young, x >= 3), (1, True))
    model = dalembert.Model(
        {
            "parameters": {young: np.longdouble(7)},
            "coordinates": {x: 0},
            "tables": {"ramp": {"points": [[0, 4], [1, 5]], "interpolation": "linear"}},
            "frames": {"cart": {"translate": sympy.Matrix([x, 0])}},
            "kinetic_energy": x.diff(t) ** 2 / 2,
            "loads": {"push": {"coordinate": x, "force": force}},
        }
    )
    for at in (-2, 0, 0.7, 3):
        expected = force.subs(ramp(t), 4).subs({x: at, young: 7})
        assert_allclose(model.accelerations([at], [0]), float(expected))
    assert model.replace({young: 2 * young}).parameters == {"E": 14}
