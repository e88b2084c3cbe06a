"""Each format's own rules, on one simulated array."""

import numpy as np
import pytest

from cghdesk.formats.arrays.registry import open_reader
from cghdesk.formats.tables.reader import ReadOptions
from cghdesk.model.progress import silent
from cghdesk.workflow.importing.items import ImportItem, pair_channels
from cghdesk.workflow.importing.loading import load
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.importing.preview import peek
from tests.formats.readers import samples
from tests.formats.readers.samples import LOG2, POSITIONS, PROBES, agilent, files, imported, labels, refusal, write
from tests.shared import shared


@pytest.mark.parametrize("kind", files())
def test_every_format_gives_the_same_ratios_at_the_same_places(tmp_path, kind):
    probes = imported(write(tmp_path, files()[kind]))[0].probes
    assert probes.design.chromosomes == ("chr1", "chr7", "chrX", "chrY")
    assert (probes.design.start + 1).tolist() == POSITIONS
    assert samples.log2_of(probes) == pytest.approx(LOG2, abs=1e-4)
    assert samples.log2_of(probes).dtype == np.float32
    assert not labels(probes)
    assert "private" not in repr(probes.source) and "someone" not in repr(probes.source)


@pytest.mark.parametrize(
    ("kind", "dye", "build"),
    [
        ("agilent", "cy5", "hg19"),
        ("genepix", "cy5", ""),
        ("bluefuse", "cy3", ""),
        ("pair", "cy3", "hg18"),
        ("pos", "cy3", "hg18"),
        ("segmnt", None, "hg18"),
        ("geo series", None, "hg18"),
        ("channels", None, ""),
    ],
)
def test_the_head_tells_the_dye_and_the_build(tmp_path, kind, dye, build):
    (item,) = plan_import(write(tmp_path, files()[kind]))
    preview, sample = peek(item), load(item)[0]
    assert (preview.usual_test_dye, preview.build, preview.needs_positions) == (dye, build, False)
    assert (sample.probes.source.usual_test_dye, sample.genome) == (dye, build)


@pytest.mark.parametrize(
    ("columns", "values"),
    [
        ("gProcessedSignal rProcessedSignal gBGSubSignal rBGSubSignal LogRatio", lambda r, g, m: (1, 1, g, r, 0)),
        (
            "gProcessedSignal rProcessedSignal gMedianSignal rMedianSignal gBGMedianSignal rBGMedianSignal",
            lambda r, g, m: (1, 1, g + 30, r + 900, 30, 900),
        ),
        ("LogRatio gProcessedSignal rProcessedSignal", lambda r, g, m: (0, g, r)),
        ("LogRatio", lambda r, g, m: (f"{np.log10(r / g):.9e}",)),
    ],
)
def test_agilent_takes_the_rawest_signal_that_it_has(tmp_path, columns, values):
    probes = imported(write(tmp_path, {"a.txt": agilent(columns, values)}))[0].probes
    assert samples.log2_of(probes) == pytest.approx(LOG2, abs=1e-4)
    assert probes.source.usual_test_dye == "cy5"


def test_a_one_colour_scan_is_refused(tmp_path):
    assert "one-colour" in refusal(write(tmp_path, {"a.txt": agilent("gBGSubSignal", lambda r, g, m: (g,))}))


def test_agilent_leaves_out_controls_snp_probes_and_unmapped_ones(tmp_path):
    lines = agilent().splitlines()
    lines[10] = lines[10].replace("\t0\tP000x", "\t-1\tP000x")
    lines[11] = lines[11].replace("P001x", "A_20_P0001")
    lines[12] = lines[12].replace("chr1:", "chr1_random:")
    lines[13] = lines[13][:-1] + "1"
    probes = imported(write(tmp_path, {"a.txt": "\n".join(lines)}))[0].probes
    assert probes.source.dropped == {"control": 1, "SNP probe": 1, "unmapped": 1}
    assert probes.design.name[probes.flagged].tolist() == [b"P003x"]
    assert labels(probes) == ["SNP probes not analysed"]


def test_agilent_sequences_give_the_probes_gc(tmp_path):
    file = agilent("gBGSubSignal rBGSubSignal Sequence", lambda r, g, m: (g, r, "GGCAT"))
    assert imported(write(tmp_path, {"a.txt": file}))[0].probes.design.probe_gc == pytest.approx(0.6)


def test_a_custom_design_s_name_is_no_build(tmp_path):
    assert imported(write(tmp_path, {"a.txt": agilent(Grid_GenomicBuild="PGD_design_v2")}))[0].genome == ""


@pytest.mark.parametrize(
    "change",
    [
        lambda file: file.replace("\n", "\r\r\n"),
        lambda file: file.replace("Grid_Name\t", "Grid_Name\r\t").replace("*\n", "*\r\n\r\n"),
        lambda file: file.replace("\tgene\t", "\t\"5' end #2\t", 1).replace("\tgene\t", '\t3" end\t', 3),
        lambda file: file.replace("\n", "\t\t\t\t\n"),
    ],
    ids=["CR CR LF", "stray returns in the header", "quotes and # in descriptions", "padded by a spreadsheet"],
)
def test_agilent_loses_no_row(tmp_path, change):
    clean, changed = imported(write(tmp_path, {"a.txt": agilent(), "b.txt": change(agilent())}))
    assert (changed.probes.digest, changed.genome, labels(changed.probes)) == (clean.probes.digest, "hg19", [])


