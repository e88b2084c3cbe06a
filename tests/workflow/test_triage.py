"""Deciding what is reported, the laboratory's rule, and what goes back to its system."""

from dataclasses import replace

import pytest

from cghdesk.cli import main
from cghdesk.engine.simulation import Planted, Target, simulate, simulated_design
from cghdesk.model.errors import ProjectError, SettingsError
from cghdesk.model.ranking import triage_rank
from cghdesk.model.regions import Region
from cghdesk.model.samples import Details
from cghdesk.model.triage import TriageRule
from cghdesk.workflow.laboratory.triage_rule import current_rule, read_regions, regions_text, save_rule
from cghdesk.workflow.review.sorting import hides_too_much
from cghdesk.workflow.workbench import Workbench
from tests.model.cases import HG19
from tests.projects import FEMALE, LOSS, rows, take
from tests.reports import words_of
from tests.storage.kept_files import copy_of
from tests.workflow.patient import Patient

COMMON = Planted("chr4", 69_380_000, 69_480_000, 1)
RARE = Planted("chr13", 56_200_000, 56_400_000, 1)
DETAILS = Details("LAB-1", conclusion="Seen.", patient_name="Zebedee", birth_date="2020-02-02")


def targeted(changes, seed=0):
    targets = [Target(each.chrom, each.start - 20_000, each.end + 20_000, 20) for each in (COMMON, RARE)]
    return simulate(simulated_design(HG19, 12_000, targets=targets), HG19, changes, seed=seed)


def groups(patient):
    return [finding.group for finding in patient.findings]


def test_class_switch_and_rejection_are_apart(bench):
    patient = Patient(bench, targeted([COMMON, RARE, LOSS]))
    (other,) = take(bench, {"other": targeted([LOSS], seed=1)})
    assert (groups(patient), patient.sample.review_state) == (["common", "review", "report"], "new")
    as_shown = patient.findings
    patient.do("classify", as_shown[1:], "pathogenic")
    patient.do("set_reportable", as_shown[2:], False)  # from a window that has not caught up
    assert groups(patient) == ["common", "report", "aside"]
    assert patient.findings[2].assessment.classification == "pathogenic"
    assert ("22q" in patient.case.iscn, "22q" in patient.case.iscn_all) == (False, True)
    assert bench.cases.case(bench.samples[other]).annotations[0].seen == 1

    patient.do("reject", patient.findings[2:])
    assert bench.cases.case(bench.samples[other]).annotations[0].seen == 0
    patient.do("set_reportable", patient.findings, True)
    patient.rerun({"gc.method": "none"})
    assert (groups(patient), patient.sample.review_state) == (["report"] * 3, "in review")
    with pytest.raises(ProjectError, match="not a class"):
        patient.do("classify", patient.findings, "tier 1")


def test_a_call_that_the_analyst_accepts_or_adds_is_reported(bench):
    patient = Patient(bench, targeted([COMMON, RARE]))
    patient.rerun({"calling.min_size_kb": 500})
    assert [(each.state, each.group) for each in patient.findings] == [("possible", "common"), ("possible", "review")]
    patient.do("accept", patient.findings[:1])
    patient.do("set_reportable", patient.findings[1:], True)
    assert groups(patient) == ["report", "report"]
    patient.do("undo")
    assert groups(patient) == ["report", "review"]


def test_signing_names_open_calls_and_a_diagnosis_that_is_withheld(bench):
    patient = Patient(bench, targeted([COMMON, RARE, LOSS]))
    patient.do("classify", patient.findings[2:], "benign")
    with pytest.raises(ProjectError, match=r"Open loss at chr13.*Not reported: 22q11.*DiGeorge"):
        bench.signing.sign_off(patient.sample, "analyst")


def test_rejecting_a_diagnosis_needs_a_note_and_shows_in_the_appendix(bench):
    patient = Patient(bench, targeted([LOSS]))
    patient.do("reject", patient.findings)
    with pytest.raises(ProjectError, match="Rejected: 22q11"):
        bench.signing.sign_off(patient.sample, "analyst")
    bench.signing.sign_off(patient.sample, "analyst", "Not confirmed by FISH")
    assert {patient.findings[0].call.locus, "Rejected by the analyst"} <= set(words_of(bench.reports.load(1).report))


def test_a_call_that_grows_into_a_diagnosis_is_to_review_again(bench):
    patient = Patient(bench, targeted([LOSS]))
    whole = patient.findings[0].call.region
    patient.do("resize", patient.findings[0], Region("chr22", 22_500_000, 23_400_000))
    patient.do("classify", patient.findings, "likely benign")
    assert patient.sample.verdict == "normal"
    patient.do("resize", patient.findings[0], whole)
    assert patient.sample.verdict == "review"
    patient.do("classify", patient.findings, "likely benign")
    assert patient.sample.verdict == "normal"


