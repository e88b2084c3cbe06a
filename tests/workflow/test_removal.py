"""A removed patient is gone from the file's bytes."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from cghdesk.model.errors import ProjectError
from cghdesk.model.flags import FlagKind
from cghdesk.model.review import Assessment
from cghdesk.model.samples import Details
from cghdesk.workflow.importing.items import Imported, ImportItem, pair_channels
from cghdesk.workflow.workbench import Workbench
from tests.formats.readers.samples import agilent, write
from tests.projects import CELLS, array, cell, change, rerun, take
from tests.storage.kept_files import copy_of
from tests.workflow.test_analysis import LARGE


def pieces_of(values):
    """Runs of a column's bytes from all along it. Some are cut by a page's edge, but never all."""
    values = values[np.isfinite(values)]
    return [values[start : start + 12].tobytes() for start in range(0, len(values) - 12, len(values) // 40)]


def encodings_of(text):
    """JSON holds text as UTF-8, and a NumPy archive as UTF-32."""
    return [text.encode(), text.encode("utf-32-le")]


def traces_of(bench, key):
    sample, result = bench.project.result(key)
    panel = bench.project.panel(sample.summary.panel)
    return {
        "name": encodings_of(sample.name),
        "digest": encodings_of(sample.digest),
        "signal": pieces_of(bench.project.probes(key).channels[0].signal),
        "result": pieces_of(result.final),
        "row of the panel": pieces_of(panel.values[panel.member_digests.index(sample.digest)]),
    }


def found_in(path, traces):
    content = path.read_bytes()
    return {kind for kind, pieces in traces.items() if any(piece in content for piece in pieces)}


def embryos(count):
    return {f"Embryo-{number}": cell([LARGE] * (number == 1), number) for number in range(1, count + 1)}


def test_nothing_of_one_embryo_stays_in_the_file_or_its_copy(bench, tmp_path):
    key, *siblings = take(bench, embryos(6), CELLS)
    earlier_result = pieces_of(bench.project.result(key)[1].gc_corrected)
    bench.panels.build_file([key, *siblings], tmp_path / "named.cghpanel")
    bench.panels.add_file(tmp_path / "named.cghpanel")
    change(bench, [key], {"gc.method": "none"})
    bench.details.change(key, "Renamed-1", Details("ID-4711", "Specimen-4711", "Indication-4711", "Advice-4711"))
    bench.review.assess(key, bench.samples[key].findings[0], Assessment(comment="Comment-4711"))
    bench.signing.sign_off(bench.samples[key], "analyst", "Note-4711")
    bench.signing.reopen(key, "Reason-4711")
    bench.signing.sign_off(bench.samples[siblings[0]], "analyst", "Signed before the removal")
    traces = traces_of(bench, key) | {"first name": encodings_of("Embryo-1"), "texts": [b"-4711"]}
    assert found_in(bench.path, traces) == set(traces)
    traces["earlier result"] = earlier_result
    others = {other: bench.samples[other] for other in siblings}
    signed_report = bench.reports.load(siblings[0]).report

    bench.removal.remove([key])

    assert found_in(bench.path, traces) == set()
    bench.save_as(tmp_path / "copy.cghdesk")
    assert found_in(tmp_path / "copy.cghdesk", traces) == set()
    assert bench.samples == others
    assert bench.reports.load(siblings[0]).report == signed_report
    assert [event.description for event in bench.history(key)[:2]] == [
        "Removed sample 1",
        "Reopened (erased with sample 1)",
    ]


def test_nothing_of_it_stays_in_a_project_of_format_1(tmp_path):
    with Workbench.open(copy_of("format-1-batch.cghdesk", tmp_path)) as bench:
        traces = traces_of(bench, 1) | {"texts": [b"-4711"], "name in another's flag": [b"Original-7"]}
        assert found_in(bench.path, traces) == set(traces)
        bench.removal.remove([1, 7])
        assert found_in(bench.path, traces) == set()


def test_a_member_that_is_removed_while_its_batch_runs_is_not_stored_in_the_panel(bench):
    def remove_before_any_is_stored(done, step):
        if "recurrent" in step and 6 in bench.samples:
            bench.removal.remove([6])

    arrivals = [Imported(name, probes, CELLS, "hg19") for name, probes in embryos(6).items()]
    bench.imports.take(arrivals, remove_before_any_is_stored, jobs=1)
    assert len(bench.panels.members(bench.samples[1])) == 5
    assert found_in(bench.path, {"name": encodings_of("Embryo-6")}) == set()


def test_many_samples_leave_no_name_behind_when_rows_have_moved(bench):
    probes = array(probes=1500)
    arrays = {
        f"Patient-{number:02}": replace(probes, flagged=np.arange(len(probes.design)) == number) for number in range(40)
    }
    keys = take(bench, arrays)
    for key in keys:
        bench.details.change(key, bench.samples[key].name, Details(conclusion="x" * 97 * (key % 13)))
    names = {bench.samples[key].name: [bench.samples[key].name.encode()] for key in keys[::2]}
    bench.removal.remove(keys[::2])
    assert found_in(bench.path, names) == set()


def test_the_analyst_is_told_what_a_removal_does_to_the_others(bench):
    keys = take(bench, embryos(6), CELLS)
    (alone,) = take(bench, {"alone": array()})
    assert bench.removal.panel_losses([alone]) == bench.removal.panel_losses(keys) == []
    (one,) = bench.removal.panel_losses(keys[:1])
    (two,) = bench.removal.panel_losses(keys[:2])
    assert "left with 5 arrays. The results of 5 other samples rest on it, and stay. A new run uses the" in one.text
    assert "left with 4 arrays" in two.text
    assert "too few" in two.text

    bench.removal.remove(keys[:1])
    rerun(bench, keys[2:3])
    assert bench.samples[keys[2]].summary.panel_size == 5
    bench.removal.remove(keys[1:2])
    rerun(bench, keys[2:3])
    assert bench.samples[keys[2]].summary.has_flag(FlagKind.NO_RECURRENT_CORRECTION)


def test_a_named_panel_goes_on_serving_without_the_removed_member(bench, tmp_path):
    keys = take(bench, embryos(6), CELLS)
    bench.panels.build_file(keys, tmp_path / "controls.cghpanel")
    (user,) = take(bench, {"user": cell(seed=9)}, CELLS | {"recurrent.panel": str(tmp_path / "controls.cghpanel")})
    bench.removal.remove(keys[:1])
    rerun(bench, [user])
    assert (bench.samples[user].summary.panel_size, list(bench.panels.names.values())) == (5, ["controls"])


def test_measurements_that_another_sample_shares_stay_under_its_name(bench):
    arrays = embryos(5)
    first, *_, twin = take(bench, arrays | {"Twin": arrays["Embryo-1"]}, CELLS)
    bench.removal.remove([first])
    assert "Twin" in bench.panels.members(bench.samples[twin])
    assert found_in(bench.path, {"name": encodings_of("Embryo-1")}) == set()


def test_traces_that_could_not_be_cleared_go_at_the_next_opening(bench, monkeypatch):
    (key,) = take(bench, {"a": array()})
    size = bench.path.stat().st_size

    def no_room():
        raise ProjectError("lab.cghdesk cannot be compacted: the disk is full.")

    monkeypatch.setattr(bench.project._database, "compact", no_room)
    with pytest.raises(ProjectError, match=r"disk is full\. The samples are removed"):
        bench.removal.remove([key])
    bench.close()
    assert bench.path.stat().st_size == size
    Workbench.open(bench.path).close()
    assert bench.path.stat().st_size < size / 2


def test_a_removal_also_finishes_those_that_format_1_left_half_done(tmp_path):
    path = copy_of("format-1-batch.cghdesk", tmp_path)
    with closing(sqlite3.connect(path)) as db, db:  # all that version 0.1.0 did
        for table in ("samples", "probes", "results"):
            db.execute(f"DELETE FROM {table} WHERE id = 1")
    traces = {"name": encodings_of("Embryo-1"), "texts": [b"-4711"]}
    with Workbench.open(path) as bench:
        assert "4711" in bench.history(1)[0].text
        (loss,) = bench.removal.panel_losses([7])
        bench.removal.remove([7])
    assert (loss.members_left, found_in(path, traces)) == (5, set())


def test_the_file_of_a_removed_sample_is_not_named_by_one_that_it_lent_a_channel(bench, tmp_path):
    files = write(tmp_path, {"Patient.txt": agilent(), "Lender.txt": agilent(FeatureExtractor_Barcode="other")})
    pair = pair_channels(ImportItem(files[0]), "cy5", ImportItem(files[1]), "cy3")
    patient, lender = bench.imports.import_files([pair, ImportItem(files[1])]).added
    bench.removal.remove([lender])
    assert found_in(bench.path, {"name": [b"Lender"]}) == set()
    assert bench.samples[patient].source.files == "Patient.txt + a removed sample's array"


def test_a_named_panel_keeps_its_members_from_elsewhere_after_a_rerun_and_a_removal(tmp_path):
    with Workbench.open(copy_of("format-1.cghdesk", tmp_path)) as bench:
        members = bench.panels.members(bench.samples[3])
        rerun(bench, [3])
        assert bench.removal.panel_losses([2]) == []
        bench.removal.remove([2])
        assert bench.panels.members(bench.samples[3]) == members
        assert list(bench.project.all_panel_names().values()) == ["controls"]
