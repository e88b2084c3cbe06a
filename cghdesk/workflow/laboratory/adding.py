"""Puts whole projects, and files of old calls, into the laboratory's database."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from cghdesk.formats.old_calls import read_old_calls
from cghdesk.formats.old_calls.listing import CallListing
from cghdesk.formats.text.failures import errors_name_file, file_access
from cghdesk.model.anonymous import without_person
from cghdesk.model.errors import InputError, LaboratoryError, ProjectError
from cghdesk.model.history import in_utc
from cghdesk.model.laboratory import LabCase, ProbePlaces, Sight
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import digest_of
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.regions import size_text
from cghdesk.model.words import counted, first_few, identifier_key
from cghdesk.storage.project import Project
from cghdesk.storage.tables import PROJECT_SUFFIX, is_project_file
from cghdesk.workflow import startup
from cghdesk.workflow.laboratory.exchange import synchronise
from cghdesk.workflow.laboratory.link import WRITING_SECONDS, Laboratory, current_laboratory
from cghdesk.workflow.laboratory.records import record_of, why_left_out

USUAL_RESOLUTION = 400_000  # bases: what the guidelines ask of any constitutional array
_RESOLUTIONS = (1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000, USUAL_RESOLUTION)
_SMALL_CALLS = 10  # %; so many of a file's calls may be of targeted genes, or of luck
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")  # 01/02/2019 is another day in another country
_NAMED_COLUMNS = 20
_NAMED = 5  # cases in a notice
_CASES_AT_ONCE = 500
_CALLS_AT_ONCE = 10_000  # other workstations wait while one writes


@dataclass(frozen=True, kw_only=True)
class OldCallFacts:
    """What a file of old calls may not say itself."""

    build: str = ""
    kind: SampleKind = SampleKind.CONSTITUTIONAL
    resolution: int = 0  # the smallest change that those arrays showed, in bases; 0 takes it from the calls


@dataclass
class Additions:
    new: int = 0
    replaced: int = 0
    left_out: Counter[str] = field(default_factory=Counter)  # samples, by the reason
    notices: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # of files that gave nothing

    @property
    def text(self) -> str:
        parts = [
            f"Added {counted(self.new, 'case')}",
            f"{self.replaced:,} there already, and brought up to date" if self.replaced else "",
        ]
        parts += [f"left out {number:,} {reason}" for reason, number in self.left_out.items() if number]
        return "; ".join(filter(None, parts)) + "."


def is_project(path: Path) -> bool:
    with errors_name_file(path), file_access():
        return path.suffix.lower() == PROJECT_SUFFIX or is_project_file(path)


def add_files(paths: Sequence[Path], facts: OldCallFacts, progress: Progress = silent) -> Additions:
    """Projects, files of old calls, and folders that hold projects. A bad file costs no other."""
    laboratory = _ready(progress)
    additions = Additions()
    files = _with_projects_of_folders(paths, additions)
    listings = {}
    keys_by_file = {}
    for number, path in enumerate(files):
        share = portion(progress, number / len(files) / 2, (number + 1) / len(files) / 2)
        share(0, f"Reading {path.name}")
        try:
            if is_project(path):
                with closing(Project.open(path, read_only=True)) as project:
                    keys_by_file[project.path] = _add_project(laboratory, project, additions, share)
            else:
                listings[path.resolve()] = read_old_calls(path, facts.build, share)
        except (InputError, ProjectError) as error:
            additions.failures.append(str(error))
    if listings:
        keys_by_file |= _add_old_calls(laboratory, listings, facts, additions, portion(progress, 0.5, 1))
    _note_unlisted(laboratory, keys_by_file, additions, progress)
    if additions.new + additions.replaced >= _CASES_AT_ONCE:
        laboratory.run_with_timeout(lambda database: database.tidy(), progress, WRITING_SECONDS)
    return additions


def _ready(progress: Progress) -> Laboratory:
    """What waits goes in first, so that it cannot come after a later state of its case."""
    laboratory = current_laboratory()
    laboratory.set_up(progress, create=True)
    if problem := synchronise(laboratory, progress).problem:
        raise LaboratoryError(problem)
    return laboratory


def _with_projects_of_folders(paths: Iterable[Path], additions: Additions) -> list[Path]:
    """Any other file in a folder may be an array, or a project's own export."""
    files = []
    for path in paths:
        found = sorted(path.rglob(f"[!.]*{PROJECT_SUFFIX}")) if path.is_dir() else [path]
        if not found:
            additions.failures.append(f"{path.name}: The folder holds no project. Name files of old calls one by one.")
        files += found
    return files


def _add_project(laboratory: Laboratory, project: Project, additions: Additions, progress: Progress) -> set[str]:
    """Gives the keys of its cases."""
    samples = list(project.samples.values())
    additions.left_out.update(filter(None, map(why_left_out, samples)))
    cases = []
    designs = {}
    for sample in (sample for sample in samples if not why_left_out(sample)):
        progress(0, f"Reading {project.path.name}")
        case, places = record_of(sample, project)
        cases.append(case)
        if case.sight:
            designs[case.sight.design] = places
    if without_build := sum(not case.build for case in cases):
        additions.notices.append(
            f"{project.path.name}: {counted(without_build, 'sample')} with no build will count nowhere."
        )
    _store(laboratory, cases, designs, additions, progress)
    return {case.key for case in cases}


