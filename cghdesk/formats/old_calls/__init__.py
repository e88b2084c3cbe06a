"""A laboratory's earlier calls, as other programs list them: in a table, a BED file or a VCF file."""

from pathlib import Path

from cghdesk.formats.old_calls.bed import read_bed_calls
from cghdesk.formats.old_calls.listing import CallListing
from cghdesk.formats.old_calls.table import read_table_calls
from cghdesk.formats.old_calls.vcf import read_vcf_calls
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.formats.text.file import TextFile
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress


def read_old_calls(path: Path, build: str, progress: Progress) -> CallListing:
    """`build` is the one that the user states, if any. A file with one bad line gives nothing."""
    with errors_name_file(path):
        file = TextFile(path)
        listing = CallListing(path.name, build, progress)
        if file.head[0].text.lstrip('"').startswith("##fileformat=VCF") or file.suffix == ".vcf":
            read_vcf_calls(file, listing)
        elif file.suffix == ".bed":
            read_bed_calls(file, listing)
        else:
            read_table_calls(file, listing)
        listing.refuse_bad_lines()
        if not listing.cases:
            raise InputError("It lists no case.")
        return listing
