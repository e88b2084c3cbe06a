"""What the laboratory's earlier cases mean for triage, and for the class that is offered."""

import math
from collections.abc import Iterable, Sequence

from cghdesk.model.calls import Call
from cghdesk.model.laboratory import LAB_CLASSES, LabCount, Match, Stage, is_same_change
from cghdesk.model.review import HARMLESS_CLASSES, Finding
from cghdesk.model.triage import Ground, Precedent, Triage

HARMFUL_BEFORE = Triage(Ground.EARLIER_HARMFUL, "Classified as pathogenic or likely pathogenic in an earlier case")
LEAST_CARRIERS = 10  # fewer could all be of one family
_SURE_Z = 2.33  # the true frequency is at least the bound 99 times in 100


def precedent_of(count: LabCount) -> Precedent | None:
    """None where the earlier cases are too few to bear on triage."""
    carriers = sum(count.classes.values()) if count.as_extreme is None else count.as_extreme
    is_harmful = count.harmful > 0 or count.is_harmful_in_repeat
    if not is_harmful and carriers < LEAST_CARRIERS:
        return None
    harmless = sum(count.classes.get(name, 0) for name in HARMLESS_CLASSES)
    is_uncertain = count.classes.get("uncertain", 0) > harmless
    return Precedent(carriers=carriers, covered=count.covered, is_harmful=is_harmful, is_uncertain=is_uncertain)


def kept_precedent(call: Call, earlier: Iterable[Finding]) -> Precedent | None:
    """After an edit or a new run, until the database is asked again. Only a warning outlasts a change of the edges."""
    for finding in earlier:
        is_same = finding.call.direction is call.direction and is_same_change(finding.call, call)
        if is_same and finding.precedent and (finding.precedent.is_harmful or finding.call.region == call.region):
            return finding.precedent
    return None


def least_frequency(precedent: Precedent) -> float:
    """The lower limit of Wilson's interval, so that a small laboratory's chance cluster is not taken for common."""
    people = max(precedent.covered, precedent.carriers, 1)
    spread = _SURE_Z * math.sqrt(precedent.carriers * (people - precedent.carriers) / people + _SURE_Z**2 / 4)
    return (precedent.carriers + _SURE_Z**2 / 2 - spread) / (people + _SURE_Z**2)


def earlier_classes(call: Call, matches: Iterable[Match], allowed: Sequence[str]) -> list[str]:
    """From the gravest. A carrier's benign loss of one copy says nothing of the loss of both.

    A case that has been reopened or sent back may have had the wrong one.
    """
    given = {
        match.call.classification
        for match in matches
        if match.case.stage is not Stage.REOPENED
        if match.call and match.call.is_mosaic == call.is_mosaic and _may_be_equal(match.call.copies, call)
    }
    return [name for name in LAB_CLASSES if name in given and name in allowed]


def _may_be_equal(copies: int | None, call: Call) -> bool:
    """Old calls often state no copies. They then stand for a change of one."""
    if copies is None:
        return call.copy_number is None or abs(call.copy_number - (call.normal_copies or 2)) <= 1
    return call.copy_number in (None, copies)
