"""Carries the user's choices over to a new plan of the same files, after a sheet's roles have changed.

A choice holds unless the sheet now says something else than it did when the choice was made.
"""

from collections.abc import Sequence
from dataclasses import replace

from cghdesk.model.progress import Progress
from cghdesk.workflow.importing.answers import FILE_QUESTIONS, PendingImport


def keep_choices(arrivals: Sequence[PendingImport], earlier: Sequence[PendingImport], progress: Progress) -> None:
    of_file = {before.item.path: before for before in earlier}
    of_sample = {_sample_key(before, name): (before, name) for before in earlier for name in before.samples}
    for arrival in arrivals:
        if before := of_file.get(arrival.item.path):
            _keep_file_choices(arrival, before, progress)
        for name in arrival.samples:
            if match := of_sample.get(_sample_key(arrival, name)):
                _keep_sample_answers(arrival, name, *match)


def _sample_key(arrival: PendingImport, name: str) -> object:
    """The same whatever the sheet calls the sample."""
    if not arrival.shares_file:
        return arrival.planned.values_key
    name_in_file = arrival.item.only_sample or arrival.trial.names_in_file.get(name, name)
    return arrival.planned.values_key, name_in_file


def _keep_file_choices(arrival: PendingImport, before: PendingImport, progress: Progress) -> None:
    item = replace(arrival.item, layout=before.item.layout)
    if arrival.planned.probe_map == before.planned.probe_map:
        item = replace(item, probe_map=before.item.probe_map)
    if item != arrival.item:
        arrival.item = item
        arrival.peek(progress)
    for key in FILE_QUESTIONS:
        if key in before.answers and _sheet_is_unchanged(arrival, before, key):
            arrival.answers[key] = before.answers[key]


def _keep_sample_answers(arrival: PendingImport, name: str, before: PendingImport, name_before: str) -> None:
    for key, answer in before.answers_of(name_before).items():
        if key not in FILE_QUESTIONS and _sheet_is_unchanged(arrival, before, key):
            arrival.set_answer(key, answer, [name])


def _sheet_is_unchanged(arrival: PendingImport, before: PendingImport, key: str) -> bool:
    return arrival.stated_answers.get(key) == before.stated_answers.get(key)
