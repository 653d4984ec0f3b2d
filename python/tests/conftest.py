import os
from pathlib import Path

import pytest

import dalembert

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def spring():
    """With no damping and no push, x = cos(√(k/m)·t)."""
    return dalembert.parse(
        """
parameters: {m: 1, k: 4, c: 0, push: 0, period: 2*pi*sqrt(m/k)}
coordinates: {x: 1}
frames: {cart: {translate: [x, 0]}}
bodies: {cart: {mass: m}}
springs: {coil: {extension: x, stiffness: k, damping: c}}
loads: {motor: {coordinate: x, force: push}}
outputs: {speed: der(x)}
simulation: {duration: 2}
""",
        name="spring",
    )


@pytest.fixture(scope="session")
def ball():
    """It lands at 10 m/s at t = 1, and again every 2 s."""
    return dalembert.Model(
        {
            "parameters": {"m": 2, "push": 0},
            "coordinates": {"y": 5},
            "kinetic_energy": "m * der(y)^2 / 2",
            "potential_energy": "10 * m * y",
            "loads": {"motor": {"coordinate": "y", "force": "push"}},
            "contacts": {"floor": {"gap": "y"}},
            "events": {"away": {"when": "y - 100", "stop": True}},
        },
        name="ball",
    )
