"""A sample's flags and its problem go into its report, so they name no other patient."""

from cghdesk.model.flags import FlagKind
from tests.formats.readers.samples import LOG2, PROBES, agilent, files, imported, outcomes, refusal, text, write
from tests.formats.readers.test_saved_again import table, with_column


def only_flag(sample, kind):
    (flag,) = sample.probes.source.flags
    assert flag.kind is kind
    return flag.detail


def test_ignored_columns_go_by_their_numbers(tmp_path):
    file = with_column("Smith", lambda i: "failed", table("probe chrom position Jones"))
    file = with_column("Brown", lambda i: "failed", file)
    (jones,) = imported(write(tmp_path, {"run.tsv": file}))
    detail = only_flag(jones, FlagKind.COLUMNS_IGNORED)
    assert detail == "These columns were not taken for samples: column 1, column 2."


def test_a_summary_under_the_table_is_not_quoted(tmp_path):
    rows = ([chrom, at, log2, -log2] for _, _, chrom, at, *_, log2 in PROBES)
    file = text("chrom position Christine Jones", *rows, "Christine 60 0.2 0.1", "Jones 60 0.3 0.1")
    _, jones = imported(write(tmp_path, {"run.tsv": file}))
    detail = only_flag(jones, FlagKind.UNKNOWN_CHROMOSOME)
    assert detail == "2 rows have a position but no known chromosome, and were left out."


def test_an_array_that_serves_as_a_probe_map_is_not_named(tmp_path):
    jones, smith = write(tmp_path, {"Jones.txt": agilent(), "Smith.txt": agilent(probes=PROBES[:45])})
    (sample,) = imported([jones], probe_map=smith)
    detail = only_flag(sample, FlagKind.PARTIAL_PROBE_MAP)
    assert detail == "The probe map knows only 75% of the probes. The others were left out."


def test_stacked_samples_are_refused_without_their_names(tmp_path):
    file = with_column("patient", lambda i: "Smith" if i < 30 else "Jones")
    message = refusal(write(tmp_path, {"run.tsv": file}))
    assert "the second from line 32 on" in message
    assert "Smith" not in message and "Jones" not in message


def test_a_bad_column_s_problem_names_only_its_own_sample(tmp_path):
    columns = {
        "Adams": lambda i: "oops" if i == 9 else 0.1,
        "Baker": lambda i: "NA",
        "Clark": lambda i: 2 ** LOG2[i],
        "Davis.test": lambda i: 500,
        "Evans.test": lambda i: 11 + LOG2[i],
        "Evans.ref": lambda i: 11.5,
        "Frank.test": lambda i: 100 * LOG2[i],
        "Frank.ref": lambda i: -100 * LOG2[i],
    }
    file = table("probe chrom position Jones")
    for title, cell in columns.items():
        file = with_column(title, cell, file)
    *refusals, jones = outcomes(write(tmp_path, {"run.tsv": file}))
    names = [sample.name for sample in (*refusals, jones)]
    assert names == ["Frank", "Evans", "Davis", "Clark", "Baker", "Adams", "Jones"]
    for refused in refusals:
        assert [name for name in names if name in refused.message] == [refused.name]


def test_so_does_that_of_a_series_matrix(tmp_path):
    contents = dict(files()["geo series"])
    contents["GSE1.txt"] = contents["GSE1.txt"].replace(f"\t{-LOG2[0]}\n", "\toops\n", 1)
    _, refused = outcomes(write(tmp_path, contents))
    assert "GSM2" in refused.message and "GSM1" not in refused.message
