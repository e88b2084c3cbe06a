"""The way between the model and the stored JSON. Everything passes through the schema, in both directions.

The text is made by the standard library, which keeps NaN and infinity, where msgspec's encoder would write null.
"""

import json
import zlib
from typing import Any, TypeVar

import msgspec

from cghdesk.model import reports
from cghdesk.model.history import Event, EventKind
from cghdesk.model.lab_tracks import LabTrack
from cghdesk.model.results import Summary
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.storage import schema
from cghdesk.storage.errors import NewerFormat
from cghdesk.storage.migrations import Record, migrations_from

Stored = TypeVar("Stored", bound=schema.Record)

_REPORT_PARTS: dict[type[reports.Part], type[schema.ReportPart]] = {
    reports.Letterhead: schema.Letterhead,
    reports.NewPage: schema.NewPage,
    reports.Signatures: schema.Signatures,
    reports.Heading: schema.Heading,
    reports.Paragraph: schema.Paragraph,
    reports.Facts: schema.Facts,
    reports.ReportTable: schema.ReportTable,
    reports.GenomeFigures: schema.GenomeFigures,
    reports.CallFigure: schema.CallFigure,
}
_MODEL_PARTS = {stored: model for model, stored in _REPORT_PARTS.items()}


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _to_plain(value: object) -> Any:
    """Lists, dictionaries and Python's own numbers in the place of dataclasses and numpy's."""
    return msgspec.to_builtins(value, enc_hook=lambda number: number.item())


def _to_text(plain: Record, record_type: type[schema.Record]) -> str:
    record = msgspec.convert(plain, record_type)
    return json.dumps(msgspec.to_builtins(record), separators=(",", ":"))


def _parse(text: str, stored_checksum: int) -> Record:
    if checksum(str(text)) != stored_checksum:
        raise ValueError("the record's checksum is wrong")
    plain: Record = json.loads(text)
    return plain


def _to_record(plain: Record, record_type: type[Stored]) -> Stored:
    """The checksum has shown the record to be sound, so what does not fit the schema is from a later one."""
    try:
        return msgspec.convert(plain, record_type)
    except msgspec.ValidationError as error:
        raise NewerFormat from error


def encode_sample(sample: Sample) -> str:
    return _to_text(_to_plain(sample), schema.Sample)


def decode_sample(text: str, stored_checksum: int, stored_format: int) -> Sample:
    plain = _parse(text, stored_checksum)
    for migration in migrations_from(stored_format):
        plain = migration.sample(plain)
    return msgspec.convert(_to_record(plain, schema.Sample), Sample, from_attributes=True)


def encode_signed_result(sample: Sample) -> str:
    return _to_text(_to_plain({"summary": sample.summary, "findings": sample.findings}), schema.SignedResult)


def decode_signed_result(text: str, stored_checksum: int) -> tuple[Summary, tuple[Finding, ...]]:
    record = _to_record(_parse(text, stored_checksum), schema.SignedResult)
    summary = msgspec.convert(record.summary, Summary, from_attributes=True)
    return summary, msgspec.convert(record.findings, tuple[Finding, ...], from_attributes=True)


def encode_track(track: LabTrack) -> str:
    return _to_text(_to_plain(track), schema.LabTrack)


def decode_track(text: str) -> LabTrack:
    record = msgspec.convert(json.loads(text), schema.LabTrack)
    return msgspec.convert(record, LabTrack, from_attributes=True)


def encode_report(report: reports.Report) -> str:
    parts = [msgspec.convert(_to_plain(part), _REPORT_PARTS[type(part)]) for part in report.parts]
    return _to_text(_to_plain(report) | {"parts": _to_plain(parts)}, schema.Report)


def decode_report(text: str, stored_checksum: int) -> reports.Report:
    record = _to_record(_parse(text, stored_checksum), schema.Report)
    parts = [msgspec.convert(part, _MODEL_PARTS[type(part)], from_attributes=True) for part in record.parts]
    return reports.Report(
        title=record.title,
        footer=record.footer,
        parts=tuple(parts),
        chromosome_lengths=record.chromosome_lengths,
        cytobands=record.cytobands,
    )


def decode_event(row: Record, stored_format: int) -> Event:
    for migration in migrations_from(stored_format):
        row = migration.event(row)
    return Event(
        time=row["time"],
        user=row["user"],
        sample=row["sample"],
        name=row["name"],
        kind=EventKind(row["kind"]),
        text=row["text"],
    )
