from dataclasses import replace

import pytest

from cghdesk.engine.pipeline import Pipeline
from cghdesk.engine.simulation import Planted
from cghdesk.locations import resource
from cghdesk.model.errors import AnalysisError, Cancelled
from cghdesk.model.flags import FlagKind
from cghdesk.model.history import Action, EventKind
from cghdesk.model.panels import PANEL_SETTING
from cghdesk.workflow.analysis.methods import apply_changes, copy_method
from cghdesk.workflow.analysis.settings_page import settings_page
from cghdesk.workflow.importing.demo import SAMPLES
from cghdesk.workflow.importing.items import Imported
from cghdesk.workflow.laboratory.qc_limits import save_limits
from cghdesk.workflow.workbench import Workbench
from tests.projects import CELLS, FEMALE, array, cell, change, dyed, reported, rerun, take

LARGE = Planted("chr5", 60_000_000, 120_000_000, 1)


def batch(count=6, first_seed=0):
    return {f"cell {seed}": cell([LARGE] * (seed == 0), seed) for seed in range(first_seed, first_seed + count)}


def test_a_fault_in_one_sample_costs_no_other(bench, monkeypatch):
    arrays, run = {name: array(seed=seed) for seed, name in enumerate("abc")}, Pipeline.run

    def faulty(self, *arguments):
        if self.probes.digest == arrays["b"].digest:
            raise ZeroDivisionError
        return run(self, *arguments)

    monkeypatch.setattr(Pipeline, "run", faulty)
    take(bench, arrays)
    assert [sample.status for sample in bench.samples.values()] == ["analysed", "failed", "analysed"]
    assert "ZeroDivisionError" in bench.samples[2].message


def test_a_cancelled_run_keeps_each_samples_settings_and_result_together(bench):
    keys = take(bench, {name: array(seed=seed) for seed, name in enumerate("abcd")})
    stored = []

    def progress(done, step):
        if stored:
            raise Cancelled

    request = bench.analysis.request_change(keys, {"calling.min_size_kb": 10_000})
    with pytest.raises(Cancelled):
        bench.analysis.run(request, progress, stored.append, jobs=1)
    outcomes = {
        (sample.settings["calling.min_size_kb"], len(sample.summary.calls)) for sample in bench.samples.values()
    }
    assert outcomes == {(10_000, 1), (0, 2)}
    assert not any(map(bench.analysis.has_pending_change, keys))


def test_a_method_passes_to_another_sample_without_its_facts(bench):
    first, second = take(bench, {"a": array(), "b": array(seed=1)})
    source = apply_changes(
        bench.samples[first].settings, {"sample.sex": "male", "import.invert": True, "gc.method": "none"}
    )
    passed = copy_method(source, bench.samples[second].settings)
    assert (passed["gc.method"], passed["sample.sex"], passed["import.invert"]) == ("none", "female", False)


def test_later_cells_never_change_an_earlier_one(bench):
    first = take(bench, batch(), CELLS)
    before = bench.samples[first[0]].summary
    assert reported(bench, first[0]) == [("chr5", "loss")]
    assert before.panel_size == 6
    later = take(bench, batch(5, 10), CELLS)
    rerun(bench, [*first, *later])
    assert bench.samples[first[0]].summary == before
    rerun(bench, [*first, *later], new_batch=True)
    assert bench.samples[first[0]].summary.panel_size == 11


def test_one_cells_new_method_rebuilds_its_profile_and_leaves_the_others(bench):
    first, second, *_ = take(bench, batch(), CELLS)
    other = bench.samples[second]
    change(bench, [first], {"gc.method": "none"})
    summary = bench.samples[first].summary
    assert summary.panel not in ("", other.summary.panel)
    assert not summary.has_flag(FlagKind.PANEL_DIFFERS)
    assert bench.samples[second] is other


def test_a_corrected_dye_turns_the_batchs_profile_over_too(bench):
    keys = take(bench, {name: dyed(probes) for name, probes in batch().items()}, CELLS | {"import.test_dye": "cy3"})
    change(bench, keys[:1], {"import.test_dye": "cy5"})
    assert bench.samples[keys[0]].summary.has_flag(FlagKind.OPPOSITE_PROFILE)
    change(bench, keys[:1], {"import.test_dye": "cy3"})
    change(bench, keys, {"import.test_dye": "cy5"})
    assert [reported(bench, key) for key in keys] == [[("chr5", "loss")], *[[]] * 5]
    assert not any(bench.samples[key].summary.has_flag(FlagKind.OPPOSITE_PROFILE) for key in keys)


