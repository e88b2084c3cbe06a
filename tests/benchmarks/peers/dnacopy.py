"""Runs R's DNAcopy (`apt-get install r-bioc-dnacopy r-bioc-limma`)."""

import subprocess
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from cghdesk.model.calls import Direction
from cghdesk.model.regions import Region

CUT_OFF = 0.25


@dataclass(frozen=True)
class Segments:
    breaks: np.ndarray
    levels: np.ndarray
    seconds: float  # of CPU, in `segment` alone


@dataclass(frozen=True)
class PeerCall(Region):
    direction: Direction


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
    return [
        Segments(np.append(0, frame["last"]).astype(int), frame.level.to_numpy(), frame.seconds[0]) for frame in frames
    ]


def segment_results(results):
    """DNAcopy's segments of our own corrected ratios."""
    return segment([(result.positions, result.final) for result in results])


def _calls_of(positions, segments):
    """Neighbouring segments beyond the cut-off count as one call."""
    sign = np.where(np.abs(segments.levels) >= CUT_OFF, np.sign(segments.levels), 0)
    starts_chromosome = np.isin(segments.breaks[:-1], positions.offsets)
    run_starts = np.flatnonzero((np.diff(sign, prepend=0) != 0) | starts_chromosome)
    peer_calls = []
    for first, stop in pairwise([*run_starts, len(sign)]):
        if sign[first]:
            span = positions.span(slice(segments.breaks[first], segments.breaks[stop]))
            direction = Direction.GAIN if sign[first] > 0 else Direction.LOSS
            peer_calls.append(PeerCall(span.chrom, span.start, span.end, direction))
    return peer_calls


def calls(results):
    """DNAcopy's calls for each result."""
    pairs = zip(results, segment_results(results), strict=True)
    return [_calls_of(result.positions, segments) for result, segments in pairs]
