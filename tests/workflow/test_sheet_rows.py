"""No row of a sample sheet gets the values of another row's patient."""

import pytest

from cghdesk.model.account import Account
from cghdesk.model.errors import InputError
from cghdesk.workflow.importing.answers import DYE
from cghdesk.workflow.importing.combinations import join_dye_swap
from cghdesk.workflow.importing.items import Refused
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.importing.remembering import remember_answers
from cghdesk.workflow.importing.statements import sample_settings
from cghdesk.workflow.importing.survey import survey_files
from cghdesk.workflow.preferences import Preferences
from tests.formats.readers.genomes import DELETION, changes_of, genome_rows, held_by, ratio_table, summaries
from tests.formats.readers.samples import agilent, geo_family, outcomes, text, write

NORMAL = genome_rows()
DELETED = genome_rows((DELETION,), seed=1)


def run_table(second=lambda log2: log2):
    rows = zip(NORMAL, DELETED, strict=True)
    return text("chrom position A1 B2", *([*a[2:4], a[-1], second(b[-1])] for a, b in rows))


def sheet(folder, content, files):
    return write(folder, {"sheet.csv": content} | files)[:1]


@pytest.mark.parametrize("title", ["B2", "B2_S2"])
def test_a_row_whose_column_holds_no_values_gets_no_other(tmp_path, title):
    table = run_table(lambda _: "failed").replace("B2", title)
    paths = sheet(tmp_path, "file,Lab No.\nrun.tsv,B2\n", {"run.tsv": table})
    (outcome,) = outcomes(paths)
    assert (outcome.name, outcome.message) == (
        "B2",
        "run.tsv: This sample's column is set to Ignore, or does not begin with numbers.",
    )


@pytest.mark.parametrize(("name", "titles"), [("B", ["Sample 7", "B Allele Freq"]), ("26-1", ["log2", "26-1 gene"])])
def test_an_unread_column_that_is_no_sample_s_refuses_no_row(tmp_path, name, titles):
    table = text(["chrom", "position", *titles], *([*row[2:4], row[-1], "none"] for row in NORMAL))
    (outcome,) = outcomes(sheet(tmp_path, f"file,Lab No.\nrun.tsv,{name}\n", {"run.tsv": table}))
    assert outcome.details.identifier == name


def test_a_row_finds_its_column_in_any_case(tmp_path):
    paths = sheet(tmp_path, "file,Lab No.\nrun.tsv,b2\nrun.tsv,a1\n", {"run.tsv": run_table()})
    assert [changes_of(summary) for summary in summaries(paths, "hg19")] == [[("chr5", 1)], []]


def test_a_mistyped_row_does_not_take_the_columns_of_the_others(tmp_path):
    mistyped, other = outcomes(sheet(tmp_path, "file,Lab No.\nrun.tsv,B/2\nrun.tsv,A1\n", {"run.tsv": run_table()}))
    assert mistyped.message == "sheet.csv, line 2: run.tsv has no sample of this name or ID, as it has for line 3."
    assert other.name == "A1"


def test_rows_name_the_samples_of_a_family_file(tmp_path):
    content = "file,sample,sex\nGSE1_family.soft,GSM2,M\nGSE1_family.soft,GSM1,F\n"
    second, first = outcomes(sheet(tmp_path, content, {"GSE1_family.soft": geo_family()}))
    assert [(each.name, each.settings["sample.sex"]) for each in (first, second)] == [
        ("GSM1", "female"),
        ("GSM2", "male"),
    ]
    assert second.probes.log2 == pytest.approx(-first.probes.log2)


@pytest.mark.parametrize(
    ("names", "titles", "is_held"),
    [
        (("a", "b"), ("B2", "A1"), True),
        (("B2", "A1"), ("log2", "log2"), True),
        (("A1", "B2"), ("B2", "A1"), True),
        (("B2_532", "A1_532"), ("log2", "log2"), True),
        (("A1", "A1_mother"), ("log2", "log2"), False),
        (("B21", "A12"), ("log2", "log2"), False),
        (("a", "b"), ("A1", "B2"), False),
        (("A1", "B2"), ("log2", "log2"), False),
        (("a", "b"), ("Sample 1", "Sample 2"), False),
    ],
)
def test_a_file_that_bears_another_row_s_name_is_held(tmp_path, names, titles, is_held):
    files = {f"{name}.tsv": ratio_table(NORMAL, title) for name, title in zip(names, titles, strict=True)}
    paths = sheet(tmp_path, "file,Lab No.\n{}.tsv,A1\n{}.tsv,B2\n".format(*names), files)
    assert [list(held_by(summary)) for summary in summaries(paths, "hg19")] == [["name conflict"] * is_held] * 2


def test_files_and_samples_that_are_both_numbered_are_no_conflict(tmp_path):
    files = {f"{number}.tsv": ratio_table(NORMAL, "log2") for number in (1, 2)}
    paths = sheet(tmp_path, "file,Lab No.\n1.tsv,2\n2.tsv,3\n", files)
    assert [held_by(summary) for summary in summaries(paths, "hg19")] == [{}, {}]


