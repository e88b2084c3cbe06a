"""A change within a change, through editing, annotation and the report. All arrays are simulated."""

import pytest

from cghdesk.engine.simulation import Planted
from cghdesk.interpretation.acmg import worksheet
from cghdesk.model.outcome import describe
from cghdesk.model.regions import Region
from cghdesk.model.review import Assessment, FindingState
from cghdesk.workflow.genomes.install import install_pack
from tests.projects import FEMALE, array
from tests.reports import words_of
from tests.shared import shared
from tests.workflow.patient import Patient

TRISOMY = Planted("chr4", 0, 191_154_276, 3)
NORMAL_WITHIN = Planted("chr4", 80_000_000, 90_000_000, 2)


def states(patient):
    return [(finding.state, finding.call.copy_number) for finding in patient.findings]


def test_a_return_to_normal_keeps_its_copies_when_an_edge_is_moved(bench):
    patient = Patient(bench, array([TRISOMY, NORMAL_WITHIN]))
    patient.do("resize", patient.findings[1], Region("chr4", 81_000_000, 90_000_000))
    assert states(patient) == [("called", 3), ("called", 2)]
    sentence = describe(patient.findings[1], patient.case.annotations[1])
    assert "which is the normal number, within a larger change" in sentence
    assert "loss to normal" in " ".join(words_of(bench.reports.load(patient.key).report))


@pytest.mark.parametrize("copies", [4, 2, 1])
def test_moving_an_edge_keeps_the_calls_within(bench, copies):
    patient = Patient(bench, array([TRISOMY, Planted("chr4", 80_000_000, 90_000_000, copies)]))
    patient.do("resize", patient.findings[0], Region("chr4", 5_000_000, 190_000_000))
    assert states(patient) == [("called", 3), ("called", copies)]
    patient.rerun({"calling.min_probes": 4})
    assert states(patient) == [("called", 3), ("called", copies)]


@pytest.mark.parametrize("copies", [2, 5])
def test_a_call_that_is_trimmed_close_to_its_island_is_measured_without_it(bench, copies):
    patient = Patient(bench, array([TRISOMY, Planted("chr4", 80_000_000, 90_000_000, copies)]))
    patient.do("resize", patient.findings[0], Region("chr4", 75_000_000, 95_000_000))
    assert states(patient) == [("called", 3), ("called", copies)]
    assert patient.findings[0].call.mosaic_fraction is None


def test_a_mosaic_that_is_drawn_over_the_deletion_beside_it_does_not_swallow_it(bench):
    changes = [Planted("chr4", 0, 30_000_000, 1), Planted("chr4", 30_000_000, 70_000_000, 1, 0.4)]
    patient = Patient(bench, array(changes))
    patient.do("resize", patient.findings[1], Region("chr4", 0, 70_000_000))
    assert [finding.call.mosaic_fraction for finding in patient.findings] == [pytest.approx(0.42, abs=0.08), None]


def test_a_drawn_call_stands_for_the_parts_into_which_another_caller_cuts_it(bench):
    gaps = [Planted("chr4", start, start + 6_000_000, 2) for start in (60_000_000, 120_000_000)]
    patient = Patient(bench, array([TRISOMY, *gaps]))
    patient.do("resize", patient.findings[0], patient.findings[0].call.region)
    patient.rerun({"calling.method": "fixed"})
    assert [finding.call.whole_chromosome for finding in patient.findings if finding.call.chrom == "chr4"] == [True]


def test_accepting_a_mosaic_keeps_the_deletion_within_it(bench):
    changes = [Planted("chr2", 20_000_000, 110_000_000, 1, 0.25), Planted("chr2", 60_000_000, 64_000_000, 1)]
    patient = Patient(bench, array(changes), FEMALE | {"calling.broad_level": 0.3})
    assert states(patient) == [("possible", 1), ("called", 1)]
    patient.do("accept", patient.findings)
    assert states(patient) == [("called", 1), ("called", 1)]
    assert [finding.call.mosaic_fraction for finding in patient.findings] == [pytest.approx(0.25, abs=0.06), None]


@pytest.mark.parametrize("chosen", [0, 1])
def test_editing_one_of_two_nested_calls_of_like_size_keeps_the_other(bench, chosen):
    changes = [Planted("chr4", 0, 191_154_276, 1), Planted("chr4", 70_000_000, 191_154_276, 1, 0.68)]
    patient = Patient(bench, array(changes, probes=30_000, compression=0.88, noise=0.1))
    assert states(patient) == [("called", 1), ("possible", 1)]
    call = patient.findings[chosen].call
    patient.do("resize", patient.findings[chosen], Region("chr4", call.start + 1_000_000, call.end))
    assert states(patient) == [("called", 1), ("called" if chosen else "possible", 1)]


def test_one_key_accepts_a_whole_selection_and_one_undoes_it(bench):
    patient = Patient(bench, settings=FEMALE | {"calling.min_size_kb": 100_000})
    patient.do("accept", patient.findings)
    assert states(patient) == [("called", 3), ("called", 1)]
    patient.do("undo")
    assert states(patient) == [("possible", 3), ("possible", 1)]


@pytest.mark.parametrize("copies", [1, 3])
def test_a_call_drawn_on_the_plain_probes_of_a_change_has_its_copies(bench, copies):
    patient = Patient(bench, array([Planted("chr4", 20_000_000, 160_000_000, copies)]))
    for start in range(30_000_000, 150_000_000, 20_000_000):
        patient.do("add", Region("chr4", start, start + 5_000_000))
    assert states(patient) == [("called", copies)] * 7


def test_trimming_a_mosaic_loss_of_y_keeps_its_share_of_cells(bench):
    probes = array([Planted("chrY", 0, 59_373_566, 0, 0.6)], sex="male", reference_sex="male")
    patient = Patient(bench, probes, {"sample.sex": "male"})
    patient.do("resize", patient.findings[0], Region("chrY", 6_000_000, 28_000_000))
    assert patient.findings[0].call.mosaic_fraction == pytest.approx(0.6, abs=0.1)


def test_a_return_to_normal_goes_with_the_change_around_it(bench):
    patient = Patient(bench, array([TRISOMY, NORMAL_WITHIN]))
    patient.do("reject", patient.findings[:1])
    assert states(patient) == [("rejected", 3)]
    patient.do("accept", patient.findings)
    patient.do("assess", patient.findings[1], Assessment(comment="keep this"))
    patient.do("reject", patient.findings[:1])
    assert (patient.findings[1].state, patient.findings[1].assessment.comment) == (FindingState.LAPSED, "keep this")


def test_a_gene_with_its_normal_copies_is_not_lost_with_the_deletion_around_it(bench):
    genome = install_pack(shared("genomes/hg19"))
    changes = [Planted("chr5", 90_000_000, 135_000_000, 1), Planted("chr5", 109_000_000, 115_000_000, 2)]
    patient = Patient(bench, array(changes))

    def mentions_of_apc():
        annotation = patient.case.annotations[0]
        sheet = worksheet(patient.findings[0].call, genome, Assessment())
        reasons = " ".join(line.reason for line in sheet.lines)
        return ["APC" in annotation.genes, "APC" in annotation.dosage_genes, "APC" in reasons]

    assert mentions_of_apc() == [False, False, False]
    inner = patient.case.annotations[1]
    assert ("APC" in inner.genes, inner.dosage_genes) == (True, ())
    patient.do("reject", patient.findings[1:])
    assert mentions_of_apc() == [True, True, True]
