"""Counts each person once, however many cases they have.

One of a person's cases stands for them in the denominators, and one of their calls for each change. The tallies sum
those calls. They are changed in the transaction that changes the cases, so they are never behind.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection, bindparam, func, or_, select

from cghdesk.model.laboratory import SAME_CHANGE
from cghdesk.storage.laboratory.engines import upsert
from cghdesk.storage.laboratory.rows import Row, person_of, sight_of
from cghdesk.storage.laboratory.tables import calls, cases, designs, sights, tallies

_TALLIED = [column.name for column in tallies.primary_key]


def related_cases(connection: Connection, rows: Collection[Row]) -> list[Row]:
    """Every stored case whose person may change, or gain or lose a case, when these are stored or erased."""
    identifiers = {row["identifier_key"] for row in rows} - {""}
    is_near = or_(cases.c.key.in_([row["key"] for row in rows]), cases.c.identifier_key.in_(identifiers))
    people = {row["person"] for row in rows} | set(connection.scalars(select(cases.c.person).where(is_near)))
    return [dict(row) for row in connection.execute(select(cases).where(cases.c.person.in_(people))).mappings()]


def name_people(rows: Collection[Row]) -> None:
    """A case without a patient ID takes that of another case with its identifier."""
    patients: dict[str, str] = {}
    for row in sorted(rows, key=lambda row: row["patient_key"]):
        if row["identifier_key"] and row["patient_key"]:
            patients.setdefault(row["identifier_key"], row["patient_key"])
    for row in rows:
        row["person"] = person_of(row, row["patient_key"] or patients.get(row["identifier_key"], ""))


def choose_counted(connection: Connection, case_rows: Collection[Row], call_rows: Iterable[Row]) -> None:
    """Sets `counted_sight` in all. The finest array stands for a person, and the gravest class for a change."""
    calls_by_case = defaultdict(list)
    for call in call_rows:
        calls_by_case[call["case_id"]].append(call)
    groups = defaultdict(list)
    for row in case_rows:
        row["counted_sight"] = None
        if row["sight_id"] is not None:
            groups[row["person"], row["build"], row["kind"]].append(row)
    fineness = _fineness(connection, {row["sight_id"] for group in groups.values() if group[1:] for row in group})
    for group in groups.values():
        finest = max(group, key=lambda row: (fineness.get(row["sight_id"], ()), row["key"]))
        finest["counted_sight"] = finest["sight_id"]
        _count_once([call for row in group for call in calls_by_case[row["id"]]], finest["sight_id"])


def _fineness(connection: Connection, sight_ids: Collection[int]) -> dict[int, tuple[float, ...]]:
    """The most probes, then the fewest blind regions, then the least noise."""
    probes = {row.digest: row.probes for row in connection.execute(select(designs))}
    fineness: dict[int, tuple[float, ...]] = {}
    for sight_id, text in connection.execute(select(sights.c.id, sights.c.sight).where(sights.c.id.in_(sight_ids))):
        sight = sight_of(text)
        fineness[sight_id] = (probes.get(sight.design, 0), -len(sight.blind), -sight.noise, -sight.least_size)
    return fineness


def _count_once(of_person: Sequence[Row], sight_id: int) -> None:
    """Of a person's calls of one change, only the first by rank gets a `counted_sight`."""
    counted: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for call in sorted(of_person, key=lambda call: (call["rank"], call["start"], call["end"])):
        others = counted[call["chrom"], call["direction"]]
        is_repeat = any(_is_same_change(call, other) for other in others)
        call["counted_sight"] = None if is_repeat else sight_id
        if not is_repeat:
            others.append(call)


def _is_same_change(one: Row, other: Row) -> bool:
    overlap = min(one["end"], other["end"]) - max(one["start"], other["start"])
    return bool(overlap >= SAME_CHANGE * max(one["end"] - one["start"], other["end"] - other["start"]))


def read_calls(connection: Connection, case_ids: Collection[int]) -> list[Row]:
    return [dict(row) for row in connection.execute(select(calls).where(calls.c.case_id.in_(case_ids))).mappings()]


def add_to_tallies(connection: Connection, case_ids: Collection[int], sign: int) -> None:
    """Adds the cases' counted calls as they are stored, or with -1 takes them away."""
    columns = [calls.c[name] for name in _TALLIED]
    sums = (
        select(*columns, bindparam("sign", sign, literal_execute=True) * func.count())
        .where(calls.c.case_id.in_(case_ids), calls.c.counted_sight.is_not(None))
        .group_by(*columns)
    )
    insert = upsert(connection, tallies).from_select([*_TALLIED, "people"], sums)
    people = tallies.c.people + insert.excluded.people
    connection.execute(insert.on_conflict_do_update(index_elements=_TALLIED, set_={"people": people}))
    if sign < 0:
        connection.exec_driver_sql("DELETE FROM tallies WHERE people = 0")
