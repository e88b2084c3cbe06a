"""The `format-2` files were written by version 0.2.0 from simulated arrays. They must open, whole, in every version.

Samples 1 to 14 went through the usual steps. In 15 to 17, what a simulated array does not give was set directly, so
their figures need not agree with each other. Nothing here analyses anything.
"""

import json

import msgspec
import numpy as np
import pytest

from cghdesk.cli import main
from cghdesk.model.review import Assessment
from cghdesk.model.samples import Details, Signer
from cghdesk.storage import columns, records, schema
from cghdesk.storage.migrations import CURRENT_FORMAT
from cghdesk.storage.panel_files import read_panel
from cghdesk.workflow.analysis.methods import known_settings
from cghdesk.workflow.workbench import Workbench
from tests.projects import rows
from tests.reports import words_of
from tests.storage.kept_files import FOLDER, archives_in, assert_holds, copy_of, query, records_in

KEPT = FOLDER / "format-2.cghdesk"
PANEL = FOLDER / "format-2.cghpanel"
WORDS = json.loads((FOLDER / "format-2-words.json").read_text())
RECORD_TYPES = {
    "samples": schema.Sample,
    "reports": schema.Report,
    "signed_results": schema.SignedResult,
    "tracks": schema.LabTrack,
}
ISCN = "arr[GRCh37] Xp22.12p21.1(20,056,598_31,788,934)x1,4p16.3p15.2(252,767_25,764,390)x1dn,(8)amp[0.25]"


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setattr("cghdesk.engine.pipeline.Pipeline.run", None)
    with Workbench.open(copy_of(KEPT.name, tmp_path)) as bench:
        yield bench


def assert_holds_report(report, stored, place):
    kinds = [part.pop("part").replace("_", "") for part in stored["parts"]]
    assert [type(part).__name__.lower().removeprefix("report") for part in report.parts] == kinds
    assert_holds(report, stored, place)


def column_of(loaded, name):
    """Where the model has what is stored under this name."""
    if name.startswith("diagnostic."):
        return loaded.diagnostics[name.removeprefix("diagnostic.")]
    if name.startswith("snp_probe."):
        return getattr(loaded.snp_probes, name.removeprefix("snp_probe."))
    if name[:-1] in ("signal", "background", "noise", "saturated"):
        return getattr(loaded.channels[int(name[-1]) - 1], name[:-1])
    holders = (loaded, getattr(loaded, "alleles", None), getattr(loaded, "positions", None))
    return next(getattr(holder, name) for holder in holders if hasattr(holder, name))


def assert_holds_columns(loaded, archive):
    for name, stored in archive.items():
        if name == "upstream":
            assert loaded.upstream == json.loads(str(stored))
        elif name != "format":
            assert column_of(loaded, name) is not None, name
            np.testing.assert_array_equal(column_of(loaded, name), stored, err_msg=name)


def test_every_stored_field_is_read_as_it_was_written(kept):
    assert_holds(kept.samples, records_in(KEPT, "samples"), "samples")
    assert_holds(kept.tracks.all, records_in(KEPT, "tracks"), "tracks")
    reports = records_in(KEPT, "reports", "sample || ' at ' || revision")
    report, findings, result = kept.project.earlier_report(kept.samples[1], 14)
    assert_holds_report(report, reports.pop("1 at 14"), "the first version")
    signed_result = records_in(KEPT, "signed_results", "sample")[1]
    assert_holds({"summary": result.summary, "findings": findings}, signed_result, "the first version")
    assert_holds_columns(result, archives_in(KEPT, "signed_results", "sample")[1])
    assert list(reports) == ["1 at 19", "3 at 4", "17 at 4"]
    for place, stored in reports.items():
        assert_holds_report(kept.reports.load(int(place.split()[0])).report, stored, place)
    events = [(each.time, each.user, each.sample, each.name, each.text, each.kind) for each in kept.history()]
    assert events == query(KEPT, "SELECT time, user, sample, name, text, kind FROM history ORDER BY id DESC")


