"""Searching the laboratory's cases, the worklist, the QC trends, and erasing a case. All wait for the database."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from cghdesk.genome.catalogue import build_name, find_genome
from cghdesk.interpretation.places import find_place
from cghdesk.model.errors import InputError
from cghdesk.model.history import in_utc
from cghdesk.model.laboratory import LabCase, Match, Matches, Stage
from cghdesk.model.progress import Progress, silent
from cghdesk.model.regions import Region
from cghdesk.workflow import startup
from cghdesk.workflow.laboratory.earlier_cases import MOST_LISTED
from cghdesk.workflow.laboratory.link import WRITING_SECONDS, current_laboratory

if TYPE_CHECKING:
    from sqlalchemy import Connection

MOST_IN_TREND = 5000
_USUAL_BUILD = "hg19"  # by which a gene is known for one while the database is empty


def search_cases(text: str, build: str = "", most: int = MOST_LISTED, progress: Progress = silent) -> Matches:
    """The cases of this identifier, and the calls that touch this gene, band or position.

    Without a build, each is searched. Text that is none of these is refused, lest a slip be read as "never seen".
    """
    laboratory = current_laboratory()
    named = laboratory.read(lambda connection: startup.lab_searching.named(connection, text, most), [], progress)
    listed = [Match(replace(case, calls=()), call) for case in named for call in case.calls or (None,)]
    total = len(listed)
    builds = (
        [build_name(build)] if build else laboratory.read(lambda each: startup.lab_searching.builds(each), [], progress)
    )
    places = {name: place for name in builds or [_USUAL_BUILD] if (place := find_place(text, find_genome(name)))}
    if not named and not places:
        raise InputError(f"'{text.strip()[:60]}' is no gene, band or position, and no case has it as its identifier.")
    # A case may be called 7, which is also a chromosome.
    for name, place in places.items() if not (named and text.strip().isdecimal()) else ():
        found = laboratory.read(partial(_in_region, name, place, most), Matches(), progress)
        listed += found.listed
        total += found.total
    return Matches(tuple(listed), total)


def _in_region(build: str, region: Region, most: int, connection: "Connection") -> Matches:
    return startup.lab_searching.in_region(connection, build, region, most)


def cases_called(text: str, progress: Progress = silent) -> list[LabCase]:
    """By their identifier, their patient's ID or their sample's name."""
    return current_laboratory().read(lambda each: startup.lab_searching.named(each, text, MOST_LISTED), [], progress)


def count_cases(progress: Progress = silent) -> int:
    return current_laboratory().read(lambda connection: startup.lab_searching.count_cases(connection), 0, progress)


def worklist(stages: Sequence[Stage], progress: Progress = silent) -> Matches:
    """Of all projects. Within a stage, the latest come first."""

    def question(connection: "Connection") -> Matches:
        found = [startup.lab_searching.at_stage(connection, stage, MOST_LISTED) for stage in stages]
        return Matches(tuple(match for each in found for match in each.listed), sum(each.total for each in found))

    return current_laboratory().read(question, Matches(), progress)


def designs_with_qc(progress: Progress = silent) -> dict[tuple[str, str], int]:
    """The number of cases, by design and kind of sample."""
    return current_laboratory().read(lambda connection: startup.lab_searching.design_names(connection), {}, progress)


def qc_trend(design: str, kind: str, progress: Progress = silent) -> list[LabCase]:
    """The latest cases, failed ones too, in the order of their dates."""

    def question(connection: "Connection") -> list[LabCase]:
        return startup.lab_searching.on_design(connection, design, kind, MOST_IN_TREND)[::-1]

    return current_laboratory().read(question, [], progress)


def erase_cases(cases: Sequence[LabCase], progress: Progress = silent) -> None:
    """With their calls and comments. Their projects stay as they are."""
    laboratory = current_laboratory()
    keys = [case.key for case in cases]
    laboratory.write(partial(startup.lab_writing.erase_cases, keys=keys, time=in_utc()), progress)
    laboratory.run_with_timeout(lambda database: database.tidy(erased=True), progress, WRITING_SECONDS)
