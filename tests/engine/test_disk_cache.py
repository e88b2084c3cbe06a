"""The cache of compiled kernels and parsed tables, as separate programs meet it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import cghdesk
from cghdesk import disk_cache

PROGRAM = """
import sys

if len(sys.argv) > 1:
    sys.frozen = True
    sys.executable = sys.argv[1]

from cghdesk.kernels import kernel

@kernel
def multiply(value):
    return value * {factor}

print(multiply(7), "loaded" if multiply.stats.cache_hits else "compiled")
"""


@pytest.fixture(autouse=True)
def cache_in_the_users_home(monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR")


@pytest.fixture
def program(tmp_path):
    path = tmp_path / "program.py"
    path.write_text(PROGRAM.format(factor=2))
    return path


def start(*arguments):
    environment = os.environ | {"PYTHONPATH": str(Path(cghdesk.__file__).parents[1])}
    return subprocess.Popen([sys.executable, *arguments], env=environment, stdout=subprocess.PIPE, text=True)


def output_of(process):
    output = process.communicate()[0]
    assert process.returncode == 0
    return output.strip()


def run(*arguments):
    return output_of(start(*arguments))


def empty(content):
    return b""


def garble(content):
    """Leaves the file's structure whole, so that only a checksum can tell."""
    code = len(content) // 8
    return content[:code] + bytes(byte ^ 0xFF for byte in content[code : code + 64]) + content[code + 64 :]


def damage_files(folder, damage):
    for path in folder.rglob("*"):
        if path.is_file():
            path.write_bytes(damage(path.read_bytes()))


@pytest.mark.parametrize("damage", [empty, garble])
def test_a_damaged_cache_mends_itself(damage, program, user_home):
    assert run(program) == "14 compiled"
    damage_files(user_home, damage)
    assert run(program) == "14 compiled"
    assert run(program) == "14 loaded"


def test_kernels_run_where_nothing_can_be_written(program, tmp_path, monkeypatch):
    # No folder can be made where a file is, not even by an administrator.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    for variable in ("CGHDESK_HOME", "HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(blocked))
    assert run(program) == "14 compiled"
    disk_cache.record_compiled("all")
    assert not disk_cache.is_compiled("all")
    assert not disk_cache.is_writable()


def test_two_frozen_programs_started_together_both_keep_their_kernels(program, tmp_path):
    executables = [tmp_path / "cghdesk", tmp_path / "cghdesk-window"]
    for path in executables:
        path.write_text(path.name)
    processes = [start(program, path) for path in executables]
    assert [output_of(process).split()[0] for process in processes] == ["14", "14"]
    assert [run(program, path) for path in executables] == ["14 loaded", "14 loaded"]


def test_two_versions_of_a_kernel_both_stay(program):
    outputs = []
    for factor in (2, 3, 2, 3):
        program.write_text(PROGRAM.format(factor=factor))
        outputs.append(run(program))
    assert outputs == ["14 compiled", "21 compiled", "14 loaded", "21 loaded"]


def test_the_record_holds_until_a_kernel_is_lost(user_home):
    name = disk_cache.kernel_entry_name("multiply")
    disk_cache.write_entry(name, b"machine code")
    assert disk_cache.is_writable()
    assert not disk_cache.is_compiled("all")
    disk_cache.record_compiled("all")
    assert disk_cache.is_compiled("all")
    next(user_home.rglob(name)).write_bytes(b"")
    assert not disk_cache.is_compiled("all")


def test_the_record_does_not_hold_for_another_compiler(monkeypatch):
    disk_cache.write_entry(disk_cache.kernel_entry_name("multiply"), b"machine code")
    disk_cache.record_compiled("all")
    monkeypatch.setattr(disk_cache, "version", lambda library: "99.0")
    monkeypatch.setattr(disk_cache, "_hash_of_all_kernels", disk_cache._hash_of_all_kernels.__wrapped__)
    assert not disk_cache.is_compiled("all")


def test_asking_about_the_cache_does_not_load_numba():
    code = "import sys; from cghdesk import disk_cache; disk_cache.is_compiled('all'); print('numba' in sys.modules)"
    assert run("-c", code) == "False"


def test_a_table_is_parsed_again_only_if_it_changed_or_its_entry_is_damaged(tmp_path, user_home):
    parsed = []

    def parse(path):
        parsed.append(path.read_text())
        return parsed[-1].upper()

    table = tmp_path / "table.tsv"
    for content in ("old", "old", "new", "old"):
        table.write_text(content)
        assert disk_cache.parsed_once(parse, table) == content.upper()
    damage_files(user_home, garble)
    assert disk_cache.parsed_once(parse, table) == "OLD"
    assert parsed == ["old", "new", "old"]
