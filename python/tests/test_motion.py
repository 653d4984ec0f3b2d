"""Runs and simulations, against closed forms."""

import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import dalembert


def test_a_run_follows_the_closed_form(spring):
    run = spring.run(set={"m": 4, "x": "50 cm"}, duration="period", sample=0.01, tolerance=1e-10)
    assert run.t[-1] == pytest.approx(2 * np.pi)
    assert_allclose(run["x"], 0.5 * np.cos(run.t), atol=1e-9)
    assert run.summary["max"]["speed"] == pytest.approx(0.5, abs=1e-9)
    assert list(run) == spring.columns
    assert len(run) == run.summary["rows"] == 630


def test_a_run_has_its_events(ball):
    run = ball.run(duration=4)
    for events in (run.events, pickle.loads(pickle.dumps(run)).events):
        assert [(it.kind, it.name) for it in events] == [("impact", "floor")] * 2
        assert_allclose([[it.t, it.impulse, it["der(y)"]] for it in events], [[1, 40, 10], [3, 40, 10]], rtol=1e-8)
    assert ball.run(set={"push": 40}).summary["stopped_by"] == "away"


def test_a_run_writes_the_rows_that_it_keeps(ball):
    run = ball.run(duration=4, out="results")
    assert_array_equal(np.loadtxt("results/trajectory.csv", delimiter=",", skiprows=1).T, list(dict(run).values()))
    assert json.loads(Path("results/summary.json").read_text()) == run.summary
    assert Path("results/positions.png").exists()


def test_a_failed_run_is_an_exception_with_its_rows():
    with pytest.raises(dalembert.SimulationError) as caught:
        dalembert.parse("states: {x: {initial: 1, rate: x^2}}").run(duration=2, sample=0.25)
    run = pickle.loads(pickle.dumps(caught.value)).run
    assert_allclose(run["x"][:4], 1 / (1 - run.t[:4]), rtol=1e-7)
    assert run.summary["status"] == "failed"


def test_a_run_goes_on_from_a_run_a_simulation_or_a_file(spring):
    model = spring.replace({"x": 2})
    first = model.run(set={"k": 9}, duration=1)
    Path("state.json").write_text(first.save())
    for earlier in (first, pickle.loads(pickle.dumps(first)), model.resume(first.save()), "state.json"):
        run = model.run(resume=earlier, duration=3)
        assert run.t[0] == 1
        assert_allclose(run["x"], 2 * np.cos(3 * run.t), atol=1e-7)


def test_a_simulation_is_read_and_steered(ball):
    simulation = ball.start(set={"m": 3, "y": 20})
    simulation.start_measuring("y")
    assert simulation.advance_to(3) is None
    assert [event.t for event in simulation.events] == pytest.approx([2])
    assert simulation.measure("y").max == pytest.approx(20)
    assert_allclose(simulation.mass_matrix() @ simulation.accelerations(), [-30])
    with pytest.raises(dalembert.ModelError, match="enters the contact"):
        simulation["y"] = -1

    # With its weight carried, it rises from 15 m at a steady 17 m/s.
    simulation["push"], simulation["der(y)"] = 30, np.float32(17)
    assert simulation.advance_to(50) == "away"
    assert simulation.t == simulation.columns["t"] == pytest.approx(8)
    assert simulation.audit["impacts"] == 1


@pytest.mark.parametrize("twin", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_twin_goes_its_own_way(spring, twin):
    first = spring.start(set={"x": 2, "k": 1}, tolerance=1e-12)
    first["k"] = 9
    first.advance_to(0.5)
    second = twin(twin(first))
    first["k"] = 1
    second.advance_to(20)
    assert second["x"] == pytest.approx(2 * np.cos(60), abs=1e-10)
    assert first.t == 0.5


def test_a_large_tree_has_a_mass_matrix_too():
    links = 20
    chain = dalembert.Model(
        {
            "coordinates": {f"x{i}": 0 for i in range(links)},
            "frames": {
                f"f{i}": {"parent": f"f{i - 1}" if i else "world", "translate": [f"x{i}", 0]} for i in range(links)
            },
            "bodies": {f"f{i}": {"mass": 1} for i in range(links)},
        }
    )
    carried = links - np.maximum.outer(np.arange(links), np.arange(links))
    for found in (chain.start().mass_matrix(), chain.mass_matrix(np.zeros(links)), chain.evaluate().mass_matrix):
        assert_array_equal(found, carried)


def test_a_run_goes_where_users_pass_it(spring):
    run = spring.run()
    with pytest.raises(TypeError, match="to_pandas"):
        np.asarray(run)
    assert copy.deepcopy(run).charts().keys() == run.charts().keys() != set()
    for simulation in (spring.resume(run), spring.start(resume=run.save())):
        simulation["push"] = np.array([3.0])
        assert (simulation.t, simulation["push"], "x" in simulation, "y" in simulation) == (2, 3, True, False)


def test_a_resumed_run_with_no_time_left_says_so(spring):
    with pytest.warns(dalembert.ModelWarning, match="later --duration"):
        spring.run(resume=spring.run())
