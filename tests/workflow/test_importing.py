"""Planning an import, sample sheets, probe maps, and samples made of two arrays."""

import gzip
import hashlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from cghdesk.engine.simulation import Hybridization, simulate
from cghdesk.formats.arrays import registry
from cghdesk.formats.tables.positions import to_coordinates
from cghdesk.formats.tables.reader import Reader
from cghdesk.formats.tables.reading import Reading, SampleValues, to_float32
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.calls import Direction
from cghdesk.model.errors import Cancelled, ImportCancelled
from cghdesk.model.probes import Channel
from cghdesk.workflow.importing.items import ImportItem, Refused, dye_swap, pair_channels
from cghdesk.workflow.importing.loading import load
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.importing.preview import peek
from tests import arrays
from tests.benchmarks.reading import write_agilent
from tests.formats.readers.samples import (
    GREEN,
    LOG2,
    POSITIONS,
    PROBES,
    RED,
    agilent,
    files,
    imported,
    labels,
    outcomes,
    refusal,
    text,
    write,
)
from tests.projects import array, write_table

SECOND = [(i, name, chrom, at, red + 1, green + 2, 0) for i, name, chrom, at, red, green, _ in PROBES]


@pytest.fixture
def run(tmp_path):
    write(tmp_path, {"a.txt": agilent(), "b.txt": agilent(probes=SECOND[::-1])})
    return tmp_path


def test_importing_loads_no_heavy_library():
    script = "import sys, cghdesk.workflow.importing.loading, cghdesk.workflow.importing.answers\n"
    script += "sys.exit(bool({'numba', 'pandas', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_folder_gives_its_arrays_once_and_nothing_else(run):
    write(run / "more", {"c.TXT.gz": gzip.compress(agilent().encode()), "scan.tif": b"II*\0", "._c.txt": b"\0"})
    assert [sample.name for sample in imported([run, run / "a.txt"])] == ["a", "b", "c"]


class NewFormat(Reader):
    format = "New"
    suffixes = (".new",)
    titles = ("Wo", "Ort", "Wert")

    def read(self, options, progress):
        cells = self.table.read(progress, numbers=[1, 2], texts=[0])
        return Reading(
            source=self.accounted(cells),
            name=cells.text(None),
            coordinates=to_coordinates(cells.text(0), cells.numbers(1)),
            samples=(SampleValues(log2=to_float32(cells.numbers(2))),),
        )


def test_a_new_reader_needs_only_its_line_in_the_registry(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "READERS", (NewFormat, *registry.READERS))
    write(tmp_path, {"a.new": text("Wo Ort Wert", *([chrom, at, log2] for _, _, chrom, at, *_, log2 in PROBES))})
    (sample,) = imported([tmp_path])
    assert sample.probes.source.format == "New"
    assert sample.probes.log2 == pytest.approx(LOG2)


def test_bad_files_cost_no_other(run):
    (run / "empty").mkdir()
    paths = [run / "missing.txt", run / "empty", *write(run, {"notes.txt": "Dear all,\nhello\n"}), run / "a.txt"]
    *bad, good = outcomes(paths)
    assert [outcome.message.split(": ")[0] for outcome in bad] == ["missing.txt", "empty", "notes.txt"]
    assert good.probes.source.checksum == hashlib.sha256((run / "a.txt").read_bytes()).hexdigest()


def test_settings_pass_through_and_wrong_ones_are_named(run):
    settings = {"preset": "tumour", "calling.t2": 0.3}
    assert load(ImportItem(run / "a.txt", "Anna", settings))[0].settings == settings
    assert "import.test_dye must be one of" in refusal([run / "a.txt"], test_dye="blue")


def test_a_stated_genome_must_be_the_file_s(run):
    assert imported([run / "a.txt"], genome="GRCh37")[0].genome == "GRCh37"
    assert imported([run / "a.txt"], genome=str(find_genome("hg19").folder))
    assert "of hg19, not of hg38" in refusal([run / "a.txt"], genome="hg38")


