"""A whole run without the window: files in, and a project with its tables out."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cghdesk.genome.catalogue import find_genome
from cghdesk.model.errors import SettingsError
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.samples import Sample, Status
from cghdesk.model.settings import Stored
from cghdesk.workflow import startup
from cghdesk.workflow.families.pedigrees import read_pedigree
from cghdesk.workflow.importing.checksums import hashing_meanwhile
from cghdesk.workflow.importing.items import ImportItem, Refused, input_paths
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.laboratory.exchange import fetch_settings
from cghdesk.workflow.laboratory.link import current_laboratory
from cghdesk.workflow.laboratory.presets import with_own_preset
from cghdesk.workflow.laboratory.triage_rule import current_rule
from cghdesk.workflow.pool import USUAL_JOBS
from cghdesk.workflow.reporting.run_folder import PROJECT_NAME, RunFolder
from cghdesk.workflow.workbench import PROJECT_SUFFIX, Workbench

_ANALYSING = 0.9  # of the progress; the rest is writing


@dataclass(frozen=True, kw_only=True)
class RunOrder:
    """What is to be analysed, and how. A sample sheet's values go before these."""

    files: Sequence[Path]  # arrays, folders or sample sheets
    settings: Stored  # with the preset
    genome: str = ""  # a name or a folder; empty for the build that each file names
    probe_map: Path | None = None
    pedigree: Path | None = None
    jobs: int = USUAL_JOBS

    def plan(self) -> list[ImportItem | Refused]:
        """Refuses a wrong order before anything is read or written."""
        if not self.files:
            raise SettingsError("There is no file to analyse.")
        if self.jobs < 1:
            raise SettingsError("The number of jobs must be at least 1.")
        if projects := [path for path in self.files if path.suffix.lower() == PROJECT_SUFFIX]:
            raise SettingsError(f"{projects[0].name} is a project, not an array. Open it, or export its calls.")
        fetch_settings(current_laboratory())
        startup.methods.resolve(with_own_preset(self.settings))
        current_rule()
        if self.pedigree:
            read_pedigree(self.pedigree)
        names_a_folder = os.sep in self.genome or (self.genome and Path(self.genome).is_dir())
        if names_a_folder and find_genome(self.genome) is None:
            raise SettingsError(f"{self.genome} is not a genome pack, for it has no chromosomes.tsv.gz.")
        return plan_import(self.files, self.settings, self.genome, self.probe_map)

    def carry_out(
        self, bench: Workbench, items: Sequence[ImportItem | Refused], progress: Progress = silent
    ) -> list[str]:
        """Imports what was planned, links the families, and consults the earlier cases. Gives the notices."""
        notices = bench.imports.import_files(items, progress, jobs=self.jobs).notices
        if self.pedigree:
            notices += bench.pedigrees.link(read_pedigree(self.pedigree))
        keys = list(bench.samples)
        bench.families.look_up(keys, portion(progress, 1, 1))
        bench.analysis.follow_relatives()
        bench.earlier_cases.consult(keys, portion(progress, 1, 1))
        return notices + bench.exports.gaps_in(keys)


@dataclass(frozen=True)
class RunOutcome:
    samples: list[Sample]
    notices: list[str]  # anything else that the user should be told


def analyse_into_folder(order: RunOrder, out: Path, with_probes: bool, progress: Progress = silent) -> RunOutcome:
    """The run takes the place of an earlier one in the folder, unless not one of its samples could be analysed."""
    with hashing_meanwhile(order.files):  # planning loads the methods, which takes one core
        items = order.plan()
    folder = RunFolder(out, with_probes)
    folder.spare_inputs(
        files=[*order.files, *input_paths(items), *filter(None, [order.pedigree])],
        folders=[path for path in order.files if path.is_dir()],
    )
    with folder.staging() as staging:
        with Workbench.create(staging / PROJECT_NAME) as bench:
            notices = order.carry_out(bench, items, portion(progress, 0, _ANALYSING))
            samples = list(bench.samples.values())
            if folder.holds_a_run and not any(sample.status is Status.ANALYSED for sample in samples):
                return RunOutcome(samples, [*notices, f"Nothing was analysed, so the earlier results in {out} stay."])
            bench.project.mark_reproducible()
            folder.write_tables(staging, bench.exports.exported(list(bench.samples), portion(progress, _ANALYSING, 1)))
        notices += folder.publish(staging)
    return RunOutcome(samples, notices)
