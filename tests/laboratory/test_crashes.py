"""Killed workstations, and a database that is away."""

import os
import random
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest

from cghdesk.model.errors import LaboratoryError
from cghdesk.workflow.laboratory import link
from cghdesk.workflow.laboratory.exchange import synchronise
from cghdesk.workflow.laboratory.finding import search_cases
from cghdesk.workflow.workbench import Workbench
from tests.dying import at_statement, is_killed, needs_fork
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


@needs_fork
def test_a_signature_that_is_killed_at_any_statement_is_either_not_made_or_reaches_the_laboratory(
    tmp_path, monkeypatch
):
    with Workbench.create(tmp_path / "unsigned.cghdesk") as bench:
        key = admit(bench, "a", array([], probes=4000))
        bench.reports.load(key)  # so that no child has to read the genome
    outcomes = set()
    for number in count():
        path = tmp_path / f"{number}.cghdesk"
        path.write_bytes(bench.path.read_bytes())
        monkeypatch.setenv("CGHDESK_HOME", str(tmp_path / f"home {number}"))
        killed = is_killed(lambda path=path: sign(Workbench.open(path), key), at_statement(number))
        with Workbench.open(path) as again:
            had_arrived = link.current_laboratory().outbox.waiting_cases > 0
            again.earlier_cases.hand_in()
            outcomes.add(
                (bool(again.samples[key].signed), had_arrived, link.current_laboratory().outbox.waiting_cases > 0)
            )
        if not killed:
            break
    assert outcomes == {(False, False, False), (True, False, True), (True, True, True)}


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
