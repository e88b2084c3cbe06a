"""Columns of probe data as NumPy archives, which carry checksums and never hold a pickle."""

import io
import json
from dataclasses import fields
from typing import Any

import numpy as np

from cghdesk.model.panels import Panel
from cghdesk.model.probes import Channel, Design, Positions, Probes, Source
from cghdesk.model.results import Result, Summary

_DIAGNOSTIC = "diagnostic."


def _pack(columns: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **{name: value for name, value in columns.items() if value is not None})
    return buffer.getvalue()


def _unpack(data: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return dict(archive)


def _columns_of(record: Any, *skipped: str) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record) if field.name not in skipped}


def pack_design(design: Design) -> bytes:
    return _pack(_columns_of(design))


def unpack_design(data: bytes) -> Design:
    columns = _unpack(data)
    return Design(tuple(columns.pop("chromosomes").tolist()), **columns)


def pack_probes(probes: Probes) -> bytes:
    columns: dict[str, Any] = {"log2": probes.log2, "flagged": probes.flagged}
    for number, channel in enumerate(probes.channels or (), 1):
        columns |= {f"{name}{number}": value for name, value in _columns_of(channel).items()}
    return _pack(columns)


def unpack_probes(data: bytes, design: Design, source: Source) -> Probes:
    columns = _unpack(data)

    def channel(number: int) -> Channel:
        levels = (columns.get(f"{name}{number}") for name in ("background", "noise"))
        return Channel(columns[f"signal{number}"], *(None if level is None else float(level) for level in levels))

    channels = (channel(1), channel(2)) if "signal1" in columns else None
    return Probes(design, source, channels, columns.get("log2"), columns.get("flagged"))


def pack_result(result: Result) -> bytes:
    curves = {_DIAGNOSTIC + name: curve for name, curve in result.diagnostics.items()}
    return _pack(_columns_of(result, "summary", "positions", "diagnostics") | curves)


def unpack_result(data: bytes, design: Design, summary: Summary) -> Result:
    columns: dict[str, Any] = {"intensity": None} | _unpack(data)
    curves = {name.removeprefix(_DIAGNOSTIC): columns.pop(name) for name in list(columns) if _DIAGNOSTIC in name}
    return Result(summary, design.take(columns["spot"]), **columns, diagnostics=curves)


def pack_panel(panel: Panel) -> bytes:
    return _pack(
        _columns_of(panel, "positions") | _columns_of(panel.positions) | {"upstream": json.dumps(panel.upstream)}
    )


def unpack_panel(data: bytes) -> Panel:
    columns = _unpack(data)
    members, digests, chromosomes, doubts = (
        tuple(columns[key].tolist()) for key in ("members", "member_digests", "chromosomes", "doubts")
    )
    positions = Positions(chromosomes, columns["offsets"], columns["start"], columns["end"])
    if columns["values"].shape != (len(members), len(positions)):
        raise ValueError("its columns differ in length")
    return Panel(
        members=members,
        member_digests=digests,
        genome=str(columns["genome"]),
        upstream=json.loads(str(columns["upstream"])),
        positions=positions,
        values=columns["values"],
        doubts=doubts,
    )