def test_progress_rises_to_one_and_can_cancel(run):
    shares = []
    load(ImportItem(run / "a.txt"), lambda done, step: shares.append(done))
    assert shares == sorted(shares) and shares[-1] == 1

    def cancel(done, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        load(ImportItem(run / "a.txt"), cancel)


def test_threads_read_the_same(run):
    with ThreadPoolExecutor(4) as pool:
        digests = [found[0].probes.digest for found in pool.map(load, plan_import([run]) * 8)]
    assert digests == digests[:2] * 8 and digests[0] != digests[1]


def test_a_sheet_imports_a_run_and_wins_over_the_settings(run):
    sheet = "Run 7\nFile;Name;Test dye;Sex;Reference sex;Preset;Notes\n"
    sheet += 'A.TXT;Anna;Cy3;F;male;Tumor;"one\ntwo"\nC:\\scans\\b.txt;;;;;;\n'
    write(run, {"sheet.csv": sheet})
    first, second = plan_import([run], {"import.test_dye": "cy5", "gc.method": "none"}, "hg19")
    assert (first.path, first.name, first.genome, second.path) == (run / "a.txt", "Anna", "hg19", run / "b.txt")
    assert first.settings == {
        "import.test_dye": "cy3",
        "gc.method": "none",
        "sample.sex": "female",
        "sample.reference_sex": "male",
        "preset": "tumour",
    }
    assert second.settings == {"import.test_dye": "cy5", "gc.method": "none"}


def test_a_wrong_row_of_a_sheet_costs_no_other_and_is_not_imported_without_it(run):
    write(run, {"sheet.csv": "file,name,sex\na.txt,Anna,yes\nc.txt,Carl,m\nb.txt,Bert,m\nb.txt,Bea,f\n"})
    anna, carl, bert, bea = plan_import([run])
    assert anna == Refused("Anna", "sheet.csv, line 2: The sex must be female or male, not 'yes'.")
    assert "c.txt was not found" in carl.message and "already listed in line 4" in bea.message
    assert bert.settings == {"sample.sex": "male"}


def test_a_sheet_names_dye_swaps_and_paired_channels(run):
    sheet = "file,name,dye,dye swap,reference file,reference dye\n"
    sheet += "a.txt,S,cy5,b.txt,,\na.txt,P,cy3,,b.txt,cy5\nb.txt,Q,,,a.txt,\n"
    write(run, {"sheet.csv": sheet})
    swap, pair, wrong = outcomes([run])
    assert (len(swap.probes.design), swap.probes.source.file) == (120, "a.txt + b.txt")
    assert [channel.signal for channel in pair.probes.channels] == [pytest.approx(GREEN), pytest.approx(RED + 1)]
    assert pair.probes.source.usual_test_dye is None
    assert "needs both a dye and a reference dye" in wrong.message


def test_nimblegen_finds_the_other_channel_beside_a_file(tmp_path):
    green, red = write(tmp_path, files()["pair"])
    assert [(item.name, item.partner) for item in plan_import([green])] == [("77", red)]
    write(tmp_path, {"sheet.txt": "file\tname\n77_532.pair\tAnna\n"})
    assert [sample.name for sample in imported([tmp_path])] == ["Anna"]


def test_a_companion_table_is_never_guessed_among_several(tmp_path):
    contents = files()["genepix"]
    plan = plan_import(write(tmp_path, {**contents, "other.tsv": contents["clones.tsv"]}))
    assert "Both clones.tsv and other.tsv" in plan[0].message


def test_a_table_of_another_design_is_no_companion(tmp_path):
    geo = files()["geo series"]
    write(tmp_path / "geo", {"GSE1.txt": geo["GSE1.txt"], "GPL2.txt": geo["GPL1.txt"]})
    write(tmp_path / "pair", {**files()["pair"], "2_HG18_CGH.pos": files()["pos"]["1_HG18_CGH.pos"]})
    for folder in ("geo", "pair"):
        plan = plan_import([tmp_path / folder])
        assert [entry.companions for entry in plan if isinstance(entry, ImportItem)] == [()]


def test_positions_come_from_the_pos_table_before_the_ndf(tmp_path):
    (item,) = plan_import(write(tmp_path, files()["pos"])[::-1])
    assert [path.suffix for path in item.companions] == [".pos", ".ndf"]


def test_a_probe_map_replaces_positions_by_name(run):
    rows = [[name.upper(), chrom, at + 500] for _, name, chrom, at, *_ in PROBES]
    rows += [["P000x", "2", 77], ["P030x", "Y", 88], rows[1]]
    (table,) = write(run / "maps", {"map.tsv": text("probe chrom position", *rows)})
    (sample,) = imported([run / "a.txt"], genome="hg38", probe_map=table)
    assert (sample.probes.design.start + 1 - 500).tolist() == POSITIONS[1:]
    assert (sample.probes.source.build, sample.probes.source.dropped) == ("hg38", {"several positions": 1})
    assert (
        imported([run / "a.txt"], probe_map=table)[0].genome
        == peek(ImportItem(run / "a.txt", probe_map=table)).build
        == ""
    )


@pytest.mark.parametrize("known", [20, 45])
def test_a_probe_map_that_lacks_many_probes_is_not_used_silently(run, known):
    (table,) = write(run, {"map.bed": text(*([f"chr{c}", at - 1, at + 59, n] for _, n, c, at, *_ in PROBES[:known]))})
    if known == 20:
        assert "map.bed knows only 33%" in refusal([run / "a.txt"], probe_map=table)
    else:
        probes = imported([run / "a.txt"], probe_map=table)[0].probes
        assert (labels(probes), (probes.design.start + 1).tolist()) == (["partial probe map"], POSITIONS[:known])


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (agilent(), "same"),
        (agilent(probes=SECOND, Grid_GenomicBuild="hg18"), "a.txt is of hg19, but c.txt is of hg18"),
        (agilent(probes=[(i, name, chrom, at + 1, *v) for i, name, chrom, at, *v in SECOND]), "share 0 of 60 probes"),
        (files()["ratios"]["a.tsv"], "c.txt holds 2 samples"),
    ],
    ids=["one file", "builds", "designs", "a table"],
)
def test_arrays_that_do_not_belong_together_are_refused(run, other, cause):
    first, second = ImportItem(run / "a.txt"), ImportItem(write(run, {"c.txt": other})[0])
    for item in (dye_swap(first, second), pair_channels(first, "cy5", second, "cy5")):
        assert cause in load(item)[0].message


