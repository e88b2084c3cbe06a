"""The sweep's tables. Each is a generator of rows, its header first, and its docstring is its caption."""

from collections import Counter, defaultdict

import numpy as np

from cghdesk.model.verdict import Verdict
from tests.benchmarks.sweep.changes import SEX_MOSAIC_CELLS
from tests.benchmarks.tables import share


def _grouped(outcomes, key):
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[key(outcome)].append(outcome)
    return sorted(groups.items())


def _response(outcome):
    return "under 0.7" if outcome.response < 0.7 else "0.7 to 0.85" if outcome.response < 0.85 else "0.85 or more"


def _by_array(outcomes):
    simulated = [outcome for outcome in outcomes if outcome.source == "simulated"]
    real = [outcome for outcome in outcomes if outcome.source != "simulated"]
    groups = [("All", outcomes), ("Simulated", simulated)]
    for key in (lambda outcome: outcome.design, lambda outcome: outcome.form, lambda o: f"response {_response(o)}"):
        groups += [(f"Simulated, {name}", group) for name, group in _grouped(simulated, key)]
    groups.append(("Real", real))
    groups += [(f"Real, {name} ({group[0].design})", group) for name, group in _grouped(real, lambda o: o.source)]
    return [(name, group) for name, group in groups if group]


def _within_limits(outcomes):
    return share(change.within_limits for outcome in outcomes if not outcome.sex_mosaic for change in outcome.changes)


def abnormal_arrays(outcomes):
    """those that came out normal though broken or changed within their stated limits (aim: under 1 in 1,000)"""
    yield (
        "Arrays",
        "False normals",
        "Changes within the limits that no finding touches",
        "Changes within the limits",
        "Of those not sized by the limits",
        "No result",
    )
    for name, group in (*_by_array(outcomes), *_grouped(outcomes, lambda o: "Broken: " * o.is_broken + o.kind)):
        yield (
            name,
            share(outcome.is_false_normal for outcome in group if outcome.must_not_be_normal),
            share(not change.touched for outcome in group for change in outcome.promised),
            _within_limits(group),
            _within_limits([outcome for outcome in group if not outcome.sized_by_limits]),
            share(outcome.verdict is Verdict.NO_RESULT for outcome in group),
        )


def normal_arrays(outcomes):
    """those that needed review (aim: under 1 in 20). A real array counts each time that it is drawn."""
    yield "Arrays", "Not normal", "Can never be normal, and have a finding", "False calls an array"
    for name, group in _by_array(outcomes):
        false_calls = sum(outcome.false_calls for outcome in group)
        yield (
            name,
            share(bool(outcome.causes) for outcome in group if outcome.can_be_normal),
            share(bool(outcome.causes) for outcome in group if not outcome.can_be_normal),
            f"{false_calls / len(group):.3f} ({false_calls} in {len(group)})",
        )


def causes(outcomes):
    """why normal arrays that can be normal were not. One array may have several."""
    outcomes = [outcome for outcome in outcomes if outcome.can_be_normal]
    designs = _grouped(outcomes, lambda outcome: outcome.design)
    yield "Cause", "All", *(name for name, _ in designs), "First seeds"
    for cause, _ in Counter(cause for outcome in outcomes for cause in outcome.causes).most_common():
        shares = [share(cause in outcome.causes for outcome in group) for _, group in (("", outcomes), *designs)]
        seeds = [str(outcome.seed) for outcome in outcomes if cause in outcome.causes]
        yield cause, *shares, " ".join(seeds[:6])


def stated_limits(outcomes):
    """medians over the changed arrays, with the number of arrays that state none"""
    yield "Arrays", "Loss, probes", "Gain, probes", "Mosaic, % of cells", "Segment, Mb", "Segment, % of cells"
    fields = {
        "loss_probes": 1,
        "gain_probes": 1,
        "any_mosaic_fraction": 100,
        "segment_size": 1e-6,
        "segment_fraction": 100,
    }
    for name, group in _by_array([outcome for outcome in outcomes if not outcome.is_broken]):
        yield name, *(_median_limit(group, field, scale) for field, scale in fields.items())


def _median_limit(outcomes, field, scale):
    """A limit that is not stated counts as beyond all others."""
    values = np.array([getattr(outcome.limits, field, None) or np.inf for outcome in outcomes]) * scale
    median = np.median(values)
    unstated = np.isinf(values).sum()
    text = f"{median:.3g}" if np.isfinite(median) else "none"
    return f"{text} ({unstated} of {len(values)} none)" if unstated else text


def sex_mosaics(outcomes):
    """mosaics of X and Y, and mixtures, that came out normal, by share of cells. No limit is stated for them."""
    yield "Sample", "Reference", *(f"{cells:.0%}" for cells in SEX_MOSAIC_CELLS)
    mosaics = [outcome for outcome in outcomes if outcome.sex_mosaic and outcome.can_be_normal]
    for names, group in _grouped(mosaics, lambda outcome: outcome.sex_mosaic[:2]):
        by_cells = [[outcome for outcome in group if outcome.sex_mosaic[2] == cells] for cells in SEX_MOSAIC_CELLS]
        yield *names, *(share(outcome.verdict is Verdict.NORMAL for outcome in each) for each in by_cells)


TABLES = (abnormal_arrays, normal_arrays, causes, stated_limits, sex_mosaics)
