"""Tables about genes that hold for any human build: MANE's summary, gnomAD's constraint, and HPO's three files."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cghdesk.formats.annotation.sources import NewTable, bad_line, first_lines, provider_lines
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress

# A line near the top of each file, by the table that the file gives.
_HEADERS = {
    "mane": re.compile(r"#NCBI_GeneID\t.*\tMANE_status\t.*"),
    "constraint": re.compile(r"gene\t.*\t(oe_lof_upper|lof\.oe_ci\.upper)(\t.*)?"),
    "hpo_terms": re.compile(r"data-version: hp/.*"),
    "hpo_genes": re.compile(r"ncbi_gene_id\tgene_symbol\thpo_id\t.*"),
    "hpo_diseases": re.compile(r"database_id\tdisease_name\t.*"),
}
_HEADER_LINES = 10
_VERSION_IN_NAME = re.compile(r"v(\d+(?:\.\d+)+)")
# gnomAD's titles for pLI and LOEUF, in version 2 and from version 4.
_CONSTRAINT_TITLES = (("pLI", "oe_lof_upper"), ("lof.pLI", "lof.oe_ci.upper"))
_MAIN_TRANSCRIPT_MARKS = ("mane_select", "canonical")


def gene_list_kind(lines: Sequence[str]) -> str | None:
    """The table that a file with these first lines gives; None for any other file."""
    for table, header in _HEADERS.items():
        if any(map(header.fullmatch, lines[:_HEADER_LINES])):
            return table
    return None


def _entries(path: Path, needed: Sequence[str], progress: Progress) -> Iterator[dict[str, str]]:
    lines = provider_lines(path, progress)
    titles = next(lines)[1].split("\t")
    if missing := [title for title in needed if title not in titles]:
        raise InputError(f"{path.name} lacks the column '{missing[0]}'.")
    for number, line in lines:
        cells = line.split("\t")
        if len(cells) != len(titles):
            raise bad_line(path, number, "a whole row")
        yield dict(zip(titles, cells, strict=True))


def _release(path: Path) -> str:
    """Both providers give it in the file's name alone."""
    version = _VERSION_IN_NAME.search(path.name)
    return version[1] if version else ""


def read_mane(path: Path, progress: Progress) -> NewTable:
    entries = _entries(path, ("symbol", "RefSeq_nuc", "name", "MANE_status"), progress)
    rows = [(row["symbol"], row["RefSeq_nuc"], row["name"]) for row in entries if row["MANE_status"] == "MANE Select"]
    note = "Add UCSC's gene table again, so that its transcripts are chosen by this list."
    return NewTable("mane", ("symbol", "transcript", "name"), rows, _release(path), note)


def read_constraint(path: Path, progress: Progress) -> NewTable:
    """Where a gene has a row for each transcript, that of its main one."""
    titles = first_lines(path)[0].split("\t")
    pli, loeuf = next((pair for pair in _CONSTRAINT_TITLES if pair[1] in titles), _CONSTRAINT_TITLES[0])
    candidates = []
    for row in _entries(path, ("gene", pli, loeuf), progress):
        try:
            values = (float(row[pli]), float(row[loeuf]))
        except ValueError:  # NA
            continue
        rank = [row.get(mark, "").lower() == "true" for mark in _MAIN_TRANSCRIPT_MARKS]
        candidates.append((rank, row["gene"], values))
    best = {symbol: values for _, symbol, values in sorted(candidates)}
    rows = [(symbol, *values) for symbol, values in sorted(best.items())]
    return NewTable("constraint", ("symbol", "pli", "loeuf"), rows, _release(path))
