"""A cycle of embryos: classes, QC, a parent's translocation, and masking of the sex."""

import re

import pytest

from cghdesk.formats.writers import EXPORTS
from cghdesk.interpretation.embryos import cycle_text
from cghdesk.interpretation.quality import detection_limit_text
from cghdesk.model.cycles import cycles_of
from cghdesk.model.embryos import embryo_class
from cghdesk.model.errors import ProjectError, SettingsError
from cghdesk.model.flags import FlagKind
from cghdesk.model.presets import SampleKind
from cghdesk.model.samples import Details
from cghdesk.workflow.analysis.baselines import baseline_at_region, other_levels
from cghdesk.workflow.importing.items import Imported
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.laboratory.embryo_policy import EmbryoPolicy, save_policy
from cghdesk.workflow.reporting.exports import cycle_stem
from tests.embryos import BIOPSIES, EMBRYOS, cycle, embryo
from tests.projects import change, take, write_table
from tests.reports import words_of
from tests.tumours import part, whole

CARRIER = {"embryo.translocation": "t(4;8)(p16.1;p23.1)"}
MASKED = {"embryo.mask_sex": True}
TIP_OF_4, REST_OF_4 = (4, 0, 8.6), (4, 8.6, 191.2)
TIP_OF_8, REST_OF_8 = (8, 0, 9.4), (8, 9.4, 146.4)


def classes(bench):
    return [embryo_class(sample) for sample in bench.samples.values()]


def test_a_biopsy_is_classed_by_the_mosaic_band(bench):
    take(bench, cycle([whole(7, 1, 0.4)], [whole(16, 3)], [part(5, 0, 40, 1)], [whole(2, 3, 0.65)]), BIOPSIES)
    assert classes(bench) == ["mosaic", "aneuploid", "segmental", "mosaic", "euploid", "euploid"]
    assert bench.samples[1].findings[0].call.mosaic_fraction == pytest.approx(0.4, abs=0.08)


def test_the_laboratory_sets_the_band(bench):
    save_policy(EmbryoPolicy(euploid_below=50, mosaic_below=55))
    take(bench, cycle([whole(7, 1, 0.25)], [whole(2, 3, 0.7)]), BIOPSIES)
    assert classes(bench)[:2] == ["euploid", "aneuploid"]


def test_a_possible_mosaic_is_open_and_stays_a_mosaic_when_accepted(bench):
    key, *_ = take(bench, cycle([whole(18, 3, 0.4)]), EMBRYOS)
    assert classes(bench)[0] == "review"
    bench.review.accept(key, bench.samples[key].findings)
    (finding,) = bench.samples[key].findings
    assert (classes(bench)[0], finding.call.mosaic_fraction) == ("mosaic", pytest.approx(0.4, abs=0.1))
    bench.review.assess(key, finding, finding.assessment, cell_fraction=0.55)
    assert "(18)x3[0.55]" in bench.cases.case(bench.samples[key]).iscn


def test_a_failed_amplification_has_no_result_and_stays_out_of_the_common_profile(bench):
    take(bench, cycle() | {"failed": embryo([], 9, noise=0.6)}, EMBRYOS)
    assert classes(bench) == ["euploid"] * 6 + ["no_result"]
    assert "failed" not in bench.project.panel(bench.samples[1].summary.panel).members


def test_cells_that_are_all_too_noisy_for_their_design_still_correct_one_another(bench):
    take(bench, cycle(noise=0.9), EMBRYOS)
    assert classes(bench) == ["no_result"] * 6
    assert all(sample.summary.panel for sample in bench.samples.values())


@pytest.mark.parametrize("shared", [whole(21, 3), whole(16, 1), part(4, 0, 20, 1)])
@pytest.mark.parametrize("carriers", [4, 5, 6])
def test_a_change_that_siblings_share_is_never_euploid(bench, shared, carriers):
    take(bench, cycle(*[[shared]] * carriers), EMBRYOS)
    assert "euploid" not in classes(bench)[:carriers]


