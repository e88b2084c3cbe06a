"""No command overwrites a project, an input or another run's results unasked."""

import errno
import os
import shutil
from itertools import count
from pathlib import Path

import pytest

from cghdesk.model.errors import ExportError
from cghdesk.workflow.reporting.exports import EXPORTS
from cghdesk.workflow.workbench import Workbench
from tests.dying import at_move, is_killed, needs_fork
from tests.projects import array, rows, write_table
from tests.storage.kept_files import copy_of
from tests.test_cli import run

TABLES = ("calls.tsv", "possible.tsv", "samples.tsv", "candidates.tsv", "segments.seg")


def files_in(folder):
    """Those that a user sees."""
    paths = [path for path in folder.rglob("*") if path.is_file()]
    names = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in names.items() if not name.startswith(".")}


@pytest.fixture
def first(tmp_path):
    return write_table(tmp_path / "first.tsv", {"early": array(probes=4000), "other": array([], 1, 4000)})


@pytest.fixture
def second(tmp_path):
    return write_table(tmp_path / "second.tsv", {"late": array(seed=2, probes=4000)})


@pytest.fixture
def out(first, tmp_path):
    assert run("analyze", first, "--out", tmp_path / "out", "--probes") == 0
    return tmp_path / "out"


def test_a_new_run_leaves_no_table_of_the_earlier_one_and_all_the_users_files(out, second, capsys):
    (out / "probes" / "notes.tsv").write_text("my\tnotes\n")
    shutil.copy(out / "probes" / "early.tsv", out / "probes" / "my copy.tsv")
    assert run("analyze", second, "--out", out) == 0
    assert set(files_in(out)) == {*TABLES, "analysis.cghdesk", "probes/notes.tsv", "probes/my copy.tsv"}
    assert "took the place of an earlier run of 2 samples" in capsys.readouterr().err
    assert [row["sample"] for row in rows(out / "samples.tsv")] == ["late"]
    assert not list(out.glob(".*"))


def test_a_run_in_which_nothing_was_analysed_leaves_the_earlier_one(out, tmp_path, capsys):
    before = files_in(out)
    assert run("analyze", tmp_path / "mistyped.tsv", "--out", out) == 1
    assert files_in(out) == before
    assert "the earlier results" in capsys.readouterr().err
    assert run("analyze", tmp_path / "mistyped.tsv", "--out", tmp_path / "new") == 1
    assert [row["verdict"] for row in rows(tmp_path / "new" / "samples.tsv")] == ["no_result"]


@pytest.mark.skipif(os.name != "posix", reason="other systems have no such permissions")
def test_private_results_stay_private(out, second):
    names = ("analysis.cghdesk", "calls.tsv")
    for name in names:
        (out / name).chmod(0o600)
    assert run("analyze", second, "--out", out) == 0
    assert run("export", out / "analysis.cghdesk", "--out", out) == 0
    assert [(out / name).stat().st_mode & 0o777 for name in names] == [0o600, 0o600]


def test_a_users_file_with_the_name_of_a_table_is_kept(first, tmp_path, capsys):
    sheet = "file\tname\nlast week.txt\tpatient\n"
    (tmp_path / "samples.tsv").write_text(sheet)
    assert run("analyze", first, "--out", tmp_path) == 0
    assert (tmp_path / "samples-earlier.tsv").read_text() == sheet
    assert "kept as samples-earlier.tsv" in capsys.readouterr().err


def test_a_probe_table_that_is_being_analysed_is_not_cleared_away(out):
    assert run("analyze", out / "probes" / "early.tsv", "--out", out, "--probes") == 2
    run("analyze", out / "probes" / "early.tsv", "--out", out)
    assert (out / "probes" / "early.tsv").exists()


def test_a_full_disk_leaves_the_earlier_run_whole(out, second, monkeypatch, capsys):
    before = files_in(out)

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("cghdesk.formats.writers.probes._chunks", lambda *_: map(no_room, [0]))
    assert run("analyze", second, "--out", out, "--probes") == 1
    assert "late.tsv cannot be written: the disk is full" in capsys.readouterr().err
    assert files_in(out) == before
    assert not list(out.glob(".*"))


