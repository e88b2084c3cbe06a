"""Which of a batch's answers hold for the next files of the same designs. `PendingImport.recall` gives them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from cghdesk.workflow.importing.answers import DYE, GENOME, SCALE, UNIT, PendingImport
from cghdesk.workflow.preferences import Preferences

_REMEMBERED_QUESTIONS = ("preset", DYE, SCALE, UNIT, "sample.reference_sex", GENOME)  # never the sample's own sex


def remember_answers(arrivals: Sequence[PendingImport], preferences: Preferences) -> None:
    """Those in which a batch's samples of one design agree: a batch with both dyes says nothing of the next array.
    Nor does a sample sheet, which speaks for its own run alone.

    Users' preferences hold these keys and values from earlier versions, so they must not change.
    """
    of_design = defaultdict(list)
    for arrival in arrivals:
        if arrival.preview:
            of_design[arrival.preview.design_key].append(arrival)
    for design, alike in of_design.items():
        samples = [(arrival, sample) for arrival in alike for sample in arrival.samples]
        answers = {}
        for key in _REMEMBERED_QUESTIONS:
            given = {arrival.answers_of(sample).get(key) for arrival, sample in samples if arrival.asks(key, sample)}
            has_both_dyes = key == DYE and any(arrival.item.swapped for arrival in alike)
            is_a_sheets = all(key in arrival.stated_answers for arrival in alike)
            if len(given) == 1 and all(given) and not has_both_dyes and not is_a_sheets:
                answers[key] = given.pop()
        item = alike[-1].item
        has_one_map = all(arrival.item.probe_map == item.probe_map for arrival in alike)
        stored = {
            "answers": answers,
            "layout": asdict(item.layout) if item.layout else None,
            "probe map": str(item.probe_map) if item.probe_map and has_one_map else "",
        }
        preferences.set(design, stored)


def forget_contradicted_dyes(arrivals: Sequence[PendingImport]) -> None:
    """A sheet that gives some arrays another dye than the remembered one leaves open that of its blank rows."""
    stated = {arrival.stated_answers[DYE] for arrival in arrivals if DYE in arrival.stated_answers}
    for arrival in arrivals:
        if DYE not in arrival.stated_answers and stated - {arrival.answers.get(DYE)}:
            arrival.answers.pop(DYE, None)
