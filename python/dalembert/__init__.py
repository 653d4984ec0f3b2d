"""Derive a mechanism's equations of motion, and integrate them with exactly located impacts.

>>> import dalembert
>>> model = dalembert.example("pendulum")
>>> run = model.run(set={"l": 2}, duration=5)
>>> float(run.t[-1])
5.0

`load` reads a model file, `parse` takes its text, and `Model` takes a dictionary.
"""

from ._answers import Check, Evaluation, Exported, Fit, Linearization, Mode, Share
from ._loading import example, gallery, import_urdf, load, parse, schema
from ._messages import Error, Message, ModelError, ModelWarning, SimulationError
from ._model import Equilibrium, Model
from ._native import VERSION
from ._page import Page, Viewer
from ._questions import Branches, BranchPoint, Gradient, Lyapunov, Optimum, Orbit, Requirement
from ._request import Settings
from ._run import Run
from ._shards import join_shards
from ._simulation import Event, Measure, Simulation
from ._sweep import Sweep

__version__ = VERSION

__all__ = [
    "BranchPoint",
    "Branches",
    "Check",
    "Equilibrium",
    "Error",
    "Evaluation",
    "Event",
    "Exported",
    "Fit",
    "Gradient",
    "Linearization",
    "Lyapunov",
    "Measure",
    "Message",
    "Mode",
    "Model",
    "ModelError",
    "ModelWarning",
    "Optimum",
    "Orbit",
    "Page",
    "Requirement",
    "Run",
    "Settings",
    "Share",
    "Simulation",
    "SimulationError",
    "Sweep",
    "Viewer",
    "example",
    "gallery",
    "import_urdf",
    "join_shards",
    "load",
    "parse",
    "schema",
]

# Pickles and tracebacks then name the promised place of each, and not the module that happens to hold it.
for _name in __all__:
    globals()[_name].__module__ = __name__
