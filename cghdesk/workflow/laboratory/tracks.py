"""The laboratory's own BED files, kept in the project with their build and date."""

from pathlib import Path

import numpy as np

from cghdesk.formats.annotation.bed import read_bed
from cghdesk.genome.tables import Track
from cghdesk.model.history import now
from cghdesk.model.lab_tracks import LabTrack
from cghdesk.model.samples import Sample
from cghdesk.storage.project import Project
from cghdesk.workflow.cases import genome_of
from cghdesk.workflow.importing.checksums import file_checksum

_COLUMN_TYPES = {"chrom": object, "start": np.int64, "end": np.int64, "name": object}


class Tracks:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._searchable: dict[int, Track] = {}

    @property
    def all(self) -> dict[int, LabTrack]:
        return self._project.tracks

    def add(self, path: Path, sample: Sample) -> None:
        """The track takes the sample's build."""
        track = read_bed(path, genome_of(sample))
        columns = [track[name].tolist() for name in _COLUMN_TYPES]
        name = path.name.partition(".")[0] or path.name
        regions = tuple(zip(*columns, strict=True))
        self._project.add_track(LabTrack(name, sample.genome, now(), regions, file_checksum(path)))

    def remove(self, key: int) -> None:
        self._project.remove_track(key)

    def on(self, genome: str) -> list[tuple[str, Track]]:
        """The tracks of one build, with their names."""
        tracks = {key: track for key, track in self.all.items() if track.genome == genome}
        for key in tracks.keys() - self._searchable.keys():
            self._searchable[key] = _searchable(tracks[key])
        return [(track.name, self._searchable[key]) for key, track in tracks.items()]


def _searchable(track: LabTrack) -> Track:
    table = {}
    for number, (name, dtype) in enumerate(_COLUMN_TYPES.items()):
        table[name] = np.array([region[number] for region in track.regions], dtype)
    return Track(table)
