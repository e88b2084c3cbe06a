"""Reads how many people have a change, and what their arrays could have shown, without a sample's own person."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import BigInteger, ColumnElement, Connection, Table, bindparam, false, func, select

from cghdesk.model.calls import Call, disomy_code
from cghdesk.model.laboratory import SAME_CHANGE, CaseIdentity, EarlierCalls, LabCall, Sight, Tally, is_same_change
from cghdesk.model.review import HARMFUL_CLASSES
from cghdesk.storage.laboratory import people
from cghdesk.storage.laboratory.rows import call_of, identity_row, sight_of
from cghdesk.storage.laboratory.tables import calls, cases, sights, tallies


@dataclass(frozen=True)
class OwnPerson:
    """What the database has of the person whom a sample is from."""

    case_ids: set[int]
    counted_sights: list[int]
    counted_calls: list[tuple[int, LabCall]]  # each with its counted sight
    harmful_in_repeats: list[LabCall]


def read_own_person(connection: Connection, identity: CaseIdentity) -> OwnPerson:
    """The sample may be stored under another person than its present details give, and then both are its own."""
    own = identity_row(identity)
    related = people.related_cases(connection, [own])
    others = [row for row in related if row["key"] != identity.key]
    stored_people = {row["key"]: row["person"] for row in related}
    people.name_people([own, *others])
    names = {stored_people[row["key"]] for row in others if row["person"] == own["person"]}
    names.add(stored_people.get(identity.key, ""))
    rows = [
        row
        for row in related
        if stored_people[row["key"]] in names and (row["build"], row["kind"]) == (identity.build, identity.kind)
    ]
    repeats = {row["id"] for row in rows if row["key"] != identity.key}
    case_ids = {row["id"] for row in rows}
    call_rows = people.read_calls(connection, case_ids)
    return OwnPerson(
        case_ids=case_ids,
        counted_sights=[row["counted_sight"] for row in rows if row["counted_sight"]],
        counted_calls=[(row["counted_sight"], call_of(row)) for row in call_rows if row["counted_sight"]],
        harmful_in_repeats=[
            call_of(row) for row in call_rows if row["case_id"] in repeats and row["classification"] in HARMFUL_CLASSES
        ],
    )


def read_sights(connection: Connection, build: str, kind: str) -> dict[int, tuple[Sight, int]]:
    """Each sight that stands for somebody, with their number."""
    counted = select(cases.c.counted_sight, func.count()).group_by(cases.c.counted_sight)
    numbers = {row[0]: row[1] for row in connection.execute(counted)}
    rows = connection.execute(select(sights.c.id, sights.c.sight).where(sights.c.build == build, sights.c.kind == kind))
    return {sight_id: (sight_of(text), numbers[sight_id]) for sight_id, text in rows if sight_id in numbers}


def is_same_change_in(table: Table) -> list[ColumnElement[bool]]:
    """`is_same_change`, for the parameters that `change_parameters` gives.

    The overlap is the least of four differences between an end and a start, so each of them must be large enough.
    """
    start, end, least, largest, first, last = (
        bindparam(name, type_=BigInteger)
        for name in ("from_base", "to_base", "least", "largest", "first_start", "last_start")
    )
    size = table.c.end - table.c.start
    times = round(1 / SAME_CHANGE)
    return [
        table.c.build == bindparam("of_build"),
        table.c.kind == bindparam("of_kind"),
        table.c.chrom == bindparam("on_chrom"),
        table.c.direction == bindparam("of_direction"),
        table.c.start.between(first, last),
        size.between(least, largest),
        table.c.end - start >= least,
        times * (table.c.end - start) >= size,
        times * (end - table.c.start) >= size,
    ]


def change_parameters(identity: CaseIdentity, call: Call) -> dict[str, Any]:
    least = int(np.ceil(SAME_CHANGE * call.size))
    largest = int(call.size / SAME_CHANGE)
    return {
        "of_build": identity.build,
        "of_kind": identity.kind.value,
        "on_chrom": call.chrom,
        "of_direction": call.direction.value,
        "from_base": call.start,
        "to_base": call.end,
        "least": least,
        "largest": largest,
        "first_start": call.end - largest,
        "last_start": call.end - least,
    }


def is_of_other_parent(call: Call) -> ColumnElement[bool]:
    """Disomy of the other parent is another disorder, or none, and so is no precedent."""
    if not call.uniparental_code:
        return false()
    is_maternal = call.uniparental_code == disomy_code(is_maternal=True)
    return calls.c.inheritance == disomy_code(is_maternal=not is_maternal)


_TALLY = (tallies.c.counted_sight, tallies.c.classification, tallies.c.is_extreme)
_CARRIERS = select(*_TALLY, func.sum(tallies.c.people)).where(*is_same_change_in(tallies)).group_by(*_TALLY)


def read_carriers(connection: Connection, identity: CaseIdentity, call: Call, own: OwnPerson) -> Counter[Tally]:
    rows = connection.execute(_CARRIERS, change_parameters(identity, call)).all()
    carriers = Counter({Tally(*tally): int(number) for *tally, number in rows})
    for sight_id, other in own.counted_calls:
        if other.direction is call.direction and is_same_change(call, other):
            carriers[Tally(sight_id, other.classification, other.is_extreme)] -= 1
    if call.uniparental_code:  # the tallies do not hold the parent
        query = select(calls.c.counted_sight, calls.c.classification, calls.c.is_extreme).where(
            *is_same_change_in(calls),
            is_of_other_parent(call),
            calls.c.counted_sight.is_not(None),
            calls.c.case_id.not_in(own.case_ids),
        )
        carriers.subtract(Tally(*row) for row in connection.execute(query, change_parameters(identity, call)))
    return +carriers


def read_chromosome(connection: Connection, identity: CaseIdentity, chrom: str) -> EarlierCalls:
    """Every distinct call of the other people."""
    columns = (tallies.c.start, tallies.c.end, tallies.c.direction, tallies.c.classification)
    is_wanted = (tallies.c.build == identity.build, tallies.c.kind == identity.kind.value, tallies.c.chrom == chrom)
    rows = connection.execute(select(*columns, func.sum(tallies.c.people)).where(*is_wanted).group_by(*columns))
    numbers = Counter({tuple(row[:-1]): int(row[-1]) for row in rows})
    for _, call in read_own_person(connection, identity).counted_calls:
        if call.chrom == chrom:
            numbers[call.start, call.end, call.direction.value, call.classification] -= 1
    return EarlierCalls.of(chrom, +numbers)
