import os
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from cghdesk.model.errors import ProjectError
from cghdesk.storage import drafts
from cghdesk.storage.store import Project
from cghdesk.workflow import signing
from tests.projects import AWKWARD, array, take


def everything(project):
    """Reads all that a project holds."""
    for key in project.samples:
        project.probes(key)
        project.result(key)
    return project.samples, project.history()


def test_a_project_opens_whole_without_its_files(project):
    probes = array()
    (key,) = take(project, {AWKWARD: probes})
    sample, result = project.result(key)
    project.close()
    with closing(Project.open(project.path)) as again:
        stored, stored_result = again.result(key)
        assert stored == sample
        assert again.probes(key).digest == probes.digest
        assert again.probes(key).channels[0].noise == probes.channels[0].noise
        assert np.array_equal(stored_result.final, result.final)
        assert np.array_equal(stored_result.positions.start, result.positions.start)


def test_a_design_is_stored_once_and_goes_with_its_last_sample(project):
    def designs():
        with closing(sqlite3.connect(project.path)) as db:
            return db.execute("SELECT count(*) FROM designs").fetchone()[0]

    first, second = take(project, {"a": array(), "b": array(seed=1)})
    assert designs() == 1
    project.remove([first])
    assert designs() == 1
    project.remove([second])
    assert designs() == 0
    assert next((event.name, event.text) for event in project.history()) == ("b", "Removed from the project")


def test_a_removed_sample_leaves_no_measurements_in_the_file(project):
    probes = array()
    (key,) = take(project, {"a": probes})
    pieces = [probes.channels[0].signal[start : start + 16].tobytes() for start in (100, 5000, 9000)]
    assert any(piece in project.path.read_bytes() for piece in pieces)
    project.remove([key])
    assert not any(piece in project.path.read_bytes() for piece in pieces)


def test_a_project_that_is_open_elsewhere_opens_read_only(project, tmp_path):
    (key,) = take(project, {"a": array()})
    with closing(Project.open(project.path)) as second:
        assert "another window" in second.read_only
        with pytest.raises(ProjectError, match="another window"):
            second.update(replace(second.samples[key], name="b"), "Renamed")
        project.update(replace(project.samples[key], name="c"), "Renamed")
        assert second.result(key)[0].name == "c"
        second.save_as(tmp_path / "copy.cghdesk")
        second.update(replace(second.samples[key], name="d"), "Renamed")
    assert project.result(key)[0].name == "c"
    project.close()
    with closing(Project.open(project.path)) as third:
        assert not third.read_only


def test_an_open_project_is_never_saved_over(project, tmp_path):
    take(project, {"a": array()})
    with closing(Project.create(tmp_path / "other.cghdesk")) as other, pytest.raises(ProjectError, match="another"):
        other.save_as(project.path)
    assert everything(project)[0]


def test_a_file_without_write_permission_opens_read_only(project, monkeypatch):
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
        (sql("PRAGMA user_version = 2"), "newer cghdesk"),
        (sql("PRAGMA application_id = 0"), "not a cghdesk project"),
        (sql("CREATE TRIGGER t AFTER INSERT ON history BEGIN DELETE FROM samples; END"), "changed its tables"),
        (sql("UPDATE samples SET record = replace(record, '\"gain\"', '\"loss\"')"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[: 16384 * 12]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "damaged"),
        (lambda path: path.write_bytes(b""), "not a cghdesk project"),
        (lambda path: path.write_text("chrom\tposition\n" * 100), "not a cghdesk project"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_untouched(project, spoil, cause):
    take(project, {"a": array()})
    project.close()
    spoil(project.path)
    before = project.path.read_bytes()
    with pytest.raises(ProjectError, match=f"lab.cghdesk .*{cause}"):
        Project.open(project.path)
    assert project.path.read_bytes() == before
    assert [path.name for path in project.path.parent.iterdir()] == ["lab.cghdesk"]


def test_random_damage_gives_the_same_samples_or_a_clear_error(project, tmp_path):
    (key,) = take(project, {"a": array(probes=3000)})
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


def test_a_pickle_in_a_project_is_never_loaded(project, tmp_path):
    class Bomb:
        def __reduce__(self):
            return shutil.copyfile, (__file__, str(tmp_path / "ran"))

    (key,) = take(project, {"a": array()})
    np.savez(tmp_path / "bomb.npz", spot=np.array([Bomb()]))
    with closing(sqlite3.connect(project.path)) as db, db:
        db.execute("UPDATE results SET data = ?", ((tmp_path / "bomb.npz").read_bytes(),))
    with pytest.raises(ProjectError, match="damaged"):
        project.result(key)
    assert not (tmp_path / "ran").exists()


def test_a_full_disk_is_named_and_costs_no_earlier_work(project):
    take(project, {"a": array()})
    before = everything(project)
    with project._database.reading() as db:
        db.execute(f"PRAGMA max_page_count = {project.path.stat().st_size // 16384 + 2}")
    with pytest.raises(ProjectError, match="the disk is full"):
        take(project, {"b": array(seed=1)})
    assert everything(project) == before
    project.close()
    with closing(Project.open(project.path)) as again:
        assert everything(again) == before


def test_a_save_that_runs_out_of_room_leaves_the_old_file_whole(project, tmp_path):
    resource = pytest.importorskip("resource")
    take(project, {"a": array()})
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
    assert not list(tmp_path.glob("*.new*"))


def test_a_signed_sample_cannot_be_changed_or_removed(project):
    (key,) = take(project, {"a": array()})
    signing.sign_off(project, project.samples[key], "analyst")
    with pytest.raises(ProjectError, match="signed off"):
        project.update(replace(project.samples[key], findings=()), "Cleared")
    with pytest.raises(ProjectError, match="signed off"):
        project.update(replace(project.samples[key], findings=(), signed=None), "Cleared")
    with pytest.raises(ProjectError, match="signed off"):
        project.remove([key])


def test_a_draft_with_work_is_kept_and_moves_when_it_is_named(tmp_path):
    drafts.close(drafts.new_draft())
    assert drafts.drafts() == []
    draft = drafts.new_draft()
    take(draft, {"a": array()})
    drafts.close(draft)
    (path,) = drafts.drafts()
    draft = Project.open(path)
    drafts.save_as(draft, tmp_path / "named.cghdesk")
    assert drafts.drafts() == []
    assert draft.result(1)[1] is not None
    drafts.close(draft)
    assert (tmp_path / "named.cghdesk").exists()
