"""Recognises a provider's file by its content, and reads it with the right reader."""

from enum import IntEnum, auto
from pathlib import Path

from cghdesk.formats.annotation import clingen, dgv, gene_lists, sequence, ucsc
from cghdesk.formats.annotation.sources import NewTable, first_lines
from cghdesk.genome.build import Genome
from cghdesk.genome.knowledge import Knowledge
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress


class FileKind(IntEnum):
    """In the order of installing: the lengths check every other file, and the genes place some of ClinGen's entries."""

    SIZES = auto()
    BANDS = auto()
    GENES = auto()
    CLINGEN = auto()
    DGV = auto()
    SEQUENCE = auto()


_ROW_LAYOUTS = {
    FileKind.SIZES: ucsc.SIZES,
    FileKind.BANDS: ucsc.BAND,
    FileKind.GENES: ucsc.TRANSCRIPT,
    FileKind.DGV: dgv.VARIANT,
}


def knowledge_table_of(path: Path) -> str | None:
    """The table that a file gives, if it is one of those that all human builds share."""
    return None if sequence.is_sequence(path) else gene_lists.gene_list_kind(first_lines(path))


def kind_of(path: Path) -> FileKind:
    """ClinGen's header decides, or else the first line that is no comment."""
    if sequence.is_sequence(path):
        return FileKind.SEQUENCE
    for line in first_lines(path):
        if clingen.HEADER.fullmatch(line):
            return FileKind.CLINGEN
        if line.strip() and not line.startswith("#"):
            for kind, layout in _ROW_LAYOUTS.items():
                if layout.fullmatch(line):
                    return kind
            break
    raise InputError(
        f"{path.name} is none of the files that a genome is built from: UCSC's chrom.sizes, chromInfo, cytoBand, "
        "ncbiRefSeq or refGene, ClinGen's gene or region curation list (TSV), DGV Gold Standard (GFF3), FASTA or 2bit, "
        "MANE's summary, gnomAD's constraint table, or HPO's hp.obo, genes_to_phenotype.txt or phenotype.hpoa."
    )


def read_tables(
    kind: FileKind, path: Path, pack_folder: Path, knowledge: Knowledge, progress: Progress
) -> list[NewTable]:
    """`pack_folder` holds what the genome has so far."""
    match kind:
        case FileKind.SIZES:
            return ucsc.read_sizes(path, progress)
        case FileKind.BANDS:
            return ucsc.read_bands(path, progress)
        case FileKind.GENES:
            return ucsc.read_genes(path, knowledge.is_mane, progress)
        case FileKind.CLINGEN:
            return clingen.read_curation(path, Genome(pack_folder), progress)
        case FileKind.DGV:
            return dgv.read_variants(path, progress)
        case FileKind.SEQUENCE:
            return sequence.read_gc(path, Genome(pack_folder).lengths, progress)
