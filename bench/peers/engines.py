"""Whole runs by each peer. Each function takes a case and a number of steps, and gives the time and the result."""

from __future__ import annotations

import ctypes
import resource
import subprocess
import time
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from mechanisms import AXES, CHECKED, GRID, MU, Case, Vec, poses

Result = dict[str, Any]


def cpu(own: bool = True) -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return own * time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[[], object], began: float) -> Result:
    ready = cpu()
    work()
    return {"cpu": cpu() - ready, "setup": ready - began}


def mujoco(case: Case, steps: int) -> Result:
    """RK4 with the stiffest stable equality constraints; in contact, the default integrator and softness."""
    mj, began, step = import_module("mujoco"), cpu(), case.duration / steps
    spec = mj.MjSpec()
    spec.option.timestep, spec.option.gravity, spec.compiler.degree = step, (0, -case.gravity, 0), False
    spec.option.cone = mj.mjtCone.mjCONE_ELLIPTIC
    if case.target:
        spec.option.integrator = mj.mjtIntegrator.mjINT_RK4
        spec.option.disableflags = int(mj.mjtDisableBit.mjDSBL_CONTACT)
    made = {-1: spec.worldbody}
    for i, b in enumerate(case.bodies):
        made[i] = body = made[b.parent].add_body(pos=b.at, mass=b.mass, ipos=b.center, inertia=[b.inertia] * 3)
        body.explicitinertial = True
        for axis in "xy" * b.slides:
            body.add_joint(type=mj.mjtJoint.mjJNT_SLIDE, axis=AXES[axis])
        if b.axis == "free":
            body.add_freejoint()
            body.quat = (np.cos(b.angle / 2), 0, 0, np.sin(b.angle / 2))
        else:
            body.add_joint(name=f"q{i}", axis=AXES[b.axis], springref=b.angle, stiffness=b.servo[0], damping=b.servo[1])
        for p in b.balls:
            body.add_geom(size=(case.radius, 0, 0), pos=p, friction=(MU, 0, 0), conaffinity=len(case.walls) > 1)
    for normal, at in case.walls.items():
        wall = made[-1].add_geom(type=mj.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1), pos=at, friction=(MU, 0, 0))
        mj.mju_quatZ2Vec(wall.quat, AXES[normal])
    for n, (i, p, j, r) in enumerate(case.pins):
        made[i].add_site(name=f"a{n}", pos=p)
        made[j].add_site(name=f"b{n}", pos=r)
        pin = spec.add_equality(type=mj.mjtEq.mjEQ_CONNECT, objtype=mj.mjtObj.mjOBJ_SITE, name1=f"a{n}", name2=f"b{n}")
        pin.solref, pin.solimp = (2 * step, 1), (0.9999, 0.9999, 0.001, 0.5, 2)
    model = spec.compile()
    hinges = [(f"q{i}", b) for i, b in enumerate(case.bodies) if b.axis != "free"]

    def start(angles: Iterable[float] = tuple(b.angle for _, b in hinges)) -> Any:
        data = mj.MjData(model)
        for (name, b), angle in zip(hinges, angles, strict=True):
            data.joint(name).qpos, data.joint(name).qvel = angle, b.rate
        return data

    runs = [start(angles) for angles in GRID[CHECKED]] if case.ensemble else [start()]
    result = timed(lambda: [mj.mj_step(model, data, steps) for data in runs], began)
    if case.target:
        return result | {"end": [[data.joint(name).qpos[0] for name, _ in hinges] for data in runs]}
    data, depth = start(), 0.0  # again, untimed, to watch the contacts
    for _ in range(steps):
        before = data.xpos.copy()
        mj.mj_step(model, data)
        depth = max(depth, last := -data.contact.dist.min(initial=0))
    speed = np.linalg.norm(data.xpos - before, axis=1).max() / step
    return result | {"depth": depth, "last_depth": last, "height": data.xpos[1:, 1].mean(), "speed": speed}


