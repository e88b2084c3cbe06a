import json
import os
import random
import re
import shutil
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from cghdesk.model.calls import CallType
from cghdesk.model.errors import ProjectError
from cghdesk.model.flags import FlagKind
from cghdesk.model.history import Action, EventKind
from cghdesk.model.reports import Tone
from cghdesk.model.samples import Details
from cghdesk.storage import schema
from cghdesk.storage.project import Project
from cghdesk.workflow.workbench import Workbench
from tests.projects import AWKWARD, array, rows, take

RENAMED = Action(EventKind.DETAILS_CHANGED, "Renamed")


@pytest.fixture
def project(bench):
    return bench.project


def everything(project):
    """Reads all that a project holds."""
    for key in project.samples:
        project.probes(key)
        project.result(key)
    return project.samples, project.history()


def test_a_project_opens_whole_without_its_files(bench, project):
    probes = array()
    (key,) = take(bench, {AWKWARD: probes})
    sample, result = project.result(key)
    project.close()
    with closing(Project.open(project.path)) as again:
        stored, stored_result = again.result(key)
        assert stored == sample
        assert again.probes(key).digest == probes.digest
        assert again.probes(key).channels[0].noise == probes.channels[0].noise
        assert np.array_equal(stored_result.final, result.final)
        assert np.array_equal(stored_result.positions.start, result.positions.start)


def test_a_design_is_stored_once_and_goes_with_its_last_sample(bench, project):
    def designs():
        with closing(sqlite3.connect(project.path)) as db:
            return db.execute("SELECT count(*) FROM designs").fetchone()[0]

    first, second = take(bench, {"a": array(), "b": array(seed=1)})
    assert designs() == 1
    project.remove([first])
    assert designs() == 1
    project.remove([second])
    assert designs() == 0


def test_a_project_that_is_open_elsewhere_opens_read_only(bench, project, tmp_path):
    (key,) = take(bench, {"a": array()})
    with closing(Project.open(project.path)) as second:
        assert "another window" in second.read_only
        with pytest.raises(ProjectError, match="another window"):
            second.update(replace(second.samples[key], name="b"), RENAMED)
        project.update(replace(project.samples[key], name="c"), RENAMED)
        assert second.result(key)[0].name == "c"
        second.save_as(tmp_path / "copy.cghdesk")
        second.update(replace(second.samples[key], name="d"), RENAMED)
    assert project.result(key)[0].name == "c"
    project.close()
    with closing(Project.open(project.path)) as third:
        assert not third.read_only


def test_an_open_project_is_never_saved_over(bench, project, tmp_path):
    take(bench, {"a": array()})
    with closing(Project.create(tmp_path / "other.cghdesk")) as other, pytest.raises(ProjectError, match="another"):
        other.save_as(project.path)
    assert everything(project)[0]


def test_a_file_without_write_permission_opens_read_only(bench, project, monkeypatch):
    project.close()
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write anything
    with closing(Project.open(project.path)) as again:
        assert again.read_only == "the file is read-only"


