"""A pytest plugin that ends a run by saying how many tests were skipped, and why."""

from collections import Counter

from cghdesk.model.words import counted
from tests.shared import MISSING, ROOT


def pytest_unconfigure(config):
    """The only hook that comes after pytest's own last line."""
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    if terminal is None:
        return
    reasons = [_reason(report) for report in terminal.stats.get("skipped", [])]
    for sentence in _sentences(reasons):
        terminal.write_line(sentence, yellow=True)


def _reason(report):
    _file, _line, reason = report.longrepr
    return reason.removeprefix("Skipped: ")


def _sentences(reasons):
    other_reasons = Counter(reason for reason in reasons if not reason.startswith(MISSING))
    for reason, count in sorted(other_reasons.items()):
        yield f"Skipped {counted(count, 'test')}: {reason}."
    if without_data := len(reasons) - other_reasons.total():
        yield (
            f"Skipped {counted(without_data, 'test')} for lack of real data. The public arrays and genomes "
            f"that some tests read are not part of this project, and were not found in {ROOT}. "
            "That is normal, and cghdesk itself runs without them."
        )
