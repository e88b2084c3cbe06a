import shutil
import subprocess
import sys

import pytest

from cghdesk.cli import main
from cghdesk.engine.pipeline import Pipeline
from cghdesk.engine.simulation import Planted
from cghdesk.workflow.workbench import Workbench
from tests.formats.readers.genomes import as_log10, genome_rows, ratio_table
from tests.projects import AWKWARD, array, cell, rows, write_table
from tests.shared import shared


def run(*arguments):
    try:
        return main(list(map(str, arguments)))
    except SystemExit as exit:
        return exit.code


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "run.tsv", {"case": array(), "normal": array([], 1)})


def test_analyze_writes_the_contracts_files(table, tmp_path):
    out = tmp_path / "new" / "out"
    assert run("analyze", table, "--out", out, "--genome", "hg19", "--probes") == 0
    assert sorted(str(path.relative_to(out).as_posix()) for path in out.rglob("*.*")) == [
        "analysis.cghdesk", "calls.tsv", "candidates.tsv", "possible.tsv", "probes/case.tsv", "probes/normal.tsv",
        "samples.tsv", "segments.seg",
    ]  # fmt: skip
    gain, loss = rows(out / "calls.tsv")
    assert list(gain)[:8] == ["sample", "chrom", "start", "end", "type", "probes", "log2", "p_snr"]
    assert [(call["sample"], call["chrom"], call["type"]) for call in (gain, loss)] == [
        ("case", "chr7", "gain"),
        ("case", "chr22", "loss"),
    ]
    inside = [
        p
        for p in rows(out / "probes/case.tsv")
        if p["chrom"] == "chr22" and int(loss["start"]) <= int(p["position"]) <= int(loss["end"])
    ]
    assert (inside[0]["position"], inside[-1]["position"], str(len(inside))) == (
        loss["start"],
        loss["end"],
        loss["probes"],
    )
    case, normal = rows(out / "samples.tsv")
    assert list(case)[:10] == ["sample", "status", "probes", "dlrs", "hurst", "sex", "qc", "flags", "iscn", "message"]
    assert case["iscn"].startswith("arr[GRCh37] 7")
    assert (normal["status"], normal["qc"], normal["iscn"][:5]) == ("analysed", "pass", "arr (")
    assert list(case)[20:24] == ["verdict", "response", "identifier", "conclusion"]
    assert (case["verdict"], normal["verdict"]) == ("abnormal", "normal")


def test_any_order_and_thread_count_give_identical_calls(tmp_path):
    files = [write_table(tmp_path / f"{n}.tsv", {f"cell{n}": cell(seed=n)}) for n in range(5)]
    options = ("--preset", "single-cell", "--genome", "hg19")
    assert run("analyze", *files, "--out", tmp_path / "a", "--jobs", 1, *options) == 0
    assert run("analyze", *files[::-1], "--out", tmp_path / "b", "--jobs", 3, *options) == 0
    for name in ("calls.tsv", "segments.seg", "samples.tsv"):
        first, second = (sorted((tmp_path / out / name).read_text().splitlines()) for out in "ab")
        assert first == second


def test_a_bad_file_is_named_and_costs_no_other_sample(table, tmp_path, capsys):
    (tmp_path / "empty.txt").write_text("")
    (tmp_path / "thin.tsv").write_text("chrom\tposition\tthin\n1\t100\t0.1\n1\t200\t0.2\n")
    files = [tmp_path / name for name in ("empty.txt", "missing.txt", "thin.tsv")]
    assert run("analyze", *files, table, "--out", tmp_path / "out") == 1
    samples = rows(tmp_path / "out" / "samples.tsv")
    assert [sample["status"] for sample in samples] == ["failed"] * 3 + ["analysed"] * 2
    assert all(file.name in sample["message"] for file, sample in zip(files, samples, strict=False))
    assert len(rows(tmp_path / "out" / "calls.tsv")) == 2
    assert "Traceback" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "calling.method=magic"], "must be one of"),
        (["--set", "segmentation.metod=cbs"], "Did you mean segmentation.method"),
        (["--set", "gc.method"], "SECTION.KEY=VALUE"),
        (["--preset", "blood"], "preset must be one of"),
        (["--jobs", "0"], "at least 1"),
        (["--genome", "no/such/folder"], "not a genome pack"),
    ],
)
def test_a_wrong_call_exits_2_and_writes_nothing(table, tmp_path, capsys, options, cause):
    assert run("analyze", table, "--out", tmp_path / "out", *options) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("genome", [[], ["--genome", "hg17"]])
