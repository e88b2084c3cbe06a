"""Runs R's DNAcopy (`apt-get install r-bioc-dnacopy r-bioc-limma`)."""

import subprocess
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from cghdesk.model.regions import Region

CUT_OFF = 0.25


@dataclass(frozen=True)
class Segments:
    breaks: np.ndarray
    levels: np.ndarray
    seconds: float  # of CPU, in `segment` alone


@dataclass(frozen=True)
class PeerCall(Region):
    is_gain: bool


def rscript(script, *arguments):
    subprocess.run(["Rscript", Path(__file__).with_name(script), *arguments], check=True, stdout=subprocess.DEVNULL)


def segment(profiles):
    """Each profile is its positions and its ratios."""
    with tempfile.TemporaryDirectory() as folder:
        for i, (positions, values) in enumerate(profiles):
            chromosome = np.repeat(np.arange(len(positions.chromosomes)), np.diff(positions.offsets))
            np.concatenate([chromosome, values], dtype=float).tofile(Path(folder, f"{i}.bin"))
        rscript("segment.R", folder)
        frames = [pd.read_csv(Path(folder, f"{i}.tsv"), sep="\t") for i in range(len(profiles))]
    return [Segments(np.append(0, f["last"]).astype(int), f.level.to_numpy(), f.seconds[0]) for f in frames]


def calls(results):
    """DNAcopy's calls on our own corrected ratios. Neighbouring segments beyond the cut-off count as one call."""
    for result, found in zip(results, segment([(r.positions, r.final) for r in results]), strict=True):
        side = np.sign(found.levels) * (np.abs(found.levels) >= CUT_OFF)
        starts = np.flatnonzero((np.diff(side, prepend=2) != 0) | np.isin(found.breaks[:-1], result.positions.offsets))
        runs = [(a, b) for a, b in pairwise([*starts, len(side)]) if side[a]]
        spans = [(result.positions.span(slice(found.breaks[a], found.breaks[b])), side[a] > 0) for a, b in runs]
        yield [PeerCall(span.chrom, span.start, span.end, gain) for span, gain in spans]
