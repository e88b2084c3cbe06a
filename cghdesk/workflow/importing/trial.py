"""A reading of an import item that keeps only the accounts, so that they can be shown before anything is imported."""

from dataclasses import dataclass, replace
from functools import cached_property

from cghdesk.model.account import Basis, Topic
from cghdesk.model.probes import Source
from cghdesk.model.progress import Progress
from cghdesk.workflow.importing.items import ImportItem, Refused
from cghdesk.workflow.importing.loading import load


@dataclass(frozen=True)
class Trial:
    item: ImportItem | None  # that was read
    sources: dict[str, Source]  # by the sample's name
    problems: dict[str, str]  # of the samples that cannot be read
    names: tuple[str, ...]  # of both, in the file's order
    names_in_file: dict[str, str]  # of those that can be read
    keep_scale: frozenset[str]  # those that an answer on the scale spares
    one_channel: frozenset[str] = frozenset()

    def holds_for(self, item: ImportItem) -> bool:
        """Whether reading that item would give the same accounts, but for a dye or a direction that is stated."""
        return self.item is not None and _what_is_read(self.item) == _what_is_read(item)

    def doubts(self, topic: Topic) -> bool:
        return topic in self._doubted_topics

    # These two are asked for each sample, and a table may have thousands.

    @cached_property
    def _doubted_topics(self) -> set[Topic]:
        return {fact.topic for source in self.sources.values() for fact in source.account.facts if fact.in_doubt}

    @cached_property
    def build(self) -> str:
        """What the file says, unless that is in doubt."""
        facts = [source.account.fact(Topic.BUILD) for source in self.sources.values()]
        builds = {fact.value if fact and fact.basis is not Basis.STATED and not fact.in_doubt else "" for fact in facts}
        return ", ".join(sorted(builds)) if all(builds) else ""

    def speaks_for(self, topic: Topic, value: str) -> bool:
        facts = (source.account.fact(topic) for source in self.sources.values())
        return any(fact and fact.rival == value for fact in facts)


NO_TRIAL = Trial(None, {}, {}, (), {}, frozenset())


def try_reading(item: ImportItem, progress: Progress) -> Trial:
    outcomes = load(item, progress)
    imported = [each for each in outcomes if not isinstance(each, Refused)]
    return Trial(
        item=item,
        sources={each.name: each.probes.source for each in imported},
        problems={each.name: each.message for each in outcomes if isinstance(each, Refused)},
        names=tuple(each.name for each in outcomes),
        names_in_file={each.name: each.name_in_file for each in imported},
        keep_scale=frozenset(each.name for each in imported if each.keeps_scale),
        one_channel=frozenset(each.name for each in imported if each.probes.has_one_channel),
    )


def _what_is_read(item: ImportItem) -> object:
    return item.options, replace(item, settings={}, sample_settings={}, notices=())
