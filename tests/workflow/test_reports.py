import shutil
from dataclasses import replace

import numpy as np
import pytest

from cghdesk.engine.simulation import Planted
from cghdesk.genome.catalogue import forget_loaded
from cghdesk.model.errors import ProjectError
from cghdesk.model.probes import Genotype
from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.reports import CallFigure, GenomeFigures, Letterhead, Signatures
from cghdesk.model.review import Assessment
from cghdesk.model.samples import Details
from cghdesk.workflow.genomes.install import install_pack
from cghdesk.workflow.importing.items import ImportItem, pair_channels
from cghdesk.workflow.laboratory.report_template import save_template
from cghdesk.workflow.reporting.hidden_genotypes import with_genotypes_hidden
from cghdesk.workflow.workbench import Workbench
from tests.formats.readers.samples import agilent, write
from tests.projects import array, change, take
from tests.reports import words_of
from tests.shared import shared
from tests.snp_arrays import gamete, mb, snp_array
from tests.storage.kept_files import copy_of
from tests.storage.test_format_1 import upgrade


def remove_installed_genomes(user_home):
    shutil.rmtree(user_home / "genomes")
    forget_loaded()


def test_a_signed_report_is_the_same_whatever_changes_later(bench, user_home, monkeypatch):
    install_pack(shared("genomes/hg19"))
    signed, draft = take(bench, {"signed": array(), "draft": array(seed=1)})
    for key in (signed, draft):
        bench.review.save_worksheet(key, bench.samples[key].findings[1], Assessment(confirmed=True))
    bench.signing.sign_off(bench.samples[signed], "analyst")
    report = bench.reports.load(signed).report
    score = next(text for text in words_of(report) if text.startswith("ACMG/ClinGen total"))
    assert ": pathogenic. Codes: 1A 0.00, 2A 1.00" in score
    assert "TBX1" in next(part for part in report.parts if isinstance(part, CallFigure)).tracks["genes"]["symbol"]

    remove_installed_genomes(user_home)
    save_template(ReportTemplate(laboratory="Another name"))
    take(bench, {"later": array(seed=2)})
    monkeypatch.setattr("cghdesk.workflow.reporting.signatures.now", lambda: "2099-01-01T00:00:00+00:00")
    monkeypatch.setattr("cghdesk.interpretation.quality.BLIND_SPOTS", "Other words.")
    with Workbench.open(bench.path) as elsewhere:
        assert elsewhere.reports.load(signed).report == report
        assert "Another name" in words_of(elsewhere.reports.load(draft).report)


def test_a_confirmed_total_that_other_tables_change_is_not_confirmed(bench):
    (key,) = take(bench, {"a": array()})
    bench.review.assess(key, bench.samples[key].findings[1], Assessment(confirmed=True, confirmed_total=45))
    remark = "not confirmed. The analyst confirmed 0.45, with other tables."
    assert remark in " ".join(words_of(bench.reports.load(key).report))


def test_a_withheld_diagnosis_is_listed_even_where_other_calls_are_not(bench):
    save_template(ReportTemplate(lists_other_calls=False))
    (key,) = take(bench, {"a": array()})
    bench.review.set_reportable(key, bench.samples[key].findings[1:], False)
    assert "Other calls, not reported (1)" in words_of(bench.reports.load(key).report)


def test_an_export_tells_of_the_samples_that_it_has_nothing_of(bench, tmp_path):
    keys = take(bench, {"a": array(probes=4000)})
    assert bench.exports.write_folder(keys, ["alleles"], tmp_path) == [
        "Left out, with nothing for the format 'alleles': 1 sample."
    ]


def test_a_failed_array_gives_its_cause_and_nothing_that_looks_like_a_normal_result(bench):
    (key,) = take(bench, {"a": array([], noise=0.7)}, {})
    report = bench.reports.load(key).report
    words = words_of(report)
    assert any(text.startswith("Quality control: DLRS is") for text in words[: words.index("Appendix")])
    assert "not determined" in words and "This sample can show" not in words
    assert [part.with_karyogram for part in report.parts if isinstance(part, GenomeFigures)] == [False]