def _add_old_calls(
    laboratory: Laboratory,
    listings: Mapping[Path, CallListing],
    facts: OldCallFacts,
    additions: Additions,
    progress: Progress,
) -> dict[Path, set[str]]:
    """The files are taken together, for an archive may have one for each case. Gives the keys of each one's cases."""
    resolution = facts.resolution or _resolution_of(listings.values())
    by_file = {path: _old_cases(listing, str(path), facts.kind, resolution) for path, listing in listings.items()}
    cases = [case for of_file in by_file.values() for case in of_file]
    calls = sum(len(case.calls) for case in cases)
    classified = sum(bool(call.classification) for case in cases for call in case.calls)
    additions.notices.append(
        f"Old calls: {calls:,} of {counted(len(cases), 'case')}, {classified:,} with a class. "
        f"Their arrays are taken to have shown changes from {size_text(resolution)}."
    )
    left_out = sum((listing.left_out for listing in listings.values()), Counter[str]())
    additions.notices += [f"Left out {counted(lines, 'line')} {reason}." for reason, lines in left_out.items()]
    if unused := dict.fromkeys(title for listing in listings.values() for title in listing.unused_columns):
        additions.notices.append(f"These columns were not used: {first_few(list(unused), _NAMED_COLUMNS)}.")
    _store(laboratory, cases, {}, additions, progress)
    return {path: {case.key for case in of_file} for path, of_file in by_file.items()}


def _note_unlisted(
    laboratory: Laboratory, keys_by_file: Mapping[Path, set[str]], additions: Additions, progress: Progress
) -> None:
    """The cases that a file gave before, and has no more. They stay, for each month's may be written to one file."""
    paths = {source: path for path in keys_by_file for source in (str(path), digest_of(str(path)))}
    unlisted = defaultdict(list)
    for source, key, label in laboratory.read(lambda each: startup.lab_searching.sources(each), [], progress):
        if source in paths and key not in keys_by_file[paths[source]]:
            unlisted[paths[source]].append(label)
    for path, labels in unlisted.items():
        names = first_few(labels, _NAMED)
        additions.notices.append(f"{path.name} no longer has {names}. They stay in the database until you erase them.")


def _resolution_of(listings: Iterable[CallListing]) -> int:
    """A round size that nearly all of their calls reach."""
    sizes = [call.size for listing in listings for case in listing.cases.values() for call in case.calls]
    small = np.percentile(sizes, _SMALL_CALLS) if sizes else USUAL_RESOLUTION
    return max((size for size in _RESOLUTIONS if size <= small), default=_RESOLUTIONS[0])


def _old_cases(listing: CallListing, file: str, kind: SampleKind, resolution: int) -> list[LabCase]:
    """A case goes by its file too, so that another file with the same identifier adds to it, and replaces nothing."""
    recorded_at = in_utc()
    sight = Sight(least_size=resolution)
    cases: dict[str, LabCase] = {}
    for listed in listing.cases.values():
        key = digest_of(file, listed.build, identifier_key(listed.identifier))
        cases[key] = LabCase(
            key=key,
            build=listed.build,
            kind=kind,
            identifier=without_person(listed.identifier),
            patient_id=without_person(listed.patient_id),
            name=listed.name,
            sample=digest_of(file),
            recorded_at=recorded_at,
            date=listed.date[:10] if _ISO_DATE.match(listed.date) else "",
            sight=sight,
            calls=(*(cases[key].calls if key in cases else ()), *listed.calls),
        )
    return list(cases.values())


def _batches(cases: Sequence[LabCase]) -> Iterator[list[LabCase]]:
    batch: list[LabCase] = []
    calls = 0
    for case in cases:
        batch.append(case)
        calls += len(case.calls)
        if len(batch) == _CASES_AT_ONCE or calls >= _CALLS_AT_ONCE:
            yield batch
            batch = []
            calls = 0
    if batch:
        yield batch


def _store(
    laboratory: Laboratory,
    cases: Sequence[LabCase],
    designs: dict[str, ProbePlaces],
    additions: Additions,
    progress: Progress,
) -> None:
    done = 0
    for batch in _batches(cases):
        share = portion(progress, done / len(cases), done / len(cases))
        share(0, "Adding the cases")
        added = laboratory.write(partial(startup.lab_writing.add_cases, offered=batch, places=designs), share)
        additions.new += added.new
        additions.replaced += added.replaced
        if added.outdated:
            additions.left_out["of which the laboratory has a later state"] += len(added.outdated)
            additions.notices.append(f"Signed or changed later, in another copy: {first_few(added.outdated, _NAMED)}.")
        done += len(batch)
