"""The result of a file that has alleles and no ratios. Nothing in it counts copies."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from cghdesk.engine.allele_steps import call_with_alleles
from cghdesk.engine.alleles.genotypes import LEAST_MARKERS, genotype_counts
from cghdesk.engine.alleles.reading import AlleleProfile
from cghdesk.engine.calling.measuring import CallMeasurer
from cghdesk.engine.copy_number.zones import plain_zone
from cghdesk.engine.embryos.masking import with_sex_masked
from cghdesk.engine.pseudoautosomal import fixed_edges, sex_linked
from cghdesk.engine.sample_flags import genome_flags
from cghdesk.engine.shared_steps import SharedSettings
from cghdesk.engine.summary import versions
from cghdesk.genome.build import Genome
from cghdesk.model.alleles import MakeUp
from cghdesk.model.chromosomes import X
from cghdesk.model.errors import AnalysisError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Genotype, Integers, Positions, Probes
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Noise, Pairing, Result, Sex, Summary

_NO_NOISE = Noise((1,), (1.0,))  # stands in where there are no ratios to have any
_LEAST_ON_X = 100  # markers
# Times the autosomes' heterozygosity. Sequences that X shares with Y make a few of a man's markers heterozygous.
_ONE_X = 0.2
_TWO_X = 0.45
_NO_RATIOS = (
    "The file has no ratios, so copy number was not assessed, and a run of homozygosity could be a deletion. "
    "Only its alleles were read"
)
_TRIPLOID = Flag(
    FlagKind.PLOIDY_OPEN,
    "Possible triploidy: the alleles lie at a third and two thirds on nearly every chromosome. Without ratios, its "
    "chromosomes are not counted. A karyotype, FISH or QF-PCR can confirm it.",
    QcStatus.REVIEW,
)


def analyse_alleles(
    probes: Probes,
    positions: Positions,
    spot: Integers,
    alleles: AlleleProfile | None,
    genome: Genome | None,
    settings: SharedSettings,
) -> Result:
    if alleles is None:
        raise AnalysisError(
            f"It has no ratios, and fewer than {LEAST_MARKERS} autosomal markers with alleles that differ."
        )
    pairing, sex_flags = _sex(positions, alleles, genome, settings.sample.sex)
    edges = fixed_edges(positions, genome)
    zones = tuple(
        replace(plain_zone(positions, slice(*pair), k=0), normal_copies=None, assessed=False)
        for pair in pairwise(edges.tolist())
    )
    measurer = CallMeasurer(
        positions=positions,
        values=np.zeros(len(positions)),
        zones=zones,
        called=np.zeros(len(positions), bool),
        noise=_NO_NOISE,
        rules=settings.calling,
        genome=genome,
    )
    calls, possible, of_alleles = call_with_alleles(
        measurer,
        alleles,
        None,
        settings.alleles,
        is_tumour=settings.kind is SampleKind.TUMOUR,
        has_two_x=pairing.sample == "female",
    )
    unseen = "." if alleles.shares.are_measured else ", and genotypes do not show triploidy, mixtures or mosaics."
    uncalled = int(probes.design.probe[-1]) + 1 - len(spot)
    summary = Summary(
        probes=len(positions),
        dropped=probes.source.dropped | ({"no call": uncalled} if uncalled else {}),
        genome=genome.name if genome else "",
        test_dye="",
        dlrs=0.0,
        hurst=None,
        noise=_NO_NOISE,
        pairing=pairing,
        zones=zones,
        populations=(),
        thresholds=(0.0, 0.0),
        calls=calls,
        possible=possible,
        candidates=(),
        no_data=(),
        metrics=tuple(map(settings.qc.metric, alleles.measurements)),
        flags=(
            *probes.source.flags,
            Flag(FlagKind.NO_RATIOS, _NO_RATIOS + unseen),
            *genome_flags(positions, genome, probes.source.build),
            *([_TRIPLOID] if alleles.make_up is MakeUp.TRIPLOID else alleles.flags),
            *sex_flags,
        ),
        sensitivity=None,
        versions=versions(),
        alleles=of_alleles,
    )
    no_ratio = np.full(len(positions), np.nan, np.float32)
    result = Result(
        summary=summary,
        positions=positions,
        spot=spot.astype(np.int32),
        raw=no_ratio,
        normalized=no_ratio,
        gc_corrected=no_ratio,
        final=no_ratio,
        intensity=None,
        population=np.full(len(positions), -1, np.int8),
        breaks=edges,
        levels=np.full(len(edges) - 1, np.nan),
        diagnostics={},
        allele_share=alleles.share,
        genotype=alleles.genotype,
    )
    return with_sex_masked(result, probes.design) if settings.embryo.mask_sex else result


def _sex(
    positions: Positions, alleles: AlleleProfile, genome: Genome | None, stated: str
) -> tuple[Pairing, tuple[Flag, ...]]:
    """By X's heterozygosity alone, so 45,X reads as male and 47,XXY may read as female."""
    on_x = genotype_counts(alleles.genotype[sex_linked(positions, X, genome)])
    on_autosomes = genotype_counts(alleles.genotype[positions.autosomal])
    sex: Sex = "unsure"
    evidence = "too few markers on X"
    if sum(on_x) >= _LEAST_ON_X and on_autosomes[Genotype.AB] >= _LEAST_ON_X and not alleles.foreign_share:
        ratio = on_x[Genotype.AB] / sum(on_x) * sum(on_autosomes) / on_autosomes[Genotype.AB]
        evidence = f"X is {ratio:.2f} times as heterozygous as the autosomes"
        sex = "male" if ratio < _ONE_X else "female" if ratio > _TWO_X else "unsure"
    if stated == "auto" or sex in ("unsure", stated):
        return Pairing(sex, "none", evidence), ()
    detail = f"The sample is stated as {stated}, but {evidence}. Rule out a sample swap, or an aneuploidy of X."
    return Pairing(sex, "none", evidence), (Flag(FlagKind.SEX_CONFLICT, detail, QcStatus.REVIEW),)
