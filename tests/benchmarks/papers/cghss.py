"""Hu et al. 2007: table 1 and figure 4."""

from functools import cache
from itertools import product

import numpy as np

from cghdesk.engine.calling.measuring import p_snr
from cghdesk.engine.methods import SEGMENTERS
from cghdesk.engine.robust import dlrs, means_between
from cghdesk.engine.segmentation.cghseg import CghSeg
from cghdesk.engine.segmentation.cghss import CghSs
from tests.arrays import analyse, coriell, score_coriell
from tests.benchmarks.planting import labelled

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
    return analyse(coriell()[line])


def _unlabelled(line):
    positions = _result(line).positions
    free = positions.autosomal.copy()
    for region in labelled(line):
        free[positions.within(region)] = False
    return free


def p_snrs():
    """Each region's line, chromosome, clones and p-SNR: the paper's, from the labels, and from our call."""
    for line, (published, _) in TABLE_1.items():
        result, free = _result(line), _unlabelled(line)
        calls = {region: call for _, region, call in score_coriell({line: result.summary.calls})[0]}
        for region, paper in zip(labelled(line), published, strict=True):
            on, inside = result.positions.on(region.chrom), result.final[result.positions.within(region)]
            background = result.final[on][free[on]] if free[on].any() else result.final[free]
            ours = calls[region].p_snr if region in calls else np.nan
            yield line, region.chrom, len(inside), paper, p_snr(inside, background), ours


def hurst_errors():
    return [abs(_result(line).summary.hurst - paper) for line, (_, paper) in TABLE_1.items()]


def table_1():
    """p-SNR on the Coriell lines"""
    rows = list(p_snrs())
    yield "Line", "Chromosome", "Clones", "Paper", "From the labels", "From our calls"
    yield from rows
    errors = np.abs(np.array([row[4:] for row in rows]) / np.array([row[3:4] for row in rows]) - 1)
    for limit in (0.002, 0.05, 0.2):
        yield f"Within {limit:.1%}", "", "", len(rows), *(errors <= limit).sum(axis=0)


def hurst():
    """the Hurst parameter on the Coriell lines"""
    yield "Line", "Paper", "Ours"
    yield from ((line, paper, _result(line).summary.hurst) for line, (_, paper) in TABLE_1.items())
    yield "Mean error", "", float(np.mean(hurst_errors()))


def _noise(real, repeats):
    random = np.random.default_rng(0)
    if not real:
        return random.normal(size=(repeats, LENGTH))
    lines = [_result(line).final[_unlabelled(line)].astype(float) for line in TABLE_1]
    lines = [(values - values.mean()) / values.std() for values in lines]
    picks = ((lines[i], random.integers(len(lines[i]) - LENGTH)) for i in random.integers(len(lines), size=repeats))
    return np.array([values[first : first + LENGTH] for values, first in picks])


def _fitted(segmenter, values):
    if isinstance(segmenter, CghSs):
        return segmenter.signals(values, dlrs(values)).fitted
    breaks = np.r_[0, segmenter.breaks(values, dlrs(values)), LENGTH]
    return np.repeat(means_between(values, breaks), np.diff(breaks))


def balanced_tprs(snr, width, real, repeats):
    """For CGHss and both models of CGHseg, the TPR at the point of the ROC curve where TPR + FPR = 1."""
    inside = np.abs(np.arange(LENGTH) - (LENGTH - 1 + width % 2) / 2) < width / 2
    chromosomes = _noise(real, repeats) + snr * inside
    for segmenter in (CghSs(), CghSeg(variance="own"), CghSeg(variance="common")):
        fitted = np.array([_fitted(segmenter, values) for values in chromosomes])
        parts = (np.sort(fitted[:, probes], axis=None) for probes in (inside, ~inside))
        tpr, fpr = (1 - np.searchsorted(part, np.unique(fitted)) / part.size for part in parts)
        yield float(tpr[np.argmin(np.abs(tpr + fpr - 1))])


def roc():
    """TPR where TPR + FPR = 1, on 2,000 chromosomes. The paper: almost 20% over CGHseg at SNR 1, width 5"""
    yield "SNR", "Width", "Noise", "CGHss", "CGHseg, own variances", "CGHseg, common variance", "Advantage"
    for snr, width, real in product((1, 2, 3, 4), (5, 10, 20, 40), (False, True)):
        ours, *others = balanced_tprs(snr, width, real, 2000)
        advantages = ", ".join(f"{ours / other - 1:+.0%}" for other in others)
        yield snr, width, "Coriell" if real else "Gaussian", ours, *others, advantages


def scored(lines, **settings):
    return score_coriell({line: analyse(coriell()[line], **settings).summary.calls for line in lines})


def segmenters():
    """each segmenter with its defaults, and the default caller, on the Coriell lines"""
    yield "Segmenter", "GM05296 and GM13330, of 4", "All lines, of 22", "Other autosomal calls"
    for name, method in SEGMENTERS.items():
        found, other = scored(TABLE_1, segmentation__method=name)
        yield method.title, sum(line in ("GM05296", "GM13330") for line, *_ in found), len(found), len(other)
