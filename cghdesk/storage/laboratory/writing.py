"""Adds, replaces and erases cases, within a writer's transaction. Doing any of it twice is as doing it once."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, func, select

from cghdesk.model.laboratory import LabCase, ProbePlaces, Stage
from cghdesk.storage.laboratory import people
from cghdesk.storage.laboratory.designs import store_sights
from cghdesk.storage.laboratory.engines import load_rows, upsert
from cghdesk.storage.laboratory.rows import Row, call_row, case_of, case_row
from cghdesk.storage.laboratory.tables import calls, cases, erasures


@dataclass
class Added:
    new: int = 0
    replaced: int = 0
    outdated: list[str] = field(default_factory=list)  # labels: the database has a later state, or an erasure


def add_cases(connection: Connection, offered: Sequence[LabCase], places: Mapping[str, ProbePlaces]) -> Added:
    """`places` has their designs, by digest."""
    keys = [case.key for case in offered]
    erased = connection.execute(select(erasures).where(erasures.c.key.in_(keys)))
    erased_at = {row.key: row.erased_at for row in erased}
    rows = connection.execute(select(cases).where(cases.c.key.in_(keys))).mappings()
    latest = {row["key"]: case_of(row) for row in rows}
    added = Added()
    wanted = {}
    for case in offered:
        old = latest.get(case.key)
        if case.recorded_at <= erased_at.get(case.key, "") or (old and not _supersedes(case, old)):
            added.outdated.append(case.label)
            continue
        added.new += old is None
        added.replaced += old is not None
        if old and old.signed_at and not case.signed_at:
            # What was signed stands until it is amended.
            progress = {"stage": case.stage.value, "revision": case.revision}
            connection.execute(cases.update().where(cases.c.key == case.key).values(progress))
        else:
            latest[case.key] = wanted[case.key] = case
    _replace_cases(connection, wanted.keys(), list(wanted.values()), places)
    return added


def _supersedes(new: LabCase, old: LabCase) -> bool:
    """Whether a record is to replace the stored one. Records arrive late, twice, and from copies of a project.

    Each copy counts its own revisions, so between two signatures only their times can decide.
    """
    is_same_signature = new.signed_at == old.signed_at
    if new.sample == old.sample and (is_same_signature or new.stage is Stage.REOPENED):
        return new.revision > old.revision or (new.revision, new.stage) == (old.revision, old.stage)
    return new.signed_at >= old.signed_at


def relocate(connection: Connection, keys: Collection[str], project: str) -> None:
    connection.execute(cases.update().where(cases.c.key.in_(keys)).values(project=project))


def erase_cases(connection: Connection, keys: Collection[str], time: str) -> None:
    """Only their keys stay, which are digests."""
    _replace_cases(connection, keys, [], {})
    note_erasures(connection, dict.fromkeys(keys, time))


def note_erasures(connection: Connection, times: Mapping[str, str]) -> None:
    """Of two erasures of one case, the later holds."""
    for key, time in times.items():
        insert = upsert(connection, erasures).values(key=key, erased_at=time)
        is_later = erasures.c.erased_at < time
        connection.execute(
            insert.on_conflict_do_update(index_elements=["key"], set_={"erased_at": time}, where=is_later)
        )


def _replace_cases(
    connection: Connection, keys: Collection[str], incoming: Sequence[LabCase], places: Mapping[str, ProbePlaces]
) -> None:
    """Takes out the cases of these keys and puts in others. Every case of the same people is then stored anew."""
    new_cases, new_calls = _rows_for(connection, incoming, places)
    outgoing = [dict(row) for row in connection.execute(select(cases).where(cases.c.key.in_(keys))).mappings()]
    related = people.related_cases(connection, [*outgoing, *new_cases])
    kept = [row for row in related if row["key"] not in keys]
    case_rows = [*kept, *new_cases]
    call_rows = [*people.read_calls(connection, [row["id"] for row in kept]), *new_calls]
    if related_ids := [row["id"] for row in related]:
        people.add_to_tallies(connection, related_ids, sign=-1)
        connection.execute(calls.delete().where(calls.c.case_id.in_(related_ids)))
        connection.execute(cases.delete().where(cases.c.id.in_(related_ids)))
    people.name_people(case_rows)
    people.choose_counted(connection, case_rows, call_rows)
    load_rows(connection, cases, case_rows)
    load_rows(connection, calls, call_rows)
    people.add_to_tallies(connection, [row["id"] for row in case_rows], sign=1)


def _rows_for(
    connection: Connection, incoming: Sequence[LabCase], places: Mapping[str, ProbePlaces]
) -> tuple[list[Row], list[Row]]:
    sight_ids = store_sights(connection, incoming, places)
    last_id = connection.scalar(select(func.max(cases.c.id))) or 0
    case_rows = []
    call_rows = []
    for case_id, case in enumerate(incoming, last_id + 1):
        sight_id = sight_ids[case.build, case.kind.value, case.sight] if case.sight else None
        row = case_row(case) | {"id": case_id, "sight_id": sight_id}
        case_rows.append(row)
        call_rows += [call_row(call, number, row) for number, call in enumerate(case.calls)]
    return case_rows, call_rows
