"""The mechanisms of the whole runs, each as one tree of bodies that every tool can be given."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

Vec = Sequence[float]
G, MU = 9.81, 0.5
AXES = dict(zip(["x", "y", "z", "-x", "-y", "-z"], [*np.eye(3), *-np.eye(3)], strict=True))
GRID = np.array([(a, b) for a in np.linspace(0.1, 2.0, 100) for b in np.linspace(-1.0, 1.0, 100)])
CHECKED = slice(None, None, 101)


@dataclass
class Body:
    """A body on a hinge about `axis`, or a free one; `slides` frees a hinged root in the xy plane. Up is y."""

    parent: int  # -1 is the world
    at: Vec
    mass: float
    inertia: float
    center: Vec = (0, 0, 0)
    angle: float = 0
    rate: float = 0
    axis: str = "z"
    slides: bool = False
    servo: tuple[float, float] = (0, 0)  # stiffness and damping about the starting angle
    balls: Sequence[Vec] = ()


@dataclass
class Case:
    bodies: list[Body]
    duration: float
    peers: Sequence[str]
    target: float = 0  # 0 in a contact case
    reference: Callable[[Case], Any] | None = None  # with a target and no reference, MuJoCo in small steps is that
    pins: Sequence[tuple[int, Vec, int, Vec]] = ()
    spring: tuple[Vec, int, Vec, float, float] | None = None  # anchor, body, point, length, stiffness
    torque: float = 0  # on the first body
    gravity: float = G
    radius: float = 0
    walls: dict[str, Vec] = field(default_factory=dict)  # normal: point; with side walls, balls touch each other too
    ensemble: bool = False


def fourbars(n: int) -> Case:
    def branch(case: Case) -> Any:
        gain = G * ((n + 1) / 2 + n) / ((n + 1) / 3 + n)
        solve = partial(import_module("scipy.integrate").solve_ivp, method="DOP853", rtol=1e-13, atol=1e-13)
        angle = solve(lambda _, y: [y[1], gain * np.sin(y[0])], (0, case.duration), [0, -1]).y[0, -1]
        return [angle] * (n + 1) + [-angle] * n

    bodies = [Body(-1, (i, 0, 0), 1, 1 / 12, (0, 0.5, 0), rate=-1) for i in range(n + 1)]
    bodies += [Body(i, (0, 1, 0), 1, 1 / 12, (0.5, 0, 0), rate=1) for i in range(n)]
    pins = [(n + 1 + i, (1, 0, 0), i + 1, (0, 1, 0)) for i in range(n)]
    return Case(bodies, 10, ["exudyn", "mujoco"], 1e-4, branch, pins)


def andrews() -> Case:
    a, b, tip = (-0.06934, -0.00227, 0), (-0.03635, 0.03273, 0), (-0.028, 0, 0)
    bodies = [
        Body(-1, (0, 0, 0), 0.04325, 2.194e-6, (0.00092, 0, 0), -0.0617138900142764496),
        Body(0, (0.007, 0, 0), 0.00365, 4.410e-7, (-0.0115, 0, 0), 0),
        Body(-1, b, 0.02373, 5.255e-6, (0.01043, -0.01874, 0), 0.455279819163070380),
        Body(-1, a, 0.07050, 1.169e-5, (0.02308, 0.00916, 0), 0.487364979543842550),
        Body(3, (0.04, 0, 0), 0.00706, 5.667e-7, (0, -0.00579, 0), 0.222668390165885885),
        Body(-1, a, 0.05498, 1.912e-5, (-0.00449, -0.01228, 0), 1.23054744454982119),
        Body(5, (0, -0.04, 0), 0.00706, 5.667e-7, (0.00579, 0, 0), -0.222668390165885885),
    ]
    end = [15.8107711963, -15.7563710598, 0.0408222401, 0.5244099659, -0.5347301163, 1.0480807410, 0.5347301163]
    pins = [(1, tip, 2, (0, -0.035, 0)), (1, tip, 4, (0, -0.02, 0)), (1, tip, 6, (0.02, 0, 0))]
    spring = ((0.014, 0.072, 0), 2, (0.02, -0.018, 0), 0.07785, 4530)
    return Case(bodies, 0.03, ["exudyn", "casadi"], 1e-6, lambda _: end, pins, spring, 0.033, 0)


def pendulum(n: int, duration: float, peers: Sequence[str], ensemble: bool = False) -> Case:
    """Uniform rods of 1 m and 1 kg, released level, or from the angles of GRID."""
    rod = partial(Body, mass=1, inertia=1 / 12, center=(0, -0.5, 0))
    bodies = [rod(-1, (0, 0, 0), angle=np.pi / 2)] + [rod(i, (0, -1, 0)) for i in range(n - 1)]
    return Case(bodies, duration, peers, 1e-6, ensemble=ensemble)


def pile(side: int) -> Case:
    """Three loose, jittered layers of balls of 10 cm, that fall into a square box."""
    cells = np.array([(i + 0.5, j + 1, k + 0.5) for j in range(3) for i in range(side) for k in range(side)])
    starts = 0.125 * cells + np.random.default_rng(1).uniform(-0.01, 0.01, cells.shape)
    bodies = [Body(-1, at, 1, 0.4 * 0.05**2, axis="free", balls=[(0, 0, 0)]) for at in starts.tolist()]
    walls: dict[str, Vec] = {normal: (0, 0, 0) for normal in "yxz"}
    walls |= {"-x": (0.125 * side, 0, 0), "-z": (0, 0, 0.125 * side)}
    return Case(bodies, 2, ["mujoco", "siconos"], radius=0.05, walls=walls)


def chain_drop() -> Case:
    """A bent, planar chain of 10 cm links, with a ball at each joint and at each end."""
    link = partial(Body, mass=0.1, inertia=1e-3 / 12, center=(0.05, 0, 0), balls=[(0.1, 0, 0)])
    bodies = [link(-1, (0, 0.2, 0), angle=0.3, slides=True, balls=[(0, 0, 0), (0.1, 0, 0)])]
    bodies += [link(i, (0.1, 0, 0), angle=0.2 * np.sin(1 + i).item()) for i in range(14)]
    return Case(bodies, 2, ["mujoco"], radius=0.01, walls={"y": (0, 0, 0)})


def quadruped() -> Case:
    """A trunk of 8 kg, tilted by 0.05 rad, that drops 10 cm onto four legs of three servo hinges each."""
    bodies = [Body(-1, (0, 0.45, 0), 8, 0.1, angle=0.05, axis="free")]
    for x, z in [(0.2, 0.1), (0.2, -0.1), (-0.2, 0.1), (-0.2, -0.1)]:
        n, link = len(bodies), partial(Body, servo=(80, 2), center=(0, -0.1, 0))
        bodies += [link(0, (x, 0, z), 0.6, 6e-4, center=(0, 0, 0), axis="x", angle=-z - x / 10)]
        bodies += [link(n, (0, 0, z / 2), 1, 4e-3, angle=-0.6)]
        bodies += [link(n + 1, (0, -0.2, 0), 0.25, 1e-3, angle=1.2, balls=[(0, -0.2, 0)])]
    return Case(bodies, 2, ["mujoco"], radius=0.02, walls={"y": (0, 0, 0)})


CASES = {f"fourbars{n}": fourbars(n) for n in (1, 10, 40)} | {
    "andrews": andrews(),
    "pendulum20": pendulum(20, 1, ["exudyn", "mujoco"]),
    "pile12": pile(2),
    "pile48": pile(4),
    "chain_drop": chain_drop(),
    "quadruped": quadruped(),
    "ensemble": pendulum(2, 10, ["casadi", "casadi-simd"], ensemble=True),
}


def to_yaml(case: Case, stepping: bool) -> str:
    """JSON is YAML; one entry to a line keeps it readable."""
    model: dict[str, Any] = defaultdict(dict)
    coordinates, frames = model["coordinates"], model["frames"]

    def point(body: int, at: Sequence[object], name: str = "", **more: object) -> str:
        name = name or f"p{len(frames)}"
        frames[name] = {"parent": f"b{body}" if body >= 0 else "world", "translate": at, **more}
        return name

    for i, b in enumerate(case.bodies):
        q, free = f"q{i}", b.axis == "free"
        slides = {f"{axis}{i}": x for axis, x in zip("xyz" if free else "xy" * b.slides, b.at, strict=False)}
        coordinates |= slides | {q: {"orientation": b.angle} if free else {"initial": b.angle, "rate": b.rate}}
        point(b.parent, list(slides) or b.at, f"b{i}", rotate=q if free else {b.axis: q})
        model["bodies"][f"b{i}"] = {"mass": b.mass, "inertia": b.inertia, "center": b.center}
        if any(b.servo):
            model["springs"][q] = {"extension": f"{q} - ({b.angle})", "stiffness": b.servo[0], "damping": b.servo[1]}
    for n, (i, p, j, r) in enumerate(case.pins):
        model["constraints"][f"pin{n}"] = {"coincide": [point(i, p), point(j, r)]}
    if case.spring:
        anchor, i, p, length, k = case.spring
        model["springs"]["coil"] = {"frames": [point(-1, anchor), point(i, p)], "length": length, "stiffness": k}
        model["loads"]["motor"] = {"coordinate": "q0", "force": case.torque}
    balls = [point(i, p) if any(p) else f"b{i}" for i, b in enumerate(case.bodies) for p in b.balls]
    law = {"radius": case.radius, "restitution": 0, "friction": MU}
    for n, (normal, at) in enumerate(case.walls.items()):
        model["contacts"][f"wall{n}"] = {"points": balls, "planes": [point(-1, at)], "normal": normal, **law}
    if len(case.walls) > 1:
        model["contacts"]["balls"] = {"spheres": balls, **law}
    if case.walls:
        origins = [f"b{i}" for i in range(len(case.bodies))]
        squares = ", ".join(f"der({b}.x)^2 + der({b}.y)^2 + der({b}.z)^2" for b in origins)
        model["outputs"] = {"height": f"({' + '.join(b + '.y' for b in origins)})/{len(origins)}"}
        model["outputs"]["speed"] = f"sqrt(max({squares}))"
    model["simulation"] = {"duration": case.duration, "sample": case.duration}
    if stepping and not case.target:
        model["simulation"] |= {"method": "stepping", "step": 0.002}
    lines = [f"gravity: [0, {-case.gravity}]"]
    for section, entries in model.items():
        lines += [f"{section}:"] + [f"  {key}: {json.dumps(value)}" for key, value in entries.items()]
    return "\n".join(lines) + "\n"


def poses(case: Case, angles: Any, lib: Any) -> tuple[list[Any], Callable[[int, Vec], Any]]:
    """A planar tree's absolute angles, and a function for its points in the world; `lib` is NumPy or CasADi."""
    turns: list[Any] = []
    for i, b in enumerate(case.bodies):
        turns.append(angles[i] + (turns[b.parent] if b.parent >= 0 else 0))

    def place(i: int, p: Vec) -> Any:
        if i < 0:
            return p[0], p[1]
        (x, y), c, s = place(case.bodies[i].parent, case.bodies[i].at), lib.cos(turns[i]), lib.sin(turns[i])
        return x + c * p[0] - s * p[1], y + s * p[0] + c * p[1]

    return turns, place