def exudyn(case: Case, steps: int) -> Result:
    """Planar bodies and joints in the fast build, by generalised-alpha with a modified Newton's method."""
    exu, items, began = import_module("exudyn"), import_module("exudyn.itemInterface"), cpu()
    container = exu.SystemContainer()
    mbs = container.AddSystem()
    q, v = np.array([(b.angle, b.rate) for b in case.bodies]).T
    turns, place = poses(case, q + 1e-30j * v, np)  # the complex step carries the velocities
    made, nodes = {-1: mbs.AddObject(items.ObjectGround())}, []

    def marker(i: int, p: Vec) -> Any:
        local = np.subtract(p, case.bodies[i].center if i >= 0 else 0.0).tolist()
        return mbs.AddMarker(items.MarkerBodyPosition(bodyNumber=made[i], localPosition=local))

    for i, b in enumerate(case.bodies):
        x = np.array([*place(i, b.center), turns[i]])
        nodes += [mbs.AddNode(items.NodeRigidBody2D(initialCoordinates=x.real, initialVelocities=x.imag * 1e30))]
        made[i] = mbs.AddObject(items.ObjectRigidBody2D(mass=b.mass, inertia=b.inertia, nodeNumber=nodes[i]))
        if case.gravity:
            weight = [0, -b.mass * case.gravity, 0]
            mbs.AddLoad(items.LoadForceVector(markerNumber=marker(i, b.center), loadVector=weight))
    for i, p, j, r in [(b.parent, b.at, i, (0, 0, 0)) for i, b in enumerate(case.bodies)] + list(case.pins):
        mbs.AddObject(items.ObjectJointRevolute2D(markerNumbers=[marker(i, p), marker(j, r)]))
    if case.spring:
        anchor, i, p, length, k = case.spring
        ends = [marker(-1, anchor), marker(i, p)]
        mbs.AddObject(items.ObjectConnectorSpringDamper(markerNumbers=ends, referenceLength=length, stiffness=k))
        crank = mbs.AddMarker(items.MarkerNodeCoordinate(nodeNumber=nodes[0], coordinate=2))
        mbs.AddLoad(items.LoadCoordinate(markerNumber=crank, load=case.torque))
    mbs.Assemble()
    settings = exu.SimulationSettings()
    settings.solution.file.write = settings.show.globalTimers = False
    settings.linearSolver.solverType = exu.LinearSolverType.EigenSparse
    settings.linearSolver.reuseAnalyzedPattern = True
    scheme = settings.timeIntegration
    scheme.endTime, scheme.numberOfSteps, scheme.generalizedAlpha.spectralRadius = case.duration, steps, 0.95
    scheme.adaptiveStep = False
    try:
        result = timed(lambda: exu.SolveDynamic(mbs, settings, showCausingItems=False), began)
    except (RuntimeError, ValueError):
        return {"cpu": cpu() - began, "failure": "failed"}
    end = np.append(mbs.systemData.GetODE2Coordinates()[2::3], 0)
    return result | {"end": [end[i] - end[b.parent] for i, b in enumerate(case.bodies)]}


LOOP = """#include "step.c"
__attribute__((flatten)) void run(double (*restrict x)[RUNS], int steps, double h) {
  for (int n = 0; n < steps; n++) for (int r = 0; r < RUNS; r++) {
    double y[N], z[N], *out = z; const double *in[] = {y, &h};
    for (int i = 0; i < N; i++) y[i] = x[i][r];
    casadi_f0(in, &out, 0, 0, 0);
    for (int i = 0; i < N; i++) x[i][r] = z[i];
  }
}"""


