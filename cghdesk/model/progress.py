"""Progress callbacks. A callback may raise Cancelled, so each call is also a cancel point."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the share done, from 0 to 1, and what is being done."""


def silent(done: float, step: str) -> None:
    """The callback for work that nobody watches."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """A callback for a part of the work that runs from `start` to `end` of the whole."""
    return lambda done, step: progress(start + done * (end - start), step)
