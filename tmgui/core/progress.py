"""How a long job tells its caller where it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Step:
    stage: str
    done: float = 0
    total: float = 0  # 0 when the amount of work is not known
    metrics: Mapping[str, float] = field(default_factory=dict)


# A caller cancels a job by raising `Cancelled` from its callback.
Progress = Callable[[Step], None]


def quiet(step: Step) -> None:
    """The progress callback of a caller that does not watch."""