def with_loss(seed, swapped):
    """A simulated array on which the test has lost one copy of chromosome 7, and Cy5 is three times as bright."""
    probes = simulate(arrays.design(6000), find_genome("hg38"), (), Hybridization(), seed)
    test, reference = (channel.signal.copy() for channel in probes.channels)
    test[probes.design.on("chr7")] /= 2
    red, green = (reference, test) if swapped else (test, reference)
    return replace(probes, channels=(Channel(3 * red), Channel(green)))


def test_a_dye_swap_is_one_sample_whose_dye_stays_a_question(tmp_path):
    first, second = (ImportItem(write_agilent(tmp_path / f"{i}.txt", with_loss(i, swapped=i == 1))) for i in (0, 1))

    def analysed(item):
        (sample,) = load(item)
        settings = {key.replace(".", "__"): value for key, value in sample.settings.items()}
        summary = arrays.analyse(sample.probes, find_genome("hg38"), **settings).summary
        calls = [(call.chrom, call.direction) for call in arrays.autosomal(summary.calls)]
        return calls, "dye assumed" in [flag.label for flag in summary.flags], summary

    single, swap = analysed(first), analysed(dye_swap(first, second))
    assert single[:2] == swap[:2] == ([("chr7", Direction.LOSS)], True)
    assert swap[2].probes == pytest.approx(single[2].probes, rel=0.02) and swap[2].dlrs < 0.85 * single[2].dlrs
    green = replace(second, settings={"import.test_dye": "cy3"})
    assert (
        analysed(dye_swap(green, first))[:2]
        == analysed(dye_swap(first, green))[:2]
        == ([("chr7", Direction.LOSS)], False)
    )


def test_a_simulated_file_reads_back(tmp_path):
    written = arrays.simulated(probes=6000)
    probes = load(ImportItem(write_agilent(tmp_path / "a.txt", written)))[0].probes
    assert np.array_equal(probes.design.start, written.design.start) and not labels(probes)
    assert probes.channels[0].signal == pytest.approx(written.channels[0].signal, rel=1e-5, nan_ok=True)


@pytest.mark.parametrize("stored_before", [0, 1, 3])
def test_a_cancelled_import_names_all_that_it_left_out(bench, tmp_path, stored_before):
    names = list("abcdefgh")
    files = [write_table(tmp_path / f"{name}.tsv", {name: array([], seed, 2000)}) for seed, name in enumerate(names)]

    def cancel(done, step):
        if len(bench.samples) >= stored_before:
            raise Cancelled

    with pytest.raises(ImportCancelled) as cancelled:
        bench.imports.import_files(plan_import(files, {"preset": "constitutional"}), cancel, jobs=1)
    assert cancelled.value.left_out
    assert [sample.name for sample in bench.samples.values()] + cancelled.value.left_out == names
