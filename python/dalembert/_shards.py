"""The shards that the command line's sweeps write."""

import os
import pathlib

from . import _native


def join_shards(*folders: str | os.PathLike[str], out: str | os.PathLike[str] = ".") -> pathlib.Path:
    """Join the shards in these folders as `dalembert join` does, and give the path of `sweep.csv` in the folder `out`.

    It raises `ModelError` if a shard is missing, unfinished, changed, or from another sweep.
    """
    return _native.join_shards(folders, out)
