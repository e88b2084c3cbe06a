"""Progress callbacks. A callback may raise Cancelled, so each call is also a cancel point."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the share done, from 0 to 1, and what is being done."""


def silent(done: float, step: str) -> None:
    """The callback for work that nobody watches."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """A callback for a part of the work that runs from `start` to `end` of the whole."""
    return lambda done, step: progress(start + done * (end - start), step)


class RepeatableProgress:
    """Passes progress on, and can say the latest again: a cancel point for one who waits for other threads."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._latest = (0.0, "")

    def __call__(self, done: float, step: str) -> None:
        self._latest = (done, step)
        self._progress(done, step)

    def repeat(self) -> None:
        self._progress(*self._latest)
