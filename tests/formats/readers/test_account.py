"""Every row, column, value and sample is used or counted, and every fact has its basis."""

import pytest

from cghdesk.interpretation.import_account import account_lines, signal_text
from cghdesk.model.account import Basis, Part, Topic
from cghdesk.workflow.importing.items import ImportItem, dye_swap
from cghdesk.workflow.importing.loading import load
from tests.formats.readers.samples import (
    COUNT,
    PROBES,
    agilent,
    files,
    imported,
    outcomes,
    probe_report,
    refusal,
    write,
)
from tests.formats.readers.test_saved_again import table, with_column
from tests.shared import shared


def assert_rows_add_up(probes):
    source = probes.source
    own = source.account.tables[0]
    assert own.rows == len(probes.design) + sum(source.dropped.values()) + sum(own.rows_left_out.values())
    assert source.account.spots == len(probes.design)


@pytest.mark.parametrize("kind", files())
def test_a_clean_file_has_every_fact_and_no_doubt_but_the_dye(tmp_path, kind):
    probes = imported(write(tmp_path, files()[kind]))[0].probes
    facts = {fact.topic: fact for fact in probes.source.account.facts}
    orientation = Topic.DYE if probes.source.usual_test_dye else Topic.DIRECTION
    assert set(facts) >= {Topic.SIGNAL, Topic.UNIT, Topic.BUILD, Topic.SPECIES, orientation}
    assert (Topic.SCALE in facts) == (probes.log2 is not None)
    assert {topic for topic, fact in facts.items() if fact.in_doubt} <= {Topic.DYE}
    assert_rows_add_up(probes)


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        (["PyCGH/test_agilent.txt.gz"], 4460),
        (["snapCGH/10Mbslide28.gpr.gz", "snapCGH/cloneinfo.txt.gz"], 1760),
        (["aCGH/sprocCR40.txt.gz"], 2464),
        (["CGHnormaliter/Leukemia.txt.gz"], 30180),
    ],
)
def test_the_rows_of_real_files_add_up(names, rows):
    probes = imported([shared(f"data/{name}") for name in names])[0].probes
    assert probes.source.account.tables[0].rows == rows
    assert_rows_add_up(probes)


def test_all_that_is_left_out_of_a_table_is_counted(tmp_path):
    file = with_column(
        "Smith", lambda i: "failed", table(value=lambda m: {PROBES[1][-1]: "NA", PROBES[2][-1]: 1e9}.get(m, m))
    )
    file = with_column("gene", lambda i: "G", with_column("Jones", lambda i: "NA", file))
    file += "# checked\nG\tNA\tfailed\tM\tchrM\t5\t0.1\nG\tNA\tfailed\tcut\t1"
    _, sample = outcomes(write(tmp_path, {"a.tsv": file}), genome="hg19")
    assert {line.title: line.text for line in account_lines(sample.probes.source, "auto", invert=False)} == {
        "Signal": "column 7. Read from the titles.",
        "Scale": "log2. Guessed: the custom for tables.",
        "Direction": "test/reference. Guessed: the custom for tables.",
        "Position unit": "bp. Guessed: the size of the positions.",
        "Build": "hg19. Stated.",
        "Species": "human. Read from the build.",
        "Rows": "60 spots from 63 rows. Left out: 1 comment, 1 cut short, 1 unmapped.",
        "Values": "58 read. Left out: 1 missing, 1 too extreme.",
        "Samples": "2 in the file. 1 could not be read.",
        "Columns": "5 of 7 used. Annotation: column 1. Not taken for a sample: column 3.",
    }


