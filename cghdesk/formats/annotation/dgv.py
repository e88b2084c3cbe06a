"""The Gold Standard variants of the Database of Genomic Variants (MacDonald et al. 2014), as GFF3."""

import re
from pathlib import Path

from cghdesk.formats.annotation.sources import NewTable, bad_line, lines_of
from cghdesk.genome.build import placed
from cghdesk.model.progress import Progress

VARIANT = re.compile(r"(?:[^\t]*\t){8}.*variant_sub_type=.*")
COMMON = 0.01  # rarer variants are no evidence that a change is benign
_COLUMNS = ("chrom", "start", "end", "id", "type", "frequency", "samples_tested")


def read_variants(path: Path, progress: Progress) -> list[NewTable]:
    """The common variants, by their inner limits. The file gives each variant three lines: its core and two flanks."""
    rows, uncounted = {}, set()
    for number, line in lines_of(path, progress):
        if line.startswith("#"):
            continue
        fields = line.split("\t")
        try:
            tags = dict(tag.partition("=")[::2] for tag in fields[8].split(";"))
            name, kind = tags["ID"], tags["variant_sub_type"].lower()
            start, end = int(tags["inner_start"]) - 1, int(tags["inner_end"])
            # The files for hg19 and hg38 spell this differently.
            count = tags.get("num_unique_samples_tested") or tags.get("Number_of_unique_samples_tested")
            if not count or not tags.get("Frequency"):
                uncounted.add(name)
                continue
            frequency, tested = float(tags["Frequency"].removesuffix("%")) / 100, int(count)
        except (IndexError, KeyError, ValueError) as error:
            raise bad_line(path, number, "a DGV Gold Standard variant") from error
        if (chrom := placed(fields[0])) and kind in ("gain", "loss") and frequency >= COMMON and start < end:
            rows[name] = (chrom, max(start, 0), end, name, kind, round(frequency, 6), tested)
    note = f"Variants left out, having no frequency or sample count: {len(uncounted):,}." if uncounted else ""
    return [NewTable("common_cnvs", _COLUMNS, list(rows.values()), note=note)]