def test_a_report_is_stored_as_it_was_composed(bench):
    (key,) = take(bench, {"a": array()})
    draft = bench.reports.load(key).report
    bench.signing.sign_off(bench.samples[key], "analyst")
    signed = bench.reports.load(key).report
    differing = [type(part) for part, drafted in zip(signed.parts, draft.parts, strict=True) if part != drafted]
    assert differing == [Letterhead, Signatures]
    assert (signed.cytobands, signed.chromosome_lengths) == (draft.cytobands, draft.chromosome_lengths)
    assert ("DRAFT" in draft.footer, "DRAFT" in signed.footer) == (True, False)


def test_an_amended_report_says_so_and_the_earlier_one_stays_as_it_was_signed(bench):
    (key,) = take(bench, {"a": array()})
    bench.signing.sign_off(bench.samples[key], "first")
    first = bench.reports.load(key)
    bench.signing.reopen(key, "One call is an artefact")
    assert "DRAFT" in bench.reports.load(key).report.footer
    change(bench, [key], {"gc.method": "none"})
    bench.review.reject(key, bench.samples[key].findings[:1])
    bench.signing.sign_off(bench.samples[key], "second", "Not seen again")
    with Workbench.open(bench.path) as elsewhere:
        amended = elsewhere.reports.load(key)
        earlier = elsewhere.reports.load(key, version=1)
    words = " ".join(words_of(amended.report))
    for wanted in ("AMENDED REPORT, version 2", "Reason: One call is an artefact", "by second", "by first"):
        assert wanted in words
    assert (earlier.report, earlier.findings) == (first.report, first.findings)
    assert np.array_equal(earlier.result.final, first.result.final)
    assert not np.array_equal(amended.result.final, first.result.final)


def test_removing_a_sample_erases_its_earlier_reports(bench):
    key, _ = take(bench, {"Zebedee": array(), "other": array([], 1)})
    bench.review.assess(key, bench.samples[key].findings[0], Assessment(comment="Quagga"))
    bench.signing.sign_off(bench.samples[key], "analyst")
    bench.signing.reopen(key, "Wrong patient")
    bench.removal.remove([key])
    assert not [word for word in (b"Zebedee", b"Quagga") if word in bench.path.read_bytes()]


def test_a_damaged_signed_report_is_refused_and_never_made_anew(bench):
    (key,) = take(bench, {"a": array()})
    bench.signing.sign_off(bench.samples[key], "analyst")
    with bench.project._writing() as db:
        db.execute("UPDATE reports SET record = replace(record, 'Abnormal', 'Normal')")
    with pytest.raises(ProjectError, match="damaged: the signed report"):
        bench.reports.load(key)
    bench.signing.reopen(key, "Its report is damaged")
    assert "DRAFT" in bench.reports.load(key).report.footer


def test_a_report_signed_in_format_1_owes_no_word_to_installed_tables(tmp_path, user_home, monkeypatch):
    with Workbench.open(copy_of("format-1.cghdesk", tmp_path)) as bench:
        report = bench.reports.load(1).report
        assert "confirmed; its total was not stored at sign-off. The analyst's own codes: 5A 0.45." in str(report)
        install_pack(shared("genomes/hg19"))
        save_template(ReportTemplate(laboratory="A later name", advice_if_abnormal="Never signed"))
        assert words_of(bench.reports.load(1).report) == words_of(report)
        upgrade(bench)
        report = bench.reports.load(1).report
        remove_installed_genomes(user_home)
        monkeypatch.setattr("cghdesk.interpretation.quality.BLIND_SPOTS", "Other words.")
        assert bench.reports.load(1).report == report


def test_no_report_names_another_patient(bench):
    probes = array()
    probes = replace(probes, source=replace(probes.source, barcode="25_1_1"))
    arrays = {"Original": probes, "Copy": probes, "Rescan": replace(probes, flagged=None)}
    _, copy, rescan = take(bench, arrays)
    for key, flag in ((copy, "Duplicate"), (rescan, "Repeated barcode")):
        words = words_of(bench.reports.load(key).report)
        assert any(text.startswith(flag) for text in words)
        assert "Original" not in " ".join(words)
        assert bench.cases.same_array(bench.samples[key])[0].name == "Original"


