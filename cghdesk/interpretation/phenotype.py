"""The patient's phenotype in HPO terms, and how well each gene fits it."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from cghdesk.genome.knowledge import Knowledge
from cghdesk.genome.phenotypes import Ontology
from cghdesk.model.samples import Details

_TERM_ID = re.compile(r"\bHP[:_ ]?\s*(\d{1,7})\b", re.IGNORECASE)
# "no HP:0001250 (Seizure)", with any label, up to the next entry. Words alone are not denied: "No speech" is a finding.
_DENIED_ID = re.compile(rf"\b(?:no|not)\s+{_TERM_ID.pattern}(?:(?!{_TERM_ID.pattern})[^;|,\n])*", re.IGNORECASE)
_BROADER_SHARE = 0.5  # of a term's weight, for a disease that has only the next broader term


@dataclass(frozen=True)
class Term:
    id: str
    name: str
    diseases: frozenset[str]  # with this term or a narrower one
    broader_diseases: frozenset[str]  # with the next broader term
    weight: float  # the information in it: -log of the share of diseases that have it


@dataclass(frozen=True)
class Phenotype:
    terms: tuple[Term, ...] = ()
    unknown: tuple[str, ...] = ()  # what was entered but is no term

    def fit(self, diseases: Collection[str]) -> float:
        """The share of the terms' weight that some diseases, such as those of one gene, explain between them."""
        explained = sum(term.weight * _share(term, diseases) for term in self.terms)
        return explained / sum(term.weight for term in self.terms) if explained else 0.0

    def shared_with(self, diseases: Collection[str]) -> list[str]:
        """The names of the terms that the diseases have."""
        return [term.name for term in self.terms if term.diseases.intersection(diseases)]

    def with_names(self, entered: str) -> str:
        """The words as they were entered, with the name after each ID that stands without it."""
        names = {term.id: term.name for term in self.terms if term.name.casefold() not in entered.casefold()}

        def named(match: re.Match[str]) -> str:
            name = names.get(_term_id(match[1]))
            return f"{match[0]} ({name})" if name else match[0]

        return _TERM_ID.sub(named, entered)


def _term_id(digits: str) -> str:
    return f"HP:{int(digits):07}"


def _share(term: Term, diseases: Collection[str]) -> float:
    if term.diseases.intersection(diseases):
        return 1
    return _BROADER_SHARE if term.broader_diseases.intersection(diseases) else 0


def phenotype_text(details: Details) -> str:
    """The terms that were entered as such, and any IDs in the indication."""
    ids_in_indication = [match[0] for match in _TERM_ID.finditer(_DENIED_ID.sub(";", details.indication))]
    return ";".join([details.phenotype, *ids_in_indication])


def phenotype_of(details: Details, knowledge: Knowledge | None) -> Phenotype:
    text = phenotype_text(details)
    return read_phenotype(text, knowledge) if knowledge and text else Phenotype()


@lru_cache(maxsize=64)
def read_phenotype(text: str, knowledge: Knowledge) -> Phenotype:
    """IDs, names or synonyms, separated by semicolons, bars, commas or line breaks. An ID after "no" is left out."""
    entries = dict(_entries(_DENIED_ID.sub(";", text), knowledge.ontology))
    terms = [_term(term, knowledge) for term in dict.fromkeys(entries.values()) if term]
    return Phenotype(tuple(terms), tuple(entry for entry, term in entries.items() if term is None))


def _entries(text: str, ontology: Ontology) -> Iterator[tuple[str, str | None]]:
    """Each entry with its term. Many names hold a comma, so an entry is split there only if it is no name."""
    for piece in re.split(r"[;|\n]", text):
        piece = " ".join(piece.split()).strip(",. ")
        if numbers := _TERM_ID.findall(piece):
            ids = map(_term_id, numbers)
            yield from ((each, ontology.find(each)) for each in ids)
            words = re.sub(r"[()\[\]]", ",", _TERM_ID.sub(",", piece))
            # Other words are mostly the ID's own label, so they count only where they are terms.
            yield from (entry for entry in _entries(words, ontology) if entry[1])
        elif "," in piece and not ontology.find(piece):
            yield from _entries(piece.replace(",", ";"), ontology)
        elif piece:
            yield piece, ontology.find(piece)


def _term(term: str, knowledge: Knowledge) -> Term:
    table = knowledge.gene_diseases
    diseases = table.diseases_with(knowledge.ontology.with_descendants(term))
    return Term(
        id=term,
        name=knowledge.ontology.names[term],
        diseases=frozenset(diseases),
        broader_diseases=frozenset(table.diseases_with(knowledge.ontology.parents[term])),
        weight=math.log((table.disease_count + 1) / max(len(diseases), 1)),
    )
