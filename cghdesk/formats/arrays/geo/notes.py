"""The notes above a GEO table, and what they say of a sample's values."""

import re
from dataclasses import dataclass

from cghdesk.formats.tables.definitions import DYE_SWAP, GREEN_WORDS, RED_WORDS, REFERENCE_WORDS, TEST_WORDS, Definition
from cghdesk.formats.tables.reading import OTHER_DYE, Dye
from cghdesk.formats.tables.scales import Scale
from cghdesk.formats.text.table import TextTable
from cghdesk.model.account import REFERENCE_ON_TOP, TEST_ON_TOP, Basis, Fact, Topic

_DEFINED = "the definition of the values"
_CHANNELS = ("ch1", "ch2")
_REFERENCE_SOURCE = re.compile(rf"\b(?:{REFERENCE_WORDS}|pool(?:ed)?|promega|commercial)\b")
_TEST_SOURCE = re.compile(rf"\b{TEST_WORDS}\b")


class Notes:
    """A SOFT file has lines of `KEY = text`. A series matrix has a key, and then a cell over each sample's column."""

    def __init__(self, table: TextTable) -> None:
        self._lines = table.lines_above()

    def lines(self, *prefixes: str) -> str:
        """The lines that begin with one of these, whole and as one text."""
        return " ".join(line.text for line in self._lines if line.cells[0].lower().startswith(prefixes))

    def text(self, key: str, column: int = 1) -> str:
        """All that stands under a key for the sample of a column."""
        texts: list[str] = []
        for line in self._lines:
            name, equals, first = line.cells[0].partition("=")
            if name.strip().lower() == key:
                texts += [first, *line.cells[1:]] if equals else line.cells[column : column + 1]
        return " ".join(texts).strip()


@dataclass(frozen=True, kw_only=True)
class ValueMeaning:
    scale: Fact
    sign: int  # brings the values to test over reference, or to Cy5 over Cy3 where there is a fact on the dye
    facts: tuple[Fact, ...]  # on the direction and the dye


def meaning_of_values(notes: Notes, column: int) -> ValueMeaning:
    definition = Definition.in_text(notes.text("#value") or notes.text("!sample_data_processing", column))
    test_dye = _test_dye_of_labels(notes, column)
    scale = _scale(definition)
    direction_of_labels = ""
    if definition.top_dye and test_dye:
        direction_of_labels = TEST_ON_TOP if definition.top_dye == test_dye else REFERENCE_ON_TOP

    # Submitters often give a swapped array the same formula as the others.
    is_swap = not direction_of_labels and bool(
        definition.top_dye and DYE_SWAP.search(notes.text("!sample_title", column))
    )

    fits_labels = direction_of_labels in ("", definition.direction) and not is_swap
    if definition.is_formula and definition.direction and fits_labels:
        direction = Fact(Topic.DIRECTION, definition.direction, Basis.READ, _DEFINED)
        return ValueMeaning(scale=scale, sign=1 if definition.direction == TEST_ON_TOP else -1, facts=(direction,))
    if definition.is_formula and definition.top_dye and not definition.direction:
        top_dye = definition.top_dye
        direction = Fact(Topic.DIRECTION, f"{top_dye}/{OTHER_DYE[top_dye]}", Basis.READ, _DEFINED)
        origin = "the channels' labels and sources" if test_dye else "it is on top in the ratio"
        dye = Fact(Topic.DYE, test_dye or top_dye, Basis.GUESSED, origin, in_doubt=True)
        return ValueMeaning(scale=scale, sign=1 if top_dye == "cy5" else -1, facts=(direction, dye))
    origin = _hints_at_direction(definition, test_dye, direction_of_labels)
    if is_swap:
        origin += "; it is titled as a dye swap"
    direction = Fact(Topic.DIRECTION, TEST_ON_TOP, Basis.GUESSED, origin, in_doubt=True)
    return ValueMeaning(scale=scale, sign=1, facts=(direction,))


def _scale(definition: Definition) -> Fact:
    if definition.scale is Scale.AUTO:
        return Fact(Topic.SCALE, "", Basis.GUESSED, "the description names no scale, or both", in_doubt=True)
    if definition.is_formula:
        return Fact(Topic.SCALE, definition.scale.value, Basis.READ, _DEFINED)
    return Fact(
        Topic.SCALE, definition.scale.value, Basis.GUESSED, "only the description's prose names it", in_doubt=True
    )


def _hints_at_direction(definition: Definition, test_dye: Dye | None, direction_of_labels: str) -> str:
    hints = []
    if definition.direction:
        hints.append(f"the description mentions {definition.direction}")
    if definition.top_dye:
        hints.append(f"the description has {definition.top_dye.title()} on top")
    if test_dye:
        hints.append(f"the labels suggest {test_dye.title()} as the test dye")
    if direction_of_labels:
        hints.append(f"that would be {direction_of_labels}")
    return "; ".join(hints) or "the description names no direction"


def _test_dye_of_labels(notes: Notes, column: int) -> Dye | None:
    """From the dye of each channel, and the words for its source. None unless they point to one dye."""
    sources = {channel: notes.text(f"!sample_source_name_{channel}", column).lower() for channel in _CHANNELS}
    references = {channel for channel, source in sources.items() if _REFERENCE_SOURCE.search(source)}
    tests = set(_CHANNELS) - references
    if len(tests) != 1:
        tests = {channel for channel, source in sources.items() if _TEST_SOURCE.search(source)} - references
    if len(tests) != 1:
        return None
    dyes = set()
    for channel in _CHANNELS:
        if dye := _dye_in(notes.text(f"!sample_label_{channel}", column)):
            dyes.add(dye if channel in tests else OTHER_DYE[dye])
    return dyes.pop() if len(dyes) == 1 else None


def _dye_in(label: str) -> Dye | None:
    is_red = bool(re.search(RED_WORDS, label.lower()))
    is_green = bool(re.search(GREEN_WORDS, label.lower()))
    if is_red == is_green:
        return None
    return "cy5" if is_red else "cy3"