def test_a_report_does_not_name_the_array_that_lent_its_reference_channel(bench, tmp_path):
    files = write(tmp_path, {"Patient.txt": agilent(), "Lender.txt": agilent(FeatureExtractor_Barcode="other")})
    item = pair_channels(ImportItem(files[0]), "cy5", ImportItem(files[1]), "cy3")
    (key,) = bench.imports.import_files([item]).added
    words = " ".join(words_of(bench.reports.load(key).report))
    assert ("Patient.txt" in words, "Lender" in words) == (True, False)
    assert bench.samples[key].source.files == "Patient.txt + Lender.txt"


def test_a_report_names_the_patient_and_the_signal_that_was_used(bench, tmp_path):
    (path,) = write(tmp_path, {"a.txt": agilent("gProcessedSignal rProcessedSignal")})
    (key,) = bench.imports.import_files([ImportItem(path, details=Details(patient_name="<b>Simulated</b>"))]).added
    words = words_of(bench.reports.load(key).report)
    assert {"rProcessedSignal and gProcessedSignal", "<b>Simulated</b>"} <= set(words)


@pytest.mark.parametrize("lists_variants", [False, True])
def test_no_genotype_can_be_read_from_what_a_report_draws(bench, lists_variants):
    probes = snp_array(gamete(0), gamete(1).with_alleles_of(gamete(0), mb(4, 100, 130)))
    (key,) = take(bench, {"a": probes}, {})
    result = bench.reports.load(key).result
    summary = replace(result.summary, alleles=replace(result.summary.alleles, lists_variants=lists_variants))
    run = bench.samples[key].leading_finding.call
    drawn = with_genotypes_hidden(replace(result, summary=summary), [run])

    in_run = result.positions.within(run)
    assert drawn.positions.within(run) == in_run
    assert np.mean(drawn.genotype[in_run] == Genotype.AB) == np.mean(result.genotype[in_run] == Genotype.AB) < 0.01
    shown = np.isfinite(drawn.allele_share) & result.positions.autosomal
    assert shown.sum() > 0.99 * result.positions.autosomal.sum()
    real, hidden = result.allele_share[shown] - 0.5, drawn.allele_share[shown] - 0.5
    assert np.allclose(np.histogram(abs(real), 5, (0, 1))[0], np.histogram(abs(hidden), 5, (0, 1))[0], rtol=0.01)
    assert abs(np.corrcoef(real, hidden)[0, 1]) < 0.02
    assert abs(np.corrcoef(abs(real), abs(hidden))[0, 1]) < 0.1
    assert np.mean(drawn.positions.start == result.positions.start) == pytest.approx(
        0 if lists_variants else 1, abs=0.01
    )


def test_the_first_page_is_signed_and_names_every_diagnosis(bench):
    losses = [Planted(f"chr{number}", 40_000_000, 48_000_000, 1) for number in (2, 4, 5, 6)]
    (key,) = take(bench, {"a": array(losses)})
    for row in range(4):
        bench.review.assess(key, bench.samples[key].findings[row], Assessment(classification="pathogenic"))
    bench.signing.sign_off(bench.samples[key], "analyst")
    words = " ".join(words_of(bench.reports.load(key).report))
    result = words[: words.index("Signed off by")]
    assert all(finding.name in result for finding in bench.samples[key].findings)
    assert "involving" not in result  # the plots follow


def test_a_tumour_s_settings_that_were_not_given_are_not_printed_as_zeros(bench):
    (key,) = take(bench, {"a": array()}, {"preset": "tumour", "tumour.response": 85})
    words = " ".join(words_of(bench.reports.load(key).report))
    assert "Known response: 85 %" in words
    assert "Pathologist's purity" not in words


def test_the_loss_of_a_gene_is_not_linked_with_the_disease_of_its_gain(bench):
    (key,) = take(bench, {"a": array([Planted("chr17", 14_100_000, 15_500_000, 1)], probes=60_000)})
    words = " ".join(words_of(bench.reports.load(key).report))
    assert "PMP22, linked with Hereditary neuropathy with liability to pressure palsies." in words
