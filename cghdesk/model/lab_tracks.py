"""The regions of a laboratory's own BED file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LabTrack:
    name: str
    genome: str
    added: str  # ISO 8601
    regions: tuple[tuple[str, int, int, str], ...]  # chromosome, start, end, name
    checksum: str = ""  # SHA-256 of the file, so that no export is written over it
