"""From a SNP array's markers to its profile. Its ratios are read as any table of ratios is."""

from dataclasses import replace

import numpy as np

from cghdesk.engine.alleles.gaps import allele_gap_flags
from cghdesk.engine.alleles.reading import AlleleProfile
from cghdesk.engine.platforms.alleles.markers import MarkerSettings, read_markers
from cghdesk.engine.profile import Profile
from cghdesk.engine.pseudoautosomal import binds_beside_y
from cghdesk.genome.build import Genome
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Genotype, Integers, Positions, Probes
from cghdesk.model.qc import QcStatus

_NO_SHARES = "The file has genotypes but no allele shares, so triploidy, mixtures and low mosaics were not assessed."
_FEW_ALLELES = "Too few markers have alleles that differ, so homozygosity, triploidy and mixtures were not assessed."


def with_alleles(profile: Profile, settings: MarkerSettings) -> Profile:
    profile = _without_shared_y(profile)
    if profile.probes.alleles is None:
        return profile
    measured = profile.probes.alleles.take(profile.spot)
    alleles = read_markers(profile.positions, measured, profile.log2, profile.genome, settings)
    if alleles is None:
        flag = Flag(FlagKind.FEW_ALLELES, _FEW_ALLELES, QcStatus.REVIEW)
        return replace(profile, input_flags=(*profile.input_flags, flag))
    flags = alleles.flags if alleles.shares.are_measured else (*alleles.flags, Flag(FlagKind.NO_SHARES, _NO_SHARES))
    has_alleles = alleles.genotype != Genotype.NO_CALL if alleles.share is None else np.isfinite(alleles.share)
    flags += tuple(allele_gap_flags(profile.positions, has_alleles))
    return replace(
        profile,
        alleles=alleles,
        measurements=(*profile.measurements, *alleles.measurements),
        input_flags=(*profile.input_flags, *flags),
    )


def _without_shared_y(profile: Profile) -> Profile:
    rows = np.flatnonzero(~binds_beside_y(profile.positions, profile.genome))
    left_out = len(profile.positions) - len(rows)
    if not left_out or not len(rows):
        return profile
    return replace(
        profile,
        positions=profile.positions.take(rows),
        spot=profile.spot[rows],
        log2=profile.log2[rows],
        table_log2=profile.raw[rows],
        raw=profile.raw[rows],
        dropped=profile.dropped | {"on Y, but not its own": left_out},
    )


def markers_alone(
    probes: Probes, genome: Genome | None, settings: MarkerSettings
) -> tuple[Positions, Integers, AlleleProfile | None]:
    """For a file without ratios: the markers that say anything, their rows in the design, and their alleles."""
    measured = probes.alleles
    assert measured is not None
    is_known = np.zeros(len(probes.design), bool)
    if measured.share is not None:
        is_known |= np.isfinite(measured.share)
    if measured.genotype is not None:
        is_known |= measured.genotype != Genotype.NO_CALL
    rows = np.flatnonzero(is_known)
    spot = rows[np.diff(probes.design.probe[rows], prepend=-1) > 0]
    positions = probes.design.take(spot)
    alleles = read_markers(positions, measured.take(spot), None, genome, settings) if len(spot) else None
    return positions, spot, alleles
