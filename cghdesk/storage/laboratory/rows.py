"""The way between the model's cases and calls, and the database's rows."""

import json
from dataclasses import fields
from typing import Any

import msgspec
from sqlalchemy import RowMapping

from cghdesk.model.calls import Direction
from cghdesk.model.laboratory import LAB_CLASSES, CaseIdentity, LabCall, LabCase, Sight, Stage
from cghdesk.model.presets import EMBRYO_KINDS, SampleKind
from cghdesk.model.words import identifier_key

Row = dict[str, Any]
_PLAIN_FIELDS = [field.name for field in fields(LabCase) if field.name not in ("metrics", "sight", "calls")]
_CLASS_RANKS = {name: 2 * place for place, name in enumerate(LAB_CLASSES)}  # a call with no comment gets 1 more


def identity_row(identity: CaseIdentity) -> Row:
    """With the person that it is of, as far as the case alone can tell."""
    row = {
        "key": identity.key,
        "kind": identity.kind.value,
        "identifier_key": identifier_key(identity.identifier),
        "patient_key": identifier_key(identity.patient_id),
    }
    return row | {"person": person_of(row, row["patient_key"])}


def person_of(row: Row, patient_key: str) -> str:
    """The embryos of a cycle often share their mother's numbers, so each stands for itself."""
    if row["kind"] in EMBRYO_KINDS or not (patient_key or row["identifier_key"]):
        return f"case {row['key']}"
    return f"patient {patient_key}" if patient_key else f"sample {row['identifier_key']}"


def case_row(case: LabCase) -> Row:
    row = {name: getattr(case, name) for name in _PLAIN_FIELDS} | identity_row(case)
    return row | {"stage": case.stage.value, "metrics": json.dumps(case.metrics), "name_key": identifier_key(case.name)}


def case_of(row: RowMapping) -> LabCase:
    """Without its sight and its calls."""
    plain: Row = {name: row[name] for name in _PLAIN_FIELDS}
    plain |= {"kind": SampleKind(row["kind"]), "stage": Stage(row["stage"])}
    return LabCase(**plain, metrics=json.loads(row["metrics"]))


def call_row(call: LabCall, number: int, case: Row) -> Row:
    return {
        "case_id": case["id"],
        "number": number,
        "build": case["build"],
        "kind": case["kind"],
        "chrom": call.chrom,
        "direction": call.direction.value,
        "start": call.start,
        "end": call.end,
        "copies": call.copies,
        "is_mosaic": call.is_mosaic,
        "is_extreme": call.is_extreme,
        "classification": call.classification,
        "inheritance": call.inheritance,
        "comment": call.comment,
        "rank": _CLASS_RANKS[call.classification] + (not call.comment),
        "counted_sight": None,
    }


def call_of(row: Row | RowMapping) -> LabCall:
    return LabCall(
        row["chrom"],
        row["start"],
        row["end"],
        direction=Direction(row["direction"]),
        copies=row["copies"],
        is_mosaic=row["is_mosaic"],
        classification=row["classification"],
        inheritance=row["inheritance"],
        comment=row["comment"],
    )


def sight_text(sight: Sight) -> str:
    return msgspec.json.encode(sight).decode()


def sight_of(text: str) -> Sight:
    return msgspec.json.decode(text, type=Sight)
