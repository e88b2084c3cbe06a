"""Adds to a genome from a pack folder, or from providers' files, which are recognised by their content."""

import shutil
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np

from cghdesk.formats.annotation.providers import FileKind, kind_of, knowledge_table_of, read_tables
from cghdesk.formats.annotation.sources import NewTable, check_build
from cghdesk.genome.build import DOSAGE_NAME_COLUMNS, Genome
from cghdesk.genome.catalogue import find_genome
from cghdesk.genome.checks import check_lengths, check_table
from cghdesk.genome.knowledge import Knowledge
from cghdesk.genome.origins import TableOrigin
from cghdesk.genome.tables import Track, read_table, table_path, write_table
from cghdesk.interpretation.dosage import ESTABLISHED, RECESSIVE, SOME_EVIDENCE
from cghdesk.locations import user_folder
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.workflow.genomes.manager import TABLES, Draft, draft_of, origins_of, pack_name
from cghdesk.workflow.genomes.updates import updated_knowledge

# None of the providers' files gives these limits, and without them a normal male's would be called.
_PSEUDOAUTOSOMAL = {
    "hg18": [(X, 0, 2709520), (X, 154584237, 154913754), (Y, 0, 2709520), (Y, 57443437, 57772954)],
    "mm10": [(X, 169969758, 170931299), (Y, 90745844, 91644698)],
    "mm39": [(X, 168752754, 169376592), (Y, 90757113, 91355967)],
}


def install_pack(folder: Path, progress: Progress = silent) -> Genome:
    """Install a pack folder under its build's name. Its tables replace the same tables of that genome."""
    folder = folder.resolve()
    pack = Genome(folder)
    name = pack_name(pack.name)
    offered = origins_of(folder)
    with draft_of(name) as draft:
        before = draft.genome()
        known_genes = before.track("genes") if before else None
        check_lengths(pack, name, before, folder.name)
        if "genes" in offered and "exons" in draft.origins:  # exons belong to their own gene table
            del draft.origins["exons"]
            table_path(draft.folder, "exons").unlink()
        has_fewer_chromosomes = before is not None and set(pack.lengths) < set(before.lengths)
        for number, (table, origin) in enumerate(offered.items()):
            progress(number / len(offered), f"Installing: {TABLES[table]}")
            if table != "chromosomes":
                check_table(table, pack, known_genes, f"{folder.name}/{table}.tsv.gz")
            elif has_fewer_chromosomes:
                continue
            old = before.track(table) if before and table in DOSAGE_NAME_COLUMNS else None
            shutil.copyfile(table_path(folder, table), table_path(draft.folder, table))
            note = f"{origin.note} {_keep_vanished(old, table, draft)}".strip()
            release = origin.release if table == "chromosomes" else pack.origin_of(table).release
            draft.origins[table] = _new_origin(f"Pack {folder.name}", release, note)
        _add_pseudoautosomal(draft)
    return Genome(user_folder("genomes", name))


def install_files(name: str, paths: Sequence[Path], progress: Progress = silent) -> Genome | None:
    """Add providers' files to a genome, or to what all human builds share. If one is refused, none is installed."""
    name = pack_name(name)
    if not paths:
        raise InputError("No file was chosen.")
    shared = {path: table for path in paths if (table := knowledge_table_of(path))}
    kinds = {path: kind_of(path) for path in paths if path not in shared}
    with updated_knowledge(shared, progress) as knowledge:
        if kinds:
            _install_into_pack(name, kinds, knowledge, progress)
    return find_genome(name)


def _install_into_pack(name: str, kinds: dict[Path, FileKind], knowledge: Knowledge, progress: Progress) -> None:
    with draft_of(name) as draft:
        if not draft.origins and FileKind.SIZES not in kinds.values():
            raise InputError(f"{name} is new here, so its chromosome lengths are needed: add UCSC's chrom.sizes file.")
        for number, path in enumerate(sorted(kinds, key=lambda path: kinds[path])):
            share = portion(progress, number / len(kinds), (number + 1) / len(kinds))
            _install_file(draft, path, kinds[path], knowledge, share)
        _add_pseudoautosomal(draft)


