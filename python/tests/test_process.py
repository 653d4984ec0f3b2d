"""The command, Ctrl-C, and other threads."""

import json
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import dalembert

COMMAND = Path(sys.executable).with_name("dalembert")


def command(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)


def test_the_command_is_installed_and_gives_the_packages_rows():
    assert command("new", "jack_in_box").returncode == 0
    summary = json.loads(command("run", "jack_in_box.yaml", "--json").stdout)
    run = dalembert.load("jack_in_box.yaml").run()
    assert summary["impacts"] == run.summary["impacts"] > 10
    assert_array_equal(np.loadtxt("out/jack_in_box/trajectory.csv", delimiter=",", skiprows=1)[:, 1], run["x_box"])
    assert command("--version").stdout.split() == ["dalembert", dalembert.__version__]
    assert [command(*wrong).returncode for wrong in (["run", "missing.yaml"], ["fly"])] == [2, 2]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_ends_the_command_in_good_order():
    command("new", "pendulum")
    arguments = [COMMAND, "run", "pendulum.yaml", "--duration", "5e6", "--no-plots", "--out", "out"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        while not Path("out/trajectory.partial.csv").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        _, complaint = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in complaint, "interrupted" in complaint) == (1, False, True)


def stack_of_a_linkage(_):
    linkage = dalembert.example("andrews_squeezer")
    start = linkage.start()
    q = [start[name] for name in linkage.positions]
    return linkage.accelerations(q, np.zeros(len(linkage.rates)), t=np.zeros(1_000_000))


@pytest.mark.parametrize(
    "work",
    [
        lambda spring: spring.run(duration=3e7),
        lambda spring: spring.start(duration=3e7).advance_to(3e7),
        lambda spring: spring.sweep({"k": np.linspace(1, 2, 1000)}, duration=3e7),
        lambda spring: spring.fit({"t": [1, 3e7], "x": [0, 0]}, free="k"),
        stack_of_a_linkage,
    ],
)
def test_ctrl_c_interrupts_work_that_leaves_other_threads_running(spring, work):
    """The signal comes from a thread of Python's, which can run only if the work has released the lock."""
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            work(spring)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, usual)
    assert "dalembert" in caught.traceback[-1].path.parts


def test_an_interrupted_simulation_stands_part_way_and_goes_on(spring):
    simulation = spring.start(duration=3e7, tolerance=1e-12)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.advance_to(3e7)
    signal.signal(signal.SIGINT, usual)
    assert 0 < simulation.t < 3e7
    simulation.advance_to(simulation.t + 1)
    assert simulation["x"] == pytest.approx(np.cos(2 * simulation.t), abs=1e-5)


def test_long_work_shows_a_bar_if_asked(spring, capsys, monkeypatch):
    monkeypatch.setattr("dalembert._progress._PATIENCE", 0)
    spring.run(duration=1e6, progress=True)
    assert "spring: " in capsys.readouterr().err
