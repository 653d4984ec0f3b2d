"""Times calls of the Python package, and Pinocchio's if it is installed, for `cargo xtask bench python`.

The arguments are the files of the 7-link arm and of the cart-pole, and a number of ticks. It prints seconds as JSON.
They are by the clock, since a stack uses every core.
"""

import importlib.util
import json
import sys
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

import dalembert

STACK = 10_000


def best(work: Callable[[], object], calls: int = 1) -> float:
    """Give the seconds for one of the calls that `work` makes: the best of 15 batches of about 20 ms."""
    work()
    rounds = max(1, round(0.02 / timeit.timeit(work, number=1)))
    return min(timeit.repeat(work, number=rounds, repeat=15)) / rounds / calls


def pinocchio_arm(pinocchio: Any, links: int) -> Any:
    """Build the arm of `bench/src/chains.rs`."""
    arm, parent = pinocchio.Model(), 0
    joints = [pinocchio.JointModelRZ, pinocchio.JointModelRY, pinocchio.JointModelRX]
    body = pinocchio.Inertia(1.0, np.array([0.15, 0.02, 0.01]), np.diag([0.01, 0.02, 0.025]))
    for link in range(links):
        place = pinocchio.SE3(np.eye(3), np.array([0.3 if link else 0.0, 0.0, 0.0]))
        parent = arm.addJoint(parent, joints[link % 3](), place, f"q{link}")
        arm.appendBodyToJoint(parent, body, pinocchio.SE3.Identity())
    return arm


def main(arm_file: str, cart_pole_file: str, ticks: int) -> dict[str, float]:
    """Take every time."""
    arm, cart_pole = dalembert.load(arm_file), dalembert.load(cart_pole_file)
    qs, vs, rates = np.random.default_rng(0).uniform(-1, 1, (3, STACK, len(arm.rates)))
    q, v, a, pairs = qs[0], vs[0], rates[0], list(zip(qs, vs, strict=True))

    def control() -> None:
        simulation = cart_pole.start()
        for tick in range(1, ticks + 1):
            simulation["push"] = -5.0 * simulation["x"]
            simulation.advance_to(0.001 * tick)

    seconds = {
        "accelerations": best(lambda: arm.accelerations(q, v)),
        "inverse_dynamics": best(lambda: arm.inverse_dynamics(q, v, a)),
        "mass_matrix": best(lambda: arm.mass_matrix(q)),
        "stack": best(lambda: arm.accelerations(qs, vs)),
        "loop": best(lambda: [arm.accelerations(q, v) for q, v in pairs]),
        "tick": best(control, ticks),
    }
    if importlib.util.find_spec("pinocchio") is None:
        return seconds

    import pinocchio

    peer, free = pinocchio_arm(pinocchio, len(q)), np.zeros(len(q))
    data, aba = peer.createData(), pinocchio.aba
    np.testing.assert_allclose(arm.accelerations(q, v), aba(peer, data, q, v, free), rtol=1e-9)
    np.testing.assert_allclose(arm.inverse_dynamics(q, v, a), pinocchio.rnea(peer, data, q, v, a), rtol=1e-9)
    return seconds | {
        "aba": best(lambda: aba(peer, data, q, v, free)),
        "rnea": best(lambda: pinocchio.rnea(peer, data, q, v, a)),
        "crba": best(lambda: pinocchio.crba(peer, data, q)),
        "loop_over_aba": best(lambda: [aba(peer, data, q, v, free) for q, v in pairs]),
    }


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1], sys.argv[2], int(sys.argv[3]))))