def test_a_feature_extraction_file_cut_anywhere_is_never_taken_for_whole(tmp_path):
    file = agilent()
    for end in range(20, len(file) - 3, 37):
        (outcome,) = samples.outcomes(write(tmp_path, {"a.txt": file[:end]}))
        if hasattr(outcome, "probes"):
            (flag,) = outcome.probes.source.flags
            assert flag.label == "incomplete file"
            assert f"holds {len(outcome.probes.design)} features, but its header counts 60" in flag.detail
        else:
            assert end < file.index("P001x")


@pytest.mark.parametrize("kind", ["sproc", "geo series"])
def test_a_missing_last_line_marks_a_file_as_incomplete(tmp_path, kind):
    (name, file), *others = files()[kind].items()
    paths = write(tmp_path, {name: "".join(file.splitlines(keepends=True)[:-5]), **dict(others)})
    assert labels(imported(paths)[0].probes) == ["incomplete file"]


def test_two_feature_extraction_files_in_one_are_refused(tmp_path):
    assert "Line 71" in refusal(write(tmp_path, {"a.txt": agilent() + agilent()}))


def test_spots_at_one_position_are_kept_as_replicates_whatever_their_names(tmp_path):
    first = PROBES[0]
    probes = [*PROBES, (60, *first[1:4], 500.0, 400.0, 0), (61, "other", *first[2:])]
    design = imported(write(tmp_path, {"a.txt": agilent(probes=probes)}))[0].probes.design
    assert (len(design), design.probe[:4].tolist()) == (62, [0, 0, 0, 1])


def test_genepix_flags_and_slide(tmp_path):
    contents = dict(files()["genepix"])
    contents["a.gpr"] = contents["a.gpr"].replace("\t40\t0\n", "\t40\t-50\n", 1).replace("\t40\t0\n", "\t40\t100\n", 1)
    probes = imported(write(tmp_path, contents))[0].probes
    assert np.flatnonzero(probes.flagged).tolist() == [0]
    assert (probes.design.column.max(), probes.design.row.max(), probes.design.block.max()) == (10, 6, 2)
    assert peek(ImportItem(tmp_path / "a.gpr")).needs_positions


def test_bluefuse_rejects_d_and_e_and_excluded_spots(tmp_path):
    file = files()["bluefuse"]["a.xls"]
    for marks in ("E\tno", "C\tno", "A\tyes"):
        file = file.replace("\tA\tno", f"\t{marks}", 1)
    assert np.flatnonzero(imported(write(tmp_path, {"a.xls": file}))[0].probes.flagged).tolist() == [0, 2]


def test_nimblegen_channels_are_joined_on_the_probe(tmp_path):
    contents = dict(files()["pos"])
    clean = imported(write(tmp_path / "clean", contents))[0].probes
    lines = contents["77_635.pair"].splitlines(keepends=True)
    contents["77_635.pair"] = "".join(lines[:2] + lines[:1:-1])
    probes = imported(write(tmp_path / "reversed", contents)[::-1])[0].probes
    assert (probes.digest, probes.source.dropped) == (clean.digest, {"control": 1})
    assert probes.design.probe_gc == pytest.approx(0.6)


def test_nimblegen_positions_along_an_opaque_sequence_are_not_genomic(tmp_path):
    assert "no positions" in refusal(write(tmp_path, files()["pos"])[:2])


def test_real_nimblegen_files():
    def read(name):
        return open_reader(shared(f"data/{name}"), ReadOptions()).read(ReadOptions(), silent)

    pair = read("PyCGH/test_nimblegen.pair.gz")
    assert (len(pair.name), int(pair.left_out["control"].sum()), pair.dye, pair.source.build) == (
        24466,
        33,
        "cy3",
        "hg17",
    )
    assert (pair.coordinates.start[0], pair.samples[0].channels[0].signal[0]) == pytest.approx((53156, 3375.22))
    design = read("caArray/090210_HG18_WG_CGH_v3.1_HX3-short.ndf.gz")
    assert (len(design.name), design.source.build, design.coordinates.chromosome[0]) == (4999, "hg18", b"chr20")
    assert (design.coordinates.start[0], design.probe_gc[0]) == pytest.approx((45992975, 24 / 60))
    platform = read("PyCGH/test_geogpl.txt.gz")
    assert (len(platform.name), platform.source.build, platform.name[2]) == (30, "hg17", b"A_14_P122148")
    assert (platform.coordinates.start[2], platform.wanted[:3].tolist()) == (175483689, [False, False, True])
    # These two do not name their wavelengths, so they are paired by hand.
    first, second = plan_import([shared("data/Ringo")])
    (sample,) = load(pair_channels(first, "cy5", second, "cy3"))
    row = sample.probes.design.name.tolist().index(b"SUZ100P0000021781")
    assert (len(sample.probes.design), sample.probes.design.start[row]) == (991, 107918426)
    assert [channel.signal[row] for channel in sample.probes.channels] == pytest.approx([1149.33, 613.22])


def test_igv_counts_from_one_when_it_says_so(tmp_path):
    design = imported(write(tmp_path, {"a.cn": "#coords=1\n" + files()["cn"]["a.cn"]}))[0].probes.design
    assert design.start[0] == POSITIONS[0] - 2
