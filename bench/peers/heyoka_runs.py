"""The gallery's double pendulum for 10 s in heyoka, singly and in vector lanes. Prints JSON.

The argument is a JSON file with a list of starting angles. The starts are all unlike, so that the lanes take steps of
their own. The reference is heyoka itself, in extended precision. A time is CPU time for one run, without compiling.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import heyoka as hy
import numpy as np

DURATION = 10.0
TOLERANCES = [1e-9, 1e-14]
REPEATS = 7


def equations() -> Any:
    """Lagrange's equations with the numbers put in, solved by hand and divided once."""
    m1, m2, l1, l2, g = 1.0, 1.0, 1.0, 0.8, 9.81
    upper, lower, upper_rate, lower_rate = hy.make_vars("theta1", "theta2", "omega1", "omega2")
    sine, cosine, turning = hy.sin(lower), hy.cos(lower), upper_rate + lower_rate
    # The moments about each rod's own pivot, over its length.
    on_upper = (m2 * l2) * turning**2 * sine - ((m1 + m2) * g) * hy.sin(upper)
    on_lower = -l1 * upper_rate**2 * sine - g * hy.sin(upper + lower)
    first = (on_upper - m2 * cosine * on_lower) / ((m1 + m2) * l1 - (m2 * l1) * cosine**2)
    second = (on_lower - l1 * cosine * first) * (1 / l2) - first
    return [(upper, upper_rate), (lower, lower_rate), (upper_rate, first), (lower_rate, second)]


def singly(integrator: Any, starts: Any) -> Any:
    """The final angles, by one run after another."""
    ends, number = np.empty((len(starts), 2), starts.dtype), starts.dtype.type
    for start, end in zip(starts, ends, strict=True):
        integrator.time, integrator.state[:] = number(0), start
        integrator.propagate_until(number(DURATION))
        end[:] = integrator.state[:2]
    return ends


def in_lanes(integrator: Any, starts: Any) -> Any:
    """The final angles, by one batch of runs after another."""
    ends, lanes = np.empty((len(starts), 2)), integrator.batch_size
    for first in range(0, len(starts), lanes):
        integrator.set_time(0.0)
        integrator.state[:] = starts[first : first + lanes].T
        integrator.propagate_until(DURATION)
        ends[first : first + lanes] = integrator.state[:2].T
    return ends


def measure(run: Callable[[Any, Any], Any], integrator: Any, starts: Any) -> dict[str, Any]:
    """The best time for a run, and the final angles."""
    best = np.inf
    for _ in range(REPEATS):
        began = time.process_time()
        ends = run(integrator, starts)
        best = min(best, (time.process_time() - began) / len(starts))
    return {"seconds": best, "ends": ends.tolist()}


def main() -> None:
    """Time each route at each tolerance."""
    angles = np.array(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    starts, routes = np.hstack([angles, 0 * angles]), []
    extended = starts.astype(np.longdouble)
    reference = singly(hy.taylor_adaptive(equations(), extended[0], fp_type=np.longdouble), extended)
    for tolerance in TOLERANCES:
        single = measure(singly, hy.taylor_adaptive(equations(), starts[0], tol=tolerance), starts)
        # Its own advice is four lanes, and eight are quicker on some processors.
        batches = [hy.taylor_adaptive_batch(equations(), starts[:lanes].T, tol=tolerance) for lanes in (4, 8)]
        batch = min((measure(in_lanes, integrator, starts) for integrator in batches), key=lambda it: it["seconds"])
        routes += [{"tolerance": tolerance, "batch": False} | single, {"tolerance": tolerance, "batch": True} | batch]
    print(json.dumps({"reference": reference.astype(float).tolist(), "routes": routes}))


if __name__ == "__main__":
    main()
