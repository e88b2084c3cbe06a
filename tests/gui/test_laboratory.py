"""The laboratory's database, families and the second signature, in the window."""

import threading
from dataclasses import replace

from PySide6.QtCore import Qt, QUrl

from cghdesk.model.families import Relation
from cghdesk.workflow.laboratory import link
from cghdesk.workflow.laboratory.adding import OldCallFacts, add_files
from cghdesk.workflow.laboratory.link import current_laboratory
from cghdesk.workflow.workbench import Workbench
from tests.gui.driver import inked, pump
from tests.laboratories import admit, earlier_run, loss, old_case
from tests.projects import AWKWARD, GAIN, LOSS, array, write_table


def review(user, bench):
    user.open(bench)
    user.do("Review Workspace")


def evidence(user):
    return user.window.evidence.text.toPlainText()


def follow(user, target):
    assert f'href="{target}"' in user.window.evidence.text.toHtml()
    user.window.evidence.text.anchorClicked.emit(QUrl(target))
    user.settle()


def column(table, title):
    return [row[list(table.cells.titles).index(title)].text for row in table.cells.rows]


def test_an_earlier_case_is_shown_offered_and_opened(lab, user, bench, tmp_path):
    with earlier_run(tmp_path / "week1.cghdesk") as old:
        admit(old, "normal", array([], 2))
        key = admit(old, "a", array([LOSS], 1), identifier=AWKWARD)
        finding = old.samples[key].findings[0]
        old.review.assess(key, finding, replace(finding.assessment, classification="pathogenic", comment=AWKWARD))
    admit(bench, "new", array([LOSS], 3))
    review(user, bench)
    assert "Seen in 1 of 2; pathogenic once." in evidence(user) and evidence(user).count(AWKWARD) == 2
    assert column(user.window.tabs.calls.table, "Laboratory") == ["1 of 2, 1 P/LP"]
    (row,) = (row for row in user.views.chromosome.tracks.rows if row.title == "Earlier")
    assert [feature.name for feature in row.features] == ["P loss"]
    assert user.findings[0].assessment.classification == ""
    follow(user, "class:pathogenic")
    assert user.findings[0].assessment.classification == "pathogenic"
    dialog = user.key(Qt.Key.Key_L)
    assert column(dialog.table, "Comment") == [AWKWARD]
    dialog.table.select_rows([0])
    user.press(dialog.open_button)
    assert (user.state.bench.path, user.state.current_sample.name) == (old.path, "a")
    assert [finding.call.chrom for finding in user.state.selection] == ["chr22"]


def test_signing_goes_on_while_the_database_is_away_and_the_case_follows(lab, user, bench):
    lab.add(old_case("earlier", loss(LOSS)))
    admit(bench, "new", array([LOSS]))
    review(user, bench)
    watch = user.window.lab_watch
    with lab.away():
        watch.synchronise()
        user.do("Sign Off")
        user.ok()
        assert "Laboratory. Unavailable." in evidence(user) and "Seen in 0 of" not in evidence(user)
        assert column(user.window.tabs.calls.table, "Laboratory") == ["unavailable"]
        assert watch.isVisible() and "1 case waiting" in watch.text()
    watch.synchronise()
    user.settle()
    assert (watch.isVisible(), len(lab.cases()), "Seen in 1 of 1" in evidence(user)) == (False, 2, True)


def test_the_window_never_waits_for_the_database(lab, user, bench, monkeypatch):
    """Every question hangs until the test ends, and would not be given up on before."""
    admit(bench, "a", array([LOSS]))
    admit(bench, "b", array([GAIN], 1))
    released = threading.Event()
    monkeypatch.setattr(link, "READING_SECONDS", 1000)
    monkeypatch.setattr("cghdesk.storage.laboratory.engines.begin", lambda *_, **__: released.wait())
    controller = user.controller
    monkeypatch.setattr(controller, "queues", [each for each in controller.queues if each is not controller.laboratory])
    try:
        user.window.lab_watch.synchronise()
        review(user, bench)
        user.choose(1)
        user.key(Qt.Key.Key_5)
        user.do("Sign Off")
        user.ok()
        assert user.state.current_sample.signed and "Counting…" in evidence(user)
        assert controller.laboratory.jobs
        controller.laboratory.cancel_all()
        controller.laboratory.close()
    finally:
        released.set()


def test_two_signatures_from_the_worklist(lab, user, bench, monkeypatch):
    admit(bench, "a", array([]))
    user.open(bench)
    user.pick(user.do("Signatures").signatures, "two")
    user.ok()
    user.do("Sign Off")
    user.ok()
    dialog = user.do("Check")
    assert not dialog.ok.isEnabled() and "another account" in dialog.problem.text()
    dialog.reject()
    user.do("New Project")
    monkeypatch.setattr(link, "system_account", lambda: "colleague")
    dialog = user.do("Worklist")
    assert column(dialog.table, "Stage") == ["To check"]
    dialog.table.select_rows([0])
    user.press(dialog.open_button)
    user.do("Check").checker.setText("Checker")
    user.ok()
    assert user.state.current_sample.is_authorised and user.window.banner.status.text().startswith("Checked")
    assert user.do("Worklist").table.cells.rows == []


