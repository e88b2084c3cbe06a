"""Adds to a genome from a pack folder, or from providers' files, which are recognised by their content."""

import csv
import gzip
import shutil
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from cghdesk.formats.annotation import clingen, dgv, sequence, ucsc
from cghdesk.formats.annotation.sources import NewTable, check_build, opened
from cghdesk.genome.build import Genome
from cghdesk.genome.checks import check_lengths, check_table
from cghdesk.locations import user_folder
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.workflow.genomes.manager import TABLES, Origin, changing, origins_of, pack_name, table_path

HEAD = 1_000_000  # bytes looked at to recognise a file
# In the order of installing: the lengths check every other file, and the genes place some of ClinGen's entries.
_LAYOUTS = {"sizes": ucsc.SIZES, "bands": ucsc.BAND, "genes": ucsc.TRANSCRIPT, "clingen": clingen.HEADER,
            "dgv": dgv.VARIANT}  # fmt: skip
_KINDS = (*_LAYOUTS, "sequence")
# None of the providers' files gives these limits, and without them a normal male's would be called.
_PSEUDOAUTOSOMAL = {
    "hg18": [(X, 0, 2709520), (X, 154584237, 154913754), (Y, 0, 2709520), (Y, 57443437, 57772954)],
    "mm10": [(X, 169969758, 170931299), (Y, 90745844, 91644698)],
}


def install_pack(folder: Path, progress: Progress = silent) -> Genome:
    """Install a pack folder under its build's name. Its tables replace the same tables of that genome."""
    folder = folder.resolve()
    pack = Genome(folder)
    name, offered = pack_name(pack.name), origins_of(folder)
    with changing(name) as (draft, origins):
        before = Genome(draft) if origins else None
        known_genes = before.track("genes") if before else None
        check_lengths(pack, name, before, folder.name)
        if "genes" in offered and "exons" in origins:  # exons belong to their own gene table
            del origins["exons"]
            table_path(draft, "exons").unlink()
        for number, (table, origin) in enumerate(offered.items()):
            progress(number / len(offered), f"Installing: {TABLES[table]}")
            release = origin.release
            if table == "chromosomes" and before and set(before.lengths) > set(pack.lengths):
                continue
            if table != "chromosomes":
                check_table(table, pack, known_genes, f"{folder.name}/{table}.tsv.gz")
                if (track := pack.track(table)) and "release" in track:
                    release = max(track["release"])
            shutil.copyfile(table_path(folder, table), table_path(draft, table))
            origins[table] = Origin(f"Pack {folder.name}", release, date.today().isoformat(), origin.note)
        _add_pseudoautosomal(draft, origins)
    return Genome(user_folder("genomes", name))


def install_files(name: str, paths: Sequence[Path], progress: Progress = silent) -> Genome:
    """Add UCSC, ClinGen, DGV or sequence files to a genome. If one is refused, none is installed."""
    name = pack_name(name)
    if not paths:
        raise InputError("No file was chosen.")
    files = sorted(((_kind_of(path), path) for path in paths), key=lambda file: _KINDS.index(file[0]))
    with changing(name) as (draft, origins):
        if not origins and files[0][0] != "sizes":
            raise InputError(f"{name} is new here, so its chromosome lengths are needed: add UCSC's chrom.sizes file.")
        for number, (kind, path) in enumerate(files):
            check_build(path.name, name, path.name)
            step = portion(progress, number / len(files), (number + 1) / len(files))
            before = Genome(draft) if origins else None
            known_genes = before.track("genes") if before and kind in ("genes", "clingen") else None
            for table in _read(kind, path, draft, step):
                if not table.rows:
                    raise InputError(f"{path.name} holds nothing on the chromosomes of {name}.")
                _write(_with_other_chromosomes(table, before) if before else table, draft)
                if table.name == "chromosomes":
                    check_lengths(Genome(draft), name, before, path.name)
                else:
                    check_table(table.name, Genome(draft), known_genes, path.name)
                origins[table.name] = Origin(path.name, table.release, date.today().isoformat(), table.note)
            step(1, f"Installed {path.name}")
        _add_pseudoautosomal(draft, origins)
    return Genome(user_folder("genomes", name))


def _kind_of(path: Path) -> str:
    with opened(path) as (content, _):
        head = content.read(HEAD)
    if head[:4] in sequence.TWO_BIT or head.startswith(b">"):
        return "sequence"
    for line in head.decode("utf-8-sig", "replace").splitlines():
        comment = line.startswith("#")
        for kind, layout in _LAYOUTS.items():
            if (kind == "clingen" or not comment) and layout.fullmatch(line):
                return kind
        if line.strip() and not comment:
            break
    raise InputError(
        f"{path.name} is none of the files that a genome is built from: UCSC's chrom.sizes, chromInfo, cytoBand, "
        "ncbiRefSeq or refGene, ClinGen's gene or region curation list (TSV), DGV Gold Standard (GFF3), FASTA or 2bit."
    )


def _read(kind: str, path: Path, draft: Path, progress: Progress) -> list[NewTable]:
    if kind == "clingen":
        return clingen.read_curation(path, Genome(draft), progress)
    if kind == "sequence":
        return sequence.read_gc(path, Genome(draft).lengths, progress)
    readers = {"sizes": ucsc.read_sizes, "bands": ucsc.read_bands, "genes": ucsc.read_genes, "dgv": dgv.read_variants}
    return readers[kind](path, progress)


def _with_other_chromosomes(table: NewTable, before: Genome) -> NewTable:
    """Lengths and sequence may come one chromosome at a time. The other chromosomes keep what they have."""
    old: list[tuple[object, ...]] = []
    if table.name == "chromosomes":
        old = list(before.lengths.items())
    elif table.name == "gc" and (track := before.track("gc")):
        bins = zip(*(track[column].tolist() for column in table.columns), strict=True)
        old = [(*place, gc if gc >= 0 else "") for *place, gc in bins]
    given = {row[0] for row in table.rows}
    rows = [*table.rows, *(row for row in old if row[0] not in given)]
    return replace(table, rows=rows)


def _write(table: NewTable, folder: Path) -> None:
    with gzip.open(table_path(folder, table.name), "wt", compresslevel=6, encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([table.columns, *table.rows])


def _add_pseudoautosomal(draft: Path, origins: dict[str, Origin]) -> None:
    if "par" not in origins and draft.name in _PSEUDOAUTOSOMAL:
        _write(NewTable("par", ("chrom", "start", "end"), _PSEUDOAUTOSOMAL[draft.name]), draft)
        origins["par"] = Origin("Known limits of this build", installed=date.today().isoformat())
