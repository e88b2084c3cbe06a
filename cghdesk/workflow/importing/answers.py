"""What the import dialog asks about a file, and the answers that it remembers for the next file of the same design."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cghdesk.formats.tables.reader import TableLayout
from cghdesk.model.errors import CghError
from cghdesk.model.presets import DEFAULT_PRESET
from cghdesk.model.probes import digest_of
from cghdesk.workflow.importing.checksums import checksums_of
from cghdesk.workflow.importing.items import ImportItem, Refused
from cghdesk.workflow.importing.preview import Preview, peek
from cghdesk.workflow.preferences import Preferences

# A question goes by the key of the setting that it asks for. The genome is no setting, and has a key of its own.
DYE = "import.test_dye"
SCALE = "import.value_scale"
GENOME = "genome"
NO_GENOME = "none"  # the answer that the build is not known

_DEFAULT_ANSWERS = {"preset": DEFAULT_PRESET, "sample.sex": "auto", "sample.reference_sex": "auto"}
_REQUIRED_QUESTIONS = {DYE: "which dye labels the test", GENOME: "the genome build", SCALE: "the scale of the values"}
_REMEMBERED_QUESTIONS = ("preset", DYE, SCALE, "sample.reference_sex", GENOME)  # never the sample's own sex


@dataclass
class PendingImport:
    """A file on its way in, with the answers so far. `peek` and `recall` read the disk, so they belong on a worker."""

    item: ImportItem
    preview: Preview | None = None
    problem: str = ""  # why there is no preview
    answers: dict[str, str] = field(default_factory=dict)
    _refused_checksums: tuple[str, ...] = field(default=(), init=False)

    def peek(self) -> Self:
        """Looks at the file's first lines, as the item now says to read them."""
        try:
            self.preview = peek(self.item)
            self.problem = ""
        except CghError as error:
            self.preview = None
            self.problem = str(error)
            # Here, because `answered` runs on the window's thread.
            self._refused_checksums = checksums_of(self.item.paths)
        return self

    def recall(self, preferences: Preferences) -> Self:
        """Takes up what was remembered for the design. A sample sheet's answers go before that."""
        stored: dict[str, Any] = preferences.get(_preference_key(self.preview), {}) if self.preview else {}
        stated = {key: str(value) for key, value in self.item.settings.items() if value != "auto"}
        if self.item.genome:
            stated[GENOME] = self.item.genome
        self.answers = _DEFAULT_ANSWERS | stored.get("answers", {}) | stated

        layout = stored.get("layout")
        if layout:
            self.item = replace(self.item, layout=TableLayout(**{**layout, "roles": tuple(layout["roles"])}))
        probe_map = stored.get("probe map")
        if probe_map and self.item.probe_map is None and Path(probe_map).is_file():
            self.item = replace(self.item, probe_map=Path(probe_map))
        return self.peek() if layout or self.item.probe_map else self

    def remember(self, preferences: Preferences) -> None:
        """Users' preferences hold these keys and values from earlier versions, so they must not change."""
        if self.preview is None:
            return
        answers = {key: self.answers[key] for key in _REMEMBERED_QUESTIONS if self.asks(key) and self.answers.get(key)}
        stored = {
            "answers": answers,
            "layout": asdict(self.item.layout) if self.item.layout else None,
            "probe map": str(self.item.probe_map) if self.item.probe_map else "",
        }
        preferences.set(_preference_key(self.preview), stored)

    def asks(self, key: str) -> bool:
        """Whether a question is put for this file. What the file says itself is not asked."""
        if self.preview is None:
            return False
        if key == DYE:
            return bool(self.preview.usual_test_dye)
        if key == SCALE:
            return self.preview.needs_scale
        if key == GENOME:
            return not self.preview.build
        return True

    def open_questions(self) -> str:
        """What must be answered before the import. A file that cannot be read needs nothing: it will show as failed."""
        unanswered = [text for key, text in _REQUIRED_QUESTIONS.items() if self.asks(key) and not self.answers.get(key)]
        return " and ".join(unanswered)

    def to_item(self) -> ImportItem | Refused:
        """The item with the answers in it, ready to be loaded."""
        item = self.item
        if self.problem:
            return Refused(item.label, self.problem, self._refused_checksums, item.paths)
        settings = {key: value for key, value in self.answers.items() if key != GENOME and self.asks(key)}
        genome = self.answers.get(GENOME, "") if self.asks(GENOME) else item.genome
        item = replace(item, settings={**item.settings, **settings}, genome="" if genome == NO_GENOME else genome)
        # What the preview showed is what is read.
        table = self.preview.table if self.preview else None
        if table and not table.problem and not table.certain:
            item = replace(item, layout=table.layout)
        return item


def _preference_key(preview: Preview) -> str:
    """Stands for an array design, or for a plain table's columns."""
    header = preview.table.header if preview.table else None
    return f"designs/{digest_of(preview.format, preview.design, header)[:16]}"