def test_a_trio_dropped_with_its_pedigree(user, tmp_path):
    arrays = {"child": array(), "mother": array([GAIN], 1), "father": array([], 2, sex="male")}
    (tmp_path / "trio.ped").write_text("F child father mother 2 2\nF father 0 0 1 1\nF mother 0 0 2 1\n")
    dialog = user.drop(write_table(tmp_path / "trio.tsv", arrays), tmp_path / "trio.ped")
    user.pick(dialog.boxes["genome"], "hg19")
    user.ok()
    user.do("Review Workspace")
    assert column(user.window.tabs.calls.table, "Proposed") == ["mat", "dn"]
    mother, father = user.views.chromosome.stacked
    assert (mother.caption, father.caption) == ("Mother: mother", "Father: father")
    assert inked(mother, "blue") > 5 * inked(father, "blue")
    assert "Proposed: maternal" in evidence(user) and "mat" not in user.state.sample_view.case.iscn
    user.key(Qt.Key.Key_H)
    assert "x3mat" in user.state.sample_view.case.iscn
    user.choose(1)
    assert not mother.isVisible()


def test_a_parent_from_another_project(user, bench, tmp_path):
    with Workbench.create(tmp_path / "parents.cghdesk") as other:
        admit(other, "m", array([LOSS], 1), relation="mother")
    admit(bench, "child", array([LOSS]))
    review(user, bench)
    user.press(user.do("Family").other_projects[Relation.MOTHER])
    user.choose_path(other.path)
    user.ok()
    assert "Mother (m, in parents.cghdesk). Carries it" in evidence(user)
    user.do("Details")
    user.ok()
    assert user.state.current_sample.details.mother_project == str(other.path)


def test_old_calls_go_in_are_searched_and_erased_and_the_database_is_moved(lab, user, tmp_path):
    user.do("Database").address.clear()
    user.ok()
    (tmp_path / "old.csv").write_text(
        "sample,chrom,start,end,type\nA,22,19000000,21000000,loss\nB,22,1,20000000,gain\n"
    )
    user.do("Add Projects or Old Calls")
    user.choose_path(tmp_path / "old.csv")
    user.pick(user.dialog.build, "hg19")
    user.ok()
    assert user.answer("OK").startswith("Added 2 cases.")
    dialog = user.do("Search the Cases")
    dialog.text.setText("tbx1")
    user.press(dialog.search)
    assert column(dialog.table, "Case") == ["B", "A"]
    dialog.table.select_rows([0])
    user.press(dialog.erase_button)
    user.answer("Erase")
    assert column(dialog.table, "Case") == ["A"]
    dialog.reject()
    dialog = user.do("Database")
    dialog.address.setText(lab.address)
    dialog.copy.setChecked(True)
    assert user.ok() is None
    assert (current_laboratory().address, [case.label for case in lab.cases()]) == (lab.link.address, ["A"])


def test_qc_trends_by_design_and_month(lab, user):
    def case(number, date, value, qc="pass", design="180K"):
        return old_case(str(number), date=date, design_name=design, metrics={"DLRS": value}, qc=qc)

    lab.add(case(1, "2026-01-05", 0.1), case(2, "2026-01-20", 0.2), case(3, "2026-02-01", 0.5, "fail"))
    lab.add(case(4, "2026-02-01", 0.9, design="60K"))
    dialog = user.do("QC Trends")
    pump()
    found = [column(dialog.table, title) for title in ("Month", "Cases", "QC fail")]
    assert found == [["2026-02", "2026-01"], ["1", "2"], ["1", "0"]]
    assert [float(text) for text in column(dialog.table, "Median")] == [0.5, 0.15] and inked(dialog.plot) > 100


def test_an_own_preset_is_saved_chosen_and_has_versions(reviewer):
    reviewer.set("calling.min_probes", 7)
    reviewer.do("Save the Method as a Preset").name.setText("Prenatal")
    reviewer.ok()
    reviewer.choose(1)
    reviewer.set("preset", "Prenatal")
    assert reviewer.state.current_sample.settings["calling.min_probes"] == 7
    dialog = reviewer.do("Versions of the Settings")
    assert column(dialog.table, "Setting") == ["Preset Prenatal"]
    assert "calling.min probes: 7" in column(dialog.table, "Changes")[0]


def test_a_case_that_is_signed_at_the_last_moment_is_delivered(lab, user, bench):
    admit(bench, "a", array([]))
    user.open(bench)
    user.do("Sign Off").ok.click()
    user.window.close()
    assert len(lab.cases()) == 1


def test_opening_a_case_that_has_left_the_open_project_keeps_that_open(lab, user, bench):
    admit(bench, "removed", array([]))
    add_files([bench.path], OldCallFacts())
    bench.removal.remove([1])
    user.open(bench)
    dialog = user.do("Worklist")
    dialog.table.select_rows([0])
    user.press(dialog.open_button)
    assert "no longer in that project" in user.answer("OK") and user.state.writable
