"""One sample's calls as a BED track, with what was not assessed in grey."""

from collections.abc import Sequence
from pathlib import Path

from cghdesk.formats.writers.exported import Exported, genome_order, only_sample
from cghdesk.formats.writers.files import write_lines
from cghdesk.formats.writers.text import phrase, word
from cghdesk.formats.writers.track_names import TrackKind, track_name
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.regions import Region

BLUE = "0,114,178"
RED = "213,62,42"
_PURPLE = "142,68,173"
_GREY = "150,150,150"
_COLOURS = {Direction.GAIN: BLUE, Direction.LOSS: RED, Direction.NEUTRAL: _PURPLE}


def track_line(exported: Exported, kind: TrackKind, options: str) -> str:
    name = track_name(exported.sample, kind)
    outcome = exported.sample.outcome + (f" ({exported.flags})" if exported.flags else "")
    description = f"{word(exported.sample.name)}: {phrase(outcome)}"
    build = f" db={word(exported.build)}" if exported.build else ""
    return f'track {options} name="{name}" description="{description}"{build}'


def write_bed(path: Path, samples: Sequence[Exported]) -> None:
    exported = only_sample(samples, "BED")
    rows: list[tuple[Region, str, str]] = [(region, why, _GREY) for region, why in exported.unassessed()]
    rows += [(found.call, _label(found.call), _COLOURS[found.call.direction]) for found, _ in exported.case.called]
    lines = [track_line(exported, TrackKind.CALLS, "itemRgb=On")]
    for region, label, colour in sorted(rows, key=lambda row: genome_order(row[0])):
        span = f"{region.start}\t{region.end}"
        name = word(f"{exported.sample.name}_{label}")
        lines.append(f"{region.chrom}\t{span}\t{name}\t0\t.\t{span}\t{colour}")
    write_lines(path, lines)


def _label(call: Call) -> str:
    copies = "" if call.copy_number is None or call.type is CallType.AMPLIFICATION else f"_x{call.copy_number}"
    label = f"{call.type} {call.disomy.code if call.disomy else ''}".strip() if call.is_neutral else call.label
    return label.replace(" ", "_") + copies + ("" if call.mosaic_fraction is None else "_mosaic")
