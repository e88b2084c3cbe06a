"""Judges what the product made of a draw's two arrays."""

from dataclasses import dataclass

from cghdesk.model.calls import Direction
from cghdesk.model.chromosomes import Y, is_autosome
from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Sensitivity
from cghdesk.model.review import Finding, FindingState
from cghdesk.model.verdict import Verdict, decide_verdict
from tests.benchmarks.sweep.changes import SEX_MOSAICS, is_within_limits
from tests.benchmarks.sweep.draws import draw

_SAME_PLACE = 0.9  # reciprocal overlap. With _SAME_LEVEL, a finding that the normal array had already.
_SAME_LEVEL = 0.02  # log2
_OWN_FINDING = 1 / 3  # of a finding's probes lie in an inner change, or else it is the host's finding


@dataclass(frozen=True)
class Planted:
    within_limits: bool
    touched: bool  # by a new call or possible finding, or told in another way with the same copies


@dataclass(frozen=True, kw_only=True)
class Outcome:
    seed: int
    line: str
    design: str
    source: str
    form: str
    response: float
    kind: str
    can_be_normal: bool

    # The normal array
    causes: tuple[str, ...]  # why it needed review; none if it did not
    false_calls: int

    # The changed or broken array
    verdict: Verdict
    limits: Sensitivity | None
    changes: tuple[Planted, ...]  # none for a broken array
    sized_by_limits: bool
    sex_mosaic: tuple[str, str, float] | None  # what it is, the reference, and the share of cells

    @property
    def is_broken(self):
        return not self.changes

    @property
    def must_not_be_normal(self):
        """Arrays that should never be normal would only thin the share. They are left out, unless they are."""
        counts = self.can_be_normal or self.verdict is Verdict.NORMAL
        return counts and (self.is_broken or any(change.within_limits for change in self.changes))

    @property
    def is_false_normal(self):
        return self.must_not_be_normal and self.verdict is Verdict.NORMAL

    @property
    def promised(self):
        """The changes within the limits. An array with no result promises nothing."""
        return [change for change in self.changes if change.within_limits and self.verdict is not Verdict.NO_RESULT]

    @property
    def missed(self):
        return [change for change in self.promised if not change.touched]


def outcome_of(seed):
    drawn = draw(seed)
    return judge(drawn, drawn.analyse())


def _is_disclaimed(change, result):
    """The sample itself says when it could not show a second Y."""
    is_second_y = change.chrom == Y and change.whole and change.step > 0
    return is_second_y and result is not None and result.summary.has_flag(FlagKind.Y_NOT_COUNTED)


def judge(drawn, result):
    array = drawn.array
    limits = result.summary.sensitivity if result else None
    findings = _new_findings(result, drawn.normal_result)
    changes = tuple(
        Planted(
            is_within_limits(change, _usable_probes(change, array.design, result), limits)
            and not _is_disclaimed(change, result),
            any(touches(finding, change, array.design) for finding in findings)
            or _is_told_by_its_flanks(change, findings, array.design)
            or _is_told_by_the_rest_of_y(change, findings, array, result),
        )
        for change in drawn.changes
    )
    normal_calls = drawn.normal_result.summary.calls if drawn.normal_result else ()
    return Outcome(
        seed=drawn.seed,
        line=str(drawn),
        design=array.design_kind,
        source=array.source,
        form="two channels" if drawn.probes.channels else "ratios",
        response=array.response,
        kind=drawn.kind.replace("_", " "),
        can_be_normal=array.can_be_normal,
        causes=_causes(array, drawn.normal_result),
        false_calls=len(_judged(array, normal_calls)),
        verdict=verdict_of(result),
        limits=limits,
        changes=changes,
        sized_by_limits=drawn.sized_by_limits,
        sex_mosaic=_sex_mosaic(drawn),
    )


def verdict_of(result):
    if result is None:
        return decide_verdict(None, [])
    summary = result.summary
    possible = [Finding(call, FindingState.POSSIBLE) for call in summary.possible]
    return decide_verdict(summary, [*map(Finding, summary.calls), *possible])


def touches(finding, change, design):
    """Whether a finding shares a probe with a change, and has its direction."""
    if change.whole and not is_autosome(change.chrom):
        # 45,X is a female less an X or a male less a Y, and likewise for the others.
        return not is_autosome(finding.chrom)
    found, changed = design.within(finding), design.within(change)
    shared = min(found.stop, changed.stop) - max(found.start, changed.start)
    if shared <= 0:
        return False
    if change.host:
        return shared >= _OWN_FINDING * (found.stop - found.start)
    return (finding.direction is Direction.GAIN) == (change.step > 0)


def _is_told_by_its_flanks(change, findings, design):
    """A change with normal copies in its middle is also two changes, one on each side."""
    if not change.host or change.step != -change.host.step:
        return False
    middle = (change.start + change.end) // 2
    parts = [finding for finding in findings if touches(finding, change.host, design)]
    before = [part for part in parts if part.end < middle]
    after = [part for part in parts if part.start > middle]
    return bool(before and after) and len(before) + len(after) == len(parts)


def _is_told_by_the_rest_of_y(change, findings, array, result):
    """A female who has a part of Y has the copies of an XXY male who lacks the rest, and likewise for a male."""
    if change.chrom != Y or change.whole or result is None or result.summary.pairing.sample in (array.sex, "unsure"):
        return False
    rest_direction = Direction.LOSS if change.step > 0 else Direction.GAIN
    return any(finding.chrom == Y and finding.direction is rest_direction for finding in findings)


def _findings(result):
    return (*result.summary.calls, *result.summary.possible) if result else ()


def _new_findings(result, normal_result):
    def is_old(finding):
        return any(
            finding.reciprocal_overlap(old) >= _SAME_PLACE and abs(finding.log2 - old.log2) < _SAME_LEVEL
            for old in _findings(normal_result)
        )

    return [finding for finding in _findings(result) if not is_old(finding)]


def _usable_probes(change, design, result):
    rows = (design if result is None else result.positions).within(change)
    return rows.stop - rows.start


def _judged(array, findings):
    """The real arrays' X and Y have no known truth."""
    return [finding for finding in findings if array.source == "simulated" or is_autosome(finding.chrom)]


def _causes(array, result):
    """Why a normal array needed review. Where it can never be normal, only its findings count."""
    if result is None:
        return ("refused",)
    summary = result.summary
    causes = [
        f"{name} on {'an autosome' if is_autosome(finding.chrom) else 'X or Y'}"
        for name, findings in (("call", summary.calls), ("possible finding", summary.possible))
        for finding in _judged(array, findings)
    ]
    if array.can_be_normal and verdict_of(result) is not Verdict.NORMAL:
        causes += [f"QC: {item.label}" for item in (*summary.metrics, *summary.flags) if item.qc is not QcStatus.PASS]
        if not summary.pairing.assessed:
            causes.append("sexes left open")
        causes = causes or ["another doubt"]
    return tuple(sorted(set(causes)))


def _sex_mosaic(drawn):
    if drawn.kind not in SEX_MOSAICS:
        return None
    steps = " ".join(f"{'+' if change.step > 0 else '−'}{change.chrom[3:]}" for change in drawn.changes)
    reference = drawn.array.reference_sex
    if reference != drawn.array.sex:
        reference += ", with PAR" if drawn.array.layout.pseudoautosomal else ", no PAR"
    return f"{drawn.array.sex} {steps}", reference, drawn.changes[0].cells