def test_no_other_build_is_assumed(table, tmp_path, genome):
    assert run("analyze", table, "--out", tmp_path, *genome) == 0
    assert all("no genome" in sample["flags"] and not sample["iscn"] for sample in rows(tmp_path / "samples.tsv"))
    assert [call["bands"] + call["genes"] for call in rows(tmp_path / "calls.tsv")] == ["", ""]


def test_the_real_agilent_files_are_analysed_with_the_dye_flagged(tmp_path):
    names = (
        "PyCGH/test_agilent.txt.gz",
        "rCGH/Agilent4x180K.txt.bz2",
        "cghMCR/sample1.agi.gz",
        "cghMCR/sample2.agi.gz",
    )
    assert run("analyze", *(shared(f"data/{name}") for name in names), "--out", tmp_path) == 0
    samples = rows(tmp_path / "samples.tsv")
    assert [sample["genome"] for sample in samples] == ["hg18", "hg19", "", ""]
    assert all("dye assumed" in row["flags"] for row in samples + rows(tmp_path / "calls.tsv"))


def test_coriell_from_its_file(tmp_path):
    file = shared("data/GLAD/snijders_log2.tsv.gz")
    assert run("analyze", file, "--out", tmp_path, "--set", "import.position_unit=kb") == 0
    assert len(rows(tmp_path / "samples.tsv")) == 15
    calls = [(c["chrom"], c["type"]) for c in rows(tmp_path / "calls.tsv") if c["sample"] == "GM13330"]
    assert calls == [("chr1", "gain"), ("chr4", "loss")]


def test_a_genome_folder_gives_bands_even_after_it_has_moved(tmp_path):
    pack = shutil.copytree(shared("genomes/hg19"), tmp_path / "pack")
    table = write_table(tmp_path / "run.tsv", {"case": array()})
    assert run("analyze", table, "--out", tmp_path, "--genome", pack) == 0
    assert "22q11.2" in rows(tmp_path / "calls.tsv")[1]["syndromes"]
    shutil.rmtree(pack)
    assert run("export", tmp_path / "analysis.cghdesk", "--out", tmp_path / "later") == 0
    assert rows(tmp_path / "later" / "calls.tsv")[1]["bands"].startswith("22q11")


def test_a_second_run_never_destroys_an_analysts_work(table, tmp_path):
    out = tmp_path / "out"
    for _ in range(2):
        assert run("analyze", table, "--out", out) == 0
    assert len(list(out.glob("*.cghdesk"))) == 1
    with Workbench.open(out / "analysis.cghdesk") as bench:
        bench.review.reject(1, bench.samples[1].findings)
        assert run("analyze", table, "--out", out) == 1
    assert run("analyze", table, "--out", out) == 0
    with Workbench.open(out / "analysis-earlier.cghdesk") as bench:
        assert bench.samples[1].edits


def test_an_input_is_never_written_over(table, tmp_path):
    sheet = tmp_path / "samples.tsv"
    sheet.write_text("file\tname\nrun.tsv\tfamily\n")
    assert run("analyze", sheet, "--out", tmp_path) == 2
    assert run("analyze", tmp_path, "--out", tmp_path) == 2
    assert sheet.read_text().startswith("file")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_no_text_is_analysed(tmp_path):
    table = write_table(tmp_path / "M\udcfcller.tsv", {"case": array()})
    assert run("analyze", table, tmp_path / "J\udcfcrgen.txt", "--out", tmp_path / "out") == 1
    assert [row["status"] for row in rows(tmp_path / "out" / "samples.tsv")] == ["analysed", "failed"]


def test_export_writes_the_edited_calls_inside_its_folder(tmp_path):
    table = write_table(tmp_path / "run.tsv", {AWKWARD: array(), "b": array(seed=1)})
    assert run("analyze", table, "--out", tmp_path / "run", "--genome", "hg19") == 0
    path, out = tmp_path / "run" / "analysis.cghdesk", tmp_path / "deep" / "out"
    formats = [f"--format={name}" for name in ("tsv", "csv", "xlsx", "seg", "bed", "bedgraph", "vcf", "probes")]
    with Workbench.open(path) as bench:
        bench.review.reject(2, bench.samples[2].findings[:1])
        assert run("export", path, "--out", out, *formats) == 0
    assert [(call["sample"], call["chrom"]) for call in rows(out / "calls.tsv")] == [
        (f"'{AWKWARD}", "chr7"), (f"'{AWKWARD}", "chr22"), ("b", "chr22"),
    ]  # fmt: skip
    assert len(list(out.glob("*.vcf"))) == len(list(out.glob("probes/*"))) == 2
    assert list(out.parent.iterdir()) == [out]
    assert run("export", path, "--out", out, "--sample", "nobody") == 2
    assert run("export", table, "--out", out) == 1