@needs_fork
@pytest.mark.parametrize("worked_on", [False, True])
def test_a_run_that_is_killed_at_any_move_leaves_the_files_of_one_run(out, second, tmp_path, worked_on):
    if worked_on:
        with Workbench.open(out / "analysis.cghdesk") as bench:
            bench.review.reject(1, bench.samples[1].findings)
    earlier_project = (out / "analysis.cghdesk").read_bytes()
    runs_seen = set()
    for number in count(4):  # the moves before it are all inside the hidden folder
        folder = shutil.copytree(out, tmp_path / f"try {number}")
        killed = is_killed(lambda folder=folder: run("analyze", second, "--out", folder, "--probes"), at_move(number))
        files = files_in(folder)
        if worked_on:
            assert earlier_project in files.values()
        else:
            assert "analysis.cghdesk" in files
        files.pop("analysis-earlier.cghdesk", None)
        is_early = {b"first.tsv" in content for name, content in files.items() if name.endswith(".cghdesk")}
        is_early |= {name != "probes/late.tsv" for name in files if name.startswith("probes/")}
        is_early |= {
            b"\nearly\t" in files[name] for name in ("calls.tsv", "samples.tsv", "segments.seg") if name in files
        }
        assert len(is_early) <= 1
        runs_seen |= is_early
        Workbench.clear_unfinished_files()
        assert not list(folder.glob(".cghdesk-*"))
        if not killed:
            break
    assert runs_seen == {True, False}


@pytest.mark.parametrize("held", ["samples.tsv", "early.tsv", "analysis.cghdesk"])
def test_a_file_that_is_open_elsewhere_leaves_the_earlier_run_whole(out, second, monkeypatch, capsys, held):
    before = files_in(out)
    hold_open(next(out.rglob(held)), monkeypatch)
    assert run("analyze", second, "--out", out) == 1
    assert f"{held} cannot be written" in capsys.readouterr().err
    assert files_in(out) == before


def hold_open(held, monkeypatch):
    """As on Windows, where such a file can be neither moved nor replaced."""
    move = Path.replace

    def refuse(source, target):
        if held in (source, target):
            raise PermissionError(errno.EACCES, "Access is denied")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", refuse)


@pytest.mark.parametrize("held", ["calls.tsv", "calls.samples.tsv"])
def test_the_two_files_of_an_export_change_together(out, tmp_path, monkeypatch, held):
    lims = tmp_path / "lims"
    assert run("export", out / "analysis.cghdesk", "--out", lims) == 0
    before = files_in(lims)
    hold_open(lims / held, monkeypatch)
    assert run("export", out / "analysis.cghdesk", "--out", lims, "--sample", "other") == 1
    assert files_in(lims) == before


@pytest.mark.parametrize("format", EXPORTS)
def test_no_export_replaces_an_input_or_a_project_under_any_name(out, first, tmp_path, format):
    with Workbench.open(out / "analysis.cghdesk") as bench:
        for original, cause in ((first, "was imported"), (copy_of("format-1.cghdesk", tmp_path), "is a project")):
            target = Path(shutil.copy(original, tmp_path / f"target{EXPORTS[format].suffix}"))
            with pytest.raises(ExportError, match=cause):
                bench.exports.write([1], format, [target])
            with pytest.raises(ExportError, match=cause):
                bench.exports.write_files([target], lambda _: b"a picture")
            assert target.read_bytes() == original.read_bytes()


def test_a_sheet_a_probe_map_and_a_refused_file_are_inputs_too(first, tmp_path):
    (tmp_path / "bad.tsv").write_text("no\ttable of probes\n")
    (tmp_path / "calls.samples.tsv").write_text("file\tname\nfirst.tsv\tfamily\nbad.tsv\tbad\n")
    assert run("analyze", tmp_path / "calls.samples.tsv", "--out", tmp_path / "out") == 1
    before = files_in(tmp_path)
    assert run("export", tmp_path / "out" / "analysis.cghdesk", "--out", tmp_path, "--format=vcf", "--format=tsv") == 1
    with Workbench.open(tmp_path / "out" / "analysis.cghdesk") as bench, pytest.raises(ExportError, match="imported"):
        bench.exports.write([1], "probes", [tmp_path / "bad.tsv"])
    assert files_in(tmp_path) == before


def test_the_name_of_an_input_is_never_offered(out):
    with Workbench.open(out / "analysis.cghdesk") as bench:
        assert bench.exports.file_name("First", ".tsv") == "First-export.tsv"
        assert bench.exports.file_name("first", ".xlsx") == "first.xlsx"


@pytest.mark.parametrize("format", ["tsv", "seg", "probes"])
def test_an_export_replaces_its_own_runs_tables_but_not_anothers(out, first, tmp_path, format):
    assert run("analyze", first, "--out", tmp_path / "again", "--set", "calling.min_probes=9") == 0
    before = files_in(out)
    assert run("export", tmp_path / "again" / "analysis.cghdesk", "--out", out, "--format", format) == 1
    assert files_in(out) == before
    copy = shutil.copy(out / "analysis.cghdesk", tmp_path / "copy.cghdesk")
    assert run("export", copy, "--out", out, "--format", format) == 0


