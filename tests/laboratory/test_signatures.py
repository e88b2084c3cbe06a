"""Analysed, checked, authorised."""

import re
from dataclasses import replace

import pytest

from cghdesk.locations import resource
from cghdesk.model.errors import ExportError, ProjectError
from cghdesk.model.laboratory import Stage
from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.reports import Letterhead, Signatures
from cghdesk.workflow.laboratory import link
from cghdesk.workflow.laboratory.exchange import join_laboratory, synchronise
from cghdesk.workflow.laboratory.finding import worklist
from cghdesk.workflow.laboratory.report_template import save_template
from cghdesk.workflow.laboratory.signatures import SignaturePolicy, save_signature_policy
from cghdesk.workflow.workbench import Workbench
from tests.laboratories import admit, counts, loss, old_case, sign
from tests.laboratory.test_counts import COMMON, tiled
from tests.postgres import PASSWORD
from tests.projects import CELLS, LOSS, array, cell, rows


@pytest.fixture
def log_in(monkeypatch):
    return lambda account: monkeypatch.setattr(link, "system_account", lambda: account)


def signed_once(bench):
    save_signature_policy(SignaturePolicy(needs_check=True))
    key = admit(bench, "a", array([LOSS]))
    sign(bench, key)
    return key


def test_the_second_signature_keeps_the_first_and_authorises_the_report_as_it_was_signed(lab, bench, log_in, tmp_path):
    key = signed_once(bench)
    first = bench.reports.load(key).report
    lab.synchronise()
    assert (bench.samples[key].review_state, worklist([Stage.ANALYSED]).total) == ("to check", 1)
    assert "NOT AUTHORISED" in first.footer and "NOT AUTHORISED" in first.parts[0].status
    with pytest.raises(ExportError, match="every signature"):
        bench.exports.signed_among([key])
    bench.close()
    save_template(ReportTemplate(laboratory="Changed since"))
    log_in("colleague")
    with Workbench.open(bench.path) as again:
        again.signing.check(again.samples[key], "Checker", "Agreed")
    with Workbench.open(bench.path) as again:
        report = again.reports.load(key).report
        again.exports.write_folder(again.exports.signed_among([key]), ["tsv"], tmp_path / "out")
    (signatures,) = (part for part in report.parts if isinstance(part, Signatures))
    assert re.fullmatch(r"Analysed by Analyst .*Checked and authorised by Checker .*Agreed", signatures.text, re.DOTALL)
    assert (report.footer, report.parts[0]) == ("For research use", replace(first.parts[0], status=""))
    assert [part for part in report.parts if part not in first.parts and not isinstance(part, Letterhead)] == [
        signatures
    ]
    (row,) = rows(tmp_path / "out" / "calls.samples.tsv")
    assert (row["signed_off_by"], row["checked_by"], row["stage"]) == ("Analyst", "Checker", "authorised")
    lab.synchronise()
    assert [(case.stage, case.checked_by.split()[0]) for case in lab.cases()] == [("authorised", "colleague")]


def test_neither_another_name_nor_the_environment_makes_another_account(bench, monkeypatch, log_in):
    key = signed_once(bench)
    for variable in ("USER", "LOGNAME", "USERNAME"):
        monkeypatch.setenv(variable, "colleague")
    with pytest.raises(ProjectError, match="another account"):
        bench.signing.check(bench.samples[key], "Checker")
    log_in("colleague")
    with pytest.raises(ProjectError, match="the analyst's"):
        bench.signing.check(bench.samples[key], " analyst")


def test_on_one_computer_the_servers_roles_tell_two_people_apart_once_they_have_logged_in(server, bench):
    """With the manual's own statements."""
    (statements,) = re.findall(r"```sql\n(.*?)```", resource("manual", "database.md").read_text("utf-8"), re.DOTALL)
    server.execute(*re.findall(r"^(?!\\)\S.*?;", statements, re.MULTILINE))
    server.execute(*(f"ALTER ROLE {role} PASSWORD '{PASSWORD}'" for role in ("analyst1", "analyst2")))
    join_laboratory(link.parse_address(server.url("cghdesk", "analyst1")))
    key = signed_once(bench)
    with link.using_laboratory(server.url("cghdesk", "analyst2").replace(PASSWORD, "wrong")) as impostor:
        assert "authentication failed" in synchronise(impostor).problem
        assert "another account" in bench.signing.obstacle_to_check(bench.samples[key])
    join_laboratory(link.parse_address(server.url("cghdesk", "analyst2")))
    bench.signing.check(bench.samples[key], "Checker")
    synchronise(link.current_laboratory())
    (match,) = worklist([Stage.AUTHORISED]).listed
    assert (match.case.analysed_by.split()[-1], match.case.checked_by.split()[-1]) == ("analyst1", "analyst2")


def test_sending_back_is_no_amendment_but_reopening_an_authorised_report_needs_both_signatures_again(
    lab, bench, log_in
):
    key = signed_once(bench)
    bench.signing.reopen(key, "Look at 22q")
    lab.synchronise()
    sample = bench.samples[key]
    assert (sample.sent_back, sample.version, lab.cases()[0].stage) == ("Look at 22q", 1, "reopened")
    sign(bench, key)
    log_in("colleague")
    bench.signing.check(bench.samples[key], "Checker")
    bench.signing.reopen(key, "Parents tested")
    sign(bench, key, "Checker")
    lab.synchronise()
    sample = bench.samples[key]
    assert (sample.sent_back, sample.version, sample.is_authorised, lab.cases()[0].stage) == ("", 2, False, "analysed")
    assert "Checked and authorised by Checker" in str(bench.reports.load(key, version=1).report)


def test_a_cycles_report_is_a_draft_until_every_embryo_is_checked(bench, log_in):
    save_signature_policy(SignaturePolicy(needs_check=True))
    key = admit(bench, "embryo", cell(), CELLS, cycle="C1")
    sign(bench, key)
    assert "DRAFT" in bench.reports.load_cycle(key).report.parts[0].status
    log_in("colleague")
    bench.signing.check(bench.samples[key], "Checker")
    report = bench.reports.load_cycle(key).report
    assert report.parts[0].status == "" and "authorised by Checker" in str(report)


def test_a_checker_is_told_of_a_pathogenic_case_that_came_after_the_first_signature(lab, bench, log_in):
    save_signature_policy(SignaturePolicy(needs_check=True))
    key = admit(bench, "a", tiled([COMMON]))
    sign(bench, key)
    lab.add(old_case("later", loss(COMMON, "pathogenic")))
    counts(bench, key)
    log_in("colleague")
    assert bench.samples[key].verdict == "normal"
    with pytest.raises(ProjectError, match=r"Send it back.*pathogenic once"):
        bench.signing.check(bench.samples[key], "Checker")


def test_sending_back_a_stale_copy_leaves_the_authorised_case(lab, bench, log_in, tmp_path):
    key = signed_once(bench)
    bench.save_copy(tmp_path / "copy.cghdesk")
    log_in("colleague")
    bench.signing.check(bench.samples[key], "Checker")
    with Workbench.open(tmp_path / "copy.cghdesk") as copy:
        copy.signing.reopen(key, "In the wrong file")
    lab.synchronise()
    assert [(case.stage, case.project) for case in lab.cases()] == [("authorised", str(bench.path))]
