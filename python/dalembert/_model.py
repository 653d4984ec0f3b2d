"""A derived mechanism, and the questions that can be asked of it."""

from __future__ import annotations

import html
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _answers, _casadi, _cases, _document, _native, _questions, _sweep, _sympy
from ._executors import run_in_chunks
from ._measurements import measurements
from ._messages import ModelError, refusal, require, warn
from ._page import Page, Viewer
from ._progress import Progress, showing
from ._request import Amount, Names, Path, Saves, Settings, Values, count, names, request
from ._run import Run
from ._simulation import Simulation

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .environment import Environment

Form: TypeAlias = Literal["steps", "matrix", "solved", "hamilton", "linear"]

_MOST_RATES_SHOWN, _MOST_LETTERS_SHOWN = 30, 60_000
"""A notebook would take too long to typeset more."""


@dataclass(frozen=True, repr=False, eq=False)
class Equilibrium(_answers.Named):
    """A rest pose. `rest["x"]` is the value of a column there."""

    columns: dict[str, float]
    stable: bool
    """Whether no small disturbance grows. A direction that nothing restores is allowed."""
    runaway: str | None
    """If a disturbance grows, the coordinate or state that it moves most."""
    neutral: bool
    """Whether there is a direction that nothing restores."""
    simulation: Simulation
    """The model at rest there: linearize it, or disturb it and go on."""

    def _values(self) -> dict[str, float]:
        return self.columns


