"""Killed workstations, and a database that is away."""

import os
import random
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from cghdesk.model.errors import LaboratoryError
from cghdesk.model.triage import TriageRule
from cghdesk.workflow.laboratory import link
from cghdesk.workflow.laboratory.exchange import synchronise
from cghdesk.workflow.laboratory.finding import cases_called, erase_cases, search_cases
from cghdesk.workflow.laboratory.own_files import file_for, names_under, save_own
from cghdesk.workflow.laboratory.signatures import SignaturePolicy, save_signature_policy
from cghdesk.workflow.laboratory.triage_rule import save_rule
from cghdesk.workflow.laboratory.versions import setting_versions
from cghdesk.workflow.workbench import Workbench
from tests.dying import at_write, is_killed, needs_fork
from tests.laboratories import Lab, admit, counts, loss, old_case, sign
from tests.laboratory.busy import version
from tests.projects import LOSS, array, rows


def test_four_workstations_at_once_lose_nothing_and_count_nothing_twice_though_they_are_killed(
    lab, tmp_path, monkeypatch
):
    chance = random.Random(0)
    homes = [tmp_path / f"home {number}" for number in range(4)]

    def start(number):
        command = [sys.executable, "-m", "tests.laboratory.busy", lab.address, str(number)]
        environment = os.environ | {"CGHDESK_HOME": str(homes[number % 4])}
        return subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]
        )

    def kill(child):
        lines = [child.stdout.readline() for _ in range(8)]
        time.sleep(chance.uniform(0, 0.1))
        assert child.poll() is None
        child.kill()
        return lines + child.communicate()[0].splitlines()

    children = [start(number) for number in range(4)]
    lines = []
    try:
        for number in range(8):
            lines += kill(children[number])
            if number < 4:
                children.append(start(number + 4))
    finally:
        for child in children:
            child.kill()
    for home in homes:
        monkeypatch.setenv("CGHDESK_HOME", str(home))
        with link.using_laboratory(lab.address) as laboratory:
            assert synchronise(laboratory).waiting == 0
    promised = {}
    for key, revision in (line.split("\t") for line in lines):
        promised[key] = max(promised.get(key, 0), int(revision))
    stored = {case.key: case for case in lab.cases()}
    assert len(promised) > 20
    assert all(stored[key].revision >= revision for key, revision in promised.items())
    assert all(case.calls == version(key, case.revision).calls for key, case in stored.items())
    people = len({case.patient_id for case in stored.values()})
    assert lab.rows("SELECT count(counted_sight) FROM cases") == [(people,)]
    assert lab.rows("SELECT sum(people) FROM tallies WHERE start = 0") == [(people,)]
    lab.assert_tallies_hold()


def check(bench, key):
    bench.signing.check(bench.samples[key], "Checker")


def reopen(bench, key):
    bench.signing.reopen(key, "To look again")


def stored_state(bench, key):
    """All that a signature changes, but for its time."""
    sample = bench.samples[key]
    reports = [bench.project.signed_report(sample)]
    reports += [bench.project.earlier_report(sample, each.revision)[0] for each in sample.earlier_versions]
    footers = tuple(report and report.footer for report in reports)
    return sample.review_state, sample.revision, footers, tuple(event.kind for event in bench.history())


@needs_fork
@pytest.mark.parametrize(
    ("steps", "stages"),
    [
        pytest.param([sign], (None, "analysed"), id="first signature"),
        pytest.param([sign, check], ("analysed", "authorised"), id="second signature"),
        pytest.param([sign, check, reopen], ("authorised", "reopened"), id="reopening"),
    ],
)
def test_a_change_of_signatures_that_is_killed_is_not_made_or_is_whole_and_reaches_the_laboratory(
    steps, stages, bench, user_home, tmp_path, monkeypatch
):
    *earlier_steps, last_step = steps
    accounts = iter(["analyst", "checker", "third"])

    def take_step(step, bench, account):
        monkeypatch.setattr(link, "system_account", lambda: account)
        step(bench, key)

    def stage_in_laboratory():
        synchronise(link.current_laboratory())
        return next((case.stage for case in cases_called("a")), None)

    save_signature_policy(SignaturePolicy(needs_check=True))
    key = admit(bench, "a", array([], probes=4000))
    for step in earlier_steps:
        take_step(step, bench, next(accounts))
    assert stage_in_laboratory() == stages[0]
    before = stored_state(bench, key)
    project = bench.path.read_bytes()
    home = shutil.copytree(user_home, tmp_path / "home")
    take_step(last_step, bench, next(accounts))
    after = stored_state(bench, key)
    outcomes = set()
    for number in count():
        path = tmp_path / f"{number}.cghdesk"
        path.write_bytes(project)
        monkeypatch.setenv("CGHDESK_HOME", str(shutil.copytree(home, tmp_path / f"home {number}")))
        killed = is_killed(lambda path=path: last_step(Workbench.open(path), key), at_write(number))
        with Workbench.open(path) as again:
            had_arrived = not link.current_laboratory().outbox.is_empty
            again.earlier_cases.hand_in()
            outcomes.add((stored_state(again, key), had_arrived, stage_in_laboratory()))
        assert not files_waiting(link.current_laboratory())
        if not killed:
            break
    assert outcomes == {(before, False, stages[0]), (after, False, stages[1]), (after, True, stages[1])}