@pytest.mark.parametrize(
    ("change", "classification", "said", "unsaid"),
    [
        (replace(LOSS, end=21_500_000, copies=3), "", "22q11.2 duplication syndrome", "Velocardiofacial"),
        (RARE, "uncertain", "Finding: 13q21.1 deletion, uncertain", "Abnormal"),
        (Planted("chr16", 180_000, 280_000, 0), "", "thalassemia", "uncertain"),
    ],
)
def test_the_first_page_says_what_the_finding_means_and_no_more(bench, change, classification, said, unsaid):
    design = simulated_design(
        HG19, 12_000, targets=[Target(change.chrom, change.start - 20_000, change.end + 20_000, 40)]
    )
    patient = Patient(bench, simulate(design, HG19, [change]))
    patient.do("classify", patient.findings, classification)
    words = " ".join(words_of(bench.reports.load(patient.key).report))
    assert (said.lower() in words.lower(), unsaid in words) == (True, False)


def test_a_new_rule_sorts_unsigned_samples_and_none_is_signed_by_an_old_one(bench):
    signed, unsigned = take(bench, {"signed": targeted([COMMON]), "unsigned": targeted([COMMON], seed=1)})
    bench.signing.sign_off(bench.samples[signed], "analyst")
    save_rule(TriageRule(reported_regions=read_regions("UGT2B17 loss", HG19)))
    samples = bench.samples.values()
    assert [hides_too_much(sample, samples) for sample in samples] == [False, True]
    with pytest.raises(ProjectError, match="Triage Again"):
        bench.signing.sign_off(bench.samples[unsigned], "analyst")
    assert "not final" in " ".join(words_of(bench.reports.load(unsigned).report))
    assert [notice.partition(":")[0] for notice in bench.earlier_cases.notices_on([signed, unsigned])] == ["unsigned"]
    assert bench.sorting.follow_changes() == 1
    assert [sample.verdict for sample in bench.samples.values()] == ["normal", "abnormal"]


def test_calls_of_the_release_stay_reportable_until_triage_is_asked_for(tmp_path):
    with Workbench.open(copy_of("format-1.cghdesk", tmp_path)) as bench:
        bench.signing.reopen(1, "To look again")
        before = bench.cases.case(bench.samples[1]).iscn
        bench.review.classify(1, bench.samples[1].findings, "benign")
        assert bench.sorting.follow_changes() == 0
        assert bench.cases.case(bench.samples[1]).iscn == before != ""
        bench.sorting.triage_again([1])
        assert not any(finding.reportable for finding in bench.samples[1].findings)


def test_regions_as_people_type_them():
    text = "NRXN1 del\n\n chr15: 32,019,621 - 32,445,405 Gain CHRNA7 dup\n22\t100000\t200000\n16p11.2"
    regions = read_regions(text, HG19)
    assert [(each.chrom, each.direction, each.name) for each in regions] == [
        ("chr2", "loss", "NRXN1"), ("chr15", "gain", "CHRNA7 dup"), ("chr22", None, ""), ("chr16", None, "16p11.2"),
    ]  # fmt: skip
    assert (regions[1].start, regions[1].end) == (32_019_620, 32_445_405)
    assert read_regions(regions_text(regions), HG19) == regions


@pytest.mark.parametrize(
    ("line", "direction"),
    [
        ("chr13:55,000,000-57,000,000 benign duplication", "gain"),
        ("15q13.3 (gain)", "gain"),
        ("16p11.2 distal dels", "loss"),
        ("13q21.2(62020434_62661991)x3", "gain"),
        ("15q11.2 - q13.1 loss", "loss"),
        ("NRXN1 gains and losses", None),
        ("NRXN1 both dup", None),
    ],
)
def test_a_harmless_regions_direction_may_stand_anywhere_in_its_line(line, direction):
    (region,) = read_regions(line, HG19, needs_direction=True)
    assert region.direction == direction


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *((line, "does not begin with") for line in ("NOSUCHGENE", "chr7 1,000", "chr7:1,000", "7", "chr13:62-63 Mb")),
        ("chr13:6,200,000-626,619,910 loss", "past the end"),
        ("NRXN1 SHANK3 DMD", "more than one place"),
        ("NRXN1", "Add gain, loss or both"),
    ],
)
def test_a_slip_in_a_region_is_refused(line, cause):
    with pytest.raises(SettingsError, match=cause):
        read_regions(line, HG19, needs_direction=True)