def test_a_chaotic_embryo_is_offered_every_possible_level_and_no_other(bench):
    chaos = [*(whole(chrom, 1) for chrom in range(1, 7)), *(whole(chrom, 3) for chrom in range(13, 23))]
    key, *_ = take(bench, cycle(chaos), EMBRYOS)
    change(bench, [key], baseline_at_region("chr1:1-249,000,000"))
    levels = other_levels(bench.samples[key].summary, SampleKind.SINGLE_CELL)
    assert [round(level.log2, 1) for level in levels] == [0.9]  # three copies as two would leave one as none
    change(bench, [key], baseline_at_region(levels[0].locus))
    found = {(each.call.chrom, each.call.copy_number) for each in bench.samples[key].findings}
    assert found == {(each.chrom, each.copies) for each in chaos}


def test_chaotic_embryos_are_held_and_leave_their_siblings_alone(bench):
    lost, gained = ([whole(chrom, copies) for chrom in range(1, 10)] for copies in (1, 3))
    take(bench, cycle(lost, gained, [whole(21, 1)], size=8), BIOPSIES)
    assert [bench.samples[key].summary.has_flag(FlagKind.AMBIGUOUS_BASELINE) for key in (1, 2)] == [True, True]
    assert classes(bench)[2:] == ["aneuploid", *["euploid"] * 5]


def test_each_product_of_a_translocation_is_named(bench):
    products = {
        "Unbalanced, adjacent-1 with der(4) + normal 8": [part(*TIP_OF_4, 1), part(*TIP_OF_8, 3)],
        "Unbalanced, adjacent-1 with der(8) + normal 4": [part(*TIP_OF_4, 3), part(*TIP_OF_8, 1)],
        "Unbalanced, adjacent-2 with der(4) + normal 4": [part(*REST_OF_4, 3), part(*REST_OF_8, 1)],
        "Unbalanced, 3:1 with der(8) + normal 4 + normal 8": [part(*TIP_OF_4, 3), part(*REST_OF_8, 3)],
        "Normal or balanced": [],
    }
    take(bench, cycle(*products.values(), size=8), EMBRYOS | CARRIER)
    assert [sample.summary.segregation.product for sample in bench.samples.values()][:5] == list(products)
    assert [each == "euploid" for each in classes(bench)] == [False] * 4 + [True] * 4
    assert "A parent may carry" not in " ".join(words_of(bench.reports.load(min(bench.samples)).report))


def test_segments_too_short_for_a_search_are_tested_directly(bench):
    der = [part(4, 0, 3, 1), part(8, 0, 4, 3)]
    key, *_ = take(bench, cycle(der), EMBRYOS | {"embryo.translocation": "t(4;8)(p16.3;p23.2)"})
    assert {(each.call.chrom, each.call.type) for each in bench.samples[key].findings if each.reportable} == {
        ("chr4", "loss"),
        ("chr8", "gain"),
    }


@pytest.mark.parametrize("mb", [1.2, 2.1, 4, 10])
def test_the_break_may_lie_anywhere_in_its_band(bench, mb):
    der_4, der_8 = ([part(4, 0, mb, copies), part(8, 0, mb, 4 - copies)] for copies in (1, 3))
    take(bench, cycle(der_4, der_8, size=8), EMBRYOS | {"embryo.translocation": "t(4;8)(p16;p23)"})
    assert [bool(sample.summary.segregation.is_balanced) for sample in bench.samples.values()][:2] == [False] * 2
    assert not {"euploid", "mosaic"} & set(classes(bench)[:2])


def test_an_unbalanced_embryo_does_not_turn_euploid_when_its_calls_are_rejected(bench):
    key, *_ = take(bench, cycle([part(*TIP_OF_4, 1), part(*TIP_OF_8, 3)]), EMBRYOS | CARRIER)
    bench.review.reject(key, bench.samples[key].findings)
    assert classes(bench)[0] == "review" and "unbalanced" in bench.samples[key].outcome


