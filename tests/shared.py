"""The real arrays and genome packs, which lie outside the project in ../shared."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent.parent / "shared"


def shared(relative):
    """A path under ../shared. Without it the test is skipped, or fails in CI."""
    path = ROOT / relative
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"../shared/{relative} is missing")
    return path
