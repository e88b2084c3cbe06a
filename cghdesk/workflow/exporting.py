"""Writes a project's samples in the export formats."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cghdesk.formats.writers import EXPORTS, Exported, write_probes
from cghdesk.formats.writers.files import safe_name
from cghdesk.model.errors import ExportError
from cghdesk.model.progress import Progress, silent
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.storage.store import Project
from cghdesk.workflow.cases import Cohort, genome_of


def exported(project: Project, keys: Sequence[int], progress: Progress = silent) -> list[Exported]:
    everything = project.samples
    samples = [everything[key] for key in keys if key in everything]
    cohorts = {genome: Cohort(everything, genome) for genome in {sample.genome for sample in samples}}

    def result(done: float, sample: Sample) -> Result | None:
        progress(done, f"Writing {sample.name}")
        stored, result = project.result(sample.id)
        if stored.summary != sample.summary:
            raise ExportError(f"{sample.name} was analysed again during the export. Export it again.")
        return result

    found = []
    for number, sample in enumerate(samples):
        progress(number / len(samples) / 2, f"Annotating {sample.name}")
        loader = partial(result, (1 + number / len(samples)) / 2, sample)
        found.append(Exported(cohorts[sample.genome].case(sample), genome_of(sample), loader))
    return found


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ExportError(f"The folder {folder.name} cannot be made: {error.strerror}.") from error


def paths_in(folder: Path, names: Sequence[str], suffix: str) -> list[Path]:
    """A file for each sample."""
    taken: set[str] = set()
    return [folder / f"{safe_name(name, taken)}{suffix}" for name in names]


def export(
    project: Project, keys: Sequence[int], format: str, paths: Sequence[Path], progress: Progress = silent
) -> None:
    """Takes one path for each sample where a file of the format holds one sample, and else one path."""
    samples, writer = exported(project, keys, progress), EXPORTS[format]
    if not writer.per_sample:
        writer.write(paths[0], samples)
        return
    for sample, path in zip(samples, paths, strict=True):
        writer.write(path, [sample])


def export_probes(project: Project, keys: Sequence[int], paths: Sequence[Path], progress: Progress = silent) -> None:
    """A sample with no result gets no file, and keeps none from an earlier run."""
    for number, (key, path) in enumerate(zip(keys, paths, strict=True)):
        sample, result = project.result(key)
        progress(number / len(keys), f"Writing the probes of {sample.name}")
        if result:
            write_probes(path, result, project.design(sample.design))
        else:
            path.unlink(missing_ok=True)