class Model:
    """A mechanism with its equations derived and compiled. It never changes, and threads may share it.

    `Model(sections)` takes a dictionary with the keys of a model file. The files that it names are looked for in
    `folder`. See `load` for `set` and `without`.

    Most methods take `set`, a dictionary of parameters and starting values such as `{"m": 2, "theta": "30 deg"}`, and
    the keywords of `Settings`, such as `duration` and `tolerance`. A pickle holds the model's text and its data files.
    """

    __slots__ = ("_inner",)

    def __init__(
        self,
        sections: Mapping[str, Any],
        *,
        name: str = "model",
        folder: Path = "",
        set: Values | None = None,
        without: Names = (),
    ) -> None:
        self._inner = _native.Model.parse(name, _document.text(sections), folder, names(without), request(set))

    @classmethod
    def _of(cls, inner: _native.Model) -> Model:
        model = cls.__new__(cls)
        model._inner = inner
        return model

    @property
    def name(self) -> str:
        """The stem of its file."""
        return self._inner.name

    @property
    def description(self) -> str:
        """The `description` in its file, which may be empty."""
        return self._inner.description

    @property
    def parameters(self) -> dict[str, float]:
        """Each parameter's value, in the order of the file."""
        return dict(zip(self._inner.parameters, self._inner.parameter_values(), strict=True))

    @property
    def positions(self) -> list[str]:
        """The names of q: one for a scalar coordinate, and the four of a quaternion for an orientation."""
        return self._inner.positions

    @property
    def rates(self) -> list[str]:
        """The names of v: one for a scalar coordinate, and three in its own axes for an orientation."""
        return self._inner.rates

    @property
    def states(self) -> list[str]:
        """The names of its first-order states."""
        return self._inner.states

    @property
    def columns(self) -> list[str]:
        """The names of all that a run records."""
        return list(self.units)

    @property
    def units(self) -> dict[str, str]:
        """The unit of each column, or an empty text where it is not known."""
        return dict(self._inner.units)

    def replace(self, set: Values | None = None, *, without: Names = ()) -> Model:
        """Give the same mechanism with these values as its own, and without these elements.

        An expression is worked out now, and follows no later change.
        """
        return Model._of(self._inner.replace(names(without), request(set)))

    def without(self, *elements: Names) -> Model:
        """Give the same mechanism without these elements or events, or without `gravity`."""
        return self.replace(without=[name for each in elements for name in names(each)])

    def run(
        self,
        set: Values | None = None,
        *,
        out: Path | None = None,
        plots: bool = True,
        animate: bool = False,
        html: bool = False,
        gltf: bool = False,
        svg: bool = False,
        progress: Progress = None,
        **settings: Unpack[Settings],
    ) -> Run:
        """Integrate to the duration, and give the rows, the events and the summary.

        With `out`, it also writes what `dalembert run` does into that folder: the tables and the `plots`; and
        on request a GIF, `report.html`, `motion.glb` and the charts as SVG. If the run fails on the way, the
        `SimulationError` has the results up to then as its `run`.
        """
        files = {"an animation": animate, "the report": html, "glTF": gltf, "an SVG chart": svg}
        for what in (what for what, wanted in files.items() if wanted and out is None):
            raise refusal(f"{what} is written to a file", "name a folder with `out`")
        asked = request(set, settings)
        with showing(progress, self.name) as show:
            results = self._inner.run(asked, None if out is None else (out, [plots, *files.values()]), show)
        run, error = Run(results, asked), results.error()
        if error is not None:
            error.run = run
            raise error
        return run

    def show(self, set: Values | None = None, *, progress: Progress = None, **settings: Unpack[Settings]) -> Page:
        """Run it, and give the page that plays the motion, which a notebook shows in place.

        A run that fails on the way is shown up to then, with its error.
        """
        with showing(progress, self.name) as show:
            return Page(self._inner.page(request(set, settings), show))

    def view(self, set: Values | None = None, *, port: int = 0, **settings: Unpack[Settings]) -> Viewer:
        """Serve the live page, with a slider for each parameter and start, on this port or on any that is free.

        It goes on in the background until it is closed. A model from a file is read again whenever that is saved.
        """
        if not 0 <= port < 2**16:
            raise refusal(f"there is no port {port}", "give one from 1 to 65535, or 0 for any that is free")
        return Viewer(self._inner.view(request(set, settings), port))

    def start(self, set: Values | None = None, **settings: Unpack[Settings]) -> Simulation:
        """Assemble the start, and give a simulation to advance and steer."""
        asked = request(set, settings)
        return Simulation(self._inner.start(asked, False), asked)

    def resume(self, saved: str | Saves, set: Values | None = None, **settings: Unpack[Settings]) -> Simulation:
        """Go on from the JSON that `Simulation.save` gave, or from a run. A state of another model is refused."""
        asked = replace(request(set, settings), saved=saved.save() if isinstance(saved, Saves) else saved)
        return Simulation(self._inner.start(asked, False), asked)

    def accelerations(
        self,
        q: ArrayLike,
        v: ArrayLike,
        *,
        t: ArrayLike | None = None,
        states: ArrayLike | None = None,
        set: Mapping[str, ArrayLike] | None = None,
    ) -> NDArray[np.float64]:
        """Give the time derivative of each rate, under the constraints and with every contact open.

        `q` has the `positions` and `v` the `rates`, along their last axis. Each argument, and each parameter in `set`,
        is either one for all cases or a stack with one for each. `t` is 0 by default, and the `states` are those of
        the start. For a model with friction that sticks or with cables, use `Simulation.accelerations`.
        """
        model, states, varied = _cases.split(self._inner, states, set) if set else (self._inner, states, None)
        return model.dynamics(False, t, q, v, states, None, varied)

    def inverse_dynamics(
        self,
        q: ArrayLike,
        v: ArrayLike,
        a: ArrayLike,
        *,
        t: ArrayLike | None = None,
        states: ArrayLike | None = None,
        set: Mapping[str, ArrayLike] | None = None,
    ) -> NDArray[np.float64]:
        """Give the generalised force to add to the model's own, for the accelerations `a`.

        With that force, no constraint or contact carries a load. The arguments are those of `accelerations`.
        """
        if a is None:
            raise TypeError("`a` is None; give the accelerations")
        model, states, varied = _cases.split(self._inner, states, set) if set else (self._inner, states, None)
        return model.dynamics(False, t, q, v, states, a, varied)

    def mass_matrix(
        self,
        q: ArrayLike,
        v: ArrayLike | None = None,
        *,
        t: ArrayLike | None = None,
        states: ArrayLike | None = None,
        set: Mapping[str, ArrayLike] | None = None,
    ) -> NDArray[np.float64]:
        """Give the mass matrix, in the order of `rates`. The arguments are those of `accelerations`.

        `v` is 0 by default. It matters only if the kinetic energy is not quadratic in the rates.
        """
        model, states, varied = _cases.split(self._inner, states, set) if set else (self._inner, states, None)
        return model.dynamics(True, t, q, v, states, None, varied)

    def check(self, set: Values | None = None) -> _answers.Check:
        """Assemble the start, and count the model's parts and its degrees of freedom there."""
        return _answers.check(self._inner.check(request(set)))

    def evaluate(self, set: Values | None = None) -> _answers.Evaluation:
        """Give the mass matrix, the accelerations and every column at the start, as `dalembert eval` does."""
        return _answers.evaluation(self._inner.evaluate(request(set)))

    def equilibrium(self, set: Values | None = None, **settings: Unpack[Settings]) -> Equilibrium:
        """Find the rest pose nearest the start, stable or not. If there is none, it is a `SimulationError`."""
        asked = request(set, settings)
        (document, text), runaway, neutral, rest = self._inner.equilibrium(asked)
        columns = json.loads(document)["columns"]
        return Equilibrium(columns, runaway is None, runaway, neutral, Simulation(rest, asked), _text=text)

    def linearize(
        self,
        inputs: Names = (),
        outputs: Names = (),
        *,
        set: Values | None = None,
        at_equilibrium: bool = False,
        **settings: Unpack[Settings],
    ) -> _answers.Linearization:
        """Give the linear model about the start, or about the rest pose nearest it, from exact derivatives.

        `inputs` are parameters, and `outputs` are columns.
        """
        asked = request(set, settings)
        return Simulation(self._inner.start(asked, at_equilibrium), asked).linearize(inputs, outputs)

    def sweep(
        self,
        vary: Mapping[str, ArrayLike | str] | None = None,
        *,
        runs: int | None = None,
        seed: int | None = None,
        cases: Any = None,
        at_equilibrium: bool = False,
        set: Values | None = None,
        executor: Any = None,
        threads: int | None = None,
        chunk_size: int | None = None,
        progress: Progress = None,
        **settings: Unpack[Settings],
    ) -> _sweep.Sweep:
        """Run every combination of the values in `vary`, such as `{"k": numpy.linspace(1, 9, 50), "m": [1, 2]}`.

        A name may be random: `"normal(MEAN, DEVIATION)"` or `"uniform(LOW, HIGH)"`. All such names are drawn together,
        `runs` times, and `seed` chooses the draws. `cases` is a CSV file, a DataFrame or a dictionary of arrays, with a
        run for each row. With `at_equilibrium`, each row is a rest pose, and has a column `stable`.

        By default it uses a thread for each core, or as many as `threads` says. `executor` is a Dask client or any
        `concurrent.futures` executor, which is given `chunk_size` runs at a time. None of these changes the rows.

        `progress` is True or False for a bar, or a function that is called with the share that is done.
        """
        asked = request(set, settings)
        # A model that these values reshape is derived here, where its warnings and errors can be seen.
        model = self._inner if executor is None and cases is None else self._inner.replace([], asked)
        columns = [] if cases is None else _sweep.case_columns(cases, model)
        grid = _sweep.grid(vary, columns, runs, seed, at_equilibrium)
        with showing(progress, "sweep") as show:
            if executor is None:
                chunks = [
                    model.sweep(asked, grid, (1, 1), None if threads is None else count("threads", threads), show)
                ]
            else:
                size = None if chunk_size is None else count("chunk_size", chunk_size)
                chunks = run_in_chunks(executor, model, asked, grid, size, show)
        _sweep.tell(chunks)
        return _sweep.Sweep(model, grid, chunks)

    def fit(
        self,
        data: Any,
        free: Names,
        *,
        weights: Mapping[str, float] | None = None,
        set: Values | None = None,
        out: Path | None = None,
        progress: Progress = None,
        **settings: Unpack[Settings],
    ) -> _answers.Fit:
        """Find the `free` parameters and starting values that match measurements, by least squares.

        `data` is a CSV file, a DataFrame or a dictionary of arrays. It has a column `t` and some of the model's
        `columns`, with NaN where nothing was measured. A column's weight is at best one over its noise, and 0 leaves
        it out. With `out`, that folder gets the picture `fit.png`.
        """
        if isinstance(free, Mapping):
            raise TypeError("`free` is a dictionary; give its names as `free`, and first guesses as `set`")
        asked = request(set, settings)
        model = self._inner.replace([], asked)
        measured = measurements(data, weights or {}, [name for name, _ in model.units])
        with showing(progress, "fit") as show:
            fit = _answers.fit(
                model.fit(asked, measured, names(free), None if out is None else (out, [True] + 4 * [False]), show)
            )
        if not fit.converged:
            warn("the fit stopped short of a minimum; these are the best values found\n  = go on from them, with `set`")
        return fit

    def gradient(
        self,
        of: Names,
        by: Names,
        *,
        set: Values | None = None,
        out: Path | None = None,
        progress: Progress = None,
        **settings: Unpack[Settings],
    ) -> _questions.Gradient:
        """Give the exact derivatives of some measures of a run, through all its events, `by` parameters and starts.

        A measure is a column, for its last value, or `max(c)`, `min(c)`, `rms(c)` or `integral(c)` of a column. Where a
        derivative may not exist, a warning names the event and the time. With `out`, that folder gets the pictures.
        """
        return _questions.Inquiry(self._inner, request(set, settings), out, progress).gradient(of, by)

    def orbit(
        self,
        section: str | None = None,
        *,
        returns: int = 1,
        period: Amount | None = None,
        ignore: Names = (),
        set: Values | None = None,
        out: Path | None = None,
        progress: Progress = None,
        **settings: Unpack[Settings],
    ) -> _questions.Orbit:
        """Find the periodic motion nearest the start, stable or not. If there is none, it is a `SimulationError`.

        It repeats at each `returns`-th firing of the event or impact `section`; or, if time drives the model, after the
        `period`. The coordinates in `ignore` may advance, as a walker's x does.
        """
        recurrence = _questions.recurrence(section, returns, period, ignore)
        return _questions.Inquiry(self._inner, request(set, settings), out, progress).orbit(recurrence)

    def follow_orbit(
        self,
        vary: _questions.Range,
        section: str | None = None,
        *,
        returns: int = 1,
        period: Amount | None = None,
        ignore: Names = (),
        set: Values | None = None,
        out: Path | None = None,
        progress: Progress = None,
        **settings: Unpack[Settings],
    ) -> _questions.Branches:
        """Follow an `orbit` over a range such as `{"slope": (0.009, 0.017, 9)}`, and locate its bifurcations."""
        recurrence = _questions.recurrence(section, returns, period, ignore)
        return _questions.Inquiry(self._inner, request(set, settings), out, progress).branches(vary, recurrence)

    def follow_equilibrium(
        self,
        vary: _questions.Range,
        *,
        set: Values | None = None,
        out: Path | None = None,
        progress: Progress = None,
        **settings: Unpack[Settings],
    ) -> _questions.Branches:
        """Follow the rest pose, and each branch that leaves it, over a range such as `{"w": (1, 6, 12)}`."""
        return _questions.Inquiry(self._inner, request(set, settings), out, progress).branches(vary)

    def lyapunov(
        self,
        set: Values | None = None,
        *,
        out: Path | None = None,
        progress: Progress = None,
        **settings: Unpack[Settings],
    ) -> _questions.Lyapunov:
        """Give the Lyapunov exponents over a run, through all its events."""
        return _questions.Inquiry(self._inner, request(set, settings), out, progress).lyapunov()

    def optimize(
        self,
        *,
        minimize: str | None = None,
        maximize: str | None = None,
        free: _questions.Bounded = (),
        control: _questions.Bounded = (),
        knots: int = 41,
        such_that: Names = (),
        set: Values | None = None,
        out: Path | None = None,
        progress: Progress = None,
        **settings: Unpack[Settings],
    ) -> _questions.Optimum:
        """Find a local optimum of an expression of measures and parameters, from the model's values.

        `free` are parameters and starts. Each `control` is a parameter that becomes a function of time, linear between
        even `knots`. Both are names, or dictionaries of bounds such as `{"c": (0, 3e4)}`. `such_that` are
        comparisons, as in `"max(x) <= 0.1"`. If the result misses one, the `SimulationError` has it as its `optimum`.
        """
        if (minimize is None) == (maximize is None):
            raise refusal("an optimisation has one objective", "give either `minimize` or `maximize`")
        objective = (minimize is None, str(maximize if minimize is None else minimize))
        inquiry = _questions.Inquiry(self._inner, request(set, settings), out, progress)
        return inquiry.optimum(objective, free, (control, knots), such_that)

    def equations(
        self,
        to: Literal["text", "latex", "markdown", "rust", "c"] = "text",
        form: Form | None = None,
        *,
        fragment: bool = False,
    ) -> str:
        """Give what `dalembert derive` prints. With `fragment`, LaTeX has no preamble.

        Rust, and text with no `form`, have the values and tables of the model's file. If it has others, it warns.
        C has the model's own values as its defaults.
        """
        if to not in ("text", "latex", "markdown", "rust", "c"):
            raise refusal(f"`{to}` is not a language of the equations", "choose from text, latex, markdown, rust and c")
        if fragment and to != "latex":
            raise refusal("a fragment is only for LaTeX", 'give "latex" as the language')
        if form is not None and to in ("rust", "c"):
            raise refusal("code has no form", "choose from text, latex and markdown")
        if to in ("text", "rust") and form is None and not self._inner.is_as_written:
            warn(
                "these equations have the values and tables of the model's file, not those that were set"
                '\n  = for the values that were set, ask for a form, such as "steps"'
            )
        return self._inner.equations("fragment" if fragment else to, form)

    def to_sympy(self, form: Form | None = None, *, inline: bool = True) -> dict[str, Any]:
        """Give the lines of `equations` as SymPy expressions, by their names: `"L"`, `"eom_x"` and so on.

        Symbols have no assumptions, so `sympy.Symbol("x_dot")` is the one in the lines. The parameters' values are the
        last lines. A table is an undefined function. Without `inline`, a line's named parts stay symbols, which suits
        a large model.
        """
        return _sympy.lines(self.equations("text", form), inline)

    def to_casadi(self) -> Any:
        """Give a `casadi.Function` from `(t, q, v, parameters)` to `a`, which is what `accelerations` works out.

        It takes all the `parameters` in order, even one that the model defines from others. A quaternion must have
        unit length. A model with `states` takes those as a fifth input, and gives their rates as a second output.
        """
        return _casadi.function(self._inner)

    def export(
        self,
        path: Path,
        *,
        fmi: int = 2,
        inputs: Names = (),
        outputs: Names = (),
        platforms_from: Sequence[Path] = (),
    ) -> _answers.Exported:
        """Write a Functional Mock-up Unit of FMI 2.0 or 3.0, for Simulink, Modelica tools and other importers.

        `inputs` are parameters. `outputs` are columns, and by default the model's own outputs, or else its positions
        and states. The unit serves this platform, and those of any units in `platforms_from`.
        """
        if fmi not in (2, 3):
            raise refusal(f"there is no FMI {fmi!r} to export", "give 2 or 3")
        return _answers.exported(self._inner.export(path, fmi == 3, [names(inputs), names(outputs)], platforms_from))

    def to_gymnasium(
        self,
        inputs: Mapping[str, tuple[float, float]],
        reward: str | Callable[[Simulation], float],
        *,
        set: Values | None = None,
        period: float = 0.02,
        observations: Names | None = None,
        terminated: Callable[[Simulation], bool] | None = None,
        start: Callable[[np.random.Generator], Values] | None = None,
        **settings: Unpack[Settings],
    ) -> Environment:
        """Give a Gymnasium environment, whose actions set the `inputs` for one `period` at a time.

        `inputs` are parameters with their bounds, such as `{"push": (-10, 10)}`. `reward` is a column, or a function
        of the simulation. The `observations` are columns: by default the positions, rates and states. `start` draws
        each episode's `set` from a random generator. An episode is terminated by an event with `stop: true`, or when
        `terminated` says so, and is truncated at the duration.
        """
        require("gymnasium")
        from .environment import Environment

        return Environment(self.replace(set), inputs, reward, period, observations, terminated, start, **settings)

    def __copy__(self) -> Model:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Model:
        return self

    def __getstate__(self) -> bytes:
        return self._inner.pack()

    def __setstate__(self, packed: bytes) -> None:
        self._inner = _native.Model.unpack(packed)

    def __repr__(self) -> str:
        variables = self.positions + self.states
        shown = variables if len(variables) <= 12 else [*variables[:10], f"and {len(variables) - 10} more"]
        return f"<Model {self.name}: {', '.join(shown)}>"

    def _repr_markdown_(self) -> str:
        why = "The equations are too long to show here. `model.equations()` gives them."
        try:
            if len(self.rates) <= _MOST_RATES_SHOWN and len(page := self.equations("markdown")) <= _MOST_LETTERS_SHOWN:
                return page
        except ModelError as error:
            why = str(error)
        return f"<pre>{html.escape(repr(self))}\n{html.escape(why)}</pre>"