def files_waiting(laboratory):
    """With any that was left half written."""
    return [path for path in (laboratory.folder / "waiting").rglob("*") if path.is_file() and path.stat().st_size]


def in_a_new_process(address, work):
    """The child must not use the connections that it has inherited."""

    def run():
        with link.using_laboratory(address) as laboratory:
            work(laboratory)

    return run


@needs_fork
def test_a_delivery_or_an_erasure_that_is_killed_is_whole_or_not_made_and_nothing_arrives_twice(lab):
    def deliver_and_erase(laboratory):
        synchronise(laboratory)
        erase_cases([old_case("amended")])

    def revision_stored():
        lab.assert_tallies_hold()
        for case in lab.cases():
            assert case.calls == version("amended", case.revision).calls[:2]
            return case.revision - 2 * number
        return None

    def short(revision):
        case = version("amended", 2 * number + revision)
        return replace(case, calls=case.calls[:2])

    outcomes = set()
    for number in count():
        lab.add(short(1))
        lab.link.outbox.put_case(short(2), {})
        save_rule(TriageRule(large_loss=number + 1))
        killed = is_killed(in_a_new_process(lab.address, deliver_and_erase), at_write(number))
        at_death = (revision_stored(), lab.link.outbox.waiting_cases)
        lab.synchronise()
        outcomes.add((*at_death, revision_stored()))
        assert lab.rows("SELECT count(*), max(version) FROM settings") == [(number + 1, number + 1)]
        if not killed:
            break
    assert outcomes == {(1, 1, 2), (2, 1, 2), (2, 0, 2), (None, 0, None)}


@needs_fork
def test_a_database_that_is_killed_while_it_is_made_is_made_at_the_next_try(tmp_path, monkeypatch):
    Lab(str(tmp_path / "other.sqlite"))  # so that no child has to load Alembic
    left_behind = 0
    for number in count(step=5):  # its many statements are alike
        monkeypatch.setenv("CGHDESK_HOME", str(tmp_path / f"home {number}"))
        own = link.current_laboratory()
        own.outbox.put_case(old_case("first", loss(LOSS)), {})
        if not is_killed(in_a_new_process(None, synchronise), at_write(number)):
            break
        left_behind += not own.is_unused
        status = synchronise(own)
        assert (status.problem, status.refusal, status.waiting) == ("", "", 0)
        assert [case.calls for case in cases_called("first")] == [(loss(LOSS),)]
    assert left_behind > 4


@needs_fork
@pytest.mark.parametrize("is_shared", [False, True])
def test_a_setting_whose_saving_is_killed_is_the_same_here_and_in_the_database(is_shared, tmp_path):
    if is_shared:
        Lab(str(tmp_path / "shared.sqlite"))
    outcomes = set()
    for number in count():
        name = f"Preset {number}"
        killed = is_killed(partial(save_own, file_for("presets", name), {"name": name}), at_write(number))
        is_in_database = any(each.title.endswith(name) for each in setting_versions())
        outcomes.add((file_for("presets", name) in names_under("presets"), is_in_database))
        if not killed:
            break
    assert outcomes == {(False, False), (True, True)}


def test_while_it_is_away_work_goes_on_and_nothing_reads_0(lab, bench, tmp_path):
    lab.add(old_case("earlier", loss(LOSS)))
    key = admit(bench, "a", array([LOSS]))
    assert counts(bench, key)["chr22"].seen == 1
    with lab.away():
        bench.review.classify(key, bench.samples[key].findings, "pathogenic")
        sign(bench, key)
        bench.exports.write_folder([key], ["tsv"], tmp_path / "out")
        (row,) = rows(tmp_path / "out" / "calls.tsv")
        assert (row["lab_seen"], row["lab_cases"]) == ("unavailable", "unavailable")
        status = lab.synchronise()
        assert (status.waiting, "unavailable" in status.problem) == (1, True)
        with pytest.raises(LaboratoryError):
            search_cases("TBX1")
    assert lab.synchronise().waiting == 0
    assert (len(lab.cases()), counts(bench, key)["chr22"].seen) == (2, 1)


def test_a_server_that_stalls_is_given_up_on(server, bench, monkeypatch):
    lab = Lab(server.new_database(), server)
    key = admit(bench, "a", array([LOSS]))
    with monkeypatch.context() as impatient, server.stalled():
        impatient.setattr(link, "READING_SECONDS", 0.3)
        assert counts(bench, key) == {}
        sign(bench, key)
        assert "does not answer" in lab.synchronise().problem
    assert (lab.synchronise().waiting, len(lab.cases())) == (0, 1)
    lab.close()


def test_a_damaged_record_holds_up_no_other(lab):
    for name in ("first", "second"):
        lab.link.outbox.put_case(old_case(name), {})
    damaged = next(lab.link.outbox.cases())[0]
    damaged.write_bytes(damaged.read_bytes()[:40])
    assert (lab.synchronise().waiting, [case.key for case in lab.cases()]) == (0, ["second"])
