"""Sweeps on threads, on processes and on a Dask cluster."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal

import dalembert
from dalembert import _executors


def assert_same(found, expected):
    assert found.columns == expected.columns
    for name in expected:
        assert_array_equal(found[name], expected[name], err_msg=name)


def test_a_sweep_follows_the_closed_form(spring):
    table = spring.sweep({"k": [9, 1, 4], "x": np.linspace(1, 2, 2)}, set={"der(x)": "sqrt(k)"}, duration="period / 4")
    assert (table.shape, len(table), list(table["k"])) == ((3, 2), 6, [9, 9, 1, 1, 4, 4])
    assert_allclose(table["x"], 1, atol=1e-7)
    assert_allclose(table["der(x)"], -np.sqrt(table["k"]) * table["initial(x)"], atol=1e-7)
    assert table.to_pandas()["status"].tolist() == ["ok"] * 6


def test_random_cases_follow_the_closed_form_on_any_executor(spring, tmp_path):
    (tmp_path / "cases.csv").write_text("x,c\n1,0\n3,0\n")
    vary = {"k": "normal(4, 0.1)", "der(x)": [0, 1, 2], "m": "uniform(1, 2)"}
    table = spring.sweep(vary, runs=5, seed=2**63, cases=tmp_path / "cases.csv")
    assert (table.shape, len(set(table["k"])), len(set(table["m"]))) == ((2, 5, 3), 5, 5)
    assert_array_equal(table["initial(x)"].reshape(table.shape)[:, 0, 0], [1, 3])
    rate = np.sqrt(table["k"] / table["m"])
    expected = table["initial(x)"] * np.cos(2 * rate) + table["initial(der(x))"] / rate * np.sin(2 * rate)
    assert_allclose(table["x"], expected, atol=1e-6)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        cases = {"x": [1, 3], "c": [0, 0]}
        assert_same(spring.sweep(vary, runs=5, seed=2**63, cases=cases, executor=executor, chunk_size=7), table)
    assert sum(bar.get_height() for bar in table.plot("x").axes[0].patches) == 30


def test_cases_at_rest_follow_hookes_law(spring):
    table = spring.sweep(cases={"k": [2, 5], "push": [1, 10]}, at_equilibrium=True)
    assert_allclose([table["x"], table["stable"]], [[0.5, 2], [1, 1]])
    assert_allclose(table.plot("x").axes[0].lines[0].get_xydata(), [[1, 0.5], [2, 2]])


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"vary": {"k": "normal(4, 1)"}}, "number of runs"),
        ({"vary": {"k": "normal(4, 1)"}, "runs": 0}, "above 0"),
        ({"vary": {"k": "normal(4, 1)"}, "runs": 2, "seed": -1}, "seed"),
        ({"vary": {"k": [1]}, "runs": 2}, "nothing in it is random"),
        ({"cases": {}}, "no column"),
        ({"cases": {"k": ["soft"]}}, "not a list of numbers"),
        ({"cases": {"k": [1, 2], "m": [1]}}, "1 and 2 cases"),
    ],
)
@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(1)])
def test_bad_draws_and_cases_are_refused(spring, given, words, executor):
    with pytest.raises(dalembert.ModelError, match=words):
        spring.sweep(**given, executor=executor)


@pytest.mark.parametrize("vary", [{}, {"k": []}, {"k": [1, np.inf]}, {"k": [[1, 2]]}, {"k": "1:2:3"}, {"stiff": [1]}])
@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(1)])
def test_a_bad_grid_is_refused(spring, vary, executor):
    with pytest.raises(dalembert.ModelError):
        spring.sweep(vary, executor=executor)


@pytest.mark.parametrize(
    "pool", [lambda: ThreadPoolExecutor(3), lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))]
)
def test_any_executor_gives_the_same_rows_and_warnings(ball, pool):
    vary, shares = {"y": [3, -1, 7], "m": range(1, 8)}, []
    with pytest.warns(dalembert.ModelWarning, match="7 of 21 runs failed; the first, with y = -1, m = 1") as here:
        local = ball.sweep(vary, threads=1)
    with pool() as executor, pytest.warns(dalembert.ModelWarning) as there:
        assert_same(ball.sweep(vary, executor=executor, chunk_size=4, progress=shares.append), local)
    assert [str(it.message) for it in here] == [str(it.message) for it in there]
    assert shares == sorted(shares)
    assert (len(shares), shares[-1]) == (7, 1)
    assert (
        list(np.isnan(local["y"])) == list(local["status"] == "failed") == ["floor" in it for it in local["run.error"]]
    )


def test_a_dask_sweep_survives_the_loss_of_a_worker():
    jack, vary = (
        dalembert.example("jack_in_box"),
        {"shake": np.linspace(5, 25, 30), "x_jack": np.linspace(-0.3, 0.3, 8)},
    )
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        processes, ended = client.run(os.getpid), []

        def end_a_worker(done):
            if done >= 0.5 and not ended:
                # Each has had the model, and has derived it once for all its chunks.
                for derived in client.run(lambda: tuple(_executors._unpack.cache_info())).values():
                    assert derived[1] == 1 < derived[0]
                ended.append(next(iter(processes)))
                assert any(client.processing().values())
                os.kill(processes[ended[0]], signal.SIGKILL)

        table = jack.sweep(vary, duration=400, executor=client, progress=end_a_worker)
        assert ended[0] not in client.nthreads()
    assert_same(table, jack.sweep(vary, duration=400))


def test_the_command_lines_shards_are_joined(tmp_path):
    (tmp_path / "m.yaml").write_text("{coordinates: {x: 0}, kinetic_energy: der(x)^2, simulation: {duration: 2}}")
    command = [sys.executable, "-m", "dalembert", "sweep", "m.yaml", "--vary", "der(x)=1:4:4", "--shard"]
    subprocess.run([*command, "2/2"], check=True)
    with pytest.raises(dalembert.ModelError, match="shard 1 is missing"):
        dalembert.join_shards("out/m")
    subprocess.run([*command, "1/2"], check=True)
    assert_allclose(np.loadtxt(dalembert.join_shards("out/m"), delimiter=",", skiprows=1, usecols=3), [2, 4, 6, 8])