@pytest.mark.parametrize(("dye", "invert", "is_held"), [("Cy3", "", True), ("Cy3", "no", False), ("Cy5", "", False)])
def test_a_test_in_cy3_casts_doubt_on_a_table_s_direction(tmp_path, dye, invert, is_held):
    paths = sheet(tmp_path, f"file,dye,invert\na.tsv,{dye},{invert}\n", {"a.tsv": ratio_table(DELETED)})
    (summary,) = summaries(paths, "hg19")
    assert list(held_by(summary)) == ["direction assumed"] * is_held


def test_a_file_is_found_without_its_suffix_and_a_dye_swap_may_say_no(tmp_path):
    files = {"a.txt": agilent(), "a.tif": "", "b.txt": agilent(), "c.txt": agilent(), "c.gpr": ""}
    plain, swapped, unclear = plan_import(sheet(tmp_path, "file,dye swap\nA,No\nb,Yes\nc,\n", files))
    assert (plain.path.name, plain.swapped) == ("a.txt", None)
    assert "must be the file of the second array" in swapped.message
    assert isinstance(unclear, Refused)


def arrivals_of(paths):
    return survey_files(paths, Preferences()).arrivals


def two_arrays(folder, titles, first, second):
    content = f"file,{titles}\na.txt,{first}\nb.txt,{second}\n"
    return sheet(folder, content, {"a.txt": agilent(), "b.txt": agilent()})


@pytest.mark.parametrize(
    ("titles", "first", "second", "cause"),
    [
        ("Lab No.", "1", "2", "different patients"),
        ("Lab No.,DOB", "1,2019", "1,2020", "different patients"),
        ("Lab No.,DOB", "1,2019", "2,2019", "different patients"),
        ("sex", "F", "M", "different patients"),
        ("dye", "Cy5", "Cy5", "same test dye"),
        ("Lab No.,patient,dye", "26-1,Example,Cy5", "26-1-DS,EXAMPLE,Cy3", ""),
    ],
)
def test_two_rows_are_a_dye_swap_only_if_the_sheet_allows_it(tmp_path, titles, first, second, cause):
    upper, lower = arrivals_of(two_arrays(tmp_path, titles, first, second))
    if cause:
        with pytest.raises(InputError, match=cause):
            join_dye_swap(upper, lower)
    else:
        join_dye_swap(upper, lower)
        assert upper.item.swapped == lower.item


def test_a_dye_that_was_corrected_allows_a_swap_which_leaves_no_dye_behind(tmp_path):
    upper, lower = arrivals_of(two_arrays(tmp_path, "dye", "Cy5", "Cy5"))
    upper.set_answer(DYE, "cy3", list(upper.samples))
    join_dye_swap(upper, lower)
    assert upper.to_item().settings[DYE] == "cy3"
    remember_answers([upper], Preferences())
    assert DYE not in arrivals_of([tmp_path / "a.txt"])[0].answers


@pytest.mark.parametrize(("column", "value"), [("dye", "Cy3"), ("preset", "biopsy"), ("reference sex", "male")])
def test_a_sheet_speaks_for_its_own_run_alone(tmp_path, column, value):
    untouched = [arrival.answers for arrival in arrivals_of(two_arrays(tmp_path, column, "", ""))]
    remember_answers(arrivals_of(two_arrays(tmp_path, column, value, value)), Preferences())
    assert [arrival.answers for arrival in arrivals_of(two_arrays(tmp_path, column, "", ""))] == untouched


def test_a_remembered_dye_yields_to_what_the_sheet_implies(tmp_path):
    answered = arrivals_of(two_arrays(tmp_path, "dye", "", ""))
    for arrival in answered:
        arrival.set_answer(DYE, "cy5", list(arrival.samples))
    remember_answers(answered, Preferences())
    blank, _ = arrivals_of(two_arrays(tmp_path, "dye", "unknown", "Cy3"))
    assert "which dye" in blank.open_questions()
    upper, lower = arrivals_of(two_arrays(tmp_path, "dye", "", "Cy5"))
    assert not upper.open_questions()
    join_dye_swap(upper, lower)
    assert "which dye" in upper.open_questions()
    upper.set_answer(DYE, "auto", list(upper.samples))
    assert sample_settings(upper.to_item(), "a", Account(), doubts_direction=False)[DYE] == "cy3"


@pytest.mark.parametrize(("cell", "is_inverted"), [("", False), ("yes", True)])
def test_only_its_own_row_inverts_a_sample_that_the_file_defines(tmp_path, cell, is_inverted):
    content = f"file,sample,invert\nGSE1_family.soft,GSM1,{cell}\nGSE1_family.soft,GSM2,\n"
    paths = sheet(tmp_path, content, {"GSE1_family.soft": geo_family(value="log2 ratios of pairs")})
    defined, doubted = outcomes(paths, invert="true")
    assert ("import.invert" in defined.settings, doubted.settings["import.invert"]) == (is_inverted, "true")
