"""A GEO family file: the tables of a series' platforms, and then one for each of its samples."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

from cghdesk.formats.arrays.geo.tables import SUFFIXES, GeoPlatform, GeoValues
from cghdesk.formats.tables.reader import Reader, ReadOptions
from cghdesk.formats.tables.reading import Reading, SampleValues
from cghdesk.formats.text import limits
from cghdesk.formats.text.failures import TooLargeError
from cghdesk.formats.text.file import TextFile, TextPart
from cghdesk.formats.text.table import TextTable
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, silent

_ENTITY = re.compile(rb"\^(?P<kind>DATABASE|SERIES|PLATFORM|SAMPLE) *= *(?P<accession>[^\t\r\n\",;]{0,64})")
_LISTED_SAMPLE = re.compile(rb"!(?:Series|Platform)_sample_id *= *(\w+)", re.IGNORECASE)


@dataclass(frozen=True)
class _Entity:
    kind: str
    accession: str
    blocks: list[bytes]


class GeoFamily(Reader):
    format = "GEO family"
    suffixes = SUFFIXES
    needs_trial = True
    has_keys = False

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        opens_family = any(line.cells[0].startswith(("^DATABASE", "^SERIES")) for line in file.head)
        if opens_family or (file.head[0].cells[0].startswith("^") and "_family" in file.path.name.lower()):
            return cls(TextTable(file, file.head[0]))
        return None

    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        first_cells = (line.cells[0] for line in table.file.head)
        platform = next((cell for cell in first_cells if cell.startswith("^PLATFORM")), "")
        self.source = replace(self.source, design=platform.partition("=")[2].strip())

    def sample_names(self) -> tuple[str, ...]:
        """Those that the series lists, above its first table."""
        entities = _entities(self.table.file.blocks())
        first = next((entity for entity in entities if entity.kind in ("SERIES", "PLATFORM", "SAMPLE")), None)
        return tuple(_listed_samples(first)) if first else ()

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        raise InputError("A GEO family file holds a whole series. Import it on its own.")

    def read_each(self, options: ReadOptions, progress: Progress) -> Iterator[Reading | SampleValues]:
        platforms: dict[str, Reading | InputError] = {}
        listed: list[str] = []
        seen: list[str] = []
        values = 0
        for entity in _entities(self.table.file.blocks(progress)):
            if entity.kind == "SERIES" and not platforms:  # a platform's family lists whole series, at its end
                listed += _listed_samples(entity)
            elif entity.kind == "PLATFORM":
                platforms[entity.accession.upper()] = self._read_platform(entity)
            elif entity.kind == "SAMPLE":
                seen.append(entity.accession)
                values += sum(block.count(b"\n") for block in entity.blocks)
                if values > limits.MOST_VALUES:
                    raise limits.too_many_values()
                yield self._read_sample(entity, platforms, options)
        if not seen:
            raise InputError("It holds no sample. Is it cut short?")
        for name in sorted(set(listed) - set(seen)):
            yield SampleValues(
                name=name, problem="The series lists this sample, but the file lacks it. Is it cut short?"
            )

    def _read_platform(self, entity: _Entity) -> Reading | InputError:
        """A platform that cannot be read costs only its own samples."""
        try:
            with _errors_name_entity(entity):
                reader = GeoPlatform.recognise(TextPart(self.table.file, entity.blocks), ReadOptions())
                if reader is None:
                    raise InputError("It has no table of probes.")
                return reader.read(ReadOptions(), silent)
        except TooLargeError:
            raise
        except InputError as error:
            return error

    def _read_sample(
        self, entity: _Entity, platforms: dict[str, Reading | InputError], options: ReadOptions
    ) -> Reading | SampleValues:
        try:
            with _errors_name_entity(entity):
                reader = GeoValues.recognise(TextPart(self.table.file, entity.blocks), options)
                if reader is None:
                    raise InputError("It has no table of values. See GEO for its scanner's file.")
                reading = reader.read(options, silent)
            platform = _platform_of(reading.source.design, platforms)
        except TooLargeError:
            raise
        except InputError as error:
            return SampleValues(name=entity.accession, problem=str(error))
        return replace(
            reading,
            source=replace(reading.source, format=self.format, design=platform.source.design),
            samples=tuple(replace(sample, name=entity.accession) for sample in reading.samples),
            own_table=platform,
        )


def _listed_samples(entity: _Entity) -> list[str]:
    return [name.decode() for name in _LISTED_SAMPLE.findall(b"".join(entity.blocks))]


def _platform_of(accession: str, platforms: dict[str, Reading | InputError]) -> Reading:
    """Every platform numbers its IDs from 1, so a sample is never tried on another than its own."""
    if not accession and len(platforms) == 1:
        (accession,) = platforms
    platform = platforms.get(accession)
    if platform is None:
        raise InputError(f"Its platform ({accession or 'not named'}) does not stand above it in the file.")
    if isinstance(platform, InputError):
        raise platform
    return platform


@contextmanager
def _errors_name_entity(entity: _Entity) -> Iterator[None]:
    try:
        yield
    except TooLargeError:
        raise
    except InputError as error:
        raise InputError(f"In the part from ^{entity.kind} = {entity.accession} on: {error}") from error


def _entities(blocks: Iterator[bytes]) -> Iterator[_Entity]:
    """Each begins at a line such as `^SAMPLE = GSM1`. Only one is in memory at a time."""
    entity = _Entity("", "", [])
    for block in blocks:
        start = 0
        for match in _ENTITY.finditer(block):
            line_start = block.rfind(b"\n", 0, match.start()) + 1
            if block[line_start : match.start()] in (b"", b'"'):  # a spreadsheet may have put it in quotes
                if line_start > start:
                    entity.blocks.append(block[start:line_start])
                yield entity
                entity = _Entity(match["kind"].decode(), match["accession"].decode(errors="ignore").strip(), [])
                start = line_start
        entity.blocks.append(block[start:])
    yield entity
