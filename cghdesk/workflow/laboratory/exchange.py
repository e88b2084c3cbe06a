"""Keeps this computer and the laboratory's database in step, and moves from one database to another."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from cghdesk.model.errors import Cancelled, CghError, LaboratoryError, SettingsError
from cghdesk.model.laboratory import LabCase, ProbePlaces, SettingVersion, Stage
from cghdesk.model.progress import Progress, silent
from cghdesk.workflow import startup
from cghdesk.workflow.laboratory import own_files
from cghdesk.workflow.laboratory.link import Address, Laboratory, current_laboratory, remember_laboratory

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from cghdesk.storage.laboratory.database import LabDatabase


_LEAVING_SECONDS = 3


@dataclass(frozen=True, kw_only=True)
class LabStatus:
    stamp: int = 0  # it rises with every change to the database
    problem: str = ""  # why it cannot be read
    refusal: str = ""  # why what waits could not be stored
    waiting: int = 0  # cases
    has_new_settings: bool = False


def _stamp_and_settings(connection: "Connection") -> tuple[int, list[SettingVersion]]:
    return startup.lab_database.stamp_of(connection), startup.lab_versions.newest_versions(connection)


def fetch_settings(laboratory: Laboratory, progress: Progress = silent) -> LabStatus:
    """It only reads the database. While that is away, the copies from the last time serve."""
    try:
        stamp, newest = laboratory.read(_stamp_and_settings, (0, []), progress)
    except LaboratoryError as error:
        return LabStatus(problem=str(error), waiting=laboratory.outbox.waiting_cases)
    has_new = not laboratory.is_own and own_files.take_newest(laboratory, newest)
    return LabStatus(stamp=stamp, waiting=laboratory.outbox.waiting_cases, has_new_settings=has_new)


def synchronise(laboratory: Laboratory, progress: Progress = silent) -> LabStatus:
    """Upgrades an old schema, stores what waits, and fetches the settings. A role that may only read gets those too."""
    try:
        if not laboratory.is_unused:
            laboratory.set_up(progress)
    except LaboratoryError as error:
        laboratory.problem = str(error)
        return LabStatus(problem=str(error), waiting=laboratory.outbox.waiting_cases)
    try:
        _deliver(laboratory, progress)
    except LaboratoryError as error:
        return replace(fetch_settings(laboratory, progress), refusal=str(error))
    return fetch_settings(laboratory, progress)


def deliver_before_leaving(laboratory: Laboratory) -> None:
    """A short last try, so that a case which was just signed reaches its checker."""
    deadline = time.monotonic() + _LEAVING_SECONDS

    def stop_when_late(done: float, step: str) -> None:
        if time.monotonic() > deadline:
            raise Cancelled

    with suppress(Cancelled, CghError, OSError):
        if not (laboratory.outbox.is_empty or laboratory.problem):
            _deliver(laboratory, stop_when_late)


def _deliver(laboratory: Laboratory, progress: Progress) -> None:
    outbox = laboratory.outbox
    if laboratory.is_own:
        own_files.note_own_files(laboratory, laboratory.read(_stamp_and_settings, (0, []), progress)[1])
    if laboratory.is_unused and not outbox.is_empty:
        laboratory.set_up(progress, create=True)
    for path, setting in outbox.settings():
        laboratory.write(partial(startup.lab_versions.add_version, setting=setting), progress)
        path.unlink(missing_ok=True)
    for path, case, places in outbox.cases():
        laboratory.write(partial(_store_case, case, places), progress)
        path.unlink(missing_ok=True)


def _store_case(case: LabCase, places: ProbePlaces, connection: "Connection") -> None:
    """Reopening changes the stage of a case, and adds none."""
    if case.stage is not Stage.REOPENED or startup.lab_searching.with_keys(connection, [case.key]):
        startup.lab_writing.add_cases(connection, [case], {case.sight.design: places} if case.sight else {})


def join_laboratory(address: Address, progress: Progress = silent) -> LabStatus:
    """Uses this database from now on, if it can be reached. A new file or an empty database is set up."""
    laboratory = Laboratory(address)
    laboratory.set_up(progress, create=True)
    status = synchronise(laboratory, progress)
    remember_laboratory(laboratory)
    return status


def move_laboratory(address: Address, progress: Progress = silent) -> int:
    """Copies all of the present database there, and uses that from now on. Gives the number of cases."""
    source = current_laboratory()
    target = Laboratory(address)
    if address.place == source.address.place:
        raise SettingsError(f"The laboratory's database is {address} already.")
    if source.is_unused:
        source.set_up(progress, create=True)
    status = synchronise(source, progress)
    if status.problem or status.refusal:
        raise LaboratoryError(status.problem or status.refusal)
    target.set_up(progress, create=True)
    done = 0.0
    is_wanted = True

    def note(share: float, step: str) -> None:
        nonlocal done
        done = share
        if not is_wanted:
            raise Cancelled

    def copy(old: "LabDatabase") -> int:
        return startup.lab_copying.copy_laboratory(old, target.database, note)

    try:
        cases = source.run_with_timeout(copy, lambda *_: progress(done, "Copying the cases"), math.inf)
    finally:
        is_wanted = False
    synchronise(target, progress)
    remember_laboratory(target)
    return cases
