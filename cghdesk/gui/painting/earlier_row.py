"""The row of the laboratory's earlier calls, by class."""

import numpy as np

from cghdesk.gui.painting.tracks import MOST_FEATURES, Coverage, Feature, TrackRow
from cghdesk.gui.theme import Theme
from cghdesk.model.calls import Direction
from cghdesk.model.laboratory import LAB_CLASSES, REJECTED, EarlierCalls
from cghdesk.model.regions import Region
from cghdesk.model.review import HARMFUL_CLASSES, HARMLESS_CLASSES
from cghdesk.model.words import counted

EARLIER_TITLE = "Earlier"
EARLIER_LANES = 2
_LETTERS = {"pathogenic": "P", "likely pathogenic": "LP", "uncertain": "VUS", "likely benign": "LB", "benign": "B"}


def class_colour(classification: str, theme: Theme) -> str:
    if classification in HARMFUL_CLASSES:
        return theme.fail
    if classification in HARMLESS_CLASSES:
        return theme.passed
    return theme.faint if classification in ("", REJECTED) else theme.review


def earlier_row(calls: EarlierCalls, region: Region, theme: Theme) -> TrackRow:
    """The gravest are drawn on top, and named first. Gains take the upper half of the lane."""
    in_sight = (calls.starts < region.end) & (calls.ends > region.start)
    if not in_sight.any():
        return TrackRow(
            title=EARLIER_TITLE, lanes=EARLIER_LANES, note="No call here in the laboratory's earlier cases."
        )
    features = []
    coverage = []
    for importance, classification in enumerate(reversed(LAB_CLASSES)):
        rows = np.flatnonzero(in_sight)[calls.classes[in_sight] == classification]
        colour = class_colour(classification, theme)
        if len(rows) > MOST_FEATURES:
            for direction in Direction:
                own = rows[calls.directions[rows] == direction.value]
                coverage.append(Coverage(calls.starts[own], calls.ends[own], colour, direction))
            continue
        for row in rows:
            direction = Direction(calls.directions[row])
            people = int(calls.people[row])
            letters = _LETTERS.get(classification, classification)
            change = f"{direction.label.capitalize()}, {classification or 'not classified'}"
            features.append(
                Feature(
                    region=Region(calls.chrom, int(calls.starts[row]), int(calls.ends[row])),
                    colour=colour,
                    name=f"{letters} {direction.label}" if letters else "",
                    description=f"{change}, in {counted(people, 'case')} with these edges",
                    direction=direction,
                    importance=importance,
                    bold=classification in HARMFUL_CLASSES,
                )
            )
    return TrackRow(title=EARLIER_TITLE, lanes=EARLIER_LANES, features=features, coverage=coverage)
