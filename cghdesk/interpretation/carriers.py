"""When a change in one of two copies makes a carrier, and not a patient."""

from cghdesk.genome.build import Genome
from cghdesk.genome.phenotypes import Inheritance
from cghdesk.interpretation.annotation import genes_in, is_x_linked
from cghdesk.interpretation.dosage import ESTABLISHED
from cghdesk.interpretation.genes import Gene, gene_index
from cghdesk.interpretation.transcripts import exons_of
from cghdesk.model.calls import Call, Direction

LARGE_ON_X = 10_000_000  # from this size a change on X often has effects in a female, whatever its genes
X_CARRIER_CAUTION = "Most dosage scores on X rest on affected males. A female may be an unaffected carrier."


def _genes_met(call: Call, genome: Genome) -> list[Gene]:
    symbols = [symbol for symbol in genes_in(call, genome) if any(map(call.overlap, exons_of(symbol, call, genome)))]
    index = gene_index(genome)
    return [index.gene(symbol) for symbol in symbols]


def may_be_carried_on_x(call: Call, genome: Genome) -> bool:
    """Whether a female may have it without effect. She may not if it takes a gene such as MECP2."""
    if not is_x_linked(call, genome) or call.normal_copies == 1 or call.copy_number == 0 or call.size >= LARGE_ON_X:
        return False
    return call.direction is Direction.GAIN or not any(map(_is_dominant_on_x, _genes_met(call, genome)))


def _is_dominant_on_x(gene: Gene) -> bool:
    return Inheritance.X_DOMINANT in gene.inheritance and gene.scores.get(Direction.LOSS) == ESTABLISHED


def carried_genes(call: Call, genome: Genome) -> list[str]:
    """The genes of recessive disease of which a loss leaves one whole copy."""
    if call.direction is not Direction.LOSS or call.copy_number != 1 or call.to_normal or call.whole_chromosome:
        return []
    if is_x_linked(call, genome):
        genes = _genes_met(call, genome) if may_be_carried_on_x(call, genome) else []
        return [gene.symbol for gene in genes if Inheritance.X_RECESSIVE in gene.inheritance]
    genes = [gene for gene in _genes_met(call, genome) if not gene.is_dosage_sensitive(Direction.LOSS)]
    return [gene.symbol for gene in genes if Inheritance.RECESSIVE in gene.inheritance]
