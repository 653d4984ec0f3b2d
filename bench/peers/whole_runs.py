"""Whole simulations by dalembert, MuJoCo, Exudyn, CasADi and Siconos, in CPU seconds on one core.

A case is one tree of bodies, translated for each tool. dalembert's time is its whole process: starting, deriving,
compiling, integrating and writing. A peer's is its stepping alone, with no Python in the loop; building its model is
shown apart, as `setup`, and our integration alone as `integrate`.
Times are the best of five, or of one beyond 10 s; dalembert and Siconos are stopped at 30 s.
`ratio` is the peer's time over dalembert's: below 1, the peer is ahead.

A smooth case has a target for the largest `error` of a joint angle at the end (in the ensemble, for its median over 100
runs). Each tool is timed at the first `setting` that meets it, on a ladder of tolerances or of numbers of steps. The
references are the four-bars' branch as one equation, the Bari test set, and for pendulums MuJoCo's RK4 in 8,000 steps.
A contact case has none: dalembert runs at tolerance 1e-5, the peers at 2 ms with round cones. Shown are the deepest
penetration (`depth`; at the end, `last_depth`), and the bodies' mean `height` and greatest `speed` at the end.

Needs Linux, gcc and the packages of requirements.txt. Siconos (Debian's python3-siconos) is optional:
``--siconos-python`` names the interpreter that has it.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from engines import Result, casadi, cpu, exudyn, mujoco
from mechanisms import CASES, CHECKED, Case, to_yaml

LIMIT = 30.0
REPEATS = 4
FOLDER = str(Path(__file__).resolve().parent)


def spawn(command: Sequence[str]) -> tuple[str, float]:
    """A command's output and CPU time; it is asked to stop at the limit."""
    began = cpu(own=False)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as child:
        while True:
            try:
                return child.communicate(timeout=1)[0], cpu(own=False) - began
            except subprocess.TimeoutExpired:
                ticks = Path(f"/proc/{child.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
                if sum(map(int, ticks)) > LIMIT * os.sysconf("SC_CLK_TCK"):
                    child.terminate()


def dalembert(binary: str, stepping: bool, case: Case, tolerance: float) -> Result:
    Path("m.yaml").write_text(to_yaml(case, stepping))
    verb = ["sweep", "--threads=1", "--vary=q0=0.1:2:100", "--vary=q1=-1:1:100"] if case.ensemble else ["run"]
    text, seconds = spawn([binary, *verb, "m.yaml", f"--tolerance={tolerance}", "--out=out", "--no-plots", "--json"])
    summary, result = json.loads(text or "{}"), {"cpu": seconds}
    if summary.get("status") != "ok":
        why = f"over {LIMIT:g} s" if seconds > LIMIT else f"failed: {summary.get('errors')}"
        return result | {"failure": why, "t": summary.get("t"), "events": summary.get("events")}
    names = [f"q{i}" for i in range(len(case.bodies))]
    if case.ensemble:
        rows = np.genfromtxt("out/sweep.csv", delimiter=",", names=True)[CHECKED]
        return result | {"end": np.transpose([rows[name] for name in names])}
    result |= {key: summary[key] for key in ("steps", "events", "energy_error")}
    result["integrate"] = summary["seconds"]["integrate"]
    if case.target:
        return result | {"end": [summary["final"][name] for name in names]}
    return result | {"depth": max(0, -summary["min_gap"])} | {key: summary["final"][key] for key in ("height", "speed")}


def measure(case: Case, run: Callable[[Any], Result], ladder: Iterable[float], reference: Any) -> Result:
    """The best of five on the first rung that meets the target; a rung that might pass the limit is not tried."""
    tried: list[Result] = []
    for setting in ladder:
        result = {"setting": setting} | run(setting)
        if "end" in result:
            errors = np.nan_to_num(np.abs(np.atleast_2d(result.pop("end")) - reference).max(axis=1), nan=np.inf)
            result["error"] = np.median(errors)
        tried.append(result)
        if result.get("error", np.inf) <= case.target or result["cpu"] > LIMIT / 3:
            break
    best = min(reversed(tried), key=lambda result: result.get("error", np.inf))
    if "failure" not in best and best["cpu"] < LIMIT / 3:
        again = [run(best["setting"]) for _ in range(REPEATS)]
        best |= {key: min(result[key] for result in [best, *again]) for key in ("cpu", "integrate") if key in best}
    return best | ({"missed": case.target} if best.get("error", 0) > case.target else {})


def siconos_in(python: str, name: str, _: Case, steps: int) -> Result:
    """Siconos needs its own NumPy, so it runs in another process."""
    call = f"import json, sys; sys.path.insert(0, {FOLDER!r}); import engines, mechanisms; "
    call += f"print(json.dumps(engines.siconos(mechanisms.CASES[{name!r}], {steps})))"
    text, seconds = spawn([python, "-B", "-c", call])
    found = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
    return found[0] if found else {"cpu": seconds, "failure": f"over {LIMIT:g} s" if seconds > LIMIT else "not run"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", required=True, type=lambda path: os.path.abspath(shutil.which(path) or path))
    parser.add_argument("--case", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--siconos-python", default=sys.executable, help="a Python that has Siconos")
    parser.add_argument("--stepping", action="store_true", help="dalembert too takes steps of 2 ms in contact cases")
    parser.add_argument("--json", action="store_true")
    args, rows = parser.parse_args(), []
    os.environ.update(EXUDYN_MODULE="fast", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with os.fdopen(os.dup(1), "w") as out, tempfile.TemporaryDirectory() as folder:
        os.dup2(2, 1)  # the peers chatter
        os.chdir(folder)
        for name in args.case:
            case = CASES[name]
            tools: dict[str, Callable[[Case, Any], Result]] = {"mujoco": mujoco, "exudyn": exudyn, "casadi": casadi}
            tools |= {"dalembert": partial(dalembert, args.binary, args.stepping)}
            tools["casadi-simd"] = partial(casadi, simd=True)
            tools["siconos"] = partial(siconos_in, args.siconos_python, name)
            steps = [round(100 * max(1, case.duration) * 2 ** (k / 2)) for k in range(24)] if case.target else [1000]
            tolerances = [10.0**-k for k in range(2, 13)] if case.target else [1e-5]
            reference = case.reference(case) if case.reference else case.target and mujoco(case, 8000)["end"]
            ours = measure(case, partial(tools["dalembert"], case), tolerances, reference)
            for tool in ["dalembert", *case.peers]:
                row = ours if tool == "dalembert" else measure(case, partial(tools[tool], case), steps, reference)
                row |= {} if "failure" in row | ours or row is ours else {"ratio": row["cpu"] / ours["cpu"]}
                rows.append({"case": name, "tool": tool} | row)
                cells = (f"{key} {x:.3g}" if isinstance(x, float) else f"{key} {x}" for key, x in row.items())
                print(f"{name:11} {tool:11}", ", ".join(cells), file=sys.stderr if args.json else out, flush=True)
        if args.json:
            print(json.dumps(rows, indent=1), file=out)


if __name__ == "__main__":
    main()
