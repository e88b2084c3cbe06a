"""Keeps each stage's latest output, so that a changed setting redoes only the stages that follow from it."""

from collections.abc import Callable
from typing import Any, TypeVar

from cghdesk.model.progress import Progress

Output = TypeVar("Output")


class StageCache:
    """A stage is a function whose output depends on its arguments alone."""

    def __init__(self) -> None:
        self._latest: dict[Callable[..., Any], tuple[tuple[object, ...], Any]] = {}

    def run(self, stage: Callable[..., Output], *inputs: object, **reporting: Progress) -> Output:
        """Calls the stage, unless its inputs are those of its last call. A progress callback is no input.

        Settings compare by value, and earlier stages' outputs by identity. A bare array cannot be an input.
        """
        if stage not in self._latest or self._latest[stage][0] != inputs:
            self._latest[stage] = (inputs, stage(*inputs, **reporting))
        output: Output = self._latest[stage][1]
        return output
