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


@dataclass(frozen=True)
class Segments:
    breaks: np.ndarray
    levels: np.ndarray
    seconds: float  # of CPU, in `segment` alone


@dataclass(frozen=True)
class PeerCall(Region):
    direction: Direction
    probes: int


def rscript(script, *arguments):
    subprocess.run(["Rscript", Path(__file__).with_name(script), *arguments], check=True, stdout=subprocess.DEVNULL)


def segment(profiles):
    """Each profile is its positions and its ratios. Outliers are smoothed first, by `smooth.CNA`."""
    return segment_and_undo(profiles, ())[0]


def segment_and_undo(profiles, undo_sds):
    """Each profile's segments, by the number of SDs under which a step is undone. At 0, none is."""
    with tempfile.TemporaryDirectory() as folder:
        for i, (positions, values) in enumerate(profiles):
            chromosome = np.repeat(np.arange(len(positions.chromosomes)), np.diff(positions.offsets))
            np.concatenate([chromosome, values], dtype=float).tofile(Path(folder, f"{i}.bin"))
        rscript("segment.R", folder, *map(str, undo_sds))
        frames = [pd.read_csv(Path(folder, f"{i}.tsv"), sep="\t") for i in range(len(profiles))]
    return {undo: [_segments_of(frame[frame.undo == undo]) for frame in frames] for undo in (0, *undo_sds)}


def _segments_of(frame):
    return Segments(np.append(0, frame["last"]).astype(int), frame.level.to_numpy(), frame.seconds.iloc[0])


def segment_results(results):
    """DNAcopy's segments of our own corrected ratios."""
    return segment([(result.positions, result.final) for result in results])


def calls_beyond(cut_off, positions, segments):
    """DNAcopy only segments. Neighbouring segments beyond the cut-off count as one call."""
    sign = np.where(np.abs(segments.levels) >= cut_off, np.sign(segments.levels), 0)
    starts_chromosome = np.isin(segments.breaks[:-1], positions.offsets)
    run_starts = np.flatnonzero((np.diff(sign, prepend=0) != 0) | starts_chromosome)
    peer_calls = []
    for first, stop in pairwise([*run_starts, len(sign)]):
        if sign[first]:
            rows = slice(segments.breaks[first], segments.breaks[stop])
            span = positions.span(rows)
            direction = Direction.GAIN if sign[first] > 0 else Direction.LOSS
            peer_calls.append(PeerCall(span.chrom, span.start, span.end, direction, rows.stop - rows.start))
    return peer_calls
