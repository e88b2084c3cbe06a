"""A finding's name in a few words, for the headline, the sample list and the report."""

from collections.abc import Sequence

from cghdesk.genome.build import Genome
from cghdesk.interpretation.annotation import bands_of, is_x_linked
from cghdesk.interpretation.syndromes import Syndrome, aneuploidy_of
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.chromosomes import short
from cghdesk.model.words import first_few

NAMED_GENES = 2
_MUCH_LARGER = 2  # times a syndrome's region: such a change has more features than the syndrome


def plain_name(call: Call, genome: Genome | None) -> str:
    """Gain of 8q24.21. It claims nothing about the mechanism or the meaning."""
    if call.whole_chromosome:
        return f"{call.label.capitalize()} of chromosome {short(call.chrom)}"
    return f"{call.label.capitalize()} of {_place(call, genome)}"


def aneuploidy_name(call: Call, all_calls: Sequence[Call]) -> str:
    """Mosaic trisomy 21 (Down syndrome)."""
    name, syndrome = aneuploidy_of(call, all_calls)
    if call.mosaic_fraction is not None:
        name = f"mosaic {name}"
    return name[0].upper() + name[1:] + (f" ({syndrome})" if syndrome else "")


def constitutional_name(call: Call, genome: Genome, syndrome: Syndrome | None, genes: Sequence[str]) -> str:
    """22q11.21 deletion (DiGeorge syndrome), or with the genes that matter: Xp21.1 deletion (DMD)."""
    name = f"{_place(call, genome)} {_change(call)}"
    if call.mosaic_fraction is not None:
        name = f"Mosaic {name}"
    if syndrome and syndrome.name:
        if call.size > _MUCH_LARGER * syndrome.region.size:
            return f"{name} (includes the region of {syndrome.name})"
        # A woman may only carry what her son would have.
        may_be_carrier = is_x_linked(call, genome) and call.normal_copies != 1
        return f"{name} (region of {syndrome.name})" if may_be_carrier else f"{name} ({syndrome.name})"
    return f"{name} ({first_few(genes, NAMED_GENES)})" if genes else name


def _place(call: Call, genome: Genome | None) -> str:
    return (bands_of(call, genome) if genome else "") or call.locus


def _change(call: Call) -> str:
    if call.to_normal or call.type is CallType.AMPLIFICATION:
        return call.label
    if call.direction is Direction.LOSS:
        return "homozygous deletion" if call.copy_number == 0 and call.normal_copies == 2 else "deletion"
    if call.copy_number is None or call.normal_copies is None or call.copy_number <= call.normal_copies + 1:
        return "duplication"
    return f"gain to {call.copy_number} copies"
