from contextlib import closing
from dataclasses import replace

import pytest

from cghdesk.engine.pipeline import Pipeline
from cghdesk.engine.simulation import Planted
from cghdesk.locations import resource
from cghdesk.model.errors import AnalysisError, Cancelled
from cghdesk.model.flags import FlagKind
from cghdesk.storage.store import Project
from cghdesk.workflow import panels
from cghdesk.workflow.analysis import Analyser
from cghdesk.workflow.demo import SAMPLES, demo_samples
from cghdesk.workflow.importing.loading import Imported
from cghdesk.workflow.intake import Intake
from cghdesk.workflow.methods import changed, manual_page, method_of
from cghdesk.workflow.qc_limits import save_limits
from tests.projects import FEMALE, array, cell, dyed, reported, take

CELLS = FEMALE | {"preset": "single-cell"}
LARGE = Planted("chr5", 60_000_000, 120_000_000, 1)


def batch(count=6, first_seed=0):
    return {f"cell {seed}": cell([LARGE] * (seed == 0), seed) for seed in range(first_seed, first_seed + count)}


def test_a_fault_in_one_sample_costs_no_other(project, monkeypatch):
    arrays, run = {name: array(seed=seed) for seed, name in enumerate("abc")}, Pipeline.run

    def faulty(self, *arguments):
        if self.probes.digest == arrays["b"].digest:
            raise ZeroDivisionError
        return run(self, *arguments)

    monkeypatch.setattr(Pipeline, "run", faulty)
    take(project, arrays)
    assert [sample.status for sample in project.samples.values()] == ["analysed", "failed", "analysed"]
    assert "ZeroDivisionError" in project.samples[2].message


def test_a_cancelled_run_keeps_each_samples_settings_and_result_together(project):
    keys = take(project, {name: array(seed=seed) for seed, name in enumerate("abcd")})
    stored = []

    def progress(done, step):
        if stored:
            raise Cancelled

    requests = [(key, project.samples[key].settings | {"calling.min_size_kb": 10_000}) for key in keys]
    with pytest.raises(Cancelled):
        Analyser(project).run(requests, progress, stored.append, jobs=1)
    outcomes = {(sample.settings["calling.min_size_kb"], len(sample.findings)) for sample in project.samples.values()}
    assert outcomes == {(10_000, 1), (0, 2)}


def test_a_method_passes_to_another_sample_without_its_facts(project):
    first, second = take(project, {"a": array(), "b": array(seed=1)})
    source = changed(
        project.samples[first].settings, {"sample.sex": "male", "import.invert": True, "gc.method": "none"}
    )
    passed = method_of(source, project.samples[second].settings)
    assert (passed["gc.method"], passed["sample.sex"], passed["import.invert"]) == ("none", "female", False)


def test_later_cells_never_change_an_earlier_one(project):
    first = take(project, batch(), CELLS)
    before = project.samples[first[0]].summary
    assert reported(project, first[0]) == [("chr5", "loss")]
    assert before.panel_size == 6
    later = take(project, batch(5, 10), CELLS)
    Analyser(project).run([(key, None) for key in (*first, *later)])
    assert project.samples[first[0]].summary == before
    Analyser(project).run([(key, None) for key in (*first, *later)], new_batch=True)
    assert project.samples[first[0]].summary.panel_size == 11


def test_one_cells_new_method_rebuilds_its_profile_and_leaves_the_others(project):
    first, second, *_ = take(project, batch(), CELLS)
    other = project.samples[second]
    Analyser(project).run([(first, changed(project.samples[first].settings, {"gc.method": "none"}))])
    summary = project.samples[first].summary
    assert summary.panel not in ("", other.summary.panel)
    assert not summary.has_flag(FlagKind.PANEL_DIFFERS)
    assert project.samples[second] is other


