"""`tmgui` and `python -m tmgui`: joins the command line to the window, which it may not import."""

import atexit
import gc
import multiprocessing
from collections.abc import Sequence
from pathlib import Path

from tmgui.cli.app import run


def _open_window(paths: Sequence[Path], library: Path, sample: bool) -> int:
    from tmgui.ui.app import run as run_window

    return run_window(paths, library, sample)


def main() -> None:
    multiprocessing.freeze_support()  # a frozen build starts its workers through this entry
    # Sweeping torch's objects, as they load and again at exit, takes longer than a day's analysis.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    run(_open_window)


if __name__ == "__main__":
    main()
