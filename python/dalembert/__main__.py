"""The `dalembert` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Do what the arguments ask, and exit with the command's status."""
    # Python would only note a Ctrl-C for later. The command catches it by itself, once it has results to keep.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.command(["dalembert", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
