from dataclasses import replace

import pytest

from cghdesk.engine.simulation import Planted
from cghdesk.model.calls import CallType
from cghdesk.model.errors import ProjectError
from cghdesk.model.regions import Region
from cghdesk.model.review import Assessment
from cghdesk.model.samples import Details
from cghdesk.workflow import review, signing
from cghdesk.workflow.analysis import Analyser
from cghdesk.workflow.cases import Cohort
from cghdesk.workflow.methods import changed
from tests.projects import FEMALE, GAIN, LOSS, array, reported, take

BOTH = [("chr7", "gain"), ("chr22", "loss")]


class Bench:
    def __init__(self, project, probes=None, settings=FEMALE):
        self.project, self.reviewer = project, review.Reviewer(project)
        (self.key,) = take(project, {"a": probes or array()}, settings)

    @property
    def sample(self):
        return self.project.samples[self.key]

    @property
    def findings(self):
        return self.sample.findings

    @property
    def case(self):
        return Cohort(self.project.samples, "hg19").case(self.sample)

    def apply(self, step):
        self.reviewer.apply(self.key, step)
        return reported(self.project, self.key)

    def rerun(self, changes):
        Analyser(self.project).run([(self.key, changed(self.sample.settings, changes))])
        return reported(self.project, self.key)


@pytest.fixture
def bench(project):
    return Bench(project)


def test_merged_calls_have_every_field_recomputed(project):
    bench = Bench(project, array([GAIN, Planted("chr7", 100_000_000, 120_000_000, 3)]))
    (left, right), before = bench.findings, bench.case.annotations
    bench.apply(review.assess(left, Assessment("benign", "first")))
    assert bench.apply(review.merge(bench.findings)) == [("chr7", "gain")]
    (merged,), (annotation,) = bench.findings, bench.case.annotations
    assert merged.call.region == Region("chr7", left.call.start, right.call.end)
    assert merged.call.probes > left.call.probes + right.call.probes
    assert merged.call.log2 < min(left.call.log2, right.call.log2)
    assert (merged.call.outer_start, merged.call.outer_end) == (left.call.outer_start, right.call.outer_end)
    assert set(annotation.genes) > set(before[0].genes) | set(before[1].genes)
    assert f"{left.call.start + 1:,}_{right.call.end:,}" in bench.case.iscn
    assert (merged.assessment.comment, merged.assessment.classification) == ("first", "")


def test_a_split_shares_out_the_probes(bench):
    gain = bench.findings[0]
    assert bench.apply(review.split(gain, 75_000_000)) == [("chr7", "gain"), *BOTH]
    left, right = (finding.call for finding in bench.findings[:2])
    assert left.probes + right.probes == gain.call.probes
    assert left.end <= 75_000_000 <= right.start
    assert bench.apply(review.merge(bench.findings[:2])) == BOTH
    assert bench.findings[0].call.region == gain.call.region


def test_edits_outlive_a_rerun(bench):
    gain, loss = bench.findings
    bench.apply(review.reject([gain]))
    bench.apply(review.resize(loss, Region("chr22", 19_500_000, 23_000_000)))
    bench.apply(review.assess(bench.findings[1], Assessment("pathogenic", "confirmed", "dn")))
    before = bench.findings[1].call
    assert bench.rerun({"segmentation.method": "haarseg", "gc.method": "none"}) == [("chr22", "loss")]
    rejected, moved = bench.findings
    assert rejected.state == "rejected"
    assert moved.call.region == before.region
    assert moved.call.log2 != before.log2
    assert bench.case.iscn.endswith("x1dn")


def test_a_commented_call_that_is_no_longer_made_is_shown_but_not_reported(bench):
    bench.apply(review.assess(bench.findings[1], Assessment(comment="look")))
    assert bench.rerun({"calling.min_size_kb": 10_000}) == [("chr7", "gain")]
    assert bench.findings[1].state == "lapsed"
    assert bench.rerun({"calling.min_size_kb": 0}) == BOTH
    assert bench.findings[1].assessment.comment == "look"


def test_a_drawn_call_is_not_reported_against_its_probes(bench):
    bench.apply(review.resize(bench.findings[0], Region("chr7", 65_000_000, 85_000_000)))
    assert bench.rerun({"import.invert": True}) == [("chr7", "loss"), ("chr22", "gain")]
    assert [finding.state for finding in bench.findings if finding.edit] == ["lapsed"]


