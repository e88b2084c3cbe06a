"""The `format-1` files were written by version 0.1.0 from simulated arrays. They must open, whole, in every version."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import cghdesk
from cghdesk.cli import main
from cghdesk.interpretation.alerts import alerts_of
from cghdesk.model.errors import InputError, ProjectError
from cghdesk.model.flags import FlagKind
from cghdesk.model.review import Assessment
from cghdesk.model.samples import Details
from cghdesk.storage import rows as stored_rows
from cghdesk.storage.panel_files import read_panel
from cghdesk.storage.records import checksum, decode_sample
from cghdesk.workflow.workbench import Workbench
from tests.projects import CELLS, change, reported, rerun, rows, take
from tests.reports import words_of
from tests.storage.kept_files import FOLDER, copy_of, query

ISCN = "arr[GRCh37] 2p25.1p24.2(10,412,067_18,688,812)x3,4p16.3p15.2(252,767_26,454,732)x1dn"
PROJECTS = ("format-1.cghdesk", "format-1-batch.cghdesk")
PANEL = FOLDER / "format-1.cghpanel"


def format_of(path):
    return query(path, "PRAGMA user_version")[0][0]


def contents(bench):
    loaded = [bench.cases.load(key) for key in bench.samples]
    ratios = [case.result.final.tobytes() for case in loaded if case.result]
    members = [bench.panels.members(sample) for sample in bench.samples.values()]
    return bench.samples, ratios, members, bench.panels.names, bench.tracks.all, bench.history()


def upgrade(bench):
    with bench.project._writing():
        pass


@pytest.fixture(params=["as written", "upgraded"])
def open_old(request, tmp_path):
    def open_old(name):
        path = copy_of(name, tmp_path)
        if request.param == "upgraded":
            with Workbench.open(path) as bench:
                upgrade(bench)
        bench = Workbench.open(path)
        request.addfinalizer(bench.close)
        return bench

    return open_old


@pytest.fixture
def old(open_old):
    return open_old("format-1.cghdesk")


@pytest.fixture
def old_batch(open_old):
    return open_old("format-1-batch.cghdesk")


def test_it_keeps_the_samples_and_their_settings(old):
    assert [(sample.name, sample.status, sample.message) for sample in old.samples.values()] == [
        ("signed", "analysed", ""),
        ("ratios", "analysed", ""),
        ("with a panel", "analysed", ""),
        ("unreadable", "failed", "empty.txt is empty."),
    ]
    assert (old.samples[2].settings["preset"], old.samples[2].settings["segmentation.method"]) == ("tumour", "gada")
    assert old.samples[2].findings[0].call.mosaic_fraction == pytest.approx(0.3652, abs=1e-4)


@pytest.mark.parametrize(("key", "digest", "probes"), [(1, "962be6edc354", 2484), (2, "6524d0fd8608", 2489)])
def test_it_keeps_the_measurements(old, key, digest, probes):
    assert old.project.probes(key).digest.startswith(digest)
    sample, result = old.project.result(key)
    assert len(result.final) == result.breaks[-1] == sample.summary.probes == probes
    for call in sample.summary.calls:
        assert np.mean(result.final[result.positions.within(call)]) == pytest.approx(call.log2, abs=0.03)


def test_it_keeps_the_analysts_work(old):
    sample = old.samples[1]
    assert [(finding.call.locus, finding.state, finding.origin) for finding in sample.findings] == [
        ("chr2:10,412,067-18,688,812", "called", "added"),
        ("chr4:252,767-26,454,732", "called", "computed"),
        ("chr7:61,916,853-89,020,011", "rejected", "computed"),
    ]
    assert sample.findings[1].assessment == Assessment("pathogenic", "Wolf–Hirschhorn region", "dn", {"5A": 45}, True)
    assert sample.details == Details("SIM-1", "Simulated", "A test of the format", "Loss on 4p.")
    assert (sample.signed.iscn, sample.signed.note, sample.outcome) == (ISCN, "Checked.", "2 changes")
    assert "FGFR3" in sample.signed.annotations[1].genes
    assert [track.regions for track in old.tracks.all.values()] == [(("chr7", 70_000_000, 71_000_000, "watched"),)]


def test_it_keeps_the_history_and_knows_the_kind_of_each_line(old, old_batch):
    assert sum(event.kind != "upgraded" for event in old.history()) == 14
    assert old.history(1)[0].text == f"Signed off by analyst. {ISCN}. Checked."
    kinds = {event.text.split()[0]: event.kind for event in old.history(1)}
    assert kinds == {
        "Imported": "imported",
        "Analysed": "analysed",
        "Added": "calls_edited",
        "Assessed": "calls_edited",
        "Rejected": "calls_edited",
        "Changed": "details_changed",
        "Signed": "signed_off",
    }
    assert old_batch.history(7)[0].kind == "settings_changed"


def test_it_keeps_the_qc(old_batch):
    summary = old_batch.samples[8].summary
    assert (summary.metrics[0].qc, summary.metrics[0].limit_text) == ("pass", "review above 0.3, fail above 0.4")
    assert (summary.qc, summary.has_flag(FlagKind.DUPLICATE)) == ("review", True)


def test_a_report_that_was_signed_as_normal_keeps_its_words(old_batch):
    words = words_of(old_batch.reports.load(8).report)
    assert {"No change found; QC needs review", "arr (X,1-22)x2"} <= set(words)
    assert "Note: Noisy, but accepted." in " ".join(words)
    assert "Original-7" not in " ".join(words)
    old_batch.signing.reopen(8, "To look again")
    assert (old_batch.samples[8].verdict, old_batch.samples[8].outcome) == ("review", "No call; QC needs review")
    assert words_of(old_batch.reports.load(8, version=1).report) == words


def test_a_normal_result_of_the_earlier_caller_is_not_shown_or_signed_unawares(old_batch):
    assert [alert.title for alert in alerts_of(old_batch.samples[2])] == ["Analysed by version 0.1.0"]
    with pytest.raises(ProjectError, match="Write a note on: Analysed by version"):
        old_batch.signing.sign_off(old_batch.samples[2], "Analyst")
    rerun(old_batch, [2])
    assert "Analysed by version 0.1.0" not in [alert.title for alert in alerts_of(old_batch.samples[2])]


def test_its_samples_run_again_with_their_edits_and_panel(old):
    before = [reported(old, key) for key in (1, 2, 3)]
    old.signing.reopen(1, "To run it again")
    rerun(old, [1, 2, 3])
    assert [reported(old, key) for key in (1, 2, 3)] == before
    assert (list(old.panels.names.values()), old.samples[3].summary.panel_size) == (["controls"], 5)


def autosomal_ratios(bench, key):
    """Format 1 dropped Y's spots where the reference was weak, so Y is not compared."""
    result = bench.project.result(key)[1]
    return result.final[result.positions.autosomal]


