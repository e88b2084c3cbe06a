"""A tumour's karyotype in brief: modal number, ploidy group, arm-level changes, and the share of the genome changed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cghdesk.genome.arms import Arm, have_human_lengths, human_arms
from cghdesk.genome.build import HUMAN_BUILDS, Genome
from cghdesk.interpretation.dosage import MIN_COVERAGE
from cghdesk.model.calls import GAIN_AND_LOSS, Call, Direction, Zone
from cghdesk.model.chromosomes import X, Y, is_autosome, order, short
from cghdesk.model.coverage import missing_autosomes, sex_chromosomes_assessed
from cghdesk.model.purity import Solution
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary

SIGNS = {Direction.GAIN: "+", Direction.LOSS: "−"}
_PERICENTRIC = 10_000_000  # bp of each arm
_MODAL_SHARE = 0.5  # of the tumour's cells: a change in fewer is not in its modal cell
# Each group's highest modal number, after ISCN. A diploid baseline stays hyperdiploid further, as in leukaemia.
_GROUPS = {
    34: "near-haploid",
    45: "hypodiploid",
    46: "diploid",
    57: "hyperdiploid",
    80: "near-triploid",
    103: "near-tetraploid",
}
MOST_HYPERDIPLOID = 67

Stretch = tuple[Region, Call | None]
"""A part of a chromosome, with the change that gives its copies. None is the baseline."""


@dataclass(frozen=True, kw_only=True)
class Karyotype:
    modal_number: int | None  # None without a fit, and for a genome that is partial or not human
    ploidy_group: str
    arms: dict[str, Direction]  # those that are changed, by name
    whole: dict[str, Direction]  # the chromosomes that are changed from end to end
    extreme: dict[str, int]  # the copies of those arms that differ from the baseline by more than one
    changed_share: float  # of the autosomes

    @property
    def arm_changes(self) -> list[str]:
        """Each with its sign. A whole chromosome stands for its arms."""
        changes = []
        for chrom in sorted({*(f"chr{arm[:-1]}" for arm in self.arms), *self.whole}, key=order):
            arms = [arm for arm in self.arms if arm[:-1] == short(chrom)]
            if chrom in self.whole and len({self.extreme.get(arm) for arm in arms}) <= 1:
                changes.append(SIGNS[self.whole[chrom]] + short(chrom) + "".join(map(self._copies_text, arms[:1])))
            else:
                changes += [SIGNS[self.arms[arm]] + arm + self._copies_text(arm) for arm in arms]
        return changes

    def _copies_text(self, arm: str) -> str:
        return f" (×{self.extreme[arm]})" if arm in self.extreme else ""


def karyotype_of(summary: Summary, calls: Sequence[Call], genome: Genome | None) -> Karyotype:
    """`calls` are the tumour's own, without the germ line's."""
    chromosomes = _chromosomes(summary.zones)
    stretches = {region.chrom: stretches_of(region, calls) for region in chromosomes}
    ends = {region.chrom: region.end for region in chromosomes}
    is_human = genome.name in HUMAN_BUILDS if genome else have_human_lengths(ends)
    arms: dict[str, Direction] = {}
    whole = {}
    extreme = {}
    for region in chromosomes:
        own_arms = human_arms(region.chrom, genome) if is_human else []
        directions = {arm.name: _direction_over(_probed(arm, region), stretches[region.chrom]) for arm in own_arms}
        arms |= {name: direction for name, direction in directions.items() if direction}
        for arm in own_arms:
            call = _main_call(arm, stretches[region.chrom])
            if call and call.copy_number is not None and abs(call.copy_number - (call.normal_copies or 0)) > 1:
                extreme[arm.name] = call.copy_number
        of_whole = _direction_over(region, stretches[region.chrom])
        if of_whole and all(direction is of_whole for direction in directions.values()):
            whole[region.chrom] = of_whole
    on_autosomes = [stretch for chrom, own in stretches.items() if is_autosome(chrom) for stretch in own]
    changed = sum(region.size for region, call in on_autosomes if call)
    solution = summary.solution
    is_countable = is_human and not missing_autosomes(summary)
    modal_number = _modal_number(summary, solution, stretches) if solution and is_countable else None
    return Karyotype(
        modal_number=modal_number,
        ploidy_group=_ploidy_group(modal_number, solution) if modal_number and solution else "",
        arms=arms,
        whole=whole,
        extreme=extreme,
        changed_share=changed / max(sum(region.size for region, _ in on_autosomes), 1),
    )


def _chromosomes(zones: Sequence[Zone]) -> list[Region]:
    """From the first probe of each to its last."""
    spans: dict[str, Region] = {}
    for zone in zones:
        spans[zone.chrom] = Region(zone.chrom, spans.get(zone.chrom, zone).start, zone.end)
    return list(spans.values())


def stretches_of(region: Region, calls: Sequence[Call]) -> list[Stretch]:
    """The region from end to end. Where calls nest, the narrowest counts."""
    own = sorted((call for call in calls if call.overlap(region)), key=lambda call: -call.size)
    inner_edges = {edge for call in own for edge in (call.start, call.end) if region.start < edge < region.end}
    edges = sorted({region.start, region.end, *inner_edges})
    places = {edge: place for place, edge in enumerate(edges)}
    owners: list[Call | None] = [None] * (len(edges) - 1)
    for call in own:
        first, stop = places[max(call.start, region.start)], places[min(call.end, region.end)]
        owners[first:stop] = [None if call.to_normal else call] * (stop - first)
    return [(Region(region.chrom, *span), call) for span, call in zip(pairwise(edges), owners, strict=True)]


def _probed(arm: Arm, chromosome: Region) -> Region:
    """A design may stop short of a chromosome's end. With probes on under half of an arm, the arm is not judged."""
    part = Region(arm.chrom, max(arm.start, chromosome.start), min(arm.end, chromosome.end))
    return part if 2 * part.size >= arm.size else arm