def test_every_stored_column_is_read_as_it_was_written_and_gives_its_digest(kept):
    project = kept.project
    for digest, archive in archives_in(KEPT, "designs").items():
        assert_holds_columns(project.design(digest), archive)
        assert project.design(digest).digest == digest
    for key, archive in archives_in(KEPT, "probes").items():
        assert_holds_columns(project.probes(key), archive)
        assert project.probes(key).digest == kept.samples[key].digest
    for key, archive in archives_in(KEPT, "results").items():
        assert_holds_columns(project.result(key)[1], archive)
    for digest, archive in archives_in(KEPT, "panels").items():
        assert_holds_columns(project.panel(digest), archive)
    panel = read_panel(PANEL)
    assert_holds_columns(panel, dict(np.load(PANEL)))
    assert kept.panels.names == {panel.digest: "format-2"}


def test_storing_it_again_loses_no_field_and_no_column(kept):
    for key, stored in records_in(KEPT, "samples").items():
        text = records.encode_sample(kept.samples[key])
        again = records.decode_sample(text, records.checksum(text), CURRENT_FORMAT)
        assert_holds(again, stored, f"sample {key}")
    for key, archive in archives_in(KEPT, "probes").items():
        probes = kept.project.probes(key)
        design = columns.unpack_design(columns.pack_design(probes.design))
        assert_holds_columns(columns.unpack_probes(columns.pack_probes(probes), design, probes.source), archive)
        assert design.digest == kept.samples[key].design


def test_it_keeps_the_samples_with_their_verdicts_and_settings(kept):
    assert {key: (sample.name, sample.verdict, sample.review_state) for key, sample in kept.samples.items()} == {
        1: ("case", "abnormal", "amended"),
        2: ("child", "abnormal", "in review"),
        3: ("mother", "normal", "to check"),
        4: ("father", "review", "reopened"),
        5: ("tumour", "abnormal", "in review"),
        6: ("E1", "abnormal", "new"),
        7: ("E2", "abnormal", "new"),
        8: ("E3", "normal", "new"),
        9: ("E4", "normal", "new"),
        10: ("E5", "normal", "new"),
        12: ("table", "normal", "new"),
        13: ("unread", "no_result", "new"),
        14: ("too few", "no_result", "new"),
        15: ("dye swap", "normal", "new"),
        16: ("waiting", "no_result", "new"),
        17: ("rare", "abnormal", "to check"),
    }
    for sample in kept.samples.values():
        assert known_settings(sample.settings) == sample.settings, "a new run would ignore a setting"
    assert [sample.id for sample in kept.project.owed_to_laboratory()] == [17]
    assert {event.name for event in kept.history(11)} == {""}


def test_it_keeps_the_analysts_work_and_both_versions_of_the_report(kept):
    case = kept.samples[1]
    assert [(each.call.chrom, each.state, each.origin, each.group) for each in case.findings] == [
        ("chr4", "called", "computed", "report"),
        ("chr7", "rejected", "computed", "aside"),
        ("chr8", "called", "edited", "report"),
        ("chr13", "called", "edited", "aside"),
        ("chrX", "called", "computed", "report"),
    ]
    loss = case.findings[0]
    assert loss.assessment == Assessment(
        "pathogenic", "Wolf–Hirschhorn <b>region</b>", "dn", {"5A": 45}, True, confirmed_total=235, judged_priority=1
    )
    assert (loss.triage.ground, loss.precedent.carriers, loss.precedent.is_harmful) == ("syndrome", 2, True)
    assert case.details == Details(
        "SIM-1",
        "Blood",
        "A test of the format",
        "Loss on 4p, de novo.",
        patient_name="Simulated patient",
        patient_id="P-1",
        birth_date="2020-01-31",
        referrer="Test clinic",
        group="Group A",
        phenotype="HP:0001250",
        recommendation="Test the parents.",
    )
    signed = case.signed
    assert (signed.analyst, signed.signer, signed.iscn) == ("Analyst", Signer("first", "analyst1"), ISCN)
    assert (signed.check.checker, signed.check.signer) == ("Checker", Signer("second", "analyst2"))
    first, second = (" ".join(words_of(kept.reports.load(1, version).report)) for version in (1, 2))
    assert ("First note" in first, "Second note" in first) == (True, False)
    assert all(text in second for text in ("Second note", "To amend it", "Test laboratory", ISCN))


