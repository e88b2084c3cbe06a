import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from itertools import count
from pathlib import Path

from cghdesk.storage.project import Project
from cghdesk.storage.staging import clear_abandoned, staging_folder
from cghdesk.workflow.workbench import Workbench
from tests.dying import at_move, at_write, is_killed, needs_fork
from tests.storage.kept_files import copy_of
from tests.storage.test_format_1 import contents


def check(path, finished):
    with closing(Project.open(path)) as project:
        assert not project.read_only
        for key in project.samples:
            sample, result = project.result(key)
            assert project.probes(key).digest == sample.digest
            assert (result is not None) == (sample.status == "analysed")
        for step, key in finished:
            sample = project.samples[key]
            assert sample.status == "analysed"
            assert step == "imported" or sample.settings["calling.min_probes"] == 4
            assert step in ("imported", "analysed") or sample.findings[0].assessment.comment == "seen"


def test_a_killed_process_loses_no_finished_change(tmp_path):
    Project.create(tmp_path / "lab.cghdesk").close()
    copies = tmp_path / "copies"
    copies.mkdir()
    chance = random.Random(0)
    finished = []

    def is_writing():
        return (tmp_path / "lab.cghdesk-journal").exists() or any(copies.glob(".cghdesk-*/files"))

    for attempt in range(8):
        command = [sys.executable, "-m", "tests.storage.busy", tmp_path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]) as child:
            # Each of the four steps is the one that is cut: at a random moment, and then in the middle of a write.
            lines = [child.stdout.readline() for _ in range(4 + attempt % 4)]
            time.sleep(chance.uniform(0, 0.03) if attempt < 4 else 0)
            while attempt >= 4 and child.poll() is None and not is_writing():
                pass
            child.kill()
            lines += child.stdout.readlines()
        finished += [(line.split()[0], int(line.split()[1])) for line in lines]
        check(tmp_path / "lab.cghdesk", finished)
        check(copies / "copy.cghdesk", [change for change in finished if change[0] == "saved"])
        Workbench.clear_unfinished_files()


@needs_fork
def test_an_upgrade_that_is_killed_leaves_the_old_file_or_the_whole_new_one(tmp_path):
    with Workbench.open(copy_of("format-1.cghdesk", tmp_path)) as bench:
        samples, *rest, history = contents(bench)
        report = bench.reports.load(1).report
    original = bench.path.read_bytes()
    outcomes = Counter()
    for number in count():
        path = copy_of("format-1.cghdesk", tmp_path)
        killed = is_killed(lambda path=path: Workbench.open(path).signing.reopen(1, "A first change"), at_write(number))
        was_touched = path.read_bytes() != original
        with Workbench.open(path) as bench:
            if bench.project.has_old_format:
                assert contents(bench) == (samples, *rest, history)
                outcomes["rolled back" if was_touched else "untouched"] += 1
            else:
                reopened, upgraded, *earlier = bench.history()
                assert (reopened.kind, upgraded.kind, earlier) == ("reopened", "upgraded", history)
                assert (bench.samples | {1: samples[1]}, *contents(bench)[1:-1]) == (samples, *rest)
                assert (bench.samples[1].signed, bench.reports.load(1, version=1).report) == (None, report)
                outcomes["upgraded"] += 1
        if not killed:
            break
    assert outcomes["rolled back"] > 10 and outcomes["upgraded"] > 1


@needs_fork
def test_a_removal_that_is_killed_is_whole_or_not_made(tmp_path):
    outcomes = set()
    for number in count():
        path = copy_of("format-1-batch.cghdesk", tmp_path)
        killed = is_killed(lambda path=path: Workbench.open(path).removal.remove([1]), at_write(number))
        with Workbench.open(path) as bench:
            members = bench.panels.members(bench.samples[2])
            outcomes.add((1 in bench.samples, "Embryo-1" in members, b"4711" in path.read_bytes()))
        if not killed:
            break
    assert outcomes == {(True, True, True), (False, False, False)}


@needs_fork
def test_a_save_as_that_is_killed_leaves_no_hidden_copy_after_the_next_start(tmp_path):
    path = copy_of("format-1.cghdesk", tmp_path)
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()

    def copies():
        return [file for file in elsewhere.rglob("*") if file.is_file() and b"SIM-1" in file.read_bytes()]

    assert is_killed(lambda: Workbench.open(path).save_as(elsewhere / "copy.cghdesk"), at_move(0))
    assert copies()
    Workbench.open(path).close()
    assert not copies()


def test_files_that_are_still_being_written_are_not_cleared(tmp_path):
    with staging_folder(tmp_path) as staging:
        (staging / "half").touch()
        clear_abandoned(tmp_path)
        assert (staging / "half").exists()
    assert not list(tmp_path.iterdir())
