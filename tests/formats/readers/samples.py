"""One small simulated array, written in every format."""

from functools import cache

import numpy as np

from cghdesk.workflow.importing.loading import Imported, ImportItem, Refused, load, plan_import

COUNT = 60
_random = np.random.default_rng(4)
NAMES = [f"P{i:03}x" for i in range(COUNT)]
CHROMS = np.repeat(["1", "7", "X", "Y"], COUNT // 4).tolist()
POSITIONS = np.sort(_random.integers(3_000_000, 50_000_000, (4, COUNT // 4))).ravel().tolist()
GREEN = _random.uniform(300, 4000, COUNT).round(1)
RED = (GREEN * 2 ** _random.normal(0, 0.2, COUNT)).round(1)
LOG2 = np.log2(RED / GREEN).round(4)
SEQUENCE = "ACGTGGCCAT"
PROBES = list(zip(range(COUNT), NAMES, CHROMS, POSITIONS, RED.tolist(), GREEN.tolist(), LOG2.tolist(), strict=True))


def text(*rows):
    """Tab-separated lines. A string is split at its spaces, and a list is a line's cells."""
    return "".join("\t".join(map(str, row.split(" ") if isinstance(row, str) else row)) + "\n" for row in rows)


def agilent(columns="gBGSubSignal rBGSubSignal", values=lambda red, green, log2: (green, red), probes=PROBES, **header):
    header = {"Grid_Name": "012345_D_F_20200101", "Grid_GenomicBuild": "hg19:GRCh37:Feb2009"} | header
    return text(
        "TYPE text text text",
        ["FEPARAMS", *header, "FeatureExtractor_UserName", "FeatureExtractor_ScanFileName"],
        ["DATA", *header.values(), "someone", r"D:\private\scan.tif"],
        "*",
        "TYPE integer float",
        "STATS TotalNumFeatures gNegCtrlSDevBGSubSig rNegCtrlSDevBGSubSig",
        ["DATA", len(probes), 2.5, 3.5],
        "*",
        "TYPE integer integer",
        f"FEATURES FeatureNum Row Col ControlType ProbeName SystematicName Description {columns} gIsSaturated",
        *(
            ["DATA", i + 1, i % 7 + 1, i // 7 + 1, 0, name, f"chr{chrom}:{at:09}-{at + 59:09}", "gene", *values(*v), 0]
            for i, name, chrom, at, *v in probes
        ),
    )


def pair_file(wavelength, sequence="chr{}"):
    return text(
        "# software=NimbleScan designname=1_HG18_CGH imagefile=/private/a.tif",
        "IMAGE_ID GENE_EXPR_OPTION SEQ_ID PROBE_ID POSITION X Y PM MM",
        *(
            [f"77_{wavelength}", "BLOCK1", sequence.format(chrom), name, at, i % 7, i // 7, v[wavelength == 532], 0]
            for i, name, chrom, at, *v in PROBES
        ),
        [f"77_{wavelength}", "RANDOM", "RANDOM_GC40", "R1", 0, 9, 9, 55, 0],
    )


@cache
def files():
    """For each format: its files by name, the one with the values first."""
    platform = text(
        ["#ID = feature number"],
        ["#CHROMOSOMAL_LOCATION = on NCBI Build 36.1"],
        "ID SPOT_ID CONTROL_TYPE CHROMOSOMAL_LOCATION SEQUENCE",
        *([i + 1, name, "FALSE", f"chr{chrom}:{at}-{at + 59}", SEQUENCE] for i, name, chrom, at, *_ in PROBES),
        [99, "BrightCorner", "pos", "", ""],
    )
    return {
        "agilent": {"a.txt": agilent()},
        "ratios": {
            "a.tsv": text("probe chrom position A B", *([n, c, at, v[2], -v[2]] for _, n, c, at, *v in PROBES))
        },
        "channels": {
            "a.tsv": text("chrom start end A.test A.ref", *([c, at, at + 59, *v[:2]] for _, _, c, at, *v in PROBES))
        },
        "genepix": {
            "a.gpr": text(
                "ATF 1.0", "2 12", ['"Type=GenePix Results 3"'], [r'"GalFile=D:\private\bac.gal"'],
                ["Block", "Column", "Row", "Name", "ID", "X", "Y", "F635 Median", "B635 Median", "F532 Median",
                 "B532 Median", "Flags"],
                *([i // 30 + 1, i % 5 + 1, i % 30 // 5 + 1, name, i, i // 30 * 900 + i % 5 * 100, i % 30 // 5 * 100,
                   round(red + 50, 1), 50, round(green + 40, 1), 40, 0] for i, name, _, _, red, green, _ in PROBES),
            ),
            "clones.tsv": text("Clone Chr Position", *([name, chrom, at] for _, name, chrom, at, *_ in PROBES)),
        },
        "bluefuse": {
            "a.xls": text(
                ["Created by BlueFuse"], ["BUILD: 38"], [r"GAL: C:\private\chip.gal"],
                ["ROW", "COL", "BLOCK", "NAME", "ID", "FLAG", "MAN EXCL", "AMPCH1", "AMPCH2", "CHROMOSOME", "POSITION"],
                *([1, i + 1, 1, name, i, "A", "no", green, red, c, at] for i, name, c, at, red, green, _ in PROBES),
            )
        },
        "pair": {"77_532.pair": pair_file(532), "77_635.pair": pair_file(635)},
        "pos": {
            "77_532.pair": pair_file(532, "S00{}"),
            "77_635.pair": pair_file(635, "S00{}"),
            "1_HG18_CGH.pos": text(
                "PROBE_ID SEQ_ID CHROMOSOME POSITION COUNT LENGTH",
                *([name, "S", f"chr{chrom}", at, 1, 60] for _, name, chrom, at, *_ in PROBES),
            ),
            "1_HG18_CGH.ndf": text(
                "CONTAINER SEQ_ID PROBE_SEQUENCE PROBE_ID POSITION",
                *(["BLOCK1", "S", SEQUENCE, name, 1] for name in NAMES),
            ),
        },
        "segmnt": {
            "a_segMNT.txt": text(
                "# designname=1_HG18_CGH", "PROBE_ID CHROMOSOME CHR_POSITION RATIO_CORRECTED",
                *([name, f"chr{chrom}", at, v[2]] for _, name, chrom, at, *v in PROBES),
            )
        },
        "sproc": {
            "a.txt": text(
                "Clone Chromosome Position Bad_P Log2Rat KB_POSITION",
                *([name, chrom, i + 1, 0, v[2], at / 1000] for i, name, chrom, at, *v in PROBES),
                ["SprocInfo  NUnique 60"],
            )
        },
        "geo sample": {
            "GSM1.txt": text(
                ["#ID_REF = "], ["#VALUE = normalized log10 ratio (test/reference)"], "ID_REF VALUE",
                *([i + 1, round(v[-1] / np.log2(10), 7)] for i, *v in PROBES), [99, 0.5],
            ),
            "GPL1.txt": platform,
        },
        "geo series": {
            "GSE1.txt": text(
                ["!Series_platform_id", '"GPL1"'],
                ["!Sample_data_processing", '"log2 (test/ref)"', '"log2 (test/ref)"'],
                "!series_matrix_table_begin", '"ID_REF" "GSM1" "GSM2"',
                *([i + 1, v[-1], -v[-1]] for i, *v in PROBES), "!series_matrix_table_end",
            ),
            "GPL1.txt": platform,
        },
        "cnr": {
            "a.cnr": text(
                "chromosome start end gene log2 depth weight",
                *([f"chr{chrom}", at - 1, at + 59, "G", v[2], 3.5, 0.9] for _, _, chrom, at, *v in PROBES),
            )
        },
        "cn": {
            "a.cn": text("SNP Chromosome PhysicalPosition A", *([n, c, at - 1, v[2]] for _, n, c, at, *v in PROBES))
        },
        "tcga": {
            "a.txt": text(
                ["Hybridization Ref", "", "", "A"], "ProbeID Chr Pos signal:Log2",
                *([name, chrom, f"{at} ", f"{v[2]} "] for _, name, chrom, at, *v in PROBES),
            )
        },
    }  # fmt: skip


def write(folder, contents):
    folder.mkdir(exist_ok=True)
    for name, content in contents.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [folder / name for name in contents]


def outcomes(paths, genome="", probe_map=None, **settings):
    """Settings of the import are written `value_scale="ratio"`."""
    plan = plan_import(paths, {f"import.{key}": value for key, value in settings.items()}, genome, probe_map)
    return [outcome for entry in plan for outcome in (load(entry) if isinstance(entry, ImportItem) else [entry])]


def imported(paths, **how):
    found = outcomes(paths, **how)
    assert found and all(isinstance(outcome, Imported) for outcome in found), found
    return found


def refusal(paths, **how):
    (outcome,) = outcomes(paths, **how)
    assert isinstance(outcome, Refused)
    return outcome.message


def labels(probes):
    return [flag.label for flag in probes.source.flags]


def log2_of(probes):
    return probes.log2 if probes.channels is None else np.log2(probes.channels[0].signal / probes.channels[1].signal)
