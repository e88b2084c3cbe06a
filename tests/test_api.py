import gc
import re
import subprocess
import sys
import tempfile

import pandas as pd
import pytest

import cghdesk
from cghdesk.locations import resource
from cghdesk.workflow.workbench import Workbench
from tests.projects import AWKWARD, array, write_table
from tests.test_cli import run as command

FILES = {
    "samples": "samples.tsv",
    "calls": "calls.tsv",
    "possible": "possible.tsv",
    "candidates": "candidates.tsv",
    "segments": "segments.seg",
}


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "run.tsv", {"case": array(), "normal": array([], 1)})


@pytest.fixture(autouse=True)
def temporary_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_the_frames_are_the_commands_files(table, tmp_path):
    files = [table, tmp_path / "missing.tsv"]
    out = tmp_path / "out"
    assert command("analyze", *files, "--out", out, "--genome", "hg19", "--probes", "--set", "calling.t2=0.35") == 1
    analysed = cghdesk.analyze(files, genome="hg19", settings={"calling.t2": 0.35})
    with analysed, cghdesk.open_project(out / "analysis.cghdesk") as opened:
        for run in (analysed, opened):
            for name, file in FILES.items():
                assert (
                    getattr(run, name).to_csv(sep="\t", index=False).split("\n")[0]
                    == (out / file).read_text().split("\n")[0]
                )
            for name in ("samples", "calls"):
                assert getattr(run, name).to_csv(sep="\t", index=False) == (out / FILES[name]).read_text()
            pd.testing.assert_frame_equal(run.segments, pd.read_csv(out / "segments.seg", sep="\t"))
            written = pd.read_csv(out / "probes" / "case.tsv", sep="\t", keep_default_na=False)
            pd.testing.assert_frame_equal(run.probes("case"), written, check_dtype=False, atol=6e-5)
        assert list(analysed.samples.verdict) == ["abnormal", "normal", "no_result"]


def test_a_project_gives_its_edited_calls_while_it_is_open(table, tmp_path):
    with cghdesk.analyze(str(table), "tumour", "hg19") as run:
        run.save(tmp_path / "run.cghdesk")
        with pytest.raises(cghdesk.CghError, match="already there"):
            run.save(tmp_path / "run.cghdesk")
        with pytest.raises(cghdesk.CghError, match="was imported"):
            run.save(table, overwrite=True)
    with Workbench.open(tmp_path / "run.cghdesk") as bench:
        assert bench.samples[1].settings["preset"] == "tumour"
        bench.review.reject(1, bench.samples[1].findings[:1])
        with cghdesk.open_project(str(bench.path)) as run:
            assert list(run.calls.chrom) == ["chr22"]


def test_text_stays_as_it_is_and_empty_frames_keep_their_types(tmp_path):
    with cghdesk.analyze(write_table(tmp_path / "run.tsv", {AWKWARD: array([]), "007": array([], 1)})) as run:
        assert list(run.samples["sample"]) == [AWKWARD, "007"]
        assert run.calls.empty
        assert (run.calls.start.dtype, run.calls.log2.dtype) == ("int64", "float64")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"preset": "blood"}, "must be one of"),
        ({"settings": {"calling.tt2": 1}}, "Did you mean"),
        ({"genome": "no/such/folder"}, "not a genome pack"),
        ({"jobs": 0}, "at least 1"),
        ({"files": []}, "no file"),
    ],
)
def test_a_wrong_call_raises_and_names_its_cause(table, arguments, cause):
    with pytest.raises(cghdesk.CghError, match=cause):
        cghdesk.analyze(**{"files": [table]} | arguments)


def test_probes_that_are_not_there_are_an_error(table, tmp_path):
    run = cghdesk.analyze([table, tmp_path / "missing.tsv"])
    for name, cause in (("nobody", "no sample called"), ("missing", "has no result")):
        with pytest.raises(cghdesk.CghError, match=cause):
            run.probes(name)
    run.close()
    assert len(run.calls) == 2
    with pytest.raises(cghdesk.CghError, match="has been closed"):
        run.probes("case")


def test_no_file_is_left_behind(table, temporary_folder):
    run = cghdesk.analyze(table)
    assert list(temporary_folder.iterdir())
    del run
    gc.collect()
    assert not list(temporary_folder.iterdir())


def test_the_manuals_examples_run_without_qt(table, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", resource("manual", "python.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "run42").mkdir()
    write_table(tmp_path / "run42" / "slide.tsv", {"Proband": array()})
    code = "import sys; sys.modules['PySide6'] = None\n" + "\n".join(examples)
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stderr, done.returncode) == ("", 0)
    assert "chr22" in done.stdout
