from dataclasses import replace

import pytest

from cghdesk.engine.simulation import Planted
from cghdesk.model.calls import CallType
from cghdesk.model.errors import ProjectError
from cghdesk.model.outcome import open_reason
from cghdesk.model.regions import Region
from cghdesk.model.review import Assessment, FindingState
from cghdesk.model.samples import Details
from cghdesk.workflow.genomes.install import install_pack
from tests.projects import FEMALE, GAIN, LOSS, array, take
from tests.shared import shared
from tests.workflow.patient import Patient

BOTH = [("chr7", "gain"), ("chr22", "loss")]


@pytest.fixture
def patient(bench):
    return Patient(bench)


def test_merged_calls_have_every_field_recomputed(bench):
    patient = Patient(bench, array([GAIN, Planted("chr7", 110_000_000, 130_000_000, 3)]))
    (left, right), before = patient.findings, patient.case.annotations
    patient.do("assess", left, Assessment("benign", "first"))
    assert patient.do("merge", patient.findings) == [("chr7", "gain")]
    (merged,), (annotation,) = patient.findings, patient.case.annotations
    assert merged.call.region == Region("chr7", left.call.start, right.call.end)
    assert merged.call.probes > left.call.probes + right.call.probes
    assert merged.call.log2 < min(left.call.log2, right.call.log2)
    assert (merged.call.outer_start, merged.call.outer_end) == (left.call.outer_start, right.call.outer_end)
    assert set(annotation.genes) > set(before[0].genes) | set(before[1].genes)
    assert f"{left.call.start + 1:,}_{right.call.end:,}" in patient.case.iscn
    assert (merged.assessment.comment, merged.assessment.classification) == ("first", "")


def test_a_split_shares_out_the_probes(patient):
    gain = patient.findings[0]
    assert patient.do("split", gain, 75_000_000) == [("chr7", "gain"), *BOTH]
    left, right = (finding.call for finding in patient.findings[:2])
    assert left.probes + right.probes == gain.call.probes
    assert left.end <= 75_000_000 <= right.start
    assert patient.do("merge", patient.findings[:2]) == BOTH
    assert patient.findings[0].call.region == gain.call.region


def test_edits_outlive_a_rerun(patient):
    gain, loss = patient.findings
    patient.do("reject", [gain])
    patient.do("resize", loss, Region("chr22", 19_500_000, 23_000_000))
    patient.do("assess", patient.findings[1], Assessment("pathogenic", "confirmed", "dn"))
    before = patient.findings[1].call
    assert patient.rerun({"segmentation.method": "haarseg", "gc.method": "none"}) == [("chr22", "loss")]
    rejected, moved = patient.findings
    assert rejected.state == "rejected"
    assert moved.call.region == before.region
    assert moved.call.log2 != before.log2
    assert patient.case.iscn.endswith("x1dn")


@pytest.mark.parametrize(("caller", "state"), [("cghss", "possible"), ("fixed", "lapsed")])
def test_a_commented_call_that_is_no_longer_made_is_shown_but_not_reported(patient, caller, state):
    patient.do("assess", patient.findings[1], Assessment(comment="look"))
    assert patient.rerun({"calling.method": caller, "calling.min_size_kb": 10_000}) == [("chr7", "gain")]
    assert patient.findings[1].state == state
    assert patient.rerun({"calling.min_size_kb": 0}) == BOTH
    assert patient.findings[1].assessment.comment == "look"


def test_a_drawn_call_is_not_reported_against_its_probes(patient):
    patient.do("resize", patient.findings[0], Region("chr7", 65_000_000, 85_000_000))
    assert patient.rerun({"import.invert": True}) == [("chr7", "loss"), ("chr22", "gain")]
    assert [finding.state for finding in patient.findings if finding.edit] == ["lapsed"]


def test_an_added_call_takes_its_direction_from_the_probes(bench):
    patient = Patient(bench, settings=FEMALE | {"calling.min_size_kb": 10_000})
    assert patient.do("add", LOSS.region) == BOTH
    assert patient.findings[1].origin == "added"
    assert patient.rerun({"calling.min_size_kb": 0}) == BOTH


def test_overruling_the_copies_reaches_the_iscn(patient):
    patient.do("assess", patient.findings[1], Assessment(), call_type=CallType.HOMOZYGOUS_LOSS)
    patient.do("assess", patient.findings[0], Assessment(), copy_number=4)
    assert [annotation.iscn[-2:] for annotation in patient.case.annotations] == ["x4", "x0"]


