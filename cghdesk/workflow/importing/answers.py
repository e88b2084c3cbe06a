"""A file on its way in: what it says of itself, what must still be asked, and what was answered last time."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cghdesk import workflow
from cghdesk.model.errors import CghError
from cghdesk.model.presets import DEFAULT_PRESET
from cghdesk.model.probes import digest_of
from cghdesk.workflow.preferences import Preferences

if TYPE_CHECKING:
    from cghdesk.workflow.importing.loading import ImportItem, Preview, Refused

DYE, SCALE, GENOME, NO_GENOME = "import.test_dye", "import.value_scale", "genome", "none"
_REMEMBERED = ("preset", DYE, SCALE, "sample.reference_sex", GENOME)  # never the sample's own sex


@dataclass
class Arrival:
    """Made and peeked at on a worker."""

    item: "ImportItem"
    preview: "Preview | None" = None
    problem: str = ""
    answers: dict[str, str] = field(default_factory=dict)

    def peek(self) -> "Arrival":
        try:
            self.preview, self.problem = workflow.loading.peek(self.item), ""
        except CghError as error:
            self.preview, self.problem = None, str(error)
        return self

    @property
    def _key(self) -> str:
        """An array design, or a table's columns."""
        preview = self.preview
        if preview is None:
            return ""
        return f"designs/{digest_of(preview.format, preview.design, preview.table and preview.table.header)[:16]}"

    def recall(self, preferences: Preferences) -> "Arrival":
        """A sample sheet's answers go before remembered ones."""
        kept: dict[str, Any] = preferences.get(self._key, {}) if self.preview else {}
        given = {key: str(value) for key, value in self.item.settings.items() if value != "auto"}
        usual = {"preset": DEFAULT_PRESET, "sample.sex": "auto", "sample.reference_sex": "auto"}
        self.answers = (
            usual | kept.get("answers", {}) | given | ({GENOME: self.item.genome} if self.item.genome else {})
        )
        if layout := kept.get("layout"):
            self.item = replace(
                self.item, layout=workflow.loading.TableLayout(**layout | {"roles": tuple(layout["roles"])})
            )
        if kept.get("probe map") and self.item.probe_map is None and Path(kept["probe map"]).is_file():
            self.item = replace(self.item, probe_map=Path(kept["probe map"]))
        return self.peek() if layout or self.item.probe_map else self

    def remember(self, preferences: Preferences) -> None:
        answers = {key: self.answers[key] for key in _REMEMBERED if self.asks(key) and self.answers.get(key)}
        layout, probe_map = self.item.layout and asdict(self.item.layout), str(self.item.probe_map or "")
        preferences.set(self._key, {"answers": answers, "layout": layout, "probe map": probe_map})

    def asks(self, key: str) -> bool:
        preview = self.preview
        if preview is None:
            return False
        return {DYE: bool(preview.usual_test_dye), SCALE: preview.needs_scale, GENOME: not preview.build}.get(key, True)

    def missing(self) -> str:
        """What must be answered before the import. A file that cannot be read needs nothing: it will show as failed."""
        questions = {DYE: "which dye labels the test", GENOME: "the genome build", SCALE: "the scale of the values"}
        return " and ".join(text for key, text in questions.items() if self.asks(key) and not self.answers.get(key))

    def answered(self) -> "ImportItem | Refused":
        if self.problem:
            return workflow.loading.Refused(self.item.label, self.problem)
        settings = {key: value for key, value in self.answers.items() if key != GENOME and self.asks(key)}
        genome = self.answers.get(GENOME, "") if self.asks(GENOME) else self.item.genome
        item = replace(
            self.item, settings={**self.item.settings, **settings}, genome="" if genome == NO_GENOME else genome
        )
        # What the preview showed is what is read.
        table = self.preview and self.preview.table
        return replace(item, layout=table.layout) if table and not table.problem and not table.certain else item
