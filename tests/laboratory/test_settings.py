"""Settings that the workstations share."""

import json

import pytest

from cghdesk.genome.catalogue import find_genome
from cghdesk.model.errors import SettingsError
from cghdesk.model.laboratory import SettingVersion
from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.triage import TriageRule
from cghdesk.workflow import startup
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.laboratory.exchange import join_laboratory
from cghdesk.workflow.laboratory.gene_panels import current_panels, save_panel
from cghdesk.workflow.laboratory.link import parse_address
from cghdesk.workflow.laboratory.presets import preset_titles, remove_preset, save_preset
from cghdesk.workflow.laboratory.qc_limits import own_limits, save_limits
from cghdesk.workflow.laboratory.report_template import current_template, save_template
from cghdesk.workflow.laboratory.triage_rule import current_rule, save_rule
from cghdesk.workflow.laboratory.versions import restore_version, setting_versions
from tests.laboratories import admit
from tests.projects import AWKWARD, array, change, write_table


@pytest.fixture
def workstation(lab, tmp_path, monkeypatch):
    def go_to(name):
        is_new = not (tmp_path / name).exists()
        monkeypatch.setenv("CGHDESK_HOME", str(tmp_path / name))
        (tmp_path / name).mkdir(exist_ok=True)
        if is_new:
            join_laboratory(parse_address(lab.address))

    return go_to


def test_another_workstation_gets_every_setting_and_keeps_it_while_the_database_is_away(lab, workstation):
    workstation("first")
    save_rule(TriageRule(large_loss=500_000))
    save_limits("tumour", {"qc.dlrs_fail": 0.5})
    save_template(ReportTemplate(laboratory=AWKWARD))
    save_panel(AWKWARD, "TP53", find_genome("hg19"))
    save_preset("Prenatal", {"preset": "constitutional", "calling.min_probes": 8})
    lab.synchronise()
    workstation("second")
    with lab.away():
        assert lab.synchronise().problem
        assert (current_rule().large_loss, own_limits("tumour")) == (500_000, {"qc.dlrs_fail": 0.5})
        assert (current_template().laboratory, current_panels()[0].name) == (AWKWARD, AWKWARD)
        assert "Prenatal" in preset_titles()


def test_changes_made_apart_all_arrive_and_an_earlier_version_can_be_restored(lab, workstation):
    for number, name in enumerate(("first", "second"), 1):
        workstation(name)
        save_panel(name, "TP53", find_genome("hg19"))
        save_rule(TriageRule(large_loss=number * 100_000))
    for name in ("second", "first", "second"):
        workstation(name)
        lab.synchronise()
    assert ([panel.name for panel in current_panels()], current_rule().large_loss) == (["first", "second"], 100_000)
    rules = {each.setting.version: each for each in setting_versions() if each.title == "Triage rule"}
    assert (rules[2].changes, rules[2].is_newest, rules[1].is_newest) == ("large loss: 100000", True, False)
    restore_version(rules[1].setting)
    lab.synchronise()
    workstation("first")
    assert (lab.synchronise().has_new_settings, current_rule().large_loss) == (True, 200_000)


def test_the_released_qc_limits_become_version_1_and_serve_until_the_laboratory_has_its_own(user_home, tmp_path):
    (user_home / "qc-limits").mkdir()
    (user_home / "qc-limits" / "constitutional.json").write_text(json.dumps({"qc.dlrs_fail": 0.25}, indent=1))
    for _ in range(2):
        assert [(each.title, each.setting.version) for each in setting_versions()] == [("QC limits constitutional", 1)]
    join_laboratory(parse_address(str(tmp_path / "shared.sqlite")))
    assert own_limits("constitutional") == {"qc.dlrs_fail": 0.25}


def test_a_settings_name_from_the_database_never_leaves_its_folder(lab, user_home):
    setting = SettingVersion(name="presets/../../../escaped.json", text="{}", uuid="u", account="", saved_at="")
    lab.link.write(lambda connection: startup.lab_versions.add_version(connection, setting))
    assert not lab.synchronise().has_new_settings
    assert not list(user_home.rglob("escaped.json"))


def test_an_own_preset_holds_the_method_and_no_fact_of_its_sample(bench, tmp_path):
    source = admit(bench, "source", array(), {"preset": "tumour", "calling.min_probes": 9, "sample.sex": "female"})
    save_preset(" Bone  marrow ", bench.samples[source].settings)
    write_table(tmp_path / "a.tsv", {"a": array(seed=1)})
    (tmp_path / "sheet.csv").write_text("file,preset,genome\na.tsv,bone MARROW,hg19\n")
    (by_sheet,) = bench.imports.import_files(plan_import([tmp_path / "sheet.csv"])).added
    by_panel = admit(bench, "changed", array(seed=2))
    change(bench, [by_panel], {"preset": "Bone marrow"})
    remove_preset("Bone marrow")
    change(bench, [by_panel], {"calling.min_probes": 10})
    for key, probes in ((by_sheet, 9), (by_panel, 10)):
        settings = bench.samples[key].settings
        assert (bench.samples[key].kind, settings["calling.min_probes"], settings["sample.sex"]) == (
            "tumour",
            probes,
            "auto",
        )
        assert "from the laboratory's preset Bone marrow" in str(bench.reports.load(key).report)
    change(bench, [by_panel], {"preset": "tumour"})
    assert "own_preset" not in bench.samples[by_panel].settings and "Bone marrow" not in preset_titles()
    with pytest.raises(SettingsError, match="built-in"):
        save_preset("Single cell", bench.samples[source].settings)
