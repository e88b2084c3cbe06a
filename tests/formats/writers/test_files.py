import errno
import os
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cghdesk.formats.writers import EXPORTS, Exported
from cghdesk.formats.writers.files import atomic_write, safe_name
from cghdesk.model.errors import Cancelled, ExportError
from tests.formats.writers.reading import CALL_FORMATS, export, exported
from tests.genome.packs import snapshot
from tests.model.cases import case, without_result


@pytest.mark.parametrize(
    ("name", "stem"),
    [("Müller 12-3", "Müller_12-3"), ("../../up", "_.._up"), ("/root", "_root"), ("C:\\a", "C__a"), ("..", "sample"),
     ("", "sample"), ("con", "_con"), ("NUL.txt", "_NUL.txt"), ("COM¹", "_COM1"), ("end. ", "end")],
)  # fmt: skip
def test_file_names(name, stem):
    assert safe_name(name, set()) == stem


def test_names_that_a_file_system_takes_for_one_are_kept_apart():
    taken = set()
    names = ["a/b", "a:b", "A_B", "a_b_2", "\u00e9", "e\u0301", "x" * 300 + "1", "x" * 300 + "2"]
    assert len({safe_name(name, taken).lower() for name in names}) == len(names)


@given(st.lists(st.text()))
def test_any_names_give_distinct_files_inside_the_folder(names):
    taken = set()
    files = [f"{safe_name(name, taken)}.tsv" for name in names]
    assert len({file.casefold() for file in files}) == len(names)
    for file in files:
        assert PureWindowsPath(file).name == file
        assert not set(file) & set('<>:"|?*\0')
        assert len(file.encode()) < 255


@pytest.mark.parametrize("format", CALL_FORMATS)
def test_running_out_of_room_leaves_the_old_files_whole(tmp_path, analysed, format):
    resource = pytest.importorskip("resource")
    export(tmp_path, format, case())
    before, limits = snapshot(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    # The system refuses to write past this size, as it does on a full disk.
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(ExportError, match="cannot be written: it is larger than this disk allows"):
            export(tmp_path, format, analysed)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("format", CALL_FORMATS)
def test_a_target_open_elsewhere_leaves_the_old_files_whole(tmp_path, monkeypatch, format):
    held, move = export(tmp_path, format, case()), Path.replace
    before = snapshot(tmp_path)

    def as_on_windows(source, target):
        if target == held:
            raise PermissionError(errno.EACCES, "Access is denied")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(ExportError, match=f"{held.name} cannot be written: .*open in another program"):
        export(tmp_path, format, without_result("failed"))
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("format", CALL_FORMATS)
def test_a_place_that_cannot_hold_the_file(tmp_path, format):
    (tmp_path / "taken").mkdir()
    (tmp_path / "file").touch()
    for target in ("taken", "absent/out", "file/out", "x" * 300):
        with pytest.raises(ExportError, match="cannot be written"):
            EXPORTS[format].write(tmp_path / target, [exported(case())])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "taken"]


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "the disk is full"), (errno.EROFS, "read-only")])
def test_the_cause_is_named(tmp_path, code, cause):
    with pytest.raises(ExportError, match=cause), atomic_write(tmp_path / "out.tsv"):
        raise OSError(code, os.strerror(code))


def test_a_cancelled_export_changes_nothing(tmp_path):
    def cancel():
        raise Cancelled

    path = export(tmp_path, "seg", without_result("failed"))
    before = snapshot(tmp_path)
    with pytest.raises(Cancelled):
        EXPORTS["seg"].write(path, [Exported(case(), None, cancel, cancel)])
    assert snapshot(tmp_path) == before
