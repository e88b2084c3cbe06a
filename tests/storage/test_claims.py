"""A project in a folder that two accounts share."""

import codecs
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from cghdesk.model.samples import Details
from cghdesk.storage.claims import Claim, login_name
from cghdesk.workflow.workbench import Workbench
from tests.dying import die, is_killed

OTHER_ACCOUNT = 54321
needs_root = pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can be two accounts")


@pytest.fixture(params=[0o777, 0o1777], ids=["plain folder", "sticky folder"])
def project(request):
    """Outside pytest's own folder, which no other account may enter."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(request.param)
        path = Path(shutil.copy(Path(__file__).with_name("format-1.cghdesk"), folder))
        path.chmod(0o666)
        yield path


def as_other_account(check):
    codecs.lookup("ascii")  # filelock needs it, and Python's own folder may be closed to the other account
    is_killed(check, lambda: os.setuid(OTHER_ACCOUNT))


@needs_root
@pytest.mark.parametrize("lock_mode", [None, 0o644], ids=["this version's lock", "the release's lock"])
def test_another_account_takes_over_after_a_crash(project, lock_mode):
    assert is_killed(lambda: (Claim(project), die()), lambda: None)
    if lock_mode:
        project.with_name(f".{project.name}.lock").chmod(lock_mode)

    def work():
        with Workbench.open(project) as bench:
            assert bench.read_only == ""
            assert "another window" in Claim(project).refusal
            bench.details.change(2, "By the second account", Details())

    as_other_account(work)
    with Workbench.open(project) as bench:
        assert bench.samples[2].name == "By the second account"


@needs_root
@pytest.mark.parametrize("lock_mode", [0o666, 0o644])
def test_another_account_is_told_who_holds_it(project, lock_mode):
    holder = login_name()

    def look():
        assert f"open in another window or command, by {holder} on " in Claim(project).refusal

    with Workbench.open(project):
        project.with_name(f".{project.name}.lock").chmod(lock_mode)
        as_other_account(look)
    assert list(project.parent.iterdir()) == [project]