def test_a_panel_replaces_only_a_panel(out, first, tmp_path):
    project = copy_of("format-1-batch.cghdesk", tmp_path)
    embryos = [f"--sample=Embryo-{number}" for number in range(1, 7)]
    disguised = shutil.copy(out / "analysis.cghdesk", tmp_path / "project.cghpanel")
    notes = shutil.copy(out / "calls.tsv", tmp_path / "notes.cghpanel")
    for target in (out / "analysis.cghdesk", out / "calls.tsv", first, disguised, notes):
        before = target.read_bytes()
        assert run("panel", project, "--out", target, *embryos) == 1
        assert target.read_bytes() == before
    for _ in range(2):
        assert run("panel", project, "--out", tmp_path / "controls", *embryos) == 0


def test_a_run_whose_project_was_renamed_is_still_a_run(out, second, tmp_path):
    renamed = (out / "analysis.cghdesk").rename(out / "run 41.cghdesk")
    assert run("analyze", second, "--out", tmp_path / "other") == 0
    assert run("export", tmp_path / "other" / "analysis.cghdesk", "--out", out) == 1
    assert run("export", renamed, "--out", out) == 0


def test_a_project_that_shares_only_some_samples_is_another_run(out, tmp_path):
    with Workbench.open(out / "analysis.cghdesk", read_only=True) as bench:
        bench.save_as(tmp_path / "part.cghdesk")
        bench.removal.remove([1])
    assert run("export", tmp_path / "part.cghdesk", "--out", out) == 1


def test_an_export_in_the_folder_is_kept_with_its_table_of_samples(out, second):
    assert run("export", out / "analysis.cghdesk", "--out", out, "--format=tsv", "--format=seg") == 0
    before = files_in(out)
    assert run("analyze", second, "--out", out) == 0
    after = files_in(out)
    for name in ("calls.tsv", "calls.samples.tsv", "segments.seg", "segments.samples.tsv"):
        assert after[name.replace(".", "-earlier.", 1)] == before[name]
    assert "calls.samples.tsv" not in after


def test_a_table_with_a_column_of_the_users_is_kept(out, second):
    annotated = (out / "calls.tsv").read_text().replace("\n", "\tnote\n")
    (out / "calls.tsv").write_text(annotated)
    assert run("analyze", second, "--out", out) == 0
    assert (out / "calls-earlier.tsv").read_text() == annotated


def test_an_export_replaces_earlier_exports_and_keeps_any_other_file(tmp_path, capsys):
    """Format 1 does not know its probe maps and sheets, so only this keeps them."""
    project = copy_of("format-1.cghdesk", tmp_path)
    formats = [f"--format={name}" for name in EXPORTS]
    assert run("export", project, "--out", tmp_path / "lims", *formats) == 0
    names = set(files_in(tmp_path / "lims"))
    assert run("export", project, "--out", tmp_path / "lims", *formats) == 0
    assert set(files_in(tmp_path / "lims")) == names
    for name in names:
        (tmp_path / "lims" / name).write_text(f"track name=mine\nchr1\t0\t1\t{name}\n")
    mine = set(files_in(tmp_path / "lims").values())
    assert run("export", project, "--out", tmp_path / "lims", *formats) == 0
    assert mine < set(files_in(tmp_path / "lims").values())
    assert capsys.readouterr().err.count("so it was kept as") == len(names)


def test_a_laboratorys_track_is_an_input(out, tmp_path):
    track = tmp_path / "early.bed"
    track.write_text("chr7\t1000\t2000\n")
    with Workbench.open(out / "analysis.cghdesk") as bench:
        bench.tracks.add(track, bench.samples[1])
    assert run("export", out / "analysis.cghdesk", "--out", tmp_path, "--format=bed") == 1
    assert track.read_text() == "chr7\t1000\t2000\n"


def test_the_two_kinds_of_vcf_do_not_replace_each_other(out, tmp_path):
    assert run("export", out / "analysis.cghdesk", "--out", tmp_path, "--format=vcf", "--format=vcf-del-dup") == 0
    for name, alleles in (("early.vcf", ["<CNV>", "<CNV>"]), ("del-dup/early.vcf", ["<DUP>", "<DEL>"])):
        assert [word for word in (tmp_path / name).read_text().split("\t") if word.startswith("<")] == alleles