def test_an_amended_result_under_the_old_conclusion_needs_a_note(bench):
    patient = Patient(bench, targeted([RARE]))
    patient.do("classify", patient.findings, "uncertain")
    bench.details.change(patient.key, "a", Details(conclusion="Of uncertain significance."))
    bench.signing.sign_off(patient.sample, "analyst")
    bench.signing.reopen(patient.key, "Inherited")
    assert bench.signing.concerns(patient.sample) == []
    patient.do("classify", patient.findings, "benign")
    assert "the conclusion has not" in bench.signing.concerns(patient.sample)[0]


def test_the_report_prints_the_phenotype_as_it_was_entered(bench):
    patient = Patient(bench, targeted([]))
    details = Details(indication="HP:0000252 excluded", phenotype="HP:0001250, mostly at night")
    bench.details.change(patient.key, "a", details)
    words = words_of(bench.reports.load(patient.key).report)
    assert "HP:0001250 (Seizure), mostly at night" in words
    assert "Microcephaly" not in " ".join(words)
    with pytest.raises(ProjectError, match="'ASD' is not an HPO term"):
        bench.details.change(patient.key, "a", Details(phenotype="ASD"))


def test_a_damaged_rule_is_named_and_never_replaced_by_the_default(user_home):
    (user_home / "triage-rule.json").write_text('{"common_frequency": ')
    with pytest.raises(SettingsError, match="Triage Rule"):
        current_rule()


def test_terms_are_checked_and_rank_the_calls(bench):
    patient = Patient(bench, targeted([LOSS]))
    with pytest.raises(ProjectError, match="'poorly' is not an HPO term"):
        bench.details.change(patient.key, "a", Details(phenotype="Cleft palate; poorly"))
    bench.details.change(patient.key, "a", Details(phenotype="Cleft palate"))
    assert patient.findings[0].triage.fit == 1


@pytest.fixture
def project(bench):
    signed, draft = take(bench, {"signed": targeted([COMMON, LOSS]), "draft": targeted([RARE], seed=1)})
    bench.details.change(signed, "signed", DETAILS)
    bench.details.change(draft, "draft", replace(DETAILS, identifier="LAB-2"))
    bench.signing.sign_off(bench.samples[signed], "analyst")
    return bench.path


def export(project, out, *options):
    return main(["export", str(project), "--out", str(out), *options])


def test_exports_carry_identifier_conclusion_and_reportable_iscn_but_no_name(project, tmp_path):
    out = tmp_path / "out"
    formats = ("tsv", "csv", "seg", "bed", "bedgraph", "vcf", "vcf-del-dup")
    assert export(project, out, *(word for each in formats for word in ("--format", each))) == 0
    signed, draft = rows(out / "calls.samples.tsv")
    assert [signed[column] for column in ("identifier", "conclusion", "calls", "reportable_calls")] == [
        "LAB-1", "Seen.", "2", "1",
    ]  # fmt: skip
    assert (signed["iscn"].count("("), signed["iscn_all"].count("("), draft["iscn"]) == (1, 2, "")
    calls = [(call["identifier"], call["reportable"], call["triage"]) for call in rows(out / "calls.tsv")]
    assert calls == [("LAB-1", "no", "common"), ("LAB-1", "yes", "report"), ("LAB-2", "no", "review")]
    assert "##cghdeskIdentifier=LAB-1" in (out / "signed.vcf").read_text()
    everything = "".join(path.read_text() for path in out.rglob("*.*"))
    assert ("Zebedee" in everything, "2020-02-02" in everything) == (False, False)


def test_an_export_can_be_limited_to_signed_cases_and_be_given_names(project, tmp_path, capsys):
    for _ in range(2):
        assert export(project, tmp_path / "out", "--signed-only", "--with-names") == 0
    assert [(row["sample"], row["patient_name"]) for row in rows(tmp_path / "out/calls.samples.tsv")] == [
        ("signed", "Zebedee")
    ]
    assert len(list((tmp_path / "out").iterdir())) == 2
    assert "Left out 1 sample" in capsys.readouterr().err
    assert export(project, tmp_path / "none", "--signed-only", "--sample", "draft") == 1
    assert not (tmp_path / "none").exists()


def test_a_possible_change_keeps_its_place_in_the_list_when_it_is_rejected(bench):
    patient = Patient(bench, targeted([RARE, LOSS]), FEMALE | {"calling.min_size_kb": 20_000})
    before = [triage_rank(finding) for finding in patient.findings]
    assert [finding.state for finding in patient.findings] == ["possible"] * 2
    patient.do("reject", patient.findings[1:])
    assert [triage_rank(finding) for finding in patient.findings] == before
