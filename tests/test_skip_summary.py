"""What a run of the tests says when ../shared is not there."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = """
import pytest
from tests.shared import shared

def test_without_data():
    pass

@pytest.mark.parametrize("name", ["data/a.txt", "genomes/hg19"])
def test_with_data(name):
    shared(name)

@pytest.mark.skip(reason="it needs another system")
def test_of_another_system():
    pass
"""


@pytest.fixture
def run_examples(tmp_path):
    """Runs the examples in a checkout of their own, with nothing beside it."""
    tests = tmp_path / "checkout" / "tests"
    tests.mkdir(parents=True)
    for name in ("__init__.py", "shared.py", "skip_summary.py"):
        shutil.copy(Path(__file__).with_name(name), tests)
    (tests / "conftest.py").write_text('pytest_plugins = ["tests.skip_summary"]')
    (tests / "test_examples.py").write_text(EXAMPLES)

    def run(*options, ci=""):
        command = [sys.executable, "-m", "pytest", "--color=no", *options]
        environment = os.environ | {"CI": ci}
        process = subprocess.run(command, cwd=tests.parent, env=environment, capture_output=True, text=True)
        return process.returncode, process.stdout.splitlines()

    return run


@pytest.mark.parametrize("workers", ["0", "2"])
def test_the_run_passes_and_ends_with_the_skips_and_their_reasons(run_examples, tmp_path, workers):
    status, lines = run_examples("-n", workers)
    assert status == 0
    assert "1 passed, 3 skipped" in lines[-3]
    assert lines[-2] == "Skipped 1 test: it needs another system."
    assert lines[-1].startswith("Skipped 2 tests for lack of real data.")
    assert str(tmp_path / "shared") in lines[-1]


def test_nothing_is_said_when_nothing_was_skipped(run_examples):
    _, lines = run_examples("-k", "test_without_data")
    assert "1 passed" in lines[-1]


def test_missing_data_fail_in_ci(run_examples):
    status, lines = run_examples(ci="true")
    assert status == 1
    assert "2 failed, 1 passed, 1 skipped" in lines[-2]


def test_the_summary_is_loaded_for_this_project(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("tests.skip_summary")
