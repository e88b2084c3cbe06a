"""Completes each sample's account once its probes are known, and flags the facts that stay in doubt."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cghdesk.formats.joining.scale_check import check_scales
from cghdesk.model.account import TEST_ON_TOP, Basis, Fact, Topic
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Alleles, Genotype, Mask, Probes, Source
from cghdesk.model.qc import QcStatus

# For each doubt: its flag, and what it would cost with the option that settles it. The dye and the direction are
# not here. They can be set later, and matter only where there is a finding, so the analysis flags them.
_DOUBTS = {
    Topic.SCALE: (
        FlagKind.SCALE_ASSUMED,
        "The values were read as {value}: {origin}. Log10 read as log2 shrinks every change to a third. "
        "Import the file again with its scale (import.value_scale).",
    ),
    Topic.UNIT: (
        FlagKind.POSITION_UNIT,
        "The positions were read as {value}, but {origin}. Import the file again with its unit (import.position_unit).",
    ),
    Topic.BUILD: (
        FlagKind.BUILD_ASSUMED,
        "The build was taken as {value}: {origin}. Import the file again with its build (--genome).",
    ),
    Topic.SPECIES: (
        FlagKind.SPECIES_ASSUMED,
        "The species was taken as {value}: {origin}. Call that chromosome X, or give the species' genome (--genome).",
    ),
}


def complete_accounts(samples: list[Probes], are_tumours: bool) -> list[Probes]:
    """For the samples of one table, which share their design."""
    ratios = {
        index: (scale, probes.log2)
        for index, probes in enumerate(samples)
        if probes.log2 is not None and (scale := probes.source.account.fact(Topic.SCALE))
    }
    scales = {}
    if ratios:
        unit_in_doubt = samples[0].source.account.doubts(Topic.UNIT)
        checked = check_scales(
            samples[0].design, list(ratios.values()), unit_in_doubt=unit_in_doubt, are_tumours=are_tumours
        )
        scales = dict(zip(ratios, checked, strict=True))
    completed = []
    for index, probes in enumerate(samples):
        source = probes.source.with_facts(scales[index]) if index in scales else probes.source
        if probes.channels or probes.log2 is not None:
            source = _with_customary_facts(source)
        account = replace(source.account, spots=len(probes.design), values_left_out=_values_left_out(probes))
        source = replace(source, account=account)
        completed.append(replace(probes, source=source.with_flags(*_doubt_flags(source))))
    return completed


def share_scale_doubt(sources: Sequence[Source]) -> list[Source]:
    """For a file's samples. A definition that one sample's values contradict is in doubt for the others too."""
    scales = [source.account.fact(Topic.SCALE) for source in sources]
    contradicted = {scale.value: scale for scale in scales if scale and scale.basis is Basis.READ and scale.in_doubt}
    shared = []
    for source, scale in zip(sources, scales, strict=True):
        if scale and scale.basis is Basis.READ and not scale.in_doubt and scale.value in contradicted:
            origin = f"{scale.origin}, but another sample's values speak against it"
            doubted = source.with_facts(replace(contradicted[scale.value], origin=origin))
            shared.append(doubted.with_flags(*_doubt_flags(doubted)))
        else:
            shared.append(source)
    return shared


def _with_customary_facts(source: Source) -> Source:
    """What is taken where a reader has no word on the dye, or on the direction of ratios."""
    account = source.account
    if source.usual_test_dye and not account.fact(Topic.DYE):
        return source.with_facts(
            Fact(Topic.DYE, source.usual_test_dye, Basis.GUESSED, "the format's usual one", in_doubt=True)
        )
    if not source.usual_test_dye and not account.fact(Topic.DIRECTION):
        return source.with_facts(Fact(Topic.DIRECTION, TEST_ON_TOP, Basis.GUESSED, "the format's usual one"))
    return source


def _values_left_out(probes: Probes) -> dict[str, int]:
    if probes.alleles and probes.log2 is None:
        spots = {"missing": _lacks_alleles(probes.alleles)}
    else:
        values = np.array([channel.signal for channel in probes.channels] if probes.channels else [probes.log2])
        spots = {"missing": np.isnan(values).any(axis=0), "too extreme": np.isinf(values).any(axis=0)}
    return {reason: int(mask.sum()) for reason, mask in spots.items() if mask.any()}


def _lacks_alleles(alleles: Alleles) -> Mask:
    gaps = [np.isnan(column) for column in (alleles.share, alleles.difference) if column is not None]
    if alleles.genotype is not None:
        gaps.append(alleles.genotype == Genotype.NO_CALL)
    return np.logical_and.reduce(gaps)


def _doubt_flags(source: Source) -> list[Flag]:
    flags = []
    for fact in source.account.facts:
        if fact.in_doubt and fact.topic in _DOUBTS:
            origin = f"so says {fact.origin}" if fact.basis is Basis.READ else fact.origin
            kind, detail = _DOUBTS[fact.topic]
            flags.append(Flag(kind, detail.format(value=fact.value or "log2", origin=origin), QcStatus.REVIEW))
    return flags
