"""ClinGen's dosage sensitivity curation: the gene list and the region list."""

import re
from pathlib import Path

from cghdesk.formats.annotation.sources import NewTable, bad_line, check_build, lines_of
from cghdesk.genome.build import Genome
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress
from cghdesk.model.regions import Region, parse_locus

HEADER = re.compile(r"#?(Gene Symbol|ISCA ID)\t.*Genomic Location\t.*")
_SCORES = ("Haploinsufficiency Score", "Triplosensitivity Score")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")  # in any locale
_DATE = re.compile(rf"#(\d\d?) ({'|'.join(_MONTHS)}), ?(\d{{4}})\s*")


def read_curation(path: Path, genome: Genome, progress: Progress) -> list[NewTable]:
    header: list[str] = []
    release, unplaced = "", []
    rows: list[tuple[object, ...]] = []
    for number, line in lines_of(path, progress):
        if not header:
            if HEADER.fullmatch(line):
                header = line.lstrip("#").split("\t")
                needed = _SCORES + (("ISCA Region Name",) if header[0] == "ISCA ID" else ())
                if missing := [column for column in needed if column not in header]:
                    raise InputError(f"{path.name} lacks ClinGen's column '{missing[0]}'.")
            elif date := _DATE.fullmatch(line):
                release = f"{date[3]}-{_MONTHS.index(date[2]) + 1:02}-{int(date[1]):02}"
            else:
                check_build(line, genome.name, path.name)
            continue
        fields = dict(zip(header, (field.strip() for field in line.split("\t")), strict=False))
        if _SCORES[1] not in fields:
            raise bad_line(path, number, "a ClinGen entry")
        key = fields[header[0]]
        scores = [fields[column] if fields[column].isdecimal() else "" for column in _SCORES]  # or "Not yet evaluated"
        # An entry may have "tbd" for its place. A gene can still be found by its symbol.
        region = parse_locus(fields["Genomic Location"], genome.autosomes)
        places = [region] if region else _places_of(key, genome)
        if not places:
            unplaced.append(key)
        names = (key, fields["ISCA Region Name"]) if header[0] == "ISCA ID" else (key,)
        rows += [(place.chrom, place.start, place.end, *names, *scores, release) for place in places]
    table, names = ("clingen_regions", ("id", "name")) if header[0] == "ISCA ID" else ("clingen_genes", ("symbol",))
    note = f"Left out, having no position: {', '.join(unplaced)}." if unplaced else ""
    return [NewTable(table, ("chrom", "start", "end", *names, "hi_score", "ts_score", "release"), rows, release, note)]


def _places_of(symbol: str, genome: Genome) -> list[Region]:
    genes = genome.track("genes")
    return [genes.region(row) for row in (genes["symbol"] == symbol).nonzero()[0]] if genes else []
