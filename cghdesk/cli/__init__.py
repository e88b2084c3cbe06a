"""The `cghdesk` command."""

from cghdesk.cli.commands import main

__all__ = ["main"]