def test_its_batch_keeps_its_profile_until_an_upstream_setting_changes(old_batch):
    embryos = list(range(1, 7))
    before = autosomal_ratios(old_batch, 1)
    profile = old_batch.project.panel(old_batch.samples[1].summary.panel).values
    rerun(old_batch, [1])
    assert np.array_equal(old_batch.project.panel(old_batch.samples[1].summary.panel).values, profile, equal_nan=True)
    assert np.corrcoef(autosomal_ratios(old_batch, 1), before)[0, 1] > 0.98
    change(old_batch, embryos, {"normalization.trim": 5})
    assert old_batch.project.panel(old_batch.samples[1].summary.panel).upstream["normalization.trim"] == 5


def test_its_panel_file_corrects_a_cell_as_its_batch_did(old_batch, bench):
    (key,) = take(bench, {"alone": old_batch.project.probes(1)}, CELLS | {"recurrent.panel": str(PANEL)})
    rerun(old_batch, [1])
    assert np.allclose(autosomal_ratios(bench, key), autosomal_ratios(old_batch, 1), atol=1e-5)
    assert not bench.samples[key].summary.has_flag(FlagKind.PANEL_DIFFERS)
    assert sorted(read_panel(PANEL).members) == [f"Embryo-{number}" for number in range(1, 7)]


