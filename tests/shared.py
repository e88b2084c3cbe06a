"""The real arrays and genome packs, which lie outside the project in ../shared."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent.parent / "shared"
MISSING = "Missing from ../shared"  # how skip_summary.py knows these skips from others


def shared(relative):
    """A path under ../shared. Without it the test is skipped, or fails in CI.

    Call it from a test or a fixture, never while a module is imported.
    """
    path = ROOT / relative
    if not path.exists():
        reason = f"{MISSING}: {relative}"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return path