def test_it_keeps_the_family_the_tumour_and_the_cycle(kept):
    child, mother, father, tumour, embryo = (kept.samples[key] for key in (2, 3, 4, 5, 6))
    deletion, disomy = child.findings
    assert (deletion.assessment.inheritance, disomy.call.chrom, disomy.call.uniparental_code) == ("dn", "chr7", "umat")
    assert [(each.parent, each.kinship) for each in child.descent.comparisons] == [
        ("mother", "fits"),
        ("father", "fits"),
    ]
    assert (father.sent_back, father.summary.has_ratios) == ("Look again", False)
    solution = tumour.summary.solution
    assert (solution.purity, solution.baseline_copies, tumour.summary.purity_fit.is_chosen) == (0.7, 2, True)
    assert (tumour.details.matched_normal, tumour.summary.alleles.normal) == ("mother", mother.digest)
    assert [each.assessment.classification for each in tumour.findings] == ["", "", "", "tier 2", ""]
    assert embryo.summary.segregation.product == "Unbalanced, adjacent-1 with der(4) + normal 8"
    assert (embryo.details.cycle, embryo.summary.masked) == ("Cycle 1", ("chrX", "chrY"))
    assert sorted(kept.panels.members(embryo)) == ["E1", "E2", "E3", "E4", "E5"]
    assert len(kept.reports.load_cycle(6).embryos) == 5


def test_it_is_shown_and_exported_without_a_change(kept, tmp_path):
    for key in kept.samples:
        assert kept.reports.load(key).report.parts
    assert main(["export", str(kept.path), "--out", str(tmp_path / "out")]) == 0
    assert rows(tmp_path / "out" / "calls.samples.tsv")[0]["iscn"] == ISCN
    assert kept.path.read_bytes() == KEPT.read_bytes()


def records_within(value):
    if isinstance(value, schema.Record):
        yield value
        value = msgspec.structs.astuple(value)
    if isinstance(value, list | tuple):
        for each in value:
            yield from records_within(each)


def stored_records(table):
    return [msgspec.convert(record, RECORD_TYPES[table]) for record in records_in(KEPT, table, "rowid").values()]


def is_in_use(record, field):
    value = getattr(record, field.name)
    if field.required:
        return bool(value)
    return value != (field.default_factory() if field.default is msgspec.NODEFAULT else field.default)


def test_the_kept_project_uses_every_field_of_the_schema():
    """A field that is added later needs a further kept file, which this test then reads too."""
    kinds = [kind for kind in vars(schema).values() if isinstance(kind, type) and issubclass(kind, schema.Record)]
    unused = {f"{kind.__name__}.{name}" for kind in kinds for name in kind.__struct_fields__}
    for record in records_within([stored_records(table) for table in RECORD_TYPES]):
        fields = msgspec.structs.fields(record)
        unused -= {f"{type(record).__name__}.{field.name}" for field in fields if is_in_use(record, field)}
    assert not unused


def test_the_kept_project_has_every_column():
    listed = {name for constant, names in vars(columns).items() if constant.endswith("_COLUMNS") for name in names}
    archives = [
        each for table in ("designs", "probes", "results", "panels") for each in archives_in(KEPT, table).values()
    ]
    assert listed <= {name.removeprefix("snp_probe.") for each in archives for name in each if each[name].size}


@pytest.mark.parametrize("place", [place for place in WORDS if place != "Event.kind"])
def test_every_word_that_format_2_may_hold_is_still_read(place):
    """The project has only some of them, so each in turn is put into one of its records."""
    kind, field = place.split(".")
    whole, part = next(
        (whole, part)
        for table in ("samples", "reports")
        for whole in stored_records(table)
        for part in records_within(whole)
        if type(part).__name__ == kind
    )
    for word in WORDS[place]:
        setattr(part, field, word)
        text = json.dumps(msgspec.to_builtins(whole))
        if isinstance(whole, schema.Sample):
            assert_holds(records.decode_sample(text, records.checksum(text), 2), json.loads(text), word)
        else:
            assert_holds_report(records.decode_report(text, records.checksum(text)), json.loads(text), word)


def test_every_kind_of_history_is_still_read():
    row = {"time": "", "user": "", "sample": 0, "name": "", "text": ""}
    assert [records.decode_event(row | {"kind": kind}, 2).kind for kind in WORDS["Event.kind"]] == WORDS["Event.kind"]
