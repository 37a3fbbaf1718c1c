"""Many small changes to a library as one job. It runs in a worker process."""

import pkgutil
import time

from tmgui.core.progress import Progress, Step
from tmgui.library.store import Library

_PAUSE_S = 0.01  # with the lock taken back at once, an edit in the window could wait for seconds


def call_each(
    name: str, library: Library, calls: list[tuple], stage: str, progress: Progress
) -> None:
    """Call the function "module:name" with the library and each tuple of arguments."""
    function = pkgutil.resolve_name(name)
    for done, arguments in enumerate(calls):
        if calls[1:]:  # a single change has no share done to show
            progress(Step(stage, done, len(calls)))
        function(library, *arguments)
        time.sleep(_PAUSE_S)