def test_a_panel_from_the_command_line(tmp_path):
    options = ("--preset", "single-cell", "--genome", "hg19")
    controls = write_table(tmp_path / "controls.tsv", {f"c{n}": cell(seed=n) for n in range(5)})
    assert run("analyze", controls, "--out", tmp_path, *options) == 0
    assert run("panel", tmp_path / "analysis.cghdesk", "--out", tmp_path / "p.cghpanel") == 0
    one = write_table(tmp_path / "one.tsv", {"one": cell(seed=9)})
    assert run("analyze", one, "--out", tmp_path, *options, "--set", f"recurrent.panel={tmp_path / 'p.cghpanel'}") == 0
    assert "recurrent" not in rows(tmp_path / "samples.tsv")[0]["flags"]


def test_analyze_needs_no_qt(table, tmp_path):
    code = "import sys; sys.modules['PySide6'] = None; from cghdesk.cli import main; sys.exit(main())"
    assert subprocess.run([sys.executable, "-c", code, "analyze", table, "--out", tmp_path]).returncode == 0


def test_what_is_open_for_review_is_in_its_own_table_and_is_not_normal(tmp_path):
    faint = array([Planted("chr12", 0, 133_851_895, 3, 0.085)], 4, 30_000)
    assert (
        run("analyze", write_table(tmp_path / "run.tsv", {"faint": faint}), "--out", tmp_path, "--genome", "hg19") == 0
    )
    (possible,) = rows(tmp_path / "possible.tsv")
    (sample,) = rows(tmp_path / "samples.tsv")
    assert list(possible) == [*(tmp_path / "calls.tsv").read_text().split(), "reason"]
    assert (possible["chrom"], possible["type"], possible["reason"]) == ("chr12", "gain", "under the least height")
    assert (sample["verdict"], sample["iscn"]) == ("review", "")
    assert sample["outcome"] == "No call; 1 possible change for review"


def test_every_command_works_without_a_console(table, tmp_path, monkeypatch):
    out = tmp_path / "out"
    commands = {
        ("analyze", table, "--out", out): 0,
        ("export", out / "analysis.cghdesk", "--out", tmp_path / "lims"): 0,
        ("panel", out / "analysis.cghdesk", "--out", tmp_path / "too few.cghpanel"): 1,
        ("settings",): 0,
        ("--version",): 0,
        ("analyze",): 2,
    }
    for command, status in commands.items():
        monkeypatch.setattr(sys, "stdout", None)
        monkeypatch.setattr(sys, "stderr", None)
        assert run(*command) == status
    assert len(rows(tmp_path / "lims" / "calls.tsv")) == 2


def test_a_fault_is_logged_and_not_printed(table, tmp_path, user_home, monkeypatch, capsys):
    monkeypatch.setattr(Pipeline, "run", lambda *_: 1 / 0)
    assert run("analyze", table, "--out", tmp_path / "out") == 1
    assert "Traceback" not in capsys.readouterr().err
    assert "ZeroDivisionError" in (user_home / "cghdesk.log").read_text()


def test_a_project_and_its_folder_given_in_the_wrong_place_are_named(table, tmp_path, capsys):
    assert run("analyze", table, "--out", tmp_path / "out") == 0
    assert run("export", tmp_path / "out", "--out", tmp_path / "lims") == 1
    assert run("analyze", tmp_path / "out" / "analysis.cghdesk", "--out", tmp_path / "again") == 2
    said = capsys.readouterr().err
    assert "out is a folder. Name the .cghdesk file in it." in said
    assert "analysis.cghdesk is a project, not an array." in said


def test_a_guess_holds_the_sample_and_the_command_names_its_option(tmp_path, capsys):
    file = tmp_path / "a.tsv"
    file.write_text(ratio_table(genome_rows(), "LogRatio", as_log10))
    assert run("analyze", file, "--out", tmp_path / "out", "--genome", "hg19") == 0
    assert "(import.value_scale)" in capsys.readouterr().err
    assert rows(tmp_path / "out/samples.tsv")[0]["qc"] == "review"
    run("analyze", file, "--out", tmp_path / "out", "--genome", "hg19", "--set", "import.value_scale=log10")
    assert "import.value_scale" not in capsys.readouterr().err
    assert rows(tmp_path / "out/samples.tsv")[0]["qc"] == "pass"
