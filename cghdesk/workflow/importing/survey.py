"""A first look at the files of an import, before the user is asked about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, silent
from cghdesk.workflow.importing.answers import PendingImport
from cghdesk.workflow.importing.items import Refused
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.preferences import Preferences


@dataclass(frozen=True)
class Survey:
    arrivals: list[PendingImport]  # with the answers that were remembered for their designs
    refused: list[Refused]


def survey_files(paths: Sequence[Path], preferences: Preferences, progress: Progress = silent) -> Survey:
    """Raises InputError when nothing can be read, for then there is nothing to ask."""
    plan = plan_import(paths)
    arrivals = []
    refused = []
    for number, entry in enumerate(plan):
        progress(number / len(plan), "Looking at the files")
        if isinstance(entry, Refused):
            refused.append(entry)
        else:
            arrivals.append(PendingImport(entry).peek().recall(preferences))
    if all(arrival.problem for arrival in arrivals):
        problems = [arrival.problem for arrival in arrivals] + [entry.message for entry in refused]
        raise InputError("\n".join(problems) or "There is no file to import.")
    return Survey(arrivals, refused)
