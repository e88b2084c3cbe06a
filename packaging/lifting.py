"""Moves regions from hg38 to hg19 by the transcripts that both builds have, for UCSC's chains may not be used."""

import numpy as np
import pandas as pd

# A region is moved only if its landmarks agree on the distance to within this share of its size.
MOST_DISAGREEMENT = 0.1


def landmarks(hg38_transcripts: pd.DataFrame, hg19_transcripts: pd.DataFrame) -> pd.DataFrame:
    """The edges of the transcripts that lie once in each build: where they are in hg38, and how far they move."""
    once = [rows.drop_duplicates("transcript", keep=False) for rows in (hg38_transcripts, hg19_transcripts)]
    pairs = once[0].merge(once[1], on=["transcript", "chrom"], suffixes=("", "_hg19"))
    edges = [
        pd.DataFrame({"chrom": pairs.chrom, "position": pairs[edge], "move": pairs[f"{edge}_hg19"] - pairs[edge]})
        for edge in ("start", "end")
    ]
    return pd.concat(edges).drop_duplicates().sort_values(["chrom", "position", "move"])


def lift(regions: pd.DataFrame, marks: pd.DataFrame) -> pd.DataFrame:
    """Those regions whose landmarks, inside them and the nearest on either side, have all moved alike.

    The rest lie where the assembly has changed, and are left out.
    """
    lifted = []
    for chrom, rows in regions.groupby("chrom"):
        positions = marks.position[marks.chrom == chrom].to_numpy()
        moves = marks.move[marks.chrom == chrom].to_numpy()
        for region in rows.itertuples(index=False):
            left = np.searchsorted(positions, region.start, "right") - 1
            right = np.searchsorted(positions, region.end)
            if left < 0 or right == len(positions):
                continue
            around = moves[left : right + 1]
            if np.ptp(around) <= MOST_DISAGREEMENT * (region.end - region.start):
                move = int(np.median(around))
                lifted.append(region._replace(start=region.start + move, end=region.end + move))
    print(f"Moved {len(lifted)} of {len(regions)} regions to hg19")
    return pd.DataFrame(lifted)