def casadi(case: Case, steps: int, simd: bool = False) -> Result:
    """Lagrange's equations with the multipliers eliminated, in a compiled RK4; `simd` puts runs in vector lanes."""
    cs, began, n = import_module("casadi"), cpu(), len(case.bodies)
    q, v, h = cs.SX.sym("q", n), cs.SX.sym("v", n), cs.SX.sym("h")
    turns, place = poses(case, q, cs)
    mass, force = cs.SX(n, n), cs.SX.eye(n)[:, 0] * case.torque

    def rows(x: Any) -> tuple[Any, Any]:
        return cs.jacobian(x, q), cs.jtimes(cs.jtimes(x, q, v), q, v)

    for i, b in enumerate(case.bodies):
        (jac, bias), weights = rows(cs.vertcat(*place(i, b.center), turns[i])), cs.diag([b.mass, b.mass, b.inertia])
        mass, force = mass + jac.T @ weights @ jac, force - jac.T @ weights @ (bias + cs.DM([0, case.gravity, 0]))
    if case.spring:
        anchor, i, p, length, k = case.spring
        force -= cs.gradient(k / 2 * (cs.norm_2(cs.vertcat(*place(i, p)) - cs.DM(anchor[:2])) - length) ** 2, q)
    a = cs.ldl_solve(force, *cs.ldl(mass))
    if case.pins:
        jac, bias = rows(cs.vertcat(*[cs.vertcat(*place(i, p)) - cs.vertcat(*place(j, r)) for i, p, j, r in case.pins]))
        give = cs.ldl_solve(cs.densify(jac.T), *cs.ldl(mass))
        a -= give @ cs.ldl_solve(jac @ a + bias, *cs.ldl(jac @ give))
    x = cs.vertcat(q, v)
    f = cs.Function("f", [x], [cs.vertcat(v, a)], {"cse": True})
    k3 = f(x + h / 2 * (k2 := f(x + h / 2 * (k1 := f(x)))))
    cs.Function("step", [x, h], [x + h / 6 * (k1 + 2 * k2 + 2 * k3 + f(x + h * k3))], {"cse": True}).generate("step.c")
    starts = GRID if case.ensemble else np.array([[b.angle for b in case.bodies]])
    state, library = np.hstack([starts, 0 * starts]).T.copy(), f"./run{time.monotonic_ns()}.so"
    lanes = "#include <math.h>\n#define cos(x) sin((x) + M_PI_2)\n"  # gcc cannot vectorise a merged sincos
    Path("run.c").write_text(f"#define N {2 * n}\n#define RUNS {len(starts)}\n{lanes * simd}{LOOP}")
    flags = ["-O3", "-ffast-math", "-march=native", "-mprefer-vector-width=512", "-fno-semantic-interposition"]
    subprocess.run(["gcc", *flags, "-fPIC", "-c", "run.c"], check=True)
    subprocess.run(["gcc", "-shared", "-o", library, "run.o", "-lm"], check=True)
    run = partial(ctypes.CDLL(library).run, state.ctypes, steps, ctypes.c_double(case.duration / steps))
    return timed(run, began) | {"end": state[:n, CHECKED].T}


def siconos(case: Case, steps: int) -> Result:
    """Moreau-Jean steps, Bullet's collisions, and Gauss-Seidel to 1e-4 or 100 sweeps; for free balls only."""
    sk, sn = import_module("siconos.kernel"), import_module("siconos.numerics")
    shapes, bullet = (import_module(f"siconos.mechanics.collision{name}") for name in ("", ".bullet"))
    began, system = cpu(), sk.NonSmoothDynamicalSystem(0, case.duration)
    balls = [shapes.RigidBodyDS([*b.at, 1, 0, 0, 0], [0] * 6, b.mass, b.inertia * np.eye(3)) for b in case.bodies]
    for ball, b in zip(balls, case.bodies, strict=True):
        ball.contactors().push_back(shapes.SiconosContactor(shapes.SiconosSphere(case.radius)))
        ball.setUseContactorInertia(False)
        ball.setFExtPtr([0, -b.mass * case.gravity, 0])
        system.insertDynamicalSystem(ball)
    options, walls = bullet.SiconosBulletOptions(), shapes.SiconosContactorSet()
    options.perturbationIterations = options.minimumPointsPerturbationThreshold = 0
    manager = bullet.SiconosBulletCollisionManager(options)
    for normal, at in case.walls.items():
        walls.push_back(shapes.SiconosContactor(shapes.SiconosBox(2, 2, 2), [*(at - AXES[normal]), 1, 0, 0, 0]))
    manager.insertStaticContactorSet(walls)
    manager.insertNonSmoothLaw(sk.NewtonImpactFrictionNSL(0, 0, MU, 3), 0, 0)
    problem = sk.FrictionContact(3)
    problem.setMStorageType(sn.NM_SPARSE_BLOCK)
    problem.numericsSolverOptions().dparam[0], problem.numericsSolverOptions().iparam[0] = 1e-4, 100
    problem.setKeepLambdaAndYState(True)
    run = sk.TimeStepping(system, sk.TimeDiscretisation(0, case.duration / steps), sk.MoreauJeanOSI(0.5), problem)
    run.insertInteractionManager(manager)
    run.setNewtonOptions(sk.SICONOS_TS_LINEAR)
    result = timed(run.run, began)
    x, speed = np.array([ball.q()[:3] for ball in balls]), max(np.linalg.norm(ball.velocity()[:3]) for ball in balls)
    apart = np.linalg.norm(x[:, None] - x, axis=2)[np.triu_indices(len(x), 1)].min() - case.radius
    inside = min(x.min(), (case.walls["-x"][0] - x[:, ::2]).min())
    return result | {"last_depth": case.radius - min(apart, inside), "height": x[:, 1].mean(), "speed": speed}
