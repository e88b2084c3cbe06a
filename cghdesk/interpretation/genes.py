"""What is known about each gene of a genome, and which genes matter most."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np

from cghdesk.genome.build import Genome
from cghdesk.genome.knowledge import Constraint, Knowledge
from cghdesk.genome.phenotypes import Inheritance
from cghdesk.genome.tables import Track
from cghdesk.interpretation.dosage import EMERGING, ESTABLISHED, LITTLE, RECESSIVE, SCORE_COLUMNS, SOME_EVIDENCE
from cghdesk.model.calls import GAIN_AND_LOSS, Direction

# gnomAD's limits for a gene that does not tolerate loss.
MIN_PLI = 0.9
MAX_LOEUF = 0.35
# HPO links a contiguous-gene syndrome with each gene of its region. It is known by having so many genes so close.
_LEAST_REGIONAL_GENES = 4
_LARGEST_REGION = 6_000_000


class Importance(IntEnum):
    OTHER = 0
    DISEASE = 1  # recessive, or of unknown inheritance
    CONSTRAINED = 2
    DOMINANT = 3  # or X-linked: a change in one copy may be enough
    EMERGING = 4
    ESTABLISHED = 5
    KEY = 6  # ClinGen names an established region after it


@dataclass(frozen=True, kw_only=True)
class Gene:
    symbol: str
    scores: Mapping[Direction, int]  # ClinGen's, where it has curated the gene
    key_directions: frozenset[Direction]  # in which it is the key gene of an established region
    constraint: Constraint | None
    diseases: Mapping[str, frozenset[Inheritance]]  # by ID
    regional_diseases: Collection[str]  # contiguous-gene syndromes that it merely lies in

    @property
    def inheritance(self) -> set[Inheritance]:
        modes = {mode for modes in self.diseases.values() for mode in modes}
        return modes | {Inheritance.RECESSIVE} if self.scores.get(Direction.LOSS) == RECESSIVE else modes

    @property
    def is_curated(self) -> bool:
        """Whether ClinGen links its loss with a disease."""
        return self.scores.get(Direction.LOSS) in (*SOME_EVIDENCE, RECESSIVE)

    @property
    def causes_disease(self) -> bool:
        return bool(self.diseases or self.regional_diseases) or self.is_curated

    @property
    def is_only_recessive(self) -> bool:
        return self.inheritance == {Inheritance.RECESSIVE}

    @property
    def is_constrained(self) -> bool:
        return self.constraint is not None and self.constraint.pli >= MIN_PLI and self.constraint.loeuf < MAX_LOEUF

    def is_dosage_sensitive(self, direction: Direction) -> bool:
        return direction in self.key_directions or self.scores.get(direction) in (EMERGING, ESTABLISHED)

    def importance(self, directions: Iterable[Direction] = GAIN_AND_LOSS) -> Importance:
        """For a change in any of these directions."""
        directions = set(directions)
        scores = {self.scores.get(direction) for direction in directions}
        holds = {
            Importance.KEY: bool(self.key_directions & directions),
            Importance.ESTABLISHED: ESTABLISHED in scores,
            Importance.EMERGING: EMERGING in scores or ESTABLISHED in self.scores.values(),
            Importance.DOMINANT: bool(self.inheritance - {Inheritance.RECESSIVE}),
            Importance.CONSTRAINED: self.is_constrained or LITTLE in scores,
            Importance.DISEASE: self.causes_disease,
        }
        return max((importance for importance, applies in holds.items() if applies), default=Importance.OTHER)


class GeneIndex:
    """A genome's tables and the shared knowledge, joined by symbol."""

    def __init__(self, genome: Genome, knowledge: Knowledge | None) -> None:
        self._genome = genome
        self._knowledge = knowledge
        self._scores = _dosage_scores(genome.track("clingen_genes"))
        self._key_genes = _key_genes(genome.track("clingen_regions"))
        self._constraint = _own_constraint(genome.track("genes")) | (knowledge.constraint if knowledge else {})

    def gene(self, symbol: str) -> Gene:
        scores = self._scores.get(symbol, {})
        key_directions = frozenset(direction for direction in GAIN_AND_LOSS if symbol in self._key_genes[direction])
        linked = self._diseases_by_gene.get(symbol, {})
        is_implicated = key_directions or any(score in (*SOME_EVIDENCE, RECESSIVE) for score in scores.values())
        regional = set() if is_implicated else self._regional_diseases.intersection(linked)
        return Gene(
            symbol=symbol,
            scores=scores,
            key_directions=key_directions,
            constraint=self._constraint.get(symbol),
            diseases={disease: modes for disease, modes in linked.items() if disease not in regional},
            regional_diseases=regional,
        )

    @property
    def _diseases_by_gene(self) -> dict[str, dict[str, frozenset[Inheritance]]]:
        return self._knowledge.gene_diseases.by_gene if self._knowledge else {}

    @cached_property
    def _regional_diseases(self) -> set[str]:
        genes = self._genome.track("genes")
        if genes is None:
            return set()
        places: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for symbol, chrom, start in zip(genes["symbol"], genes["chrom"], genes["start"].tolist(), strict=True):
            for disease in self._diseases_by_gene.get(symbol, ()):
                places[disease].append((chrom, start))
        return {disease for disease, own in places.items() if _lie_together(own)}

    @cached_property
    def track(self) -> Track | None:
        """The genome's genes, with the column `importance`."""
        genes = self._genome.track("genes")
        if genes is None:
            return None
        importance = [self.gene(symbol).importance() for symbol in genes["symbol"]]
        return genes.with_column("importance", np.array(importance, int))


def gene_index(genome: Genome) -> GeneIndex:
    return _gene_index(genome, genome.knowledge)


_gene_index = lru_cache(maxsize=4)(GeneIndex)


def _lie_together(places: list[tuple[str, int]]) -> bool:
    """`places` are genes' chromosomes and starts, in genome order. Some may be modifiers elsewhere."""
    middle_chrom, middle = places[len(places) // 2]
    near = sum(chrom == middle_chrom and abs(start - middle) <= _LARGEST_REGION for chrom, start in places)
    return near >= _LEAST_REGIONAL_GENES and 2 * near > len(places)


def _dosage_scores(track: Track | None) -> dict[str, dict[Direction, int]]:
    scores: dict[str, dict[Direction, int]] = {}
    if track is None:
        return scores
    for direction, column in SCORE_COLUMNS.items():
        for symbol, score in zip(track["symbol"], track[column].tolist(), strict=True):
            if not math.isnan(score):
                scores.setdefault(symbol, {})[direction] = int(score)
    return scores


def _key_genes(regions: Track | None) -> dict[Direction, set[str]]:
    """The words after "includes" in the names of established regions, as in "… region (includes TBX1)"."""
    words: dict[Direction, set[str]] = {direction: set() for direction in GAIN_AND_LOSS}
    if regions is None:
        return words
    for direction, column in SCORE_COLUMNS.items():
        for name in regions["name"][regions[column] == ESTABLISHED]:
            words[direction].update(re.findall(r"\w+", name.partition("includes")[2]))
    return words


def _own_constraint(genes: Track | None) -> dict[str, Constraint]:
    """A pack may bring its own, which serves where the shared table has none."""
    if genes is None or "pli" not in genes or "loeuf" not in genes:
        return {}
    rows = zip(genes["symbol"], genes["pli"].tolist(), genes["loeuf"].tolist(), strict=True)
    return {symbol: Constraint(pli, loeuf) for symbol, pli, loeuf in rows if not math.isnan(pli + loeuf)}