def _install_file(draft: Draft, path: Path, kind: FileKind, knowledge: Knowledge, progress: Progress) -> None:
    name = draft.folder.name
    check_build(path.name, name, path.name)
    before = draft.genome()
    # They are read now, for the new table may replace them.
    known_genes = before.track("genes") if before and kind in (FileKind.GENES, FileKind.CLINGEN) else None
    for table in read_tables(kind, path, draft.folder, knowledge, progress):
        if not table.rows:
            raise InputError(f"{path.name} holds nothing on the chromosomes of {name}.")
        kept_rows = _rows_of_other_chromosomes(table, before) if before else []
        old = before.track(table.name) if before and table.name in DOSAGE_NAME_COLUMNS else None
        write_table(table_path(draft.folder, table.name), table.columns, [*table.rows, *kept_rows])
        if table.name == "chromosomes":
            check_lengths(Genome(draft.folder), name, before, path.name)
        else:
            check_table(table.name, Genome(draft.folder), known_genes, path.name)
        note = f"{table.note} {_keep_vanished(old, table.name, draft)}".strip()
        draft.origins[table.name] = _new_origin(path.name, table.release, note)
    progress(1, f"Installed {path.name}")


def _keep_vanished(old: Track | None, table: str, draft: Draft) -> str:
    """Puts back the entries with some evidence that a new dosage table lacks. Its note names the established ones.

    ClinGen lowers the score of an entry in which it no longer believes. One that is gone was lost on the way.
    """
    if old is None:
        return ""
    path = table_path(draft.folder, table)
    new = read_table(path, ())
    name_column = DOSAGE_NAME_COLUMNS[table]
    key = "id" if "id" in new and "id" in old else name_column  # regions are often renamed
    listed = set(new[key])
    is_established = (old["hi_score"] == ESTABLISHED) | (old["ts_score"] == ESTABLISHED)
    has_evidence = np.isin(old["hi_score"], (*SOME_EVIDENCE, RECESSIVE)) | np.isin(old["ts_score"], SOME_EVIDENCE)
    gone = [row for row in np.flatnonzero(has_evidence) if old[key][row] not in listed]
    if not gone:
        return ""
    columns = [[*new[name], *(old[name][gone] if name in old else [""] * len(gone))] for name in new]
    write_table(path, list(new), zip(*columns, strict=True))
    established = dict.fromkeys(old[name_column][row] for row in gone if is_established[row])
    return f"Kept from the earlier table: {len(gone):,}. Established among them: {'; '.join(established) or 'none'}."


def _rows_of_other_chromosomes(table: NewTable, before: Genome) -> list[tuple[object, ...]]:
    """Lengths and sequence may come one chromosome at a time. The other chromosomes keep what they have."""
    old_rows: list[tuple[object, ...]] = []
    if table.name == "chromosomes":
        old_rows = list(before.lengths.items())
    elif table.name == "gc" and (track := before.track("gc")):
        old_rows = list(zip(*(track[column].tolist() for column in table.columns), strict=True))
    new_chromosomes = {row[0] for row in table.rows}
    return [row for row in old_rows if row[0] not in new_chromosomes]


def _new_origin(source: str, release: str = "", note: str = "") -> TableOrigin:
    return TableOrigin(source, release=release, installed=date.today().isoformat(), note=note)


def _add_pseudoautosomal(draft: Draft) -> None:
    regions = _PSEUDOAUTOSOMAL.get(draft.folder.name)
    if regions and "par" not in draft.origins:
        write_table(table_path(draft.folder, "par"), ("chrom", "start", "end"), regions)
        draft.origins["par"] = _new_origin("Known limits of this build")
