"""The small model-labelled tables in resources/knowledge: syndromes, imprinted regions and tumour patterns."""

import csv
from functools import cache

from cghdesk.locations import resource


@cache
def rows_of(table: str) -> list[dict[str, str]]:
    """Each by its columns' titles."""
    with resource("knowledge", f"{table}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
