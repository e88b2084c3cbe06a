"""The Python API: analyse files or open a project, and get the tables as pandas frames."""

import os
import weakref
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import pandas as pd

from cghdesk.model.errors import ProjectError
from cghdesk.model.presets import DEFAULT_PRESET
from cghdesk.model.settings import Value
from cghdesk.model.words import counted
from cghdesk.workflow.laboratory.exchange import fetch_settings
from cghdesk.workflow.laboratory.link import using_laboratory
from cghdesk.workflow.pool import USUAL_JOBS
from cghdesk.workflow.reporting.frames import Frames
from cghdesk.workflow.runs import RunOrder
from cghdesk.workflow.workbench import Workbench

PathLike = str | os.PathLike[str]


def analyze(
    files: PathLike | Iterable[PathLike],
    preset: str = DEFAULT_PRESET,
    genome: PathLike | None = None,
    settings: Mapping[str, Value] | None = None,
    *,
    probe_map: PathLike | None = None,
    jobs: int = USUAL_JOBS,
    pedigree: PathLike | None = None,
    lab: PathLike | None = None,
) -> "Run":
    """Analyse arrays as `cghdesk analyze` does, without leaving a file behind.

    Args:
        files: Array files, folders or sample sheets.
        preset: "constitutional", "tumour", "single-cell", "biopsy", or one of the laboratory's own.
        genome: A build's name or a pack's folder. The default is the build that each file names.
        settings: Values by `SECTION.KEY`, as for `--set`.
        probe_map: A table that gives positions by probe name.
        jobs: How many samples are analysed at once. The results are the same for any number.
        pedigree: A PED file that names the samples' parents.
        lab: The laboratory's database, as a file or an address. The default is the window's. It is only read.

    A file that cannot be analysed raises nothing: its row in `samples` has the verdict `no_result`, and the cause in
    `message`. A wrong preset or setting raises `cghdesk.CghError`.
    """
    paths = [files] if isinstance(files, str | os.PathLike) else files
    order = RunOrder(
        files=[Path(path) for path in paths],
        settings={"preset": preset, **(settings or {})},
        genome=os.fspath(genome or ""),
        probe_map=Path(probe_map) if probe_map else None,
        pedigree=Path(pedigree) if pedigree else None,
        jobs=jobs,
    )
    with using_laboratory(os.fspath(lab) if lab else None), ExitStack() as resources:
        items = order.plan()
        bench = resources.enter_context(Workbench.temporary())
        notices = order.carry_out(bench, items)
        return Run(bench, resources.pop_all(), notices)


def open_project(path: PathLike, *, lab: PathLike | None = None) -> "Run":
    """Read a project with its calls as edited, even while a window has it open. Nothing is analysed or changed."""
    with using_laboratory(os.fspath(lab) if lab else None) as laboratory, ExitStack() as resources:
        bench = resources.enter_context(Workbench.open(Path(path), read_only=True))
        problem = fetch_settings(laboratory).problem
        return Run(bench, resources.pop_all(), notices=[problem] if problem else [])


class Run:
    """The results of `analyze` or `open_project`. Each frame has the columns of its file, and is made anew."""

    def __init__(self, bench: Workbench, resources: ExitStack, notices: list[str]) -> None:
        self.notices = notices
        """What the import had to say besides, such as that a file was given twice."""
        self._bench = bench
        self._close = weakref.finalize(self, resources.close)
        self._frames = Frames(bench.exports.exported(list(bench.samples)))

    @property
    def samples(self) -> pd.DataFrame:
        """One row for each sample, failed ones too, as in samples.tsv."""
        return self._frames.samples()

    @property
    def calls(self) -> pd.DataFrame:
        """Every call, as in calls.tsv. A sample without reportable rows need not be normal: see its verdict."""
        return self._frames.calls()

    @property
    def possible(self) -> pd.DataFrame:
        """What falls short of a call, as in possible.tsv."""
        return self._frames.possible()

    @property
    def candidates(self) -> pd.DataFrame:
        """Single extreme probes, as in candidates.tsv."""
        return self._frames.candidates()

    @property
    def segments(self) -> pd.DataFrame:
        """Every segment, as in segments.seg."""
        self._require_open()
        return self._frames.segments()

    def probes(self, name: str) -> pd.DataFrame:
        """One sample's probes with the value after each stage, as in probes/NAME.tsv."""
        self._require_open()
        (key,) = self._bench.keys_of([name])
        return self._frames.probes(key)

    def alleles(self, name: str) -> pd.DataFrame:
        """One sample's markers with their allele shares and genotypes, which identify the person."""
        self._require_open()
        (key,) = self._bench.keys_of([name])
        return self._frames.alleles(key)

    def save(self, path: PathLike, overwrite: bool = False) -> None:
        """Write the project, for the window to open. A file that is there is replaced only with `overwrite`."""
        self._require_open()
        if Path(path).exists() and not overwrite:
            raise ProjectError(f"{Path(path).name} is already there. To replace it, give overwrite=True.")
        self._bench.save_copy(Path(path))

    def close(self) -> None:
        """Lets go of the project's file. It also happens when the run is no longer used, or Python ends."""
        self._close()

    def _require_open(self) -> None:
        if not self._close.alive:
            raise ProjectError("The run has been closed, so its probes can no longer be read.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<cghdesk.Run of {counted(len(self._bench.samples), 'sample')}>"