def test_a_corrected_dye_turns_the_batchs_profile_over_too(project):
    keys = take(project, {name: dyed(probes) for name, probes in batch().items()}, CELLS | {"import.test_dye": "cy3"})
    requests = [(key, project.samples[key].settings | {"import.test_dye": "cy5"}) for key in keys]
    Analyser(project).run(requests[:1])
    assert project.samples[keys[0]].summary.has_flag(FlagKind.OPPOSITE_PROFILE)
    Analyser(project).run([(keys[0], project.samples[keys[1]].settings)])
    Analyser(project).run(requests)
    assert [reported(project, key) for key in keys] == [[("chr5", "loss")], *[[]] * 5]
    assert not any(project.samples[key].summary.has_flag(FlagKind.OPPOSITE_PROFILE) for key in keys)


def test_cells_of_another_design_stay_out_of_the_batch(project):
    *alike, odd = take(project, batch(5) | {"odd": array(probes=9000)}, CELLS)
    assert "odd" not in project.panel(project.samples[alike[0]].summary.panel).members
    assert project.samples[odd].summary.has_flag(FlagKind.NO_RECURRENT_CORRECTION)


def test_a_saved_panel_serves_one_cell_in_another_project(project, tmp_path):
    keys, path = take(project, batch(6, 1), CELLS), tmp_path / "controls.cghpanel"
    with pytest.raises(AnalysisError, match="needs 5"):
        panels.build(project, keys[:3], Analyser(project).members())
    panels.save(panels.build(project, keys, Analyser(project).members()), path)
    with closing(Project.create(tmp_path / "other.cghdesk")) as other:
        alone, odd = take(
            other, {"alone": cell([LARGE]), "odd": array(probes=9000)}, CELLS | {panels.SETTING: str(path)}
        )
        assert reported(other, alone) == [("chr5", "loss")]
        assert "another design" in other.samples[odd].message
        path.unlink()
        before = other.samples[alone].summary
        Analyser(other).run([(alone, None)])
        assert other.samples[alone].summary == before
        assert list(other.panels.values()) == ["controls"]


def test_a_file_imported_twice_is_noticed(project):
    probes, intake = array(), Intake(project)
    other = replace(array(seed=1), source=replace(probes.source, barcode="25_1_1"))
    arrays = [("a", probes), ("a", probes), ("copy", probes), ("a", other), ("again", replace(other, flagged=None))]
    intake.take([Imported(name, each, FEMALE, "hg19") for name, each in arrays])
    flags = {sample.name: [flag.label for flag in sample.source.flags[1:]] for sample in project.samples.values()}
    assert flags == {"a": [], "copy": ["duplicate"], "a (2)": [], "again": ["repeated barcode"]}
    assert "already in the project" in intake.notices[0]


def test_a_laboratorys_qc_limits_hold_for_their_preset_alone(project):
    save_limits("constitutional", {"qc.dlrs_review": 0.05, "qc.dlrs_fail": 0.1})
    keys = take(project, {"a": array()}) + take(project, {"b": array(seed=1)}, {"preset": "tumour"})
    assert [project.samples[key].summary.qc for key in keys] == ["fail", "pass"]


def test_the_demo_shows_what_was_planted_and_nothing_else(project):
    Intake(project).take(demo_samples())
    calls = {
        s.name: " ".join(f"{'+' if 'gain' in kind else '-'}{chrom[3:]}" for chrom, kind in reported(project, key))
        for key, s in project.samples.items()
    }
    assert len(calls) == SAMPLES
    assert list(calls.values()) == [
        "+15 -22", "+8", "+1 +4 +6 -9 +10 -12 +14 +17 +18 +21", "",
        "", "-4 +10", "+21", "", "+4 -10", "-16 +22", "-4 +10",
    ]  # fmt: skip
    assert all(sample.summary.has_flag(FlagKind.SIMULATED) for sample in project.samples.values())


def test_the_manual_lists_todays_settings():
    assert resource("manual", "settings.md").read_text("utf-8") == manual_page(), "run: cghdesk settings"
