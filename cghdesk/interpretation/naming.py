"""A finding's name in a few words, for the headline, the sample list and the report."""

from collections.abc import Sequence

from cghdesk.genome.build import Genome
from cghdesk.interpretation.annotation import bands_of
from cghdesk.interpretation.carriers import may_be_carried_on_x
from cghdesk.interpretation.syndromes import Syndrome, aneuploidy_of, partly_covered_syndrome
from cghdesk.model.calls import PLAIN_TYPES, Call, CallType, Direction
from cghdesk.model.chromosomes import X, Y, short
from cghdesk.model.words import first_few, with_capital

_NAMED_GENES = 2
_LARGE = 10_000_000  # seen in a karyotype, and so named by its bands
_MUCH_LARGER = 2  # times a syndrome's region: such a change has more features than the syndrome


def plain_name(call: Call, genome: Genome | None) -> str:
    """Gain of 8q24.21. It claims nothing about the mechanism or the meaning."""
    if call.whole_chromosome:
        return f"{with_capital(call.label)} of chromosome {short(call.chrom)}"
    return f"{with_capital(call.label)} of {_place(call, genome)}"


def tumour_name(call: Call, genome: Genome | None, genes: Sequence[str], is_in_normal: bool) -> str:
    """Subclonal loss of 17p13.3p11.2 (TP53). The fit says nothing true of a change that normal cells have too."""
    name = plain_name(call, genome)
    if is_in_normal:
        name = PLAIN_TYPES[call.direction].label.capitalize() + name[len(call.label) :]
    elif call.is_subclonal:
        name = f"Subclonal {call.label}{name[len(call.label) :]}"
    return f"{name} ({first_few(genes, _NAMED_GENES)})" if genes else name


def aneuploidy_name(call: Call, on_x_and_y: Sequence[Call]) -> str:
    """Mosaic trisomy 21 (Down syndrome)."""
    name, syndrome = aneuploidy_of(call, on_x_and_y)
    if syndrome.startswith(name):
        name, syndrome = syndrome, ""
    if call.mosaic_fraction is not None:
        name = f"mosaic {name}"
    return with_capital(name) + (f" ({syndrome})" if syndrome else "")


def triploidy_name(on_x_and_y: Sequence[Call], sex: str) -> str:
    """Triploidy, XXY."""
    copies = {X: 1, Y: 1} if sex == "male" else {X: 2, Y: 0}
    copies |= {call.chrom: call.copy_number or 0 for call in on_x_and_y if call.whole_chromosome}
    return f"Triploidy, {'X' * copies[X]}{'Y' * copies[Y]}" if sex in ("female", "male") else "Triploidy"


def constitutional_name(call: Call, genome: Genome, syndrome: Syndrome | None, genes: Sequence[str]) -> str:
    """22q11.21 deletion (DiGeorge syndrome), or with the genes that matter: Xp21.1 deletion (DMD)."""
    name = f"{_place(call, genome)} {_change(call)}"
    if call.mosaic_fraction is not None:
        name = f"Mosaic {name}"
    if syndrome and syndrome.name:
        return _with_syndrome(name, call, genome, syndrome)
    if partly_covered := partly_covered_syndrome(call, genome):
        return f"{name} (part of the region of {partly_covered.name})"
    has_few_genes = 0 < len(genes) <= _NAMED_GENES and call.size < _LARGE  # no few stand for many
    return f"{name} ({', '.join(genes)})" if has_few_genes else name


def _with_syndrome(name: str, call: Call, genome: Genome, syndrome: Syndrome) -> str:
    """A large change is not named after a small region within it, unless that syndrome is one of terminal losses."""
    if call.size <= _MUCH_LARGER * syndrome.region.size:
        # A woman may only carry what her son would have.
        return (
            f"{name} (region of {syndrome.name})" if may_be_carried_on_x(call, genome) else f"{name} ({syndrome.name})"
        )
    if call.size < _LARGE or "terminal" in syndrome.region.name:
        return f"{name} (includes the region of {syndrome.name})"
    return name


def _place(call: Call, genome: Genome | None) -> str:
    return (bands_of(call, genome) if genome else "") or call.locus


def _change(call: Call) -> str:
    if call.normal_copies == 0:
        return "material"
    if call.to_normal or call.type is CallType.AMPLIFICATION:
        return call.label
    if call.direction is Direction.LOSS:
        return "homozygous deletion" if call.copy_number == 0 and call.normal_copies == 2 else "deletion"
    if call.copy_number is None or call.normal_copies is None or call.copy_number <= call.normal_copies + 1:
        return "duplication"
    return f"gain to {call.copy_number} copies"
