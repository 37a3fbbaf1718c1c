"""`tmgui` and `python -m tmgui`: joins the command line to the window, which it may not import."""

import multiprocessing
from collections.abc import Sequence
from pathlib import Path

from tmgui.cli.app import run


def _open_window(paths: Sequence[Path], library: Path, sample: bool) -> int:
    from tmgui.ui.app import run as run_window

    return run_window(paths, library, sample)


def main() -> None:
    multiprocessing.freeze_support()  # a frozen build starts its workers through this entry
    run(_open_window)


if __name__ == "__main__":
    main()
