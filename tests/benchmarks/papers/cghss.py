"""Hu et al. 2007: table 1 and figure 4."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np

from cghdesk.engine.calling.measuring import p_snr
from cghdesk.engine.methods import SEGMENTERS
from cghdesk.engine.robust import dlrs, means_between
from cghdesk.engine.segmentation.cghseg import CghSeg
from cghdesk.engine.segmentation.cghss import CghSs
from tests.arrays import analyse, coriell, coriell_truth, score_coriell

TABLE_1 = {  # p-SNR of each region, in genome order, and H
    "GM00143": ((4.429,), 0.741),
    "GM01524": ((5.308,), 0.739),
    "GM01535": ((4.032, 12.170), 0.688),
    "GM01750": ((3.555, 5.905), 0.743),
    "GM02948": ((3.960,), 0.718),
    "GM03134": ((2.829,), 0.619),
    "GM03563": ((3.910, 11.019), 0.715),
    "GM03576": ((5.080, 5.473), 0.770),
    "GM04435": ((4.337, 4.266), 0.707),
    "GM05296": ((5.793, 3.741), 0.666),
    "GM07081": ((3.193,), 0.664),
    "GM07408": ((5.774,), 0.712),
    "GM10315": ((5.277,), 0.728),
    "GM13031": ((5.172,), 0.667),
    "GM13330": ((3.982, 7.947), 0.663),
}
LENGTH = 100  # of the paper's artificial chromosome


@cache
def _result(line):
    """The paper counts every clone. Those that the draft assembly puts at one position are given ends of their own."""
    probes = coriell()[line]
    design = probes.design
    rank_in_tie = np.arange(len(design)) - np.searchsorted(design.probe, design.probe)
    return analyse(replace(probes, design=replace(design, end=design.end + rank_in_tie)))


def _normal_probes(line):
    positions = _result(line).positions
    normal = positions.autosomal.copy()
    for region in coriell_truth(line):
        normal[positions.within(region)] = False
    return normal


@dataclass(frozen=True, kw_only=True)
class PSnr:
    """Of one known change."""

    line: str
    chrom: str
    clones: int
    paper: float
    from_labels: float
    from_call: float  # NaN where it was not called


def p_snrs():
    for line, (published, _) in TABLE_1.items():
        result = _result(line)
        normal = _normal_probes(line)
        hits, _ = score_coriell({line: result.summary.calls})
        of_calls = {hit.region: hit.call.p_snr for hit in hits}
        for region, paper in zip(coriell_truth(line), published, strict=True):
            inside = result.final[result.positions.within(region)]
            rows = result.positions.on(region.chrom)
            background = result.final[rows][normal[rows]] if normal[rows].any() else result.final[normal]
            yield PSnr(
                line=line,
                chrom=region.chrom,
                clones=len(inside),
                paper=paper,
                from_labels=p_snr(inside, background),
                from_call=of_calls.get(region, np.nan),
            )


def count_within(rows, limit):
    """How many p-SNRs lie within this share of the paper's: from the labels, and from our calls."""
    from_labels = sum(abs(row.from_labels / row.paper - 1) <= limit for row in rows)
    from_calls = sum(abs(row.from_call / row.paper - 1) <= limit for row in rows)
    return from_labels, from_calls


def hurst_errors():
    return [abs(_result(line).summary.hurst - paper) for line, (_, paper) in TABLE_1.items()]


def table_1():
    """p-SNR on the Coriell lines"""
    rows = list(p_snrs())
    yield "Line", "Chromosome", "Clones", "Paper", "From the labels", "From our calls"
    for row in rows:
        yield row.line, row.chrom, row.clones, row.paper, row.from_labels, row.from_call
    for limit in (0.002, 0.05, 0.2):
        yield f"Within {limit:.1%}", "", "", len(rows), *count_within(rows, limit)


def hurst():
    """the Hurst parameter on the Coriell lines"""
    yield "Line", "Paper", "Ours"
    yield from ((line, paper, _result(line).summary.hurst) for line, (_, paper) in TABLE_1.items())
    yield "Mean error", "", float(np.mean(hurst_errors()))


def _noise(real, repeats):
    random = np.random.default_rng(0)
    if not real:
        return random.normal(size=(repeats, LENGTH))
    lines = [_result(line).final[_normal_probes(line)].astype(float) for line in TABLE_1]
    lines = [(values - values.mean()) / values.std() for values in lines]
    stretches = []
    for line in random.integers(len(lines), size=repeats):
        first = random.integers(len(lines[line]) - LENGTH)
        stretches.append(lines[line][first : first + LENGTH])
    return np.array(stretches)


def _segment_levels(segmenter, values):
    if isinstance(segmenter, CghSs):
        return segmenter.signals(values, dlrs(values)).fitted
    breaks = np.r_[0, segmenter.breaks(values, dlrs(values)), LENGTH]
    return np.repeat(means_between(values, breaks), np.diff(breaks))


def _share_reaching(levels, thresholds):
    return 1 - np.searchsorted(np.sort(levels, axis=None), thresholds) / levels.size


def balanced_tprs(snr, width, real, repeats):
    """For CGHss and both models of CGHseg, the TPR at the point of the ROC curve where TPR + FPR = 1."""
    inside = np.abs(np.arange(LENGTH) - (LENGTH - 1 + width % 2) / 2) < width / 2
    chromosomes = _noise(real, repeats) + snr * inside
    for segmenter in (CghSs(), CghSeg(variance="own"), CghSeg(variance="common")):
        fitted = np.array([_segment_levels(segmenter, values) for values in chromosomes])
        thresholds = np.unique(fitted)
        tpr = _share_reaching(fitted[:, inside], thresholds)
        fpr = _share_reaching(fitted[:, ~inside], thresholds)
        yield float(tpr[np.argmin(np.abs(tpr + fpr - 1))])


def roc():
    """TPR where TPR + FPR = 1, on 2,000 chromosomes. The paper: almost 20% over CGHseg at SNR 1, width 5"""
    yield "SNR", "Width", "Noise", "CGHss", "CGHseg, own variances", "CGHseg, common variance", "Advantage"
    for snr, width, real in product((1, 2, 3, 4), (5, 10, 20, 40), (False, True)):
        ours, *others = balanced_tprs(snr, width, real, 2000)
        advantages = ", ".join(f"{ours / other - 1:+.0%}" for other in others)
        yield snr, width, "Coriell" if real else "Gaussian", ours, *others, advantages


def score_segmenter(name):
    return score_coriell(
        {line: analyse(probes, segmentation__method=name).summary.calls for line, probes in coriell().items()}
    )


def segmenters():
    """each segmenter with its defaults, and the default caller, on the Coriell lines"""
    yield "Segmenter", "GM05296 and GM13330, of 4", "All lines, of 22", "Other autosomal calls"
    for name, method in SEGMENTERS.items():
        hits, other_calls = score_segmenter(name)
        in_two_lines = sum(hit.line in ("GM05296", "GM13330") for hit in hits)
        yield method.title, in_two_lines, len(hits), len(other_calls)
