"""Where the product finds its own files and keeps the user's."""

import os
from pathlib import Path

import platformdirs


def resource(*parts: str) -> Path:
    """A path under resources/, which lies beside the package in a checkout and inside it once installed."""
    package = Path(__file__).parent
    installed = package / "_resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)


def user_folder(*parts: str) -> Path:
    """A path in the user's data folder, which CGHDESK_HOME moves. Nothing is created."""
    return Path(os.environ.get("CGHDESK_HOME") or platformdirs.user_data_dir("cghdesk", False)).joinpath(*parts)