def test_an_added_call_takes_its_direction_from_the_probes(project):
    bench = Bench(project, settings=FEMALE | {"calling.min_size_kb": 10_000})
    assert bench.apply(review.add(LOSS.region)) == BOTH
    assert bench.findings[1].origin == "added"
    assert bench.rerun({"calling.min_size_kb": 0}) == BOTH


def test_overruling_the_copies_reaches_the_iscn(bench):
    bench.apply(review.assess(bench.findings[1], Assessment(), CallType.HOMOZYGOUS_LOSS))
    bench.apply(review.assess(bench.findings[0], Assessment(), None, 4))
    assert [annotation.iscn[-2:] for annotation in bench.case.annotations] == ["x4", "x0"]


def test_undo_and_redo_walk_through_every_step(bench):
    states = [bench.findings]
    for step in (
        lambda f: review.reject(f[1:]),
        lambda f: review.split(f[0], 70_000_000),
        lambda f: review.revert(f[2:]),
    ):
        bench.apply(step(bench.findings))
        states.append(bench.findings)
    for state in states[-2::-1]:
        bench.reviewer.undo(bench.key)
        assert bench.findings == state
    for state in states[1:]:
        bench.reviewer.redo(bench.key)
        assert bench.findings == state
    assert sum(event.text.startswith("Undid") for event in bench.project.history(bench.key)) == 3


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (lambda f: review.merge(f), "on one chromosome"),
        (lambda f: review.add(Region("chr22", 0, 1000)), "no usable probe"),
        (lambda f: review.add(Region("chr7", 80_000_000, 100_000_000)), "cut into the call"),
        (lambda f: review.split(f[0], 5), "not inside"),
        (lambda f: review.assess(f[0], Assessment(), "loss"), "cannot become a loss"),
        (lambda f: review.assess(f[1], Assessment(), None, 3), "do not fit"),
        (lambda f: review.reject([replace(f[0], state="possible")]), "has changed"),
    ],
)
def test_a_step_that_makes_no_sense_is_refused(bench, step, cause):
    before = bench.sample
    with pytest.raises(ProjectError, match=cause):
        bench.apply(step(bench.findings))
    assert bench.sample == before


def test_sign_off_locks_until_it_is_reopened_with_a_reason(bench):
    project, key = bench.project, bench.key
    signing.sign_off(project, bench.sample, "first reader")
    signed = bench.case
    with pytest.raises(ProjectError, match="signed off"):
        bench.apply(review.reject(bench.findings))
    with pytest.raises(ProjectError, match="signed off"):
        signing.describe(project, key, "b", Details())
    assert bench.rerun({"calling.min_size_kb": 10_000}) == BOTH
    take(project, {"later": array(seed=1)})
    assert bench.case == signed
    with pytest.raises(ProjectError, match="needs a reason"):
        signing.reopen(project, key, " ")
    signing.reopen(project, key, "parents tested")
    assert [annotation.seen for annotation in bench.case.annotations] == [1, 1]
    assert bench.apply(review.reject(bench.findings)) == []
    texts = [event.text for event in project.history(key)]
    assert texts[1] == "Reopened: parents tested"
    assert texts[2].startswith("Signed off by first reader. arr[GRCh37] 7")


def test_sign_off_needs_the_dye_and_a_note_on_a_failed_qc(project):
    probes = array(noise=0.6)
    bench = Bench(project, replace(probes, source=replace(probes.source, usual_test_dye="cy5")))
    with pytest.raises(ProjectError, match="dye was assumed"):
        signing.sign_off(project, bench.sample, "analyst", "note")
    seen = bench.sample
    bench.rerun({"import.test_dye": "cy5"})
    with pytest.raises(ProjectError, match="has changed"):
        signing.sign_off(project, seen, "analyst", "note")
    with pytest.raises(ProjectError, match="DLRS: fail"):
        signing.sign_off(project, bench.sample, "analyst")
    signing.sign_off(project, bench.sample, "analyst", "to be repeated")
    assert bench.case.sample.signed.note == "to be repeated"
