"""Finds cases: by a change, a region, an identifier, a family, a stage or a design."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, or_, select

from cghdesk.model.calls import Call
from cghdesk.model.laboratory import CaseIdentity, LabCase, Match, Matches, Stage
from cghdesk.model.regions import Region
from cghdesk.model.words import identifier_key
from cghdesk.storage.laboratory.counting import (
    change_parameters,
    is_of_other_parent,
    is_same_change_in,
    read_own_person,
)
from cghdesk.storage.laboratory.rows import call_of, case_of, sight_of
from cghdesk.storage.laboratory.tables import calls, cases, sights

Condition = ColumnElement[bool]
_CALL_COLUMNS = [column for column in calls.c if column.name not in cases.c]


def _calls_where(
    connection: Connection,
    conditions: Sequence[Condition],
    most: int,
    parameters: dict[str, Any] | None = None,
    own_ids: Collection[int] = (),
) -> Matches:
    """The gravest class first, then those with a comment, and then the latest to be added."""
    first = select(calls.c.case_id, calls.c.number).where(*conditions)
    order = (calls.c.rank, calls.c.case_id.desc(), calls.c.number)
    listed = first.order_by(*order).limit(most).subquery()
    joined = listed.join(calls, (calls.c.case_id == listed.c.case_id) & (calls.c.number == listed.c.number))
    query = select(cases, *_CALL_COLUMNS).select_from(joined.join(cases, cases.c.id == calls.c.case_id))
    rows = connection.execute(query.order_by(*order), parameters).mappings().all()
    total = len(rows)
    if total == most:
        total = connection.execute(select(func.count()).select_from(calls).where(*conditions), parameters).scalar_one()
    return Matches(tuple(Match(case_of(row), call_of(row), row["id"] in own_ids) for row in rows), total)


def with_change(connection: Connection, identity: CaseIdentity, call: Call, most: int) -> Matches:
    """The other cases of the same build and kind."""
    own_id = connection.scalar(select(cases.c.id).where(cases.c.key == identity.key)) or 0
    conditions = [*is_same_change_in(calls), calls.c.case_id != own_id, ~is_of_other_parent(call)]
    own_ids = read_own_person(connection, identity).case_ids
    return _calls_where(connection, conditions, most, change_parameters(identity, call), own_ids)


def in_region(connection: Connection, build: str, region: Region, most: int) -> Matches:
    """The calls that touch it, in any kind of sample."""
    conditions = [calls.c.build == build, calls.c.chrom == region.chrom]
    return _calls_where(connection, [*conditions, calls.c.start < region.end, calls.c.end > region.start], most)


def builds(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(sights.c.build).distinct()))


def _cases_where(connection: Connection, *conditions: Condition, most: int | None = None) -> list[LabCase]:
    """The latest first."""
    query = select(cases).where(*conditions).order_by(cases.c.date.desc(), cases.c.id.desc()).limit(most)
    return [case_of(row) for row in connection.execute(query).mappings()]


def named(connection: Connection, text: str, most: int) -> list[LabCase]:
    """By their identifier, their patient's ID or their sample's name, with their calls."""
    key = identifier_key(text)
    is_named = or_(cases.c.identifier_key == key, cases.c.patient_key == key, cases.c.name_key == key)
    return whole(connection, [case.key for case in _cases_where(connection, is_named, most=most)]) if key else []


def with_keys(connection: Connection, keys: Collection[str]) -> list[LabCase]:
    return _cases_where(connection, cases.c.key.in_(keys))


def sources(connection: Connection) -> list[tuple[str, str, str]]:
    """Each case's project, or the digest of its file of old calls, with its key and its label."""
    query = select(cases.c.project, cases.c.sample, cases.c.key, cases.c.identifier, cases.c.name)
    rows = connection.execute(query)
    return [(project or file, key, identifier or name) for project, file, key, identifier, name in rows]


def in_family(connection: Connection, family: str) -> list[LabCase]:
    return _cases_where(connection, cases.c.family == family) if family else []


def at_stage(connection: Connection, stage: Stage, most: int) -> Matches:
    is_wanted = cases.c.stage == stage.value
    total = connection.execute(select(func.count()).select_from(cases).where(is_wanted)).scalar_one()
    return Matches(tuple(map(Match, _cases_where(connection, is_wanted, most=most))), total)


def design_names(connection: Connection) -> dict[tuple[str, str], int]:
    """The number of cases, by design and kind. Old calls have no design."""
    columns = (cases.c.design_name, cases.c.kind)
    rows = connection.execute(select(*columns, func.count()).where(cases.c.design_name != "").group_by(*columns))
    return {(name, kind): number for name, kind, number in rows}


def on_design(connection: Connection, design_name: str, kind: str, most: int) -> list[LabCase]:
    return _cases_where(connection, cases.c.design_name == design_name, cases.c.kind == kind, most=most)


def count_cases(connection: Connection) -> int:
    return int(connection.execute(select(func.count()).select_from(cases)).scalar_one())


def all_keys(connection: Connection) -> list[str]:
    """In the order in which they were added."""
    return list(connection.scalars(select(cases.c.key).order_by(cases.c.id)))


def whole(connection: Connection, keys: Sequence[str]) -> list[LabCase]:
    """With their sights and their calls, in the order given."""
    query = select(cases, sights.c.sight).outerjoin(sights, sights.c.id == cases.c.sight_id)
    rows = {row["key"]: row for row in connection.execute(query.where(cases.c.key.in_(keys))).mappings()}
    by_case: dict[int, list[Any]] = {row["id"]: [] for row in rows.values()}
    of_cases = select(calls).where(calls.c.case_id.in_(by_case)).order_by(calls.c.case_id, calls.c.number)
    for call in connection.execute(of_cases).mappings():
        by_case[call["case_id"]].append(call_of(call))
    return [
        replace(case_of(row), sight=sight_of(row["sight"]) if row["sight"] else None, calls=tuple(by_case[row["id"]]))
        for row in filter(None, map(rows.get, keys))
    ]