def test_a_carriers_embryo_that_was_not_tested_does_not_lead_the_report(bench):
    keys = take(bench, cycle(), EMBRYOS)
    change(bench, keys[:2], CARRIER)
    assert "Euploid: E1, E2" in words_of(bench.reports.load_cycle(keys[0]).report)


def test_a_cycle_from_a_comma_separated_sheet_keeps_the_embryo_whose_file_is_lost(bench, tmp_path):
    write_table(tmp_path / "run.tsv", cycle())
    lines = [f"run.tsv,E{n},{'Anna' if n < 5 else 'Clara'},1,t(4;8)(p16.1;p23.1)" for n in range(1, 7)]
    lines.append("lost.txt,E7,Anna,1,t(4;8)(p16.1;p23.1)")
    (tmp_path / "sheet.csv").write_text("\n".join(["File,Sample,Patient name,Cycle,Translocation", *lines]))
    bench.imports.import_files(plan_import([tmp_path / "sheet.csv"], EMBRYOS, "hg19"))
    assert [cycle_text(each) for each in cycles_of(bench.samples.values())] == [
        "5 embryos: 4 euploid, 1 no result",
        "2 embryos: 2 euploid",
    ]


def test_an_embryo_is_never_balanced_for_want_of_probes(bench):
    take(bench, cycle(), EMBRYOS | {"embryo.translocation": "t(13;14)(p12;p12)"})
    assert all(sample.summary.has_flag(FlagKind.TRANSLOCATION_OPEN) for sample in bench.samples.values())
    assert "euploid" not in classes(bench)


def test_a_product_that_all_siblings_share_is_not_balanced(bench):
    take(bench, cycle(*[[part(*TIP_OF_4, 1), part(*TIP_OF_8, 3)]] * 6), EMBRYOS | CARRIER)
    assert not any(sample.summary.segregation.is_balanced for sample in bench.samples.values())


def test_a_robertsonian_product(bench):
    take(bench, cycle([whole(14, 3)]), EMBRYOS | {"embryo.translocation": "45,XX,der(13;14)(q10;q10)"})
    assert bench.samples[1].summary.segregation.product == "Unbalanced, adjacent with trisomy 14"


def test_no_export_or_report_tells_a_masked_girl_from_a_boy(bench, tmp_path):
    girl, boy, *_ = take(bench, cycle(), EMBRYOS | MASKED)
    assert classes(bench) == ["euploid"] * 6

    def about_sex(key):
        """The words of every export and report that name a sex, and the lines that name X or Y."""
        name = bench.samples[key].name
        lines = ". ".join(words_of(bench.reports.load(key).report)).split(". ")
        for kind in EXPORTS.keys() - {"xlsx", "alleles"}:
            folder = tmp_path / name / kind
            folder.mkdir(parents=True)
            bench.exports.write([key], kind, [folder / f"out{EXPORTS[kind].suffix}"])
            lines += [line for path in sorted(folder.iterdir()) for line in path.read_text().splitlines()]
        on_x_or_y = [line.replace(name, "") for line in lines if re.search(r"chr[XY]|\b[XY]\b", line)]
        return re.findall(r"(?:fe)?male", " ".join(lines)), on_x_or_y

    assert about_sex(girl) == about_sex(boy)
    assert bench.cases.load(girl).result.positions.autosomal.all()
    assert bench.cases.case(bench.samples[boy]).iscn == "arr (1-22)x2"


def test_the_mothers_sex_on_a_sheet_does_not_single_out_the_boys(bench):
    take(bench, cycle(), EMBRYOS | MASKED | {"sample.sex": "female"})
    assert classes(bench) == ["euploid"] * 6


