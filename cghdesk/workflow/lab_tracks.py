"""The laboratory's own BED files, kept in the project with their build and date."""

from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from cghdesk.formats.annotation.bed import read_bed
from cghdesk.genome.tables import Track
from cghdesk.model.history import now
from cghdesk.model.lab_tracks import LabTrack
from cghdesk.model.samples import Sample
from cghdesk.storage.store import Project
from cghdesk.workflow.cases import genome_of

_COLUMNS = {"chrom": object, "start": np.int64, "end": np.int64, "name": object}
_searchable: WeakKeyDictionary[Project, dict[int, Track]] = WeakKeyDictionary()


def add_track(project: Project, path: Path, sample: Sample) -> None:
    """The track takes the sample's build."""
    track = read_bed(path, genome_of(sample))
    regions = tuple(zip(*(track[column].tolist() for column in _COLUMNS), strict=True))
    project.add_track(LabTrack(path.name.partition(".")[0] or path.name, sample.genome, now(), regions))


def tracks_on(project: Project, genome: str) -> list[tuple[str, Track]]:
    known = _searchable.setdefault(project, {})
    found = {key: track for key, track in project.tracks.items() if track.genome == genome}
    for key in found.keys() - known.keys():
        columns = zip(_COLUMNS.items(), zip(*found[key].regions, strict=True), strict=True)
        known[key] = Track({name: np.array(values, kind) for (name, kind), values in columns})
    return [(track.name, known[key]) for key, track in found.items()]