def sql(statement):
    def run(path):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(statement)

    return run


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (sql("PRAGMA user_version = 3"), "newer cghdesk"),
        (sql("PRAGMA application_id = 0"), "not a cghdesk project"),
        (sql("CREATE TRIGGER t AFTER INSERT ON history BEGIN DELETE FROM samples; END"), "changed its tables"),
        (sql("UPDATE samples SET record = replace(record, '\"gain\"', '\"loss\"')"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[: 16384 * 12]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "damaged"),
        (lambda path: path.write_bytes(b""), "not a cghdesk project"),
        (lambda path: path.write_text("chrom\tposition\n" * 100), "not a cghdesk project"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_untouched(bench, project, spoil, cause):
    take(bench, {"a": array()})
    project.close()
    spoil(project.path)
    before = project.path.read_bytes()
    with pytest.raises(ProjectError, match=f"lab.cghdesk .*{cause}"):
        Project.open(project.path)
    assert project.path.read_bytes() == before
    assert [path.name for path in project.path.parent.iterdir()] == ["lab.cghdesk"]


def test_random_damage_gives_the_same_samples_or_a_clear_error(bench, project, tmp_path):
    (key,) = take(bench, {"a": array(probes=3000)})
    samples, final = project.samples, project.result(key)[1].final
    whole, chance, refused = project.path.read_bytes(), random.Random(0), 0
    for _ in range(150):
        damaged = bytearray(whole)
        start = chance.randrange(len(whole) // 16384) * 16384 + chance.choice([0, chance.randrange(16384)])
        damaged[start : start + 8] = chance.randbytes(len(damaged[start : start + 8]))
        (tmp_path / "damaged.cghdesk").write_bytes(damaged)
        try:
            with closing(Project.open(tmp_path / "damaged.cghdesk")) as opened:
                assert everything(opened)[0] == samples
                assert np.array_equal(opened.result(key)[1].final, final)
        except ProjectError:
            refused += 1
    assert refused > 50


def test_a_pickle_in_a_project_is_never_loaded(bench, project, tmp_path):
    class Bomb:
        def __reduce__(self):
            return shutil.copyfile, (__file__, str(tmp_path / "ran"))

    (key,) = take(bench, {"a": array()})
    np.savez(tmp_path / "bomb.npz", spot=np.array([Bomb()]))
    with closing(sqlite3.connect(project.path)) as db, db:
        db.execute("UPDATE results SET data = ?", ((tmp_path / "bomb.npz").read_bytes(),))
    with pytest.raises(ProjectError, match="damaged"):
        project.result(key)
    assert not (tmp_path / "ran").exists()


def test_a_full_disk_is_named_and_costs_no_earlier_work(bench, project):
    take(bench, {"a": array()})
    before = everything(project)
    with project._database.reading() as db:
        db.execute(f"PRAGMA max_page_count = {project.path.stat().st_size // 16384 + 2}")
    with pytest.raises(ProjectError, match="the disk is full"):
        take(bench, {"b": array(seed=1)})
    assert everything(project) == before
    project.close()
    with closing(Project.open(project.path)) as again:
        assert everything(again) == before


def test_a_save_that_runs_out_of_room_leaves_the_old_file_whole(bench, project, tmp_path):
    resource = pytest.importorskip("resource")
    take(bench, {"a": array()})
    target = tmp_path / "old.cghdesk"
    target.write_bytes(b"the old file")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        with pytest.raises(ProjectError, match=r"old\.cghdesk cannot be written: the disk is full"):
            project.save_as(target)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert target.read_bytes() == b"the old file"
    assert project.path.name == "lab.cghdesk"
    assert not list(tmp_path.glob(".cghdesk*"))


def test_a_signed_sample_cannot_be_changed_or_removed(bench, project):
    (key,) = take(bench, {"a": array()})
    bench.signing.sign_off(project.samples[key], "analyst")
    with pytest.raises(ProjectError, match="signed off"):
        project.update(replace(project.samples[key], findings=()), RENAMED)
    with pytest.raises(ProjectError, match="signed off"):
        project.update(replace(project.samples[key], findings=(), signed=None), RENAMED)
    with pytest.raises(ProjectError, match="signed off"):
        project.remove([key])


def test_a_draft_with_work_is_kept_and_moves_when_it_is_named(tmp_path):
    Workbench.new_draft().close()
    assert Workbench.drafts() == []
    with Workbench.new_draft() as draft:
        take(draft, {"a": array()})
    (path,) = Workbench.drafts()
    with Workbench.open(path) as draft:
        draft.save_as(tmp_path / "named.cghdesk")
        assert Workbench.drafts() == []
        assert draft.cases.load(1).result is not None
    assert (tmp_path / "named.cghdesk").exists()


def test_a_sample_keeps_its_identity_and_counts_its_revisions(bench, tmp_path):
    first, second = take(bench, {"a": array(), "b": array(seed=1)})
    before = bench.samples[first]
    bench.details.change(first, "renamed", Details())
    bench.save_as(tmp_path / "copy.cghdesk")
    with Workbench.open(tmp_path / "copy.cghdesk", read_only=True) as copy:
        assert copy.samples[first].uuid == before.uuid != copy.samples[second].uuid
        assert copy.samples[first].revision == before.revision + 1


def test_numbers_that_json_lacks_are_kept(bench, project):
    (key,) = take(bench, {"a": array()})
    sample = project.samples[key]
    project.update(replace(sample, summary=replace(sample.summary, dlrs=np.inf, hurst=np.nan)), RENAMED)
    with closing(Project.open(project.path, read_only=True)) as again:
        assert again.samples[key].summary.dlrs == np.inf
        assert np.isnan(again.samples[key].summary.hurst)


@pytest.mark.parametrize("later", [{"family": "F1"}, {"status": "waiting for parents"}], ids=str)
def test_a_record_of_a_later_version_is_called_newer(bench, project, later):
    take(bench, {"a": array()})
    project.close()
    with closing(sqlite3.connect(project.path)) as db, db:
        record = json.dumps(json.loads(db.execute("SELECT record FROM samples").fetchone()[0]) | later)
        db.execute("UPDATE samples SET record = ?, crc = ?", (record, zlib.crc32(record.encode())))
    with pytest.raises(ProjectError, match="written by a newer cghdesk"):
        Project.open(project.path)


def test_the_schema_has_every_value_of_the_models_kinds():
    assert set(get_args(schema.FlagKind)) == set(FlagKind)
    assert set(get_args(schema.CallType)) == set(CallType)
    assert set(get_args(schema.Tone)) == set(Tone)


@pytest.mark.parametrize("replaced", [False, True])
def test_a_deleted_project_is_written_again_under_its_own_name(bench, replaced):
    (key,) = take(bench, {"a": array()})
    before = everything(bench.project)
    bench.path.unlink()
    if replaced:
        bench.path.write_text("something else")
    assert bench.needs_save_as
    with pytest.raises(ProjectError, match="Save As"):
        bench.details.change(key, "b", Details())
    bench.save_as(bench.path)
    assert not bench.needs_save_as
    with Workbench.open(bench.path) as again:
        assert "another window" in again.read_only
        assert everything(again.project) == before
    bench.details.change(key, "b", Details())


def test_the_copy_of_a_read_only_project_has_all_that_its_owner_added(bench, tmp_path):
    with Workbench.open(bench.path) as reader:
        (key,) = take(bench, {"a": array()})
        bench.panels.add_file(Path(__file__).with_name("format-1.cghpanel"))
        (tmp_path / "own.bed").write_text("chr7\t1000\t2000\tregion\n")
        bench.tracks.add(tmp_path / "own.bed", bench.samples[key])
        reader.save_as(tmp_path / "copy.cghdesk")
        assert list(reader.panels.names.values()) == ["format-1"]
        assert (reader.samples, reader.tracks.all) == (bench.samples, bench.tracks.all)


@pytest.mark.skipif(os.name != "posix", reason="other systems have no such permissions")
def test_copies_are_as_private_as_their_source_or_the_file_that_they_replace(bench, tmp_path):
    shared = tmp_path / "shared.cghdesk"
    shared.touch()
    shared.chmod(0o664)
    bench.path.chmod(0o600)
    for path in (tmp_path / "new.cghdesk", shared):
        bench.save_copy(path)
    assert [path.stat().st_mode & 0o777 for path in (tmp_path / "new.cghdesk", shared)] == [0o600, 0o664]


def test_nothing_needs_a_recent_sqlite(tmp_path, monkeypatch):
    """`sqlite_schema` came with 3.33, RETURNING with 3.35, VACUUM INTO with 3.27 and UPSERT with 3.24."""
    statements = []
    connect = sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda statement: statements.append(statement[:150].lower()))
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    with Workbench.open(Path(shutil.copy(Path(__file__).with_name("format-1.cghdesk"), tmp_path))) as bench:
        bench.removal.remove([2])
        take(bench, {"a": array()})
        bench.save_as(tmp_path / "copy.cghdesk")
    assert len(statements) > 50
    assert not [text for text in statements if re.search("sqlite_schema|returning|vacuum into|on conflict", text)]


def test_a_reader_exports_what_the_owner_has_found_since_it_opened(bench, tmp_path):
    (key,) = take(bench, {"a": array()})
    findings = bench.samples[key].findings
    bench.review.reject(key, findings)
    with Workbench.open(bench.path) as reader:
        assert reader.samples[key].verdict == "normal"
        bench.review.undo(key)
        reader.exports.write([key], "tsv", [tmp_path / "calls.tsv"])
    assert [row["verdict"] for row in rows(tmp_path / "calls.samples.tsv")] == ["abnormal"]
