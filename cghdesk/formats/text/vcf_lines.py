"""The build that a line of a VCF's header shows, whatever its records hold."""

import re

from cghdesk.genome.build import BUILD_BY_CHR1

_CHR1_LENGTH = re.compile(r"##contig=<ID=(?:chr)?1,.*?length=(\d{1,12})")


def build_of_contig(line: str) -> str:
    """Empty for any line but that of a known chromosome 1."""
    contig = _CHR1_LENGTH.match(line)
    return BUILD_BY_CHR1.get(int(contig[1]), "") if contig else ""
