"""A Gymnasium environment made from a model. `Model.to_gymnasium` makes one."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._messages import refusal
from ._request import Names, Settings, Values, names
from ._simulation import Simulation

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._model import Model

__all__ = ["Environment"]


class Environment(gymnasium.Env[NDArray[np.float64], NDArray[np.float32]]):
    """An action sets the inputs, which then hold for one `period`. See `Model.to_gymnasium` for the arguments."""

    simulation: Simulation
    """The motion of the present episode."""

    def __init__(
        self,
        model: Model,
        inputs: Mapping[str, tuple[float, float]],
        reward: str | Callable[[Simulation], float],
        period: float = 0.02,
        observations: Names | None = None,
        terminated: Callable[[Simulation], bool] | None = None,
        start: Callable[[np.random.Generator], Values] | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        if isinstance(period, str) or not 0 < period < math.inf:
            raise refusal(f"the period is {period!r}", "give a time in seconds, above 0")
        if not isinstance(inputs, Mapping) or not inputs:
            raise refusal("there are no inputs with their bounds", 'give them as in {"push": (-10, 10)}')
        for name, bounds in inputs.items():
            if name not in model._inner.parameters:
                raise refusal(f"`{name}` is not a parameter, as an input must be", "add one, and use it in a load")
            if np.shape(bounds) != (2,) or not bounds[0] < bounds[1]:
                raise refusal(f"the bounds of `{name}` are {bounds}", "give the least and the greatest value")
        self._model, self._inputs, self._period, self._settings = model, list(inputs), period, settings
        self._reward, self._terminated, self._start = reward, terminated, start
        self._observed = model.positions + model.rates + model.states if observations is None else names(observations)
        self._bounds = np.array(list(inputs.values()), dtype=float).T
        self.action_space = gymnasium.spaces.Box(*self._bounds.astype(np.float32), dtype=np.float32)
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (len(self._observed),), dtype=np.float64)
        # A wrong name is found now, and not in the middle of training.
        self._begin({})
        self._observe()
        if isinstance(reward, str):
            self.simulation[reward]

    def _begin(self, values: Values) -> None:
        self.simulation = self._model.start(set=values, **self._settings)
        self._first, self._steps = self.simulation.t, 0

    def _observe(self) -> NDArray[np.float64]:
        return np.array([self.simulation[name] for name in self._observed])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float64], dict[str, Any]]:
        """Begin an episode. `options={"set": {...}}` gives it values, over those that `start` draws."""
        super().reset(seed=seed)
        drawn = self._start(self.np_random) if self._start is not None else {}
        self._begin({**drawn, **(options or {}).get("set", {})})
        return self._observe(), {"t": self.simulation.t}

    def step(self, action: NDArray[np.float32]) -> tuple[NDArray[np.float64], float, bool, bool, dict[str, Any]]:
        """Hold the action, clipped to its bounds, for one period. The reward is that at the period's end."""
        simulation, values = self.simulation, np.asarray(action, dtype=float).ravel()
        if len(values) != len(self._inputs):
            raise refusal(f"the action has {len(values)} numbers", f"give one for each of {', '.join(self._inputs)}")
        for name, value in zip(self._inputs, values.clip(*self._bounds).tolist(), strict=True):
            simulation[name] = value
        self._steps += 1
        end, duration = self._first + self._steps * self._period, simulation._inner.duration
        # The last period may be shorter, but mere rounding does not make another.
        is_last = end > duration or math.isclose(end, duration, rel_tol=1e-12)
        stopped_by = simulation.advance_to(duration if is_last else end)
        reward = simulation[self._reward] if isinstance(self._reward, str) else float(self._reward(simulation))
        has_ended = stopped_by is not None or (self._terminated is not None and bool(self._terminated(simulation)))
        info = {"t": simulation.t} | ({} if stopped_by is None else {"stopped_by": stopped_by})
        return self._observe(), reward, has_ended, is_last and stopped_by is None, info