def test_cells_of_another_design_stay_out_of_the_batch(bench):
    *alike, odd = take(bench, batch(5) | {"odd": array(probes=9000)}, CELLS)
    assert "odd" not in bench.project.panel(bench.samples[alike[0]].summary.panel).members
    assert bench.samples[odd].summary.has_flag(FlagKind.NO_RECURRENT_CORRECTION)


def test_a_saved_panel_serves_one_cell_in_another_project(bench, tmp_path):
    keys, path = take(bench, batch(6, 1), CELLS), tmp_path / "controls.cghpanel"
    with pytest.raises(AnalysisError, match="needs 5"):
        bench.panels.build_file(keys[:3], path)
    bench.panels.build_file(keys, path)
    with Workbench.create(tmp_path / "other.cghdesk") as other:
        alone, odd = take(
            other, {"alone": cell([LARGE]), "odd": array(probes=9000)}, CELLS | {PANEL_SETTING: str(path)}
        )
        assert reported(other, alone) == [("chr5", "loss")]
        assert "another design" in other.samples[odd].message
        path.unlink()
        before = other.samples[alone].summary
        rerun(other, [alone])
        assert other.samples[alone].summary == before
        assert list(other.panels.names.values()) == ["controls"]


def test_a_file_imported_twice_is_noticed(bench):
    probes = array()
    other = replace(array(seed=1), source=replace(probes.source, barcode="25_1_1"))
    arrays = [("a", probes), ("a", probes), ("copy", probes), ("a", other), ("again", replace(other, flagged=None))]
    outcome = bench.imports.take([Imported(name, each, FEMALE, "hg19") for name, each in arrays])
    flags = {sample.name: [flag.label for flag in sample.source.flags[1:]] for sample in bench.samples.values()}
    assert flags == {"a": [], "copy": ["duplicate"], "a (2)": [], "again": ["repeated barcode"]}
    assert "already in the project" in outcome.notices[0]


def test_a_laboratorys_qc_limits_hold_for_their_preset_alone(bench):
    save_limits("constitutional", {"qc.dlrs_review": 0.05, "qc.dlrs_fail": 0.1})
    keys = take(bench, {"a": array()}) + take(bench, {"b": array(seed=1)}, {"preset": "tumour"})
    assert [bench.samples[key].summary.qc for key in keys] == ["fail", "pass"]


def test_the_demo_shows_what_was_planted_and_nothing_else(bench):
    bench.imports.import_demo()
    samples = list(bench.samples.values())
    shown = [[finding.call for finding in sample.findings if finding.group != "common"] for sample in samples]
    assert len(samples) == SAMPLES
    assert [sample.headline for sample in samples[16:]] == [
        "Maternal hetero- and isodisomy of chromosome 15 (Prader-Willi syndrome)",
        "No change found",
        "No change found",
        "Triploidy, XXY",
    ]
    signs = {"gain": "+", "loss": "-"}
    assert [" ".join(f"{signs[call.direction]}{call.chrom[3:]}" for call in calls) for calls in shown[:16]] == [
        "-22", "", "+8", "", "-X", "+X", "-4 +11", "-15", "+1 +4 +6 -9 +10 -12 +14 +17 +18 +21",
        "", "-4 +10", "+21", "", "+4 -10", "-16 +22", "-4 +10",
    ]  # fmt: skip
    assert all(10 <= len(sample.findings) - len(calls) <= 30 for sample, calls in zip(samples[:8], shown, strict=False))
    assert all(sample.summary.has_flag(FlagKind.SIMULATED) for sample in bench.samples.values())
    assert not bench.project.holds_work()


def test_the_manual_lists_todays_settings():
    assert resource("manual", "settings.md").read_text("utf-8") == settings_page(), "run: cghdesk settings"


