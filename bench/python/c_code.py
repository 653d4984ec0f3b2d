"""Times our C beside CasADi's, with the compiler, the drivers and the states of the peers' script.

Arguments: that script, the folder for compiled code, and our C for one chain, named after its case. Prints JSON.
"""

import ctypes
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

PORTABLE = ["-std=c99", "-O2", "-fPIC", "-shared"]
BATCHES = 100
BATCH_NS = 3e6
# On longer chains, CasADi's Lagrangian code is several times slower than its other, and takes minutes to compile.
LAGRANGE_LINKS = 10


def sources(peers: Any, ours: Path) -> dict[str, Any]:
    """Give the code of each route, which exports `fd(q, v, a)`."""
    chain = peers.CASES[ours.stem]
    routes = ["casadi-aba", "casadi-lagrange"] if chain.n <= LAGRANGE_LINKS else ["casadi-aba"]
    theirs = {route: peers.PEERS[route](chain) for route in routes}
    entry = f"void fd(const double *q, const double *v, double *a) {{ {ours.stem}_accelerations(0, q, v, 0, a); }}\n"
    return theirs | {"ours": peers.Source(ours.read_text(encoding="utf-8") + entry, flags=theirs[routes[0]].flags)}


def measure(peers: Any, routes: dict[str, Any], links: int, folder: Path) -> dict[str, float]:
    """Compile every route with the peers' flags, and time it."""
    run = peers.build(peers.Source(peers.TIMER, flags=["-std=gnu99"]), folder)[0].run
    run.restype = ctypes.c_double
    state, link = np.mgrid[: peers.STATES, :links]
    q, v = np.sin(1 + link + 0.37 * state), np.cos(2 + 3 * link + 0.61 * state)
    libraries = {route: peers.build(source, folder)[0] for route, source in routes.items()}
    results = {route: np.zeros(q.shape) for route in routes}

    def batch(route: str, rounds: int) -> float:
        arrays = (ctypes.c_void_p(array.ctypes.data) for array in (q, v, results[route]))
        return float(run(libraries[route].fd, links, peers.STATES, ctypes.c_long(rounds), *arrays))

    rounds = {route: max(1, int(BATCH_NS / (batch(route, 10) * peers.STATES))) for route in routes}
    # The routes take turns, so that a busy spell of the machine slows them all.
    turns = [{route: batch(route, rounds[route]) for route in routes} for _ in range(BATCHES)]
    errors = abs(results["ours"] - results["casadi-aba"]).max(axis=1) / abs(results["ours"]).max(axis=1)
    return {
        "ours_ns": min(turn.pop("ours") for turn in turns),
        "casadi_ns": min(min(turn.values()) for turn in turns),
        "rel_error": float(errors.max()),
    }


def main() -> None:
    """Print the figures for each set of flags."""
    script, folder, ours = (Path(argument).resolve() for argument in sys.argv[1:])
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(script.parent))
    peers: Any = __import__(script.stem)
    routes, results = sources(peers, ours), []
    for name, flags in {"-O3 -march=native": peers.FLAGS, "-std=c99 -O2": PORTABLE}.items():
        peers.FLAGS = flags
        results.append({"case": ours.stem, "flags": name} | measure(peers, routes, peers.CASES[ours.stem].n, folder))
    print(json.dumps(results))


if __name__ == "__main__":
    main()