@pytest.mark.parametrize(
    ("columns", "values", "signal"),
    [
        ("gBGSubSignal rBGSubSignal", lambda red, green, log2: (green, red), "rBGSubSignal and gBGSubSignal"),
        (
            "gProcessedSignal rProcessedSignal",
            lambda red, green, log2: (green, red),
            "rProcessedSignal and gProcessedSignal",
        ),
        ("LogRatio", lambda red, green, log2: (log2 / 3.32,), "LogRatio (log10)"),
    ],
)
def test_an_agilent_file_keeps_which_signal_was_used(tmp_path, columns, values, signal):
    source = imported(write(tmp_path, {"a.txt": agilent(columns, values)}))[0].probes.source
    assert signal_text(source) == signal
    assert [column.title for column in source.account.tables[0].unused_columns] == [
        "FEATURES",
        "FeatureNum",
        "Description",
    ]


def test_a_dye_or_a_direction_that_is_set_later_counts_as_stated(tmp_path):
    array, ratios = (
        imported(write(tmp_path, files()[kind]))[0].probes.source.account for kind in ("agilent", "ratios")
    )
    assert array.fact(Topic.DYE).basis is Basis.GUESSED
    dye = array.as_set("cy3", invert=False).fact(Topic.DYE)
    direction = ratios.as_set("auto", invert=True).fact(Topic.DIRECTION)
    assert (dye.value, dye.basis, direction.value, direction.basis) == ("cy3", "stated", "reference/test", "stated")


def test_every_file_of_a_sample_is_accounted_for(tmp_path):
    clones = "Clone\tChr\tPosition\n" + "".join(f"{name}\t{chrom}\t{at}\n" for _, name, chrom, at, *_ in PROBES[2:])
    contents = files()["genepix"] | {"clones.tsv": clones + "other\t1\t5\n"}
    source = imported(write(tmp_path, contents))[0].probes.source
    assert source.dropped == {"not in the table of positions": 2}
    assert [(table.part, table.rows, table.rows_left_out) for table in source.account.tables] == [
        (Part.VALUES, COUNT, {}),
        (Part.POSITIONS, COUNT - 1, {"taken by no probe": 1}),
    ]
    first, second = write(tmp_path, {"a.txt": agilent(), "b.txt": agilent(probes=PROBES[::-1])})
    account = load(dye_swap(ImportItem(first), ImportItem(second)))[0].probes.source.account
    assert ([table.part for table in account.tables], account.spots) == ([Part.VALUES, Part.SECOND_FILE], 2 * COUNT)


def test_bluefuse_spots_have_their_place_on_the_slide(tmp_path):
    design = imported(write(tmp_path, files()["bluefuse"]))[0].probes.design
    places = dict(zip(design.name.tolist(), zip(design.row.tolist(), design.column.tolist(), strict=True), strict=True))
    assert (places[b"P000x"], places[b"P029x"], places[b"P030x"], places[b"P059x"]) == ((1, 1), (6, 5), (1, 6), (6, 10))


def test_programs_exports_name_their_samples_and_builds(tmp_path):
    def read(kind):
        found = imported(write(tmp_path / "Case 7", files()[kind]))
        return [(sample.name, sample.genome, sample.probes.source.design) for sample in found]

    assert read("cytogenomics") == [("A", "hg19", "012345")]
    assert read("probe report") == [("A", "hg19", ""), ("B", "hg19", "")]
    assert read("nexus") == [("Case 7", "", "")]


@pytest.mark.parametrize(
    ("name", "file", "cause"),
    [
        ("report.xls", probe_report(called=lambda log2: -0.8), "only the probes inside aberrations"),
        ("snps.txt", files()["nexus"]["probes.txt"], "allele frequencies"),
        ("segments.txt", files()["nexus"]["probes.txt"], "segments or calls"),
        (
            "events.txt",
            "Chromosome Region\tEvent\tProbe Median\tProbes\nchr1:9,902,514-10,735,816\tCN Loss\t-0.5\t40\n",
            "segments or calls",
        ),
        (
            "intervals.xls",
            "AberrationNo\tChr\tStart\tStop\t#Probes\tAmplification\tDeletion\n1\tchr1\t5\t9\t40\t0\t-0.5\n",
            "segments or calls",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_their_other_exports_are_refused_for_what_they_are(tmp_path, name, file, cause):
    assert cause in refusal(write(tmp_path, {name: file}))