def test_a_masked_embryos_limits_warn_of_x_and_y_without_its_response(bench):
    for key in take(bench, cycle(size=2), EMBRYOS | MASKED):
        limits = detection_limit_text(bench.samples[key].summary)
        assert limits.endswith("X and Y are less sure: a mosaic of either may not show.")
        assert "response" not in limits


def test_failing_qc_does_not_lift_the_mask(bench):
    take(bench, cycle(), EMBRYOS | MASKED | {"sample.reference_sex": "female"})
    assert "no_result" in classes(bench)
    assert all(sample.summary.masked for sample in bench.samples.values())


def test_no_other_preset_lifts_the_mask(bench):
    keys = take(bench, cycle(size=1), EMBRYOS | MASKED)
    with pytest.raises(SettingsError, match="Lift the mask first"):
        change(bench, keys, {"preset": "constitutional"})


def test_masking_hides_no_change_of_x(bench):
    take(bench, cycle([whole("X", 1)], [whole("X", 2)], [part("X", 100, 150, 1)]), EMBRYOS | MASKED)
    strings = [bench.cases.case(sample).iscn for sample in bench.samples.values()]
    assert classes(bench)[:3] == ["aneuploid", "aneuploid", "segmental"]
    assert strings[:2] == ["arr (X)x1", "arr (X)x2,(Y)x1"]
    assert bench.samples[3].findings[0].call.copy_number is None


def test_the_cycles_report_is_a_draft_until_every_embryo_is_signed(bench):
    keys = take(bench, cycle([whole(21, 3)]), EMBRYOS)
    for key in keys:
        assert [*map(cycle_stem, cycles_of(bench.samples.values()))] == ["cycle-draft"]
        words = words_of(bench.reports.load_cycle(key).report)
        assert "DRAFT, not signed off" in words and "Euploid: E2, E3, E4, E5, E6" in words
        bench.signing.sign_off(bench.samples[key], "analyst")
    assert "DRAFT" not in " ".join(words_of(bench.reports.load_cycle(keys[0]).report))
    assert [*map(cycle_stem, cycles_of(bench.samples.values()))] == ["cycle"]


def test_an_aneuploidy_cannot_be_omitted_and_its_rejection_is_on_the_cycles_report(bench):
    key, *_ = take(bench, cycle([whole(21, 3)]), BIOPSIES)
    with pytest.raises(ProjectError, match="reject it"):
        bench.review.set_reportable(key, bench.samples[key].findings, False)
    (finding,) = bench.samples[key].findings
    bench.review.assess(key, finding, finding.assessment, cell_fraction=0.9)
    assert classes(bench)[0] == "aneuploid"
    bench.review.reject(key, bench.samples[key].findings)
    assert "Trisomy 21: rejected by the analyst" in words_of(bench.reports.load_cycle(key).report)


def test_an_embryo_that_comes_late_takes_its_cycles_mask_and_translocation(bench):
    for seed, (patient, settings) in enumerate([("Anna", MASKED | CARRIER), ("Anna", {}), ("Clara", {})]):
        details = Details(cycle="1", patient_name=patient)
        bench.imports.take([Imported(f"E{seed}", embryo([], seed), EMBRYOS | settings, "hg19", details)])
    summaries = [sample.summary for sample in bench.samples.values()]
    assert [(bool(each.masked), bool(each.segregation)) for each in summaries] == [(True, True)] * 2 + [(False, False)]


def test_a_masked_cycles_report_withholds_an_embryo_that_is_not_masked(bench):
    keys = take(bench, cycle([], [whole("X", 2)]), EMBRYOS)
    change(bench, keys[1:], MASKED)
    bench.review.reject(keys[1], bench.samples[keys[1]].findings)
    words = " ".join(words_of(bench.reports.load_cycle(keys[0]).report))
    assert re.findall(r"(E\d): its profile is withheld", words) == ["E1", "E2"]
    assert not re.search(r"male|\(X|XXY", words)
