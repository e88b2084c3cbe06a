"""What a VCF's header says of its build and its origin. Its folder names and commands are never kept."""

import re

from cghdesk.formats.tables.reader import build_named_in
from cghdesk.formats.text.vcf_lines import build_of_contig
from cghdesk.model.account import Basis, Fact, Topic

_REFERENCE_KEYS = ("##reference=", "##assembly=", "##genomeBuild=")
_GRCH37_FASTA = re.compile(r"(?<![a-z0-9])(?:b37|g1k_v37|hs37d5)(?![a-z0-9])", re.IGNORECASE)


def build_in(notes: list[str]) -> Fact | None:
    """By the length of chromosome 1, or else by the file name of the reference."""
    if build := next(filter(None, map(build_of_contig, notes)), ""):
        return Fact(Topic.BUILD, build, Basis.READ, "the length of chromosome 1")
    # A folder may be named after another build than the file in it.
    references = " ".join(re.split(r"[/\\]", note)[-1] for note in notes if note.startswith(_REFERENCE_KEYS))
    if build := build_named_in(_GRCH37_FASTA.sub("GRCh37", references)):
        return Fact(Topic.BUILD, build, Basis.READ, "the name of the reference")
    return None


def is_own_export(notes: list[str]) -> bool:
    return any(note.startswith("##source=cghdesk") for note in notes)


def has_gencall_quality(notes: list[str]) -> bool:
    """Illumina's converter makes GQ of the array's GenCall score, which leaves even good calls under 10."""
    return any(note.startswith("##FORMAT=<ID=GQ,") and "gencall" in note.lower() for note in notes)
