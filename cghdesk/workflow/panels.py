"""Reference panels: which one a sample is corrected with, and panels as files that other projects can use."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import nsmallest
from pathlib import Path

from cghdesk.engine.correction.panel import (
    LEAST_MEMBERS,
    MOST_MEMBERS,
    SAME_DESIGN,
    Member,
    build_panel,
    join,
    place_keys,
)
from cghdesk.engine.settings import Settings, method_of
from cghdesk.formats.writers.files import atomic_write
from cghdesk.model.errors import AnalysisError, InputError
from cghdesk.model.panels import Panel
from cghdesk.model.probes import Integers
from cghdesk.model.samples import Sample
from cghdesk.model.settings import Stored
from cghdesk.storage.columns import pack_panel, unpack_panel
from cghdesk.storage.database import DAMAGE
from cghdesk.storage.store import Project

SETTING = "recurrent.panel"
SUFFIX = ".cghpanel"
Wanted = Sequence[tuple[Sample, Stored]]
Members = Callable[[Wanted], Iterable[Member]]
"""Takes samples as far as GC correction, leaving out those that fail."""


def needs_batch(settings: Stored) -> bool:
    return settings.get(SETTING) == ""


def batch_panels(project: Project, wanted: Wanted, members: Members, new_batch: bool) -> dict[int, Panel]:
    """A sample keeps the batch that it was first corrected with, so that later samples never change its result."""
    found: dict[int, Panel] = {}
    loose: list[tuple[Sample, Stored]] = []
    rebuilt: dict[tuple[str, str], Panel | None] = {}
    latest = {sample.id: sample.settings for sample in project.samples.values()} | {s.id: new for s, new in wanted}
    for sample, settings in wanted:
        if sample.summary and sample.summary.panel and needs_batch(sample.settings) and not new_batch:
            panel: Panel | None = project.panel(sample.summary.panel)
            new = Settings.of(settings)
            key = (sample.summary.panel, repr(new.upstream))
            # A corrected dye turns the ratios over, and with them the profile.
            if panel and (
                panel.differing_settings(new.upstream) or new.orientation != Settings.of(sample.settings).orientation
            ):
                if key not in rebuilt:
                    batch = [other for other in project.samples.values() if other.digest in panel.member_digests]
                    rebuilt[key] = _built([(other, method_of(settings, latest[other.id])) for other in batch], members)
                panel = rebuilt[key] or panel
            if panel:
                found[sample.id] = panel
        else:
            loose.append((sample, settings))
    # Samples that already have their panel still count towards the batch of those that have none.
    for group in _groups(project, wanted) if loose else ():
        if any(sample.id not in found for sample, _ in group) and (panel := _built(group, members)):
            found = {sample.id: panel for sample, _ in group} | found
    return found


def _groups(project: Project, wanted: Wanted) -> list[Wanted]:
    """Arrays of one design, build and treatment. Files of one design may each lack some of its probes."""
    alike = defaultdict(list)
    for sample, settings in wanted:
        alike[sample.genome, repr(Settings.of(settings).upstream), sample.design].append((sample, settings))
    groups: list[tuple[tuple[str, str], Integers, list[tuple[Sample, Stored]]]] = []
    for (genome, upstream, design), samples in sorted(alike.items(), key=lambda item: (-len(item[1]), item[0])):
        keys = place_keys(project.design(design))
        for kind, known, group in groups:
            if (
                kind == (genome, upstream)
                and min(join(keys, known)[1].mean(), join(known, keys)[1].mean()) >= SAME_DESIGN
            ):
                group += samples
                break
        else:
            groups.append(((genome, upstream), keys, samples))
    return [group for _, _, group in groups]


def _built(group: Wanted, members: Members) -> Panel | None:
    distinct = {
        sample.digest: (sample, settings) for sample, settings in sorted(group, key=lambda pair: pair[0].name)[::-1]
    }
    if len(distinct) < LEAST_MEMBERS:
        return None
    quietest = nsmallest(
        MOST_MEMBERS, members(list(distinct.values())), key=lambda member: (member.dlrs, member.digest)
    )
    sample, settings = group[0]
    return (
        build_panel(quietest, sample.genome, Settings.of(settings).upstream) if len(quietest) >= LEAST_MEMBERS else None
    )


def build(project: Project, keys: Sequence[int], members: Members) -> Panel:
    chosen = [(sample, sample.settings) for sample in map(project.sample, keys) if sample.design]
    if len(_groups(project, chosen)) > 1:
        raise AnalysisError("The samples of a panel must share their design, build, normalization and GC correction.")
    if (panel := _built(chosen, members)) is None:
        raise AnalysisError(f"A reference panel needs {LEAST_MEMBERS} different arrays whose DLRS passes QC.")
    return panel


def save(panel: Panel, path: Path) -> None:
    with atomic_write(path) as temporary:
        temporary.write_bytes(pack_panel(panel))


def read(path: Path) -> Panel:
    try:
        return unpack_panel(path.read_bytes())
    except OSError as error:
        raise InputError(f"The reference panel {path.name} cannot be read: {error.strerror}.") from error
    except (*DAMAGE, AttributeError) as error:
        raise InputError(f"{path.name} is not a cghdesk reference panel, or it is damaged.") from error


def chosen_panel(project: Project, sample: Sample, choice: str) -> Panel:
    """A panel of the project by its digest, or a file, which is taken into the project."""
    with project.lock:
        panel = project.panel(choice) if choice in project.panels else read(Path(choice))
        if panel.digest not in project.panels:
            project.add_panel(panel, Path(choice).stem)
    if panel.genome != sample.genome:
        builds = (name or "no build" for name in (panel.genome, sample.genome))
        raise AnalysisError("Recurrent correction: the panel is on {}, and the sample on {}.".format(*builds))
    return panel
