"""Columns of probe data as NumPy archives, which carry checksums and never hold a pickle.

Every column is named here, so that the model's classes do not decide what is stored.
"""

import io
import json
from typing import Any

import numpy as np

from cghdesk.model.panels import Panel
from cghdesk.model.probes import Alleles, Channel, Design, Positions, Probes, SnpProbes, Source
from cghdesk.model.results import Result, Summary
from cghdesk.storage.errors import NewerFormat
from cghdesk.storage.migrations import CURRENT_FORMAT, migrations_from

Archive = dict[str, Any]

_POSITION_COLUMNS = ("chromosomes", "offsets", "start", "end")
_DESIGN_COLUMNS = ("name", "row", "column", "block", "probe_gc")
_RESULT_COLUMNS = ("spot", "raw", "normalized", "gc_corrected", "final", "intensity", "population", "breaks", "levels")
_RESULT_ALLELE_COLUMNS = ("allele_share", "genotype")
_ALLELE_COLUMNS = ("share", "depth", "difference", "genotype")
_SNP_PROBE_COLUMNS = ("name", "chromosome", "start", "end", "signals", "log2", "flagged", "swapped")
_PANEL_COLUMNS = ("members", "member_digests", "genome", "values", "doubts")
_DIAGNOSTIC = "diagnostic."
_SNP_PROBE = "snp_probe."


def _pack(columns: Archive) -> bytes:
    """A column that is None is left out."""
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **{name: value for name, value in columns.items() if value is not None})
    return buffer.getvalue()


def _unpack(data: bytes) -> Archive:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return dict(archive)


def _columns_of(record: object, names: tuple[str, ...]) -> Archive:
    return {name: getattr(record, name) for name in names}


def _texts(archive: Archive, name: str) -> tuple[str, ...]:
    return tuple(archive[name].tolist())


def _number(archive: Archive, name: str) -> float | None:
    return float(archive[name]) if name in archive else None


def pack_design(design: Design) -> bytes:
    return _pack(_columns_of(design, _POSITION_COLUMNS + _DESIGN_COLUMNS))


def unpack_design(data: bytes) -> Design:
    archive = _unpack(data)
    return Design(
        chromosomes=_texts(archive, "chromosomes"),
        offsets=archive["offsets"],
        start=archive["start"],
        end=archive["end"],
        name=archive["name"],
        row=archive.get("row"),
        column=archive.get("column"),
        block=archive.get("block"),
        probe_gc=archive.get("probe_gc"),
    )


def pack_probes(probes: Probes) -> bytes:
    columns: Archive = {"log2": probes.log2, "flagged": probes.flagged, "swapped": probes.swapped}
    for number, channel in enumerate(probes.channels or (), 1):
        columns[f"signal{number}"] = channel.signal
        columns[f"background{number}"] = channel.background
        columns[f"noise{number}"] = channel.noise
        columns[f"saturated{number}"] = channel.saturated
    if probes.alleles:
        columns |= _columns_of(probes.alleles, _ALLELE_COLUMNS)
    if probes.snp_probes:
        columns |= {_SNP_PROBE + name: getattr(probes.snp_probes, name) for name in _SNP_PROBE_COLUMNS}
    return _pack(columns)


def _channel(archive: Archive, number: int) -> Channel:
    return Channel(
        signal=archive[f"signal{number}"],
        background=_number(archive, f"background{number}"),
        noise=_number(archive, f"noise{number}"),
        saturated=archive.get(f"saturated{number}"),
    )


def unpack_probes(data: bytes, design: Design, source: Source) -> Probes:
    archive = _unpack(data)
    channels = (_channel(archive, 1), _channel(archive, 2)) if "signal1" in archive else None
    alleles = {name: archive[name] for name in _ALLELE_COLUMNS if name in archive}
    snp_probes = {name: archive[_SNP_PROBE + name] for name in _SNP_PROBE_COLUMNS if _SNP_PROBE + name in archive}
    return Probes(
        design,
        source,
        channels,
        log2=archive.get("log2"),
        flagged=archive.get("flagged"),
        swapped=archive.get("swapped"),
        alleles=Alleles(**alleles) if alleles else None,
        snp_probes=SnpProbes(**snp_probes) if snp_probes else None,
    )


def pack_result(result: Result) -> bytes:
    curves = {_DIAGNOSTIC + name: curve for name, curve in result.diagnostics.items()}
    return _pack(_columns_of(result, _RESULT_COLUMNS + _RESULT_ALLELE_COLUMNS) | curves)


def unpack_result(data: bytes, design: Design, summary: Summary) -> Result:
    archive = _unpack(data)
    curves = {name.removeprefix(_DIAGNOSTIC): curve for name, curve in archive.items() if name.startswith(_DIAGNOSTIC)}
    return Result(
        summary=summary,
        positions=design.take(archive["spot"]),
        spot=archive["spot"],
        raw=archive["raw"],
        normalized=archive["normalized"],
        gc_corrected=archive["gc_corrected"],
        final=archive["final"],
        intensity=archive.get("intensity"),
        population=archive["population"],
        breaks=archive["breaks"],
        levels=archive["levels"],
        diagnostics=curves,
        allele_share=archive.get("allele_share"),
        genotype=archive.get("genotype"),
    )


def pack_panel(panel: Panel) -> bytes:
    """A panel says its own format, for it is also a file of its own."""
    columns = _columns_of(panel, _PANEL_COLUMNS) | _columns_of(panel.positions, _POSITION_COLUMNS)
    return _pack(columns | {"format": CURRENT_FORMAT, "upstream": json.dumps(panel.upstream)})


def unpack_panel(data: bytes) -> Panel:
    archive = _unpack(data)
    stored_format = int(archive.get("format", 1))  # format 1 did not say
    if stored_format > CURRENT_FORMAT:
        raise NewerFormat
    for migration in migrations_from(stored_format):
        archive = migration.panel(archive)
    members = _texts(archive, "members")
    positions = Positions(_texts(archive, "chromosomes"), archive["offsets"], archive["start"], archive["end"])
    if archive["values"].shape != (len(members), len(positions)):
        raise ValueError("its columns differ in length")
    return Panel(
        members=members,
        member_digests=_texts(archive, "member_digests"),
        genome=str(archive["genome"]),
        upstream=json.loads(str(archive["upstream"])),
        positions=positions,
        values=archive["values"],
        doubts=_texts(archive, "doubts"),
    )
