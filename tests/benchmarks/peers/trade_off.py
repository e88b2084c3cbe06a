"""Changes found against false calls: ours at the defaults, and DNAcopy's across its settings.

DNAcopy's best setting is chosen for each data set with the answers in hand, which favours it.
"""

from dataclasses import dataclass

from tests.benchmarks.peers import dnacopy

_CUT_OFFS = (*(hundredths / 100 for hundredths in range(2, 31)), 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8)
_PRINTED_CUT_OFFS = (0.04, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
_LEAST_PROBES = (1, 3, 4, 5, 10, 25, 50)
_UNDO_SDS = (1, 2, 3)


@dataclass(frozen=True)
class Score:
    found: int
    changes: int
    false: int

    @property
    def cells(self):
        return f"{self.found / self.changes:.0%} ({self.found} of {self.changes})", self.false


@dataclass(frozen=True)
class Form:
    """What is done to DNAcopy's segments, besides the cut-off."""

    undo_sds: int = 0
    least_probes: int = 1

    def __str__(self):
        undo = f", sdundo {self.undo_sds}" if self.undo_sds else ""
        return undo + (f", {self.least_probes} probes or more" if self.least_probes > 1 else "")


def compare(results, score, false_title):
    """The rows of a table. `score` takes the calls of each result, and gives a Score."""
    summaries = [result.summary for result in results]
    ours = {
        "calls": score([summary.calls for summary in summaries]),
        "calls and possible findings": score([summary.calls + summary.possible for summary in summaries]),
    }
    peer = _peer_scores(results, score)

    yield "Caller", "Found", false_title
    best_forms = []
    for name, our_score in ours.items():
        yield f"cghdesk, {name}", *our_score.cells
        allowed = [setting for setting, peer_score in peer.items() if peer_score.false <= our_score.false]
        if not allowed:
            yield "DNAcopy has more false calls at every setting", "", min(each.false for each in peer.values())
            continue
        form, cut_off = max(allowed, key=lambda setting: (peer[setting].found, -peer[setting].false))
        yield f"DNAcopy's best with no more false calls: cut at {cut_off}{form}", *peer[form, cut_off].cells
        best_forms.append(form)
    for form in dict.fromkeys([Form(), *best_forms[:1]]):
        for cut_off in _PRINTED_CUT_OFFS:
            yield f"DNAcopy, cut at {cut_off}{form}", *peer[form, cut_off].cells


def _peer_scores(results, score):
    """By form and cut-off, the plainest form first."""
    segmentations = dnacopy.segment_and_undo([(result.positions, result.final) for result in results], _UNDO_SDS)
    scores = {}
    for undo_sds, segments in segmentations.items():
        for cut_off in _CUT_OFFS:
            pairs = zip(results, segments, strict=True)
            calls_by_result = [dnacopy.calls_beyond(cut_off, result.positions, each) for result, each in pairs]
            for least_probes in _LEAST_PROBES:
                kept = [[call for call in calls if call.probes >= least_probes] for calls in calls_by_result]
                scores[Form(undo_sds, least_probes), cut_off] = score(kept)
    return scores
