"""The denominator of a laboratory's count: whose arrays could have shown a change."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from cghdesk.interpretation.places import UNBOUNDED
from cghdesk.model.alleles import MakeUp
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.chromosomes import Y
from cghdesk.model.coverage import HUMAN_AUTOSOMES, assessed_chromosomes, regions_without_data
from cghdesk.model.laboratory import LAB_CLASSES, REJECTED, SAME_CHANGE, LabCount, ProbePlaces, Sight, Tally, is_extreme
from cghdesk.model.probes import Integers, Mask, Positions, digest_of
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary

_NOISE_PROBES = 8  # noise is taken at this length, where waves have begun to tell
_NOISE_STEP = 1.25  # noise is rounded to its powers
_WAVE_SLOPE = -0.75  # beyond that length, variance falls more slowly than that of independent probes
_LEAST_WITHOUT_DESIGN = 3_000_000  # bases: what a file of variants is taken to show
_LEAST_PROBES = 3
_SHOWING_Z = 4.0  # about where a change is as likely called as missed


def probe_places(design: Positions, summary: Summary) -> ProbePlaces:
    """Replicates count once. There are none for a file of variants, whose very places are the person's genotypes."""
    if summary.alleles and (summary.alleles.lists_variants or not summary.has_ratios):
        return {}
    return {chrom: np.unique(design.start[rows]).astype(np.uint32) for chrom, rows in design.by_chromosome()}


def _response(summary: Summary) -> float:
    return summary.response.value if summary.response else 1.0


def sight_of(summary: Summary, places: ProbePlaces) -> Sight:
    """Only a male can show a change of Y. A masked embryo is stored as blind there, whatever its sex."""
    noise = summary.noise.at(_NOISE_PROBES) * math.sqrt(_NOISE_PROBES) / _response(summary)
    assessed = assessed_chromosomes(summary) - (set() if summary.pairing.sample == "male" else {Y})
    has_alleles = summary.alleles is not None and summary.make_up is not MakeUp.MIXTURE
    if not places:
        probed = {zone.chrom for zone in summary.zones}
        unprobed = [f"chr{number}" for number in (*range(1, HUMAN_AUTOSOMES + 1), "X") if f"chr{number}" not in probed]
        whole = tuple(Region(chrom, 0, UNBOUNDED) for chrom in (*unprobed, Y))
        return Sight(
            least_size=_LEAST_WITHOUT_DESIGN, blind=whole, has_ratios=summary.has_ratios, has_alleles=has_alleles
        )
    blind = [Region(chrom, 0, UNBOUNDED) for chrom in places if chrom not in assessed]
    gaps = [*(zone for zone in summary.zones if not zone.assessed), *regions_without_data(summary)]
    return Sight(
        design=digest_of(tuple(places), *places.values()),
        noise=round(_NOISE_STEP ** round(math.log(max(noise, 1e-3), _NOISE_STEP)), 4),
        blind=(*blind, *(gap.region for gap in gaps if gap.chrom in assessed)),
        has_alleles=has_alleles,
    )


def _may_be_extreme(call: Call) -> bool:
    """Where the sex is open, a loss on X or Y may have left no copy."""
    if call.copy_number is not None:
        return is_extreme(call.copy_number)
    return call.direction is Direction.LOSS or call.type is CallType.AMPLIFICATION


class Census:
    """The people of one build and kind of sample, by their sights."""

    def __init__(self, sights: Mapping[int, tuple[Sight, int]], designs: Mapping[str, ProbePlaces]) -> None:
        """`sights` has each one's number of people, by its ID. `designs` has their places, by digest."""
        self._rows = {sight_id: row for row, sight_id in enumerate(sights)}
        self._people = np.array([people for _, people in sights.values()], np.int64)
        listed = [sight for sight, _ in sights.values()]
        digests = list(dict.fromkeys(sight.design for sight in listed))
        self._designs = [designs.get(digest, {}) for digest in digests]
        self._design_rows = np.array([digests.index(sight.design) for sight in listed], np.int64)
        self._lacks_design = np.array([not sight.design for sight in listed], bool)
        self._has_ratios = np.array([sight.has_ratios for sight in listed], bool)
        self._has_alleles = np.array([sight.has_alleles for sight in listed], bool)
        self._noise = np.array([sight.noise for sight in listed])
        self._least_size = np.array([sight.least_size for sight in listed], np.int64)
        blind = defaultdict(list)
        for row, sight in enumerate(listed):
            for region in sight.blind:
                blind[region.chrom].append((row, region.start, region.end))
        self._blind = {chrom: np.array(regions, np.int64).T for chrom, regions in blind.items()}

    def count(self, call: Call, summary: Summary, carriers: Mapping[Tally, int], left_out: list[int]) -> LabCount:
        """`left_out` has a sight for each person who is not to be counted.

        Whoever showed the change could evidently have, and so is always in the denominator.
        """
        people = self._people.copy()
        np.subtract.at(people, [self._rows[sight_id] for sight_id in left_out], 1)
        is_covered, could_show = self._able_sights(call, abs(call.log2 - call.expected_log2) / _response(summary))
        cases = int(people[could_show].sum())
        covered = int(people[is_covered].sum())
        classes: Counter[str] = Counter()
        for (sight_id, name, _), number in carriers.items():
            classes[name] += number
            cases += 0 if could_show[self._rows[sight_id]] or name == REJECTED else number
            covered += 0 if is_covered[self._rows[sight_id]] else number
        as_extreme = sum(number for tally, number in carriers.items() if tally.is_extreme)
        return LabCount(
            cases=cases,
            covered=covered,
            classes={name: classes[name] for name in LAB_CLASSES if classes[name]},
            as_extreme=as_extreme if _may_be_extreme(call) else None,
        )

    def _able_sights(self, call: Call, level: float) -> tuple[Mask, Mask]:
        """Those with enough probes that were assessed, and those among them whose noise would let this level show."""
        probes = self._probes_in(call)
        has_probes = np.where(
            self._lacks_design, call.size >= self._least_size, probes >= min(_LEAST_PROBES, max(call.probes, 1))
        )
        is_covered = has_probes & (self._blind_bases(call) <= SAME_CHANGE * call.size)
        is_covered &= self._has_alleles if call.is_neutral else self._has_ratios
        if call.is_neutral:
            return is_covered, is_covered
        lengths = np.maximum(probes, 1) / _NOISE_PROBES
        variance = self._noise**2 / _NOISE_PROBES * np.maximum(1 / lengths, lengths**_WAVE_SLOPE)
        return is_covered, is_covered & (level >= _SHOWING_Z * np.sqrt(variance))

    def _probes_in(self, region: Region) -> Integers:
        edges = np.array([region.start, region.end], np.uint32)
        by_design = [np.diff(np.searchsorted(each.get(region.chrom, []), edges))[0] for each in self._designs]
        return np.array(by_design, np.int64)[self._design_rows]

    def _blind_bases(self, region: Region) -> Integers:
        bases = np.zeros(len(self._people), np.int64)
        if region.chrom in self._blind:
            rows, starts, ends = self._blind[region.chrom]
            np.add.at(bases, rows, np.maximum(np.minimum(ends, region.end) - np.maximum(starts, region.start), 0))
        return bases
