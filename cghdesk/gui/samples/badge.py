"""A sample's verdict as a sign. The verdicts differ in sign and shape, and not in colour alone."""

from dataclasses import dataclass

from cghdesk.gui.theme import Theme
from cghdesk.model.samples import Sample, Status
from cghdesk.model.verdict import Verdict

_MOST_COUNTED_CALLS = 99  # a third digit would not fit


@dataclass(frozen=True)
class Badge:
    sign: str  # empty for a dashed outline
    colour: str
    is_square: bool = False


def badge_of(sample: Sample, theme: Theme) -> Badge:
    match sample.verdict:
        case Verdict.NORMAL:
            return Badge("✓", theme.passed)
        case Verdict.REVIEW:
            return Badge("?", theme.review)
        case Verdict.ABNORMAL:
            calls = len({finding.part_of or finding.call for finding in sample.findings if finding.reportable})
            return Badge(str(calls) if calls <= _MOST_COUNTED_CALLS else f"{_MOST_COUNTED_CALLS}+", theme.text)
        case Verdict.NO_RESULT:
            return _no_result_badge(sample.status, theme)


def _no_result_badge(status: Status, theme: Theme) -> Badge:
    """The status says why there is none. An analysed sample with no result has failed QC."""
    match status:
        case Status.NOT_ANALYSED:
            return Badge("", theme.faint)
        case Status.FAILED:
            return Badge("×", theme.fail, is_square=True)
        case Status.ANALYSED:
            return Badge("!", theme.fail, is_square=True)
