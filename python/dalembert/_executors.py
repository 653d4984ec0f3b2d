"""A sweep in chunks, on a Dask cluster or any other executor."""

from __future__ import annotations

import concurrent.futures
import functools
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any

from . import _native
from ._messages import refusal
from ._request import Request
from ._sweep import Grid, Rows

_MOST_RUNS = 10_000_000
"""The rows come back into one process's memory."""
_LEAST_CHUNKS, _CHUNKS_A_THREAD, _LARGEST_CHUNK = 64, 8, 1000
"""Runs differ in cost and workers may join or leave, so each thread gets several chunks, of which none is long."""


def run_in_chunks(
    executor: Any,
    model: _native.Model,
    request: Request,
    grid: Grid,
    chunk_size: int | None,
    show: Callable[[float], object] | None,
) -> list[Rows]:
    """Give each chunk's rows, in the order of the grid."""
    total = grid.size()
    if total > _MOST_RUNS:
        raise refusal(f"the sweep has {total} runs, and the limit is {_MOST_RUNS}", "split it, or use a coarser grid")
    job: Any = pickle.dumps((model.pack(), vars(request), grid))
    distributed = sys.modules.get("distributed")
    if distributed is not None and isinstance(executor, distributed.Client):
        threads, as_completed = sum(executor.nthreads().values()), distributed.as_completed
        submit = functools.partial(executor.submit, pure=False)
        # As the result of a task it goes to each worker once, and the scheduler can make it again if a worker is lost.
        job = submit(bytes, job)
    elif callable(getattr(executor, "submit", None)):
        threads, as_completed, submit = os.cpu_count() or 1, concurrent.futures.as_completed, executor.submit
    else:
        raise TypeError(f"`executor` is a {type(executor).__name__}; give a Dask client, or a concurrent.futures one")

    usual = min(max(total // max(_LEAST_CHUNKS, _CHUNKS_A_THREAD * threads), 1), _LARGEST_CHUNK)
    count = max(-(-total // (chunk_size or usual)), 1)
    pending: dict[Any, int] = {}
    chunks: dict[int, Rows] = {}
    try:
        for index in range(count):
            pending[submit(_run_chunk, _native.VERSION, job, index + 1, count)] = index
        for future in as_completed(list(pending)):
            chunks[pending[future]] = future.result()
            del pending[future]
            if show is not None:
                show(len(chunks) / count)
    finally:
        for future in pending:
            future.cancel()
    return [chunks[index] for index in range(count)]


def _run_chunk(version: str, job: bytes, shard: int, shards: int) -> Rows:
    if version != _native.VERSION:
        cause = f"a worker has dalembert {_native.VERSION}, and the sweep comes from {version}"
        raise refusal(cause, "install the same release everywhere, so that the rows do not depend on the worker")
    model, request, grid = _unpack(job)
    # The executor has its own threads.
    return model.sweep(request, grid, (shard, shards), 1, None)


@functools.lru_cache(maxsize=4)
def _unpack(job: bytes) -> tuple[_native.Model, Request, Grid]:
    """A worker derives the model for its first chunk, and keeps it for the others."""
    model, request, grid = pickle.loads(job)
    return _native.Model.unpack(model), Request(**request), grid
