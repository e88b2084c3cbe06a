"""What the import dialog asks about a file, and the answers so far: from the user, a sheet or an earlier batch."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cghdesk.formats.tables.reader import TableLayout
from cghdesk.model.account import REFERENCE_ON_TOP, Topic
from cghdesk.model.errors import CghError
from cghdesk.model.presets import DEFAULT_PRESET
from cghdesk.model.progress import Progress, silent
from cghdesk.workflow.importing.checksums import checksums_of
from cghdesk.workflow.importing.items import ImportItem, Refused
from cghdesk.workflow.importing.preview import Preview, peek
from cghdesk.workflow.importing.trial import NO_TRIAL, Trial, try_reading
from cghdesk.workflow.laboratory.presets import preset_titles
from cghdesk.workflow.preferences import Preferences

# A question goes by the key of the setting that it asks for. The genome is no setting, and has a key of its own.
DYE = "import.test_dye"
INVERT = "import.invert"
SCALE = "import.value_scale"
UNIT = "import.position_unit"
GENOME = "genome"
_REFERENCE_SEX = "sample.reference_sex"
NO_GENOME = "none"  # the answer that the build is not known
NOT_KNOWN = "auto"  # the same for a setting
AS_IT_STANDS = "usual"  # the direction that nobody was asked for, and that so is not stated

_DEFAULT_ANSWERS = {"preset": DEFAULT_PRESET, "sample.sex": NOT_KNOWN, _REFERENCE_SEX: NOT_KNOWN}
FILE_QUESTIONS = (SCALE, UNIT, GENOME)  # the others can be answered for each sample of a table
_QUESTION_TEXTS = {
    DYE: "which dye labels the test",
    INVERT: "which DNA is on top in the ratios",
    SCALE: "the scale of the values",
    UNIT: "the unit of the positions",
    GENOME: "the genome build",
}
_TOPICS = {INVERT: Topic.DIRECTION, SCALE: Topic.SCALE, UNIT: Topic.UNIT}


@dataclass(eq=False)
class PendingImport:
    """A file on its way in, with the answers so far. `peek` and `recall` read the disk, so they belong on a worker."""

    item: ImportItem
    preview: Preview | None = None
    problem: str = ""  # why there is no preview
    trial: Trial = NO_TRIAL  # before any answer, of a file that may leave facts in doubt
    answers: dict[str, str] = field(default_factory=dict)
    sample_answers: dict[str, dict[str, str]] = field(default_factory=dict)  # where a table's samples differ
    planned: ImportItem = field(init=False)  # the item before any choice
    _remembered: dict[str, str] = field(default_factory=dict, init=False)
    _refused_checksums: tuple[str, ...] = field(default=(), init=False)

    def __post_init__(self) -> None:
        self.planned = self.item

    def peek(self, progress: Progress = silent) -> Self:
        """Looks at the file, as the item now says to read it."""
        self._look_at_first_lines()
        if self.preview and self.preview.needs_trial:
            self.trial = try_reading(self._as_previewed(self.item), progress)
        else:
            self.trial = NO_TRIAL
        return self

    def _look_at_first_lines(self) -> None:
        try:
            self.preview = peek(self.item)
            self.problem = ""
        except CghError as error:
            self.preview = None
            self.problem = str(error)
            # Here, because `to_item` runs on the window's thread.
            self._refused_checksums = checksums_of(self.item.paths)

    def recall(self, preferences: Preferences, progress: Progress = silent) -> Self:
        """Looks at the file with what was remembered for its design. A sample sheet's answers go before that."""
        self._look_at_first_lines()
        stored: dict[str, Any] = preferences.get(self.preview.design_key, {}) if self.preview else {}
        if layout := stored.get("layout"):
            self.item = replace(self.item, layout=TableLayout(**{**layout, "roles": tuple(layout["roles"])}))
        probe_map = stored.get("probe map")
        if probe_map and self.item.probe_map is None and Path(probe_map).is_file():
            self.item = replace(self.item, probe_map=Path(probe_map))

        self.peek(progress)
        remembered = {key: answer for key, answer in stored.get("answers", {}).items() if self._can_recall(key, answer)}
        self.answers = _DEFAULT_ANSWERS | remembered | self.stated_answers
        self._remembered = {key: answer for key, answer in remembered.items() if key not in self.stated_answers}
        if INVERT in self.answers and self.trial.doubts(Topic.DIRECTION):  # it spares those that the file defines
            self.set_answer(
                INVERT, self.answers.pop(INVERT), [name for name in self.samples if self.needs(INVERT, name)]
            )
        return self

    @property
    def stated_answers(self) -> dict[str, str]:
        """Those that came with the item, from its sample sheet."""
        stated = {key: str(value) for key, value in self.item.settings.items() if value != NOT_KNOWN}
        return stated | {GENOME: self.item.genome} if self.item.genome else stated

    def is_from_last_time(self, key: str) -> bool:
        """Whether the answer is an earlier batch's, and not what it would have been anyway."""
        return key in self._remembered and self._remembered[key] == self.answers.get(key) != _DEFAULT_ANSWERS.get(key)

    def _can_recall(self, key: str, answer: str) -> bool:
        """Another file's answer must not silence a doubt that this file's own values or labels raise."""
        if key == "preset":
            return answer in preset_titles()
        if key == DYE:
            return bool(self.preview and self.preview.usual_test_dye)
        if key in (SCALE, UNIT):
            # A table with the same titles comes from the same program, but a design's series come from many.
            return bool(self.preview and self.preview.table) and self.trial.speaks_for(_TOPICS[key], answer)
        return key != GENOME or not self.trial.doubts(Topic.BUILD)

    @property
    def samples(self) -> tuple[str, ...]:
        """Their names, as far as they are known."""
        return self.trial.names or (self.item.label,)

    @property
    def build(self) -> str:
        """What the file says, unless that is in doubt."""
        if self.trial is NO_TRIAL:
            return self.preview.build if self.preview else ""
        return self.trial.build

    @property
    def shares_file(self) -> bool:
        """Whether its file holds several samples, even if it takes only one. A named column that failed counts too."""
        if self.item.only_sample and self.trial.problems:
            return True
        return len(self.samples) > 1 or any(source.account.samples > 1 for source in self.trial.sources.values())

    @property
    def can_be_combined(self) -> bool:
        return not (self.shares_file or self.problem or self.item.swapped or self.item.reference)

    def own_scale(self, sample: str) -> str:
        """The scale that the file names for a sample, and that an answer about its other samples leaves alone."""
        scale = self.trial.sources[sample].account.fact(Topic.SCALE) if sample in self.trial.keep_scale else None
        return scale.value if scale else ""

    def asks(self, key: str, sample: str) -> bool:
        """Whether a question is offered for one of its samples. What the file says itself is not asked."""
        if self.preview is None:
            return False
        if key in (INVERT, _REFERENCE_SEX) and (self.preview.is_one_channel or sample in self.trial.one_channel):
            return False
        source = self.trial.sources.get(sample)
        if key == DYE:
            return bool(source.usual_test_dye if source else self.preview.usual_test_dye)
        if key == INVERT:
            if self.stated_answers.get(INVERT) == "true":  # so that it is seen, and can be taken back
                return True
            direction = source.account.fact(Topic.DIRECTION) if source else None
            return direction is not None and direction.value != REFERENCE_ON_TOP and not self.asks(DYE, sample)
        if key in (SCALE, UNIT):
            # A table with a preview has them there, unless this or another of the sheet's rows on it has a doubt.
            may_mend = bool(self.trial.problems) and not self.preview.table
            return self.trial.doubts(_TOPICS[key]) or key in self.answers or may_mend
        if key == GENOME:
            return not self.build
        return True

    def needs(self, key: str, sample: str) -> bool:
        """Whether a question must be answered, if only with "not known", because a guess could change a call."""
        if not self.asks(key, sample):
            return False
        if key == INVERT:
            return sample in self.trial.sources and self.trial.sources[sample].account.doubts(Topic.DIRECTION)
        return self.trial.doubts(_TOPICS[key]) if key in _TOPICS else key in _QUESTION_TEXTS

    def answer(self, key: str, sample: str) -> str:
        """Empty where one is needed and has not been given."""
        answer = self.sample_answers.get(sample, {}).get(key) or self.answers.get(key, "")
        if answer or self.needs(key, sample):
            return answer
        return AS_IT_STANDS if key == INVERT else NOT_KNOWN

    def set_answer(self, key: str, answer: str, samples: list[str]) -> None:
        if key in FILE_QUESTIONS or set(samples) >= set(self.samples):
            self.answers[key] = answer
            for own in self.sample_answers.values():
                own.pop(key, None)
        else:
            for sample in samples:
                self.sample_answers.setdefault(sample, {})[key] = answer

    def open_questions(self) -> str:
        """What must be answered before the import. A file that cannot be read needs nothing: it will show as failed."""
        return " and ".join(
            text
            for key, text in _QUESTION_TEXTS.items()
            if not all(self.answer(key, sample) for sample in self.samples)
        )

    def answers_of(self, sample: str) -> dict[str, str]:
        return self.answers | self.sample_answers.get(sample, {})

    def settings_of(self, sample: str) -> dict[str, str]:
        """Its answers, as settings."""
        return {
            key: answer
            for key, answer in self.answers_of(sample).items()
            if key != GENOME and self.asks(key, sample) and not (key == INVERT and answer in (NOT_KNOWN, AS_IT_STANDS))
        }

    def to_item(self) -> ImportItem | Refused:
        """The item with the answers in it, ready to be loaded."""
        item = self.item
        if self.problem:
            return Refused(item.label, self.problem, self._refused_checksums, item.paths)
        first = self.samples[0]
        of_samples = {sample: self.settings_of(sample) for sample in self.samples}
        settings = {
            key: answer
            for key, answer in of_samples[first].items()
            if all(own.get(key) == answer for own in of_samples.values())
        }
        sample_settings = {sample: _without(own, SCALE) for sample, own in of_samples.items()}
        # "As it stands" is no setting, and so would not take the place of the sheet's.
        of_sheet = _without(item.settings, INVERT) if self.asks(INVERT, first) else item.settings
        genome = self.answers.get(GENOME, "") if self.asks(GENOME, first) else item.genome
        return replace(
            self._as_previewed(item),
            settings={**of_sheet, **settings},
            sample_settings=sample_settings,
            genome="" if genome == NO_GENOME else genome,
            notices=(),  # the dialog has shown them
        )

    def _as_previewed(self, item: ImportItem) -> ImportItem:
        """What the preview showed is what is read."""
        table = self.preview.table if self.preview else None
        return replace(item, layout=table.layout) if table and not table.problem and not table.certain else item


def _without(settings: Mapping[str, Any], key: str) -> dict[str, Any]:
    return {other: value for other, value in settings.items() if other != key}
