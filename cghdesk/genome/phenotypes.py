"""The Human Phenotype Ontology (HPO), read from its own files: terms, and each gene's diseases and inheritance."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from cghdesk.disk_cache import parsed_once
from cghdesk.model.errors import InputError

Parsed = TypeVar("Parsed")

_HEADER_LINES = 10
_RELEASE = re.compile(r"version: \D*(\d{4}-\d\d-\d\d)")
# Abbreviations are left out: on a referral ASD is autism, but here it is a heart defect.
_TERM_LINE = re.compile(
    r'^(id|name|is_a|alt_id|replaced_by|synonym): (?:"(.*?)" EXACT(?! abbreviation)|(HP:\d{7})|([^"\n]+))', re.M
)


class Inheritance(StrEnum):
    DOMINANT = "AD"
    RECESSIVE = "AR"
    X_LINKED = "XL"
    X_RECESSIVE = "XLR"
    X_DOMINANT = "XLD"
    Y_LINKED = "YL"


_INHERITANCE_TERMS = {
    "HP:0000006": Inheritance.DOMINANT,
    "HP:0012274": Inheritance.DOMINANT,  # with imprinting
    "HP:0012275": Inheritance.DOMINANT,
    "HP:0000007": Inheritance.RECESSIVE,
    "HP:0001417": Inheritance.X_LINKED,
    "HP:0001419": Inheritance.X_RECESSIVE,
    "HP:0001423": Inheritance.X_DOMINANT,
    "HP:0001450": Inheritance.Y_LINKED,
}


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise InputError(f"The phenotype table {path.name} cannot be read: {error}.") from error


def release_in(path: Path) -> str:
    """The date in the file's header; empty for the table of genes, which has none."""
    with _reading(path), path.open(encoding="utf-8") as file:
        release = _RELEASE.search("".join(islice(file, _HEADER_LINES)))
    return release[1] if release else ""


def _read_columns(path: Path, *columns: str) -> Any:
    import pandas as pd  # here, for most runs find every table parsed

    with path.open(encoding="utf-8") as file:
        comments = sum(line.startswith("#") for line in islice(file, _HEADER_LINES))
    return pd.read_csv(path, sep="\t", usecols=columns, dtype="category", skiprows=comments, na_filter=False)


def load(parse: Callable[[Path], Parsed], path: Path) -> Parsed:
    """One of HPO's files, as one of this module's parsers gives it."""
    with _reading(path):
        return parsed_once(parse, path)


def read_disease_names(path: Path) -> dict[str, str]:
    """By ID, such as OMIM:188400."""
    rows = _read_columns(path, "database_id", "disease_name").drop_duplicates("database_id")
    return dict(zip(rows.database_id.tolist(), rows.disease_name.tolist(), strict=True))


class GeneDiseases:
    """The diseases that HPO links with each gene, and their phenotypes."""

    def __init__(self, path: Path) -> None:
        rows = _read_columns(path, "gene_symbol", "hpo_id", "disease_id")
        self.by_gene: dict[str, dict[str, frozenset[Inheritance]]] = {}
        """For each disease gene, its diseases by ID, each with its known modes of inheritance."""
        no_modes: frozenset[Inheritance] = frozenset()
        pairs = rows.drop_duplicates(["gene_symbol", "disease_id"])
        for symbol, disease in zip(pairs.gene_symbol.tolist(), pairs.disease_id.tolist(), strict=True):
            self.by_gene.setdefault(symbol, {})[disease] = no_modes
        shared: dict[frozenset[Inheritance], frozenset[Inheritance]] = {}  # a few sets load sooner than thousands
        modes = rows[rows.hpo_id.isin(_INHERITANCE_TERMS)]
        for symbol, disease, term in modes[["gene_symbol", "disease_id", "hpo_id"]].to_numpy(object).tolist():
            own = self.by_gene[symbol][disease] | {_INHERITANCE_TERMS[term]}
            self.by_gene[symbol][disease] = shared.setdefault(own, own)
        # Each row links a term with a disease, by their numbers in these lists.
        self._terms: list[str] = rows.hpo_id.cat.categories.tolist()
        self._diseases: list[str] = rows.disease_id.cat.categories.tolist()
        self._term_of_row = rows.hpo_id.cat.codes.to_numpy()
        self._disease_of_row = rows.disease_id.cat.codes.to_numpy()

    @property
    def disease_count(self) -> int:
        return len(self._diseases)

    def diseases_with(self, terms: Collection[str]) -> set[str]:
        """Those that have any of these terms."""
        is_wanted = np.array([term in terms for term in self._terms], bool)
        return {self._diseases[number] for number in self._disease_of_row[is_wanted[self._term_of_row]].tolist()}


class Ontology:
    """The terms, and which are kinds of which."""

    def __init__(self, path: Path) -> None:
        self.names: dict[str, str] = {}
        self.parents: dict[str, list[str]] = defaultdict(list)
        self._successors: dict[str, str] = {}  # of IDs that were merged or retired
        self._synonyms: dict[str, str] = {}
        text = path.read_text("utf-8").partition("[Typedef]")[0]
        term = ""
        for field, synonym, other, words in _TERM_LINE.findall(text):
            match field:
                case "id":
                    term = other
                case "name":
                    self.names[term] = words
                case "is_a":
                    self.parents[term].append(other)
                case "alt_id":
                    self._successors[other] = term
                case "replaced_by":
                    self._successors[term] = other
                case "synonym":
                    self._synonyms[synonym.casefold()] = term
        self.names = {term: name for term, name in self.names.items() if term in self.parents}  # retired ones have none

    @cached_property
    def _terms_by_words(self) -> dict[str, str]:
        return self._synonyms | {name.casefold(): term for term, name in self.names.items()}

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for term, parents in self.parents.items():
            for parent in parents:
                children[parent].append(term)
        return dict(children)

    def find(self, id_or_name: str) -> str | None:
        """Today's ID of a term, from an ID of any age, its name or an exact synonym."""
        term = self._terms_by_words.get(id_or_name.casefold(), id_or_name)
        if term not in self.names:
            term = self._successors.get(term, "")
        return term if term in self.names else None

    def with_descendants(self, term: str) -> set[str]:
        found = {term}
        waiting = [term]
        while waiting:
            new = set(self._children.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return found
