"""IGV's SEG format: six columns, 1-based, with the mean last, for IGV takes the last column as the value."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cghdesk.formats.writers.delimited import samples_beside, write_samples
from cghdesk.formats.writers.exported import Exported
from cghdesk.formats.writers.files import restoring, write_lines
from cghdesk.formats.writers.text import bare_cell
from cghdesk.model.errors import ExportError


def write_segments(path: Path, samples: Sequence[Exported]) -> None:
    write_lines(path, _lines(samples))


def export_seg(path: Path, samples: Sequence[Exported]) -> None:
    """SEG has no place for a build, QC or flags, so the samples table goes beside it."""
    builds = sorted({sample.build for sample in samples if sample.case.sample.summary and sample.build})
    if len(builds) > 1:
        raise ExportError(f"A SEG file cannot mix {' and '.join(builds)}. Export the samples of each build apart.")
    with restoring(samples_beside(path)):
        write_samples(samples_beside(path), samples)
        write_segments(path, samples)


def _lines(samples: Sequence[Exported]) -> Iterator[str]:
    yield "ID\tchrom\tloc.start\tloc.end\tnum.mark\tseg.mean"
    for sample in samples:
        name = bare_cell(sample.case.sample.name)
        for region, probes, mean in sample.segments():
            yield f"{name}\t{region.chrom}\t{region.start + 1}\t{region.end}\t{probes}\t{mean:z.4f}"
