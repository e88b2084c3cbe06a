"""How many of DNAcopy's plain segments in real tumours the tumour preset calls.

Nothing of ours enters the choice of segments: DNAcopy is given the autosomal ratios as the files have them.
"""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from cghdesk.model.regions import Region
from tests import arrays
from tests.benchmarks.peers import dnacopy
from tests.benchmarks.planting import called_signs
from tests.benchmarks.tables import share

_PLAIN_HEIGHT = 0.3  # log2
_PLAIN_PROBES = 10
_PLAIN_Z = 6
_MAD_TO_SD = 1.4826
_BUILDS = {"horlings_breast_bac": None, "eide_lymphoma_bac": None, "sircoulomb_breast_244k_chr7-9": "hg18"}


@dataclass(frozen=True)
class Plain:
    data: str
    sample: str
    baseline: str  # median or zero
    region: Region
    probes: int
    height: float  # from the baseline
    z: float
    our_level: float  # its mean in our final ratios
    called: float  # the share of its probes in calls of its direction
    listed: float  # in calls or possible findings


@cache
def _plain_segments():
    plain = []
    for data, build in _BUILDS.items():
        frame = arrays.table(f"tumours/{data}.tsv.gz")
        samples = {name: arrays.probes_of(frame.chrom, frame.position, frame[name]) for name in frame.columns[2:]}
        profiles = [_autosomal_profile(probes) for probes in samples.values()]
        genome = arrays.pack(build) if build else None
        for name, profile, segments in zip(samples, profiles, dnacopy.segment(profiles), strict=True):
            result = arrays.analyse(samples[name], genome, preset="tumour")
            plain += _plain_in(data, name, *profile, segments, result)
    return plain


def _autosomal_profile(probes):
    rows = np.flatnonzero(np.isfinite(probes.log2) & probes.design.autosomal)
    return probes.design.take(rows), probes.log2[rows]


def _plain_in(data, sample, positions, ratios, segments, result):
    noise = _MAD_TO_SD * np.median(np.abs(np.diff(ratios))) / np.sqrt(2)
    baselines = {"median": np.median(np.repeat(segments.levels, np.diff(segments.breaks))), "zero": 0}
    summary = result.summary
    signs = [called_signs(positions, calls) for calls in (summary.calls, summary.calls + summary.possible)]
    for (first, stop), level in zip(pairwise(segments.breaks), segments.levels, strict=True):
        for name, baseline in baselines.items():
            height = level - baseline
            z = abs(height) * np.sqrt(stop - first) / noise
            if abs(height) >= _PLAIN_HEIGHT and stop - first >= _PLAIN_PROBES and z >= _PLAIN_Z:
                region = positions.span(slice(first, stop))
                our_level = result.final[result.positions.within(region)].mean()
                covered = (np.mean(each[first:stop] == np.sign(height)) for each in signs)
                yield Plain(data, sample, name, region, stop - first, height, z, our_level, *covered)


def tumours():
    """DNAcopy's plain autosomal segments in real tumours, of which our calls of the same direction cover half

    A plain segment has 10 probes, lies 0.3 from the baseline, and has a z of 6. The baseline is the median, over the
    probes, of DNAcopy's levels; the last column takes the file's own zero instead. z is the distance times the root of
    the number of probes, over the probe noise: 1.4826 times the median step between neighbours, over the root of 2.
    A narrow call overrules a wide one.
    """
    yield "Data", "Called (aim: 90%)", "Called or possible", "Called, of those plain from zero"
    for data in (*_BUILDS, "All"):
        plain = [segment for segment in _plain_segments() if data in (segment.data, "All")]
        from_median = [segment for segment in plain if segment.baseline == "median"]
        yield (
            data,
            share(segment.called >= 0.5 for segment in from_median),
            share(segment.listed >= 0.5 for segment in from_median),
            share(segment.called >= 0.5 for segment in plain if segment.baseline == "zero"),
        )


def missed_segments():
    """the plain segments of the section `tumours` that were not called"""
    yield "Data", "Sample", "Segment", "Probes", "From the baseline", "z", "In our ratios", "Called", "Or possible"
    for each in _plain_segments():
        if each.baseline == "median" and each.called < 0.5:
            figures = f"{each.height:+.2f}", f"{each.z:.0f}", f"{each.our_level:+.2f}"
            covered = f"{each.called:.0%}", f"{each.listed:.0%}"
            yield each.data, each.sample, each.region.locus, each.probes, *figures, *covered
