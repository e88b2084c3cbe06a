"""Whether a cell amplified, judged by its design and by its batch. No one limit on DLRS suits both BACs and oligos."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from cghdesk.engine.calling.sums import backbone_spacing
from cghdesk.engine.profile import Profile
from cghdesk.engine.qc import Limit, Measurement
from cghdesk.engine.robust import autosomal_mask, dlrs
from cghdesk.engine.step import StepOutput
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.panels import Panel
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Noise

_SEGMENT = 10_000_000  # bp: about the smallest change that is reported of an embryo
_LEAST_STRENGTH = 0.25  # of the common profile. Cells that did amplify show from half of it to twice.
_LEAST_CLEAR_SD = 0.04  # log2: a fainter profile is mostly the other arrays' noise


def amplification_measurements(
    profile: Profile, gc: StepOutput, noise: Noise, panel: Panel | None
) -> Iterator[Measurement]:
    probes = max(_SEGMENT / backbone_spacing(profile.positions), 1)
    yield Measurement("segment_noise", "Noise over 10 Mb", noise.at(probes), Limit.SEGMENT_NOISE)
    if panel and (others := _noise_of_others(panel, profile.probes.digest)):
        own = dlrs(gc.values[autosomal_mask(profile.positions)])
        yield Measurement("batch_noise", "Noise against the batch", own / others, Limit.BATCH_NOISE)


def _noise_of_others(panel: Panel, digest: str) -> float:
    others = [
        noise for member, noise in zip(panel.member_digests, _members_dlrs(panel), strict=True) if member != digest
    ]
    return float(np.median(others))


@lru_cache(maxsize=2)
def _members_dlrs(panel: Panel) -> list[float]:
    members = panel.values[:, autosomal_mask(panel.positions)]
    return [dlrs(member[np.isfinite(member)].astype(np.float64)) for member in members]


def amplification_flags(recurrent: StepOutput) -> Iterator[Flag]:
    """Amplification leaves its pattern on every cell. An array without it may hold no cell's DNA at all."""
    strength, sd = recurrent.diagnostics.get("common_profile", (1, 0))
    if sd >= _LEAST_CLEAR_SD and abs(strength) < _LEAST_STRENGTH:
        detail = (
            f"It shows only {max(strength, 0):.0%} of the amplification pattern that the other arrays share. "
            "Was the cell lost, or is this unamplified DNA?"
        )
        yield Flag(FlagKind.UNLIKE_BATCH, detail, QcStatus.REVIEW)