@pytest.mark.parametrize("analyst_finishes_first", [True, False])
def test_a_change_during_a_batch_wins_whichever_finishes_first(bench, analyst_finishes_first):
    first, second = take(bench, {"a": array(), "b": array(seed=1)})
    whole_batch = bench.analysis.request_change([first, second], {"calling.min_probes": 5})
    analysts = bench.analysis.request_change([second], {"calling.min_size_kb": 10_000})
    for request in (analysts, whole_batch) if analyst_finishes_first else (whole_batch, analysts):
        bench.analysis.run(request)
    settings = bench.samples[second].settings
    assert (settings["calling.min_probes"], settings["calling.min_size_kb"]) == (5, 10_000)
    assert reported(bench, second) == [("chr7", "gain")]
    assert bench.samples[first].settings["calling.min_probes"] == 5


def test_a_change_wins_over_a_batch_that_stores_the_sample_in_the_middle_of_its_run(bench):
    (key,) = take(bench, {"a": array()})
    waiting = [bench.analysis.request_change([key], {"calling.min_probes": 5})]
    analysts = bench.analysis.request_change([key], {"calling.min_size_kb": 10_000})

    def let_the_batch_overtake(done, step):
        if waiting:
            bench.analysis.run(waiting.pop())

    bench.analysis.run(analysts, let_the_batch_overtake)
    assert reported(bench, key) == [("chr7", "gain")]


def test_a_change_during_an_import_wins(bench):
    def change_on_arrival(sample):
        if sample.status == "not analysed":
            change(bench, [sample.id], {"calling.min_size_kb": 10_000})

    (key,) = bench.imports.take([Imported("a", array(), FEMALE, "hg19")], on_stored=change_on_arrival).added
    assert reported(bench, key) == [("chr7", "gain")]


@pytest.mark.parametrize(
    "upstream", [{"normalization.trim": 5}, {"filter.signal_to_noise": 30}, {"spatial.method": "median"}], ids=str
)
def test_a_batchs_profile_follows_every_upstream_setting(bench, tmp_path, upstream):
    keys = take(bench, batch(), CELLS)
    before = bench.samples[keys[0]].summary.panel
    bench.panels.build_file(keys, tmp_path / "before.cghpanel")
    change(bench, keys, upstream)
    afresh = take(bench, {"other": cell(seed=9)}, CELLS | upstream)
    change(bench, afresh, {PANEL_SETTING: str(tmp_path / "before.cghpanel")})
    summary = bench.samples[keys[0]].summary
    assert summary.panel != before
    assert upstream.items() <= bench.project.panel(summary.panel).upstream.items()
    assert not summary.has_flag(FlagKind.PANEL_DIFFERS)
    assert bench.samples[afresh[0]].summary.has_flag(FlagKind.PANEL_DIFFERS)


def test_new_qc_limits_judge_the_stored_metrics_and_run_nothing(bench, monkeypatch):
    keys = take(bench, batch(), CELLS)
    (tumour,) = take(bench, {"tumour": array()}, {"preset": "tumour"})
    bench.signing.sign_off(bench.samples[keys[5]], "analyst", "note")
    before = bench.samples
    monkeypatch.setattr(Pipeline, "run", None)
    bench.analysis.run(bench.analysis.request_qc_limits("single-cell", {"qc.dlrs_review": 0.1, "qc.dlrs_fail": 0.2}))
    for key in keys[:5]:
        sample = bench.samples[key]
        assert (sample.summary.qc, sample.verdict) == ("fail", "no_result")
        assert sample.summary.metrics[0].limit_text == "review above 0.1, fail above 0.2"
        assert replace(sample.summary, metrics=()) == replace(before[key].summary, metrics=())
    assert bench.samples[keys[5]] is before[keys[5]]
    assert bench.samples[tumour] is before[tumour]


def test_judging_again_gives_what_a_new_run_would(bench):
    limits = {"qc.signal_review": 60_000, "qc.waviness_fail": 0.0, "qc.dropped_review": 0.0}
    (judged,) = take(bench, {"a": array()})
    (run,) = take(bench, {"b": array()}, FEMALE | limits)
    change(bench, [judged], limits)
    assert bench.samples[judged].summary.metrics == bench.samples[run].summary.metrics


def test_a_setting_that_this_version_lacks_blocks_no_work(bench):
    (key,) = take(bench, {"a": array()})
    sample = bench.samples[key]
    later = replace(sample, settings=sample.settings | {"calling.not_yet_invented": 3})
    bench.project.update(later, Action(EventKind.SETTINGS_CHANGED, "Changed by another version"))
    bench.review.reject(key, sample.findings[:1])
    change(bench, [key], {"calling.min_probes": 5})
    assert reported(bench, key) == [("chr22", "loss")]