def test_undo_and_redo_walk_through_every_step(patient):
    states = [patient.findings]
    for step in (
        lambda p: p.do("reject", p.findings[1:]),
        lambda p: p.do("split", p.findings[0], 70_000_000),
        lambda p: p.do("revert", p.findings[2:]),
    ):
        step(patient)
        states.append(patient.findings)
    for state in states[-2::-1]:
        patient.do("undo")
        assert patient.findings == state
    for state in states[1:]:
        patient.do("redo")
        assert patient.findings == state
    assert sum(event.text.startswith("Undid") for event in patient.workbench.history(patient.key)) == 3


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (lambda p: p.do("merge", p.findings), "on one chromosome"),
        (lambda p: p.do("add", Region("chr22", 0, 1000)), "no usable probe"),
        (lambda p: p.do("add", Region("chr7", 80_000_000, 100_000_000)), "cut into the call"),
        (lambda p: p.do("split", p.findings[0], 5), "not inside"),
        (lambda p: p.do("assess", p.findings[0], Assessment(), call_type=CallType.LOSS), "cannot become a loss"),
        (lambda p: p.do("assess", p.findings[1], Assessment(), copy_number=3), "does not fit"),
        (lambda p: p.do("reject", [replace(p.findings[0], state=FindingState.POSSIBLE)]), "has changed"),
        (lambda p: p.do("assess", p.findings[0], Assessment("tier 1")), "not a class for this kind"),
        (lambda p: p.do("assess", p.findings[0], Assessment(), region=Region("chr7", 0, 5_000_000)), "must overlap"),
    ],
)
def test_a_step_that_makes_no_sense_is_refused(patient, step, cause):
    before = patient.sample
    with pytest.raises(ProjectError, match=cause):
        step(patient)
    assert patient.sample == before


def test_sign_off_locks_until_it_is_reopened_with_a_reason(patient):
    bench = patient.workbench
    key = patient.key
    bench.signing.sign_off(patient.sample, "first reader")
    signed = patient.case
    with pytest.raises(ProjectError, match="signed off"):
        patient.do("reject", patient.findings)
    with pytest.raises(ProjectError, match="signed off"):
        bench.details.change(key, "b", Details())
    assert patient.rerun({"calling.min_size_kb": 10_000}) == BOTH
    take(bench, {"later": array(seed=1)})
    assert patient.case == signed
    with pytest.raises(ProjectError, match="needs a reason"):
        bench.signing.reopen(key, " ")
    bench.signing.reopen(key, "parents tested")
    assert [annotation.seen for annotation in patient.case.annotations] == [1, 1]
    assert patient.do("reject", patient.findings) == []
    texts = [event.text for event in bench.history(key)]
    assert texts[1] == "Reopened: parents tested"
    assert texts[2].startswith("Signed off by first reader. arr[GRCh37] 7")


def test_sign_off_needs_the_dye_and_a_note_on_a_failed_qc(bench):
    probes = array(noise=0.6)
    patient = Patient(bench, replace(probes, source=replace(probes.source, usual_test_dye="cy5")))
    with pytest.raises(ProjectError, match="dye was assumed"):
        bench.signing.sign_off(patient.sample, "analyst", "note")
    seen = patient.sample
    patient.rerun({"import.test_dye": "cy5"})
    with pytest.raises(ProjectError, match="has changed"):
        bench.signing.sign_off(seen, "analyst", "note")
    with pytest.raises(ProjectError, match="DLRS: fail"):
        bench.signing.sign_off(patient.sample, "analyst")
    bench.signing.sign_off(patient.sample, "analyst", "to be repeated")
    assert patient.case.sample.signed.note == "to be repeated"


def test_a_sample_is_not_signed_while_its_new_settings_wait(patient):
    bench = patient.workbench
    request = bench.analysis.request_change([patient.key], {"calling.min_size_kb": 10_000})
    with pytest.raises(ProjectError, match="still being analysed"):
        bench.signing.sign_off(patient.sample, "analyst")
    bench.analysis.withdraw(request)
    bench.signing.sign_off(patient.sample, "analyst")
    assert patient.sample.signed.verdict == "abnormal"


def test_accepting_makes_a_lapsed_call_the_analysts_own_and_restores_a_rejected_one(patient):
    patient.do("assess", patient.findings[1], Assessment(comment="look"))
    patient.do("reject", patient.findings[:1])
    assert patient.rerun({"calling.min_size_kb": 10_000}) == []
    assert (patient.sample.verdict, patient.case.iscn) == ("review", "")
    assert patient.do("accept", patient.findings) == [("chr7", "gain")]
    assert patient.do("accept", patient.findings) == BOTH


def test_a_confirmed_worksheet_gives_the_class_and_a_tumour_has_none(bench):
    install_pack(shared("genomes/hg19"))
    patient = Patient(bench)
    patient.do("save_worksheet", patient.findings[1], Assessment(evidence={"5A": 45}))
    assert patient.findings[1].assessment.classification == ""
    patient.do("save_worksheet", patient.findings[1], Assessment(confirmed=True))
    assert patient.findings[1].assessment.classification == "pathogenic"
    patient.rerun({"preset": "tumour"})
    with pytest.raises(ProjectError, match="not for a tumour"):
        patient.do("save_worksheet", patient.findings[0], Assessment(confirmed=True))


def test_a_change_under_a_floor_is_accepted_as_it_was_measured(bench):
    patient = Patient(bench, settings=FEMALE | {"calling.min_size_kb": 10_000})
    possible = patient.findings[1]
    assert (possible.state, open_reason(possible)) == (FindingState.POSSIBLE, "under the least size")
    assert patient.do("resize", possible, possible.call.region) == BOTH
    assert patient.findings[1].call.log2 == pytest.approx(possible.call.log2, abs=1e-4)
