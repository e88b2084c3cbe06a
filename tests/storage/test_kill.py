import random
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from cghdesk.storage.store import Project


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
    chance, finished = random.Random(0), []
    journals = [tmp_path / "lab.cghdesk-journal", tmp_path / ".copy.cghdesk.new"]
    for attempt in range(8):
        command = [sys.executable, "-m", "tests.storage.busy", tmp_path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]) as child:
            # Each of the four steps is the one that is cut: at a random moment, and then in the middle of a write.
            lines = [child.stdout.readline() for _ in range(4 + attempt % 4)]
            time.sleep(chance.uniform(0, 0.03) if attempt < 4 else 0)
            while attempt >= 4 and child.poll() is None and not any(path.exists() for path in journals):
                pass
            child.kill()
            lines += child.stdout.readlines()
        finished += [(line.split()[0], int(line.split()[1])) for line in lines]
        check(tmp_path / "lab.cghdesk", finished)
        check(tmp_path / "copy.cghdesk", [change for change in finished if change[0] == "saved"])
        journals[1].unlink(missing_ok=True)