def _direction_over(region: Region, stretches: Sequence[Stretch]) -> Direction | None:
    for direction in GAIN_AND_LOSS:
        covered = sum(region.overlap(part) for part, call in stretches if call and call.direction is direction)
        if covered >= MIN_COVERAGE * region.size:
            return direction
    return None


def _main_call(region: Region, stretches: Sequence[Stretch]) -> Call | None:
    """That which gives most of the region its copies."""
    sizes: Counter[Call | None] = Counter({None: 0})
    for part, call in stretches:
        sizes[call] += region.overlap(part)
    return sizes.most_common(1)[0][0]


def _centromeres(chrom: str, usual: int, stretches: Sequence[Stretch]) -> int:
    """Of the copies on the centromere's two sides, and any between them, the nearest to the baseline."""
    sides = [
        Region(chrom, arm.end - _PERICENTRIC, arm.end)
        if arm.name.endswith("p")
        else Region(chrom, arm.start, arm.start + _PERICENTRIC)
        for arm in human_arms(chrom, None)
    ]
    copies = []
    for side in sides or [Region(chrom, 0, max((part.end for part, _ in stretches), default=1))]:
        call = _main_call(side, stretches)
        is_modal = call is not None and (call.tumour_share or 1) >= _MODAL_SHARE
        copies.append(call.copy_number if call and is_modal and call.copy_number is not None else usual)
    return min(max(usual, min(copies)), max(copies))


def _modal_number(summary: Summary, solution: Solution, stretches: dict[str, list[Stretch]]) -> int:
    """It counts centromeres. X and Y, unless assessed, follow the baseline."""
    unchanged = {chrom: solution.baseline_copies for chrom in stretches if is_autosome(chrom)}
    total = solution.baseline_copies
    if sex_chromosomes_assessed(summary):
        normal = {X: 1, Y: 1} if summary.pairing.sample == "male" else {X: 2}
        unchanged |= {chrom: solution.unchanged_copies(copies) for chrom, copies in normal.items()}
        total = 0
    return total + sum(_centromeres(chrom, usual, stretches.get(chrom, ())) for chrom, usual in unchanged.items())


def _ploidy_group(modal_number: int, solution: Solution) -> str:
    if solution.baseline_copies == 2 and 46 < modal_number <= MOST_HYPERDIPLOID:
        return "hyperdiploid"
    return next((group for highest, group in _GROUPS.items() if modal_number <= highest), "polyploid")
