"""`format-2-home` is a user folder of version 0.2.0. Every version must read it whole."""

import json
from dataclasses import asdict

import msgspec

from cghdesk.workflow.importing.survey import survey_files
from cghdesk.workflow.laboratory.embryo_policy import current_policy
from cghdesk.workflow.laboratory.exchange import move_laboratory
from cghdesk.workflow.laboratory.gene_panels import panel_named
from cghdesk.workflow.laboratory.link import parse_address, using_laboratory
from cghdesk.workflow.laboratory.presets import own_presets, with_own_preset
from cghdesk.workflow.laboratory.qc_limits import own_limits
from cghdesk.workflow.laboratory.records import family_digest, identity_of
from cghdesk.workflow.laboratory.report_template import current_template
from cghdesk.workflow.laboratory.signatures import current_signature_policy
from cghdesk.workflow.laboratory.triage_rule import current_rule
from cghdesk.workflow.laboratory.versions import setting_versions
from cghdesk.workflow.preferences import Preferences
from cghdesk.workflow.workbench import Workbench
from tests.storage.kept_files import HOME, assert_holds, copy_of, use_kept_home


def assert_settings_hold():
    loaded = {
        "triage-rule.json": current_rule(),
        "report-template.json": current_template(),
        "embryo-policy.json": current_policy(),
        "signatures.json": current_signature_policy(),
        "qc-limits/tumour.json": own_limits("tumour"),
        "gene-panels/8b6bfe1427e82639.json": panel_named("MYELOID"),
    }
    for name, setting in loaded.items():
        assert_holds(setting, json.loads((HOME / name).read_bytes()), name)
    assert [preset.name for preset in own_presets()] == ["Prenatal"]  # the other file is of one that was removed
    assert with_own_preset({"preset": "prenatal"}) == {
        "preset": "constitutional",
        "own_preset": "Prenatal",
        "calling.min_probes": 8,
        "qc.dlrs_fail": 0.35,
    }


def test_its_settings_are_read_whole_and_none_is_at_its_default(user_home):
    use_kept_home(user_home)
    assert_settings_hold()
    for setting in (current_rule(), current_template(), current_policy(), current_signature_policy()):
        defaults = asdict(type(setting)())
        assert [name for name, value in asdict(setting).items() if value == defaults[name]] == []


def test_what_waits_in_its_outbox_arrives_whole(lab, user_home, tmp_path):
    use_kept_home(user_home)
    with using_laboratory(str(user_home / "laboratory.sqlite")):
        assert move_laboratory(parse_address(lab.address)) == 1
    (file,) = HOME.glob("waiting/*.case")
    stored = msgspec.msgpack.decode(file.read_bytes())
    (case,) = lab.cases()
    assert_holds(case, stored["case"], "case")
    assert dict(lab.rows("SELECT chrom, starts FROM design_probes")) == stored["starts"]
    (policy,) = (each.setting for each in setting_versions() if each.title == "Embryo policy")
    assert policy.account == "first as analyst1"
    assert_settings_hold()
    # With other digests, signing the sample again would make a second case, and a family would fall apart.
    with Workbench.open(copy_of("format-2.cghdesk", tmp_path)) as bench:
        assert (identity_of(bench.samples[1]).key, family_digest("F1")) == (case.key, case.family)


def test_its_answers_for_a_design_and_a_sheet_are_recalled(user_home, tmp_path):
    use_kept_home(user_home)
    lines = [f"chr1\t{1000 * number}\t0.{number}\n" for number in range(1, 30)]
    (tmp_path / "table.tsv").write_text("".join(["chrom\tposition\tratio\n", *lines]))
    (tmp_path / "sheet.csv").write_text("file,who\ntable.tsv,SIM-2\n")
    (arrival,) = survey_files([tmp_path / "sheet.csv"], Preferences()).arrivals
    assert (arrival.answers["preset"], arrival.answers["sample.reference_sex"]) == ("tumour", "male")
    assert (arrival.item.layout.value_scale, arrival.item.layout.position_unit) == ("log10", "kb")
    assert arrival.item.details.identifier == "SIM-2"