def test_a_newer_panel_file_is_called_newer(tmp_path):
    np.savez(tmp_path / "later.npz", format=3)
    with pytest.raises(InputError, match="newer cghdesk"):
        read_panel(tmp_path / "later.npz")


@pytest.mark.parametrize("name", PROJECTS)
def test_reading_and_exporting_leave_it_unchanged_and_analyse_nothing(name, tmp_path, monkeypatch):
    monkeypatch.setattr("cghdesk.engine.pipeline.Pipeline.run", None)
    (tmp_path / "projects").mkdir()
    path = copy_of(name, tmp_path / "projects")
    before = path.read_bytes()
    with Workbench.open(path) as bench:
        contents(bench)
        for key in bench.samples:
            bench.reports.load(key)
        bench.save_as(tmp_path / "copy.cghdesk")
    with cghdesk.open_project(path) as run:
        assert len(run.segments)
    assert main(["export", str(path), "--out", str(tmp_path / "out"), "--format=tsv", "--format=probes"]) == 0
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_it_exports(tmp_path):
    assert main(["export", str(copy_of("format-1.cghdesk", tmp_path)), "--out", str(tmp_path / "out")]) == 0
    assert [row["chrom"] for row in rows(tmp_path / "out" / "calls.tsv")] == ["chr2", "chr4", "chr8", "chr7"]


@pytest.mark.parametrize("name", PROJECTS)
def test_the_first_change_upgrades_it_and_nothing_else_changes(name, tmp_path):
    path = copy_of(name, tmp_path)
    with Workbench.open(path) as bench, Workbench.open(path) as onlooker:
        *before, history = contents(bench)
        upgrade(bench)
        assert format_of(path) == 2
        assert contents(onlooker)[:-1] == tuple(before)
    with Workbench.open(path) as bench:
        *after, (newest, *earlier) = contents(bench)
    assert (after, earlier, newest.kind) == (before, history, "upgraded")


def test_a_first_change_that_fails_leaves_it_in_format_1(tmp_path, monkeypatch):
    path = copy_of("format-1.cghdesk", tmp_path)
    before = path.read_bytes()

    def fail(db, track):
        raise sqlite3.OperationalError

    (tmp_path / "own.bed").write_text("chr7\t1000\t2000\n")
    monkeypatch.setattr(stored_rows, "write_track", fail)
    with Workbench.open(path) as bench:
        with pytest.raises(ProjectError):
            bench.tracks.add(tmp_path / "own.bed", bench.samples[1])
        assert path.read_bytes() == before
        bench.signing.reopen(1, "It can still be upgraded")
    assert format_of(path) == 2


@pytest.mark.parametrize(
    ("stored", "dye", "own_file"),
    [
        ("Patient.txt + Lender.txt.gz", None, "Patient.txt"),
        ("a_532.pair + a_635.pair", "cy3", "a_532.pair + a_635.pair"),
        ("mother + child.tsv", None, "mother + child.tsv"),
    ],
)
def test_an_array_that_gave_only_the_reference_channel_is_told_from_the_samples_own(tmp_path, stored, dye, own_file):
    with closing(sqlite3.connect(copy_of("format-1.cghdesk", tmp_path))) as db:
        record = json.loads(db.execute("SELECT record FROM samples").fetchone()[0])
    record["source"] |= {"file": stored, "usual_test_dye": dye}
    text = json.dumps(record)
    source = decode_sample(text, checksum(text), 1).source
    assert (source.file, source.files) == (own_file, stored)
