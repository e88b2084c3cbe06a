"""What the laboratory's earlier cases and the parents say about a call, as rich text. All is escaped."""

from html import escape

from cghdesk.gui.painting.earlier_row import class_colour
from cghdesk.gui.state import State
from cghdesk.gui.widgets.text import single_line, titled_markup, titled_paragraph
from cghdesk.interpretation.inheritance import reading_text
from cghdesk.interpretation.precedents import earlier_classes
from cghdesk.model.calls import Call, Direction
from cghdesk.model.laboratory import LabCount, Match, Stage
from cghdesk.model.review import INHERITANCE, Finding, classes_for
from cghdesk.model.words import with_capital
from cghdesk.workflow.laboratory.records import lab_build

# The schemes of the links.
CASES_LINK = "cases"
CASE_LINK = "case"
CLASS_LINK = "class"
INHERITANCE_LINK = "inheritance"
_NAMED_CASES = 3
_LONGEST_COMMENT = 160  # characters
_LONGEST_LABEL = 40


def _detail(markup: str) -> str:
    return f"<p style='margin:0 0 3px 10px'>{markup}</p>"


def _shortened(text: str, longest: int) -> str:
    text = single_line(text)
    return escape(text if len(text) <= longest else f"{text[:longest]}…")


def laboratory_html(state: State, finding: Finding) -> str:
    theme = state.theme
    assert state.sample_view is not None
    sample = state.sample_view.sample
    count = state.lab_counts.get(finding.call)
    if count is None:
        reason = "Unavailable." if state.lab_problem else "Counting…"
        return titled_paragraph(
            "Laboratory", reason if lab_build(sample) else "Unavailable without a build.", theme.review
        )
    matches = state.matches[finding.call].listed if finding.call in state.matches else ()
    links = [f"<a href='{CASES_LINK}:'>All cases…</a>"] if matches else []
    offered = earlier_classes(finding.call, matches, classes_for(sample.kind)) if state.editable else []
    links += [
        f"<a href='{CLASS_LINK}:{name}'>Classify as {name}</a>"
        for name in offered
        if name != finding.assessment.classification
    ]
    colour = theme.fail if count.harmful or count.is_harmful_in_repeat else theme.text
    summary = titled_paragraph("Laboratory", _count_text(count, finding.call), colour)
    cases = [_case_line(state, number, match) for number, match in enumerate(matches[:_NAMED_CASES])]
    return "".join([summary, *cases, _detail(" · ".join(links)) if links else ""])


def _count_text(count: LabCount, call: Call) -> str:
    if not (count.cases or count.classes):
        return "No earlier case could have shown it."
    text = f"{with_capital(count.text)}."
    if count.as_extreme is not None and count.classes:
        text += (
            f" With {'no copy' if call.direction is Direction.LOSS else 'four or more copies'}: {count.as_extreme:,}."
        )
    return text


def _case_line(state: State, number: int, match: Match) -> str:
    case = match.case
    call = match.call
    assert call is not None, "it was found by its call"
    label = _shortened(case.label, _LONGEST_LABEL)
    name = f"<a href='{CASE_LINK}:{number}'>{label}</a>" if case.project else label
    colour = class_colour(call.classification, state.theme)
    facts = [
        name + (" (same person)" if match.is_same_person else ""),
        escape(case.date),
        call.label.lower(),
        f"<span style='color:{colour}'>{escape(call.classification)}</span>" if call.classification else "",
        escape(call.inheritance),
        "" if case.stage in (Stage.AUTHORISED, Stage.IMPORTED) else f"<b>{case.stage.label.lower()}</b>",
    ]
    comment = f": <i>{_shortened(call.comment, _LONGEST_COMMENT)}</i>" if call.comment else ""
    return _detail(", ".join(filter(None, facts)) + comment)


def parents_html(state: State, finding: Finding) -> str:
    theme = state.theme
    family = state.family
    problems = [
        _detail(f"<b>{parent.capitalize()}.</b> {escape(problem)}") for parent, problem in family.problems.items()
    ]
    proposal = family.proposals.get(finding.call)
    if proposal is None:
        return "".join([titled_paragraph("Parents", "Not compared.", theme.review), *problems]) if problems else ""
    entered = finding.assessment.inheritance
    parts = [f"Proposed: <b>{INHERITANCE[proposal.code]}</b>." if proposal.code else "", escape(proposal.reason)]
    if proposal.code and proposal.code != entered:
        parts.insert(1, f"<b>{escape(with_capital(INHERITANCE[entered]))} has been entered.</b>" if entered else "")
        parts.insert(2, f"<a href='{INHERITANCE_LINK}:'>Use it</a>." if state.editable else "")
    readings = [
        _detail(
            f"<b>{parent.capitalize()}</b> ({escape(family.parents[parent].label)}). {escape(reading_text(reading))}"
        )
        for parent, reading in proposal.readings.items()
    ]
    colour = theme.review if proposal.suggests_mosaic_parent or problems else theme.text
    return "".join([titled_markup("Parents", " ".join(filter(None, parts)), colour), *readings, *problems])
