"""One sample's segment means as a bedGraph track. Where there are no data there is no line."""

from collections.abc import Sequence
from pathlib import Path

from cghdesk.formats.writers.bed import BLUE, RED, track_line
from cghdesk.formats.writers.exported import Exported, only_sample
from cghdesk.formats.writers.files import write_lines
from cghdesk.formats.writers.track_names import TrackKind


def write_bedgraph(path: Path, samples: Sequence[Exported]) -> None:
    exported = only_sample(samples, "bedGraph")
    lines = [track_line(exported, TrackKind.SEGMENTS, f"type=bedGraph color={BLUE} altColor={RED}")]
    segments = list(exported.segments())
    for number, (region, _, mean) in enumerate(segments, 1):
        # Long clones overlap their neighbours, which the format forbids.
        following = segments[number][0] if number < len(segments) else None
        end = min(region.end, following.start) if following and following.chrom == region.chrom else region.end
        if region.start < end:
            lines.append(f"{region.chrom}\t{region.start}\t{end}\t{mean:z.4f}")
    write_lines(path, lines)
