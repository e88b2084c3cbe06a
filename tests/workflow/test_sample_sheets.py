"""A laboratory's own sample sheet."""

import pytest
import xlsxwriter

from cghdesk.model.account import Part
from cghdesk.model.samples import Details
from cghdesk.workflow.importing.items import Refused
from cghdesk.workflow.importing.loading import load
from cghdesk.workflow.importing.notices import group_by_cause
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.importing.survey import survey_files
from cghdesk.workflow.preferences import Preferences
from cghdesk.workflow.reporting.exports import EXPORTS
from cghdesk.workflow.workbench import Workbench
from tests.projects import array, write_table

LAB_SHEET = (
    "Lab No.,Patient ID,Surname,First name,D.O.B.,Expected sex (M/F),Sex (reference),Sample type,Reason for referral,"
    "Referring clinician,Family ID,Relationship,Cycle No,Scan file,Invoice\n"
    "26-1001,MRN9,Simulated,Zoë,01/02/2019,F,F,Blood,Delay,Clinic 4,F12,proband,C3,a.tsv,paid\n"
)
DETAILS = Details(
    "26-1001",
    "Blood",
    "Delay",
    patient_id="MRN9",
    patient_name="Simulated Zoë",
    birth_date="01/02/2019",
    referrer="Clinic 4",
    family="F12",
    relation="proband",
    cycle="C3",
)


@pytest.fixture
def sheet(tmp_path):
    def write(text, encoding="utf-8"):
        for name in ("a.tsv", "b.tsv", "#3.tsv"):
            (tmp_path / name).touch()
        (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
        return tmp_path / "sheet.csv"

    return write


def test_its_fields_are_stored_and_names_stay_out_of_the_exports(sheet, bench, tmp_path):
    path = sheet(LAB_SHEET)
    write_table(tmp_path / "a.tsv", {"x": array()})
    outcome = bench.imports.import_files(plan_import([path], genome="hg19"))
    assert outcome.notices == ["sheet.csv: These columns were not used: Invoice."]
    bench.exports.write_folder(outcome.added, list(EXPORTS), tmp_path / "out")
    exported = b"".join(file.read_bytes() for file in (tmp_path / "out").rglob("*.*"))
    assert b"26-1001" in exported and b"Simulated" not in exported and b"01/02/2019" not in exported
    imported = bench.samples[1]
    bench.close()
    with Workbench.open(bench.path) as again:
        sample = again.samples[1]
    assert (sample.name, sample.details, sample.source.account) == ("26-1001", DETAILS, imported.source.account)
    assert (sample.settings["sample.sex"], sample.settings["sample.reference_sex"]) == ("female", "female")
    of_sheet = sample.source.account.tables[-1]
    assert (of_sheet.part, [column.title for column in of_sheet.unused_columns]) == (
        Part.SHEET,
        ["Invoice"],
    )


@pytest.mark.parametrize(
    ("titles", "name", "patient"),
    [
        ("name,dob", "", "one"),
        ("name,identifier", "one", ""),
        ("Name,Sample ID", "two", "one"),
        ("Name,MRN", "two", "one"),
        ("Name,First name", "", "one two"),
        ("Name (referring doctor),Sample ID", "two", ""),
        ("Name,Sample", "two", "one"),
        ("Patient name,Notes", "", "one"),
        ("Patient ID,Sample ID", "two", ""),
    ],
)
def test_a_sample_is_never_named_after_its_patient(sheet, titles, name, patient):
    (item,) = plan_import([sheet(f"file,{titles}\na.tsv,one,two\n")])
    assert (item.name, item.details.patient_name) == (name, patient)


def test_another_person_s_sex_is_not_the_sample_s(sheet):
    (item,) = plan_import([sheet("file,Sex (mother),Chromosome result\na.tsv,F,normal\n")])
    assert (item.settings, item.notices) == (
        {},
        ("sheet.csv: These columns were not used: Sex (mother), Chromosome result.",),
    )


def test_only_a_line_that_names_no_file_is_a_comment(sheet):
    first, missing, last = plan_import([sheet("name,file\n#1042,a.tsv\n# rerun, with new DNA\n#7,c.tsv\n#8,#3.tsv\n")])
    assert (first.name, type(missing), missing.name, last.path.name) == ("#1042", Refused, "#7", "#3.tsv")
    assert first.notices[0].endswith("passed over: 3.")
    (item,) = plan_import([sheet("file,name\n#a.tsv,left out\nb.tsv,B\n")])
    assert (item.name, item.sheet_account.rows, item.sheet_account.rows_left_out) == ("B", 2, {"comment": 1})


@pytest.mark.parametrize("padding", [0, 3000])
@pytest.mark.parametrize(("name", "encoding"), [("Müller", "cp1252"), ("Dvořák", "cp1250"), ("Dvořák", "utf-8")])
def test_a_name_is_right_or_is_shown_for_checking(sheet, name, encoding, padding):
    comments = "# a line to make the sheet long\n" * padding
    (item,) = plan_import([sheet(f"file,name\n{comments}a.tsv,{name}\n", encoding)])
    is_shown = any(f"'{item.name}'" in notice and "UTF-8" in notice for notice in item.notices)
    assert is_shown == (encoding != "utf-8")
    assert item.name == name or encoding == "cp1250"


def test_titles_in_another_language_can_be_mapped_and_are_remembered(sheet):
    path = sheet("Probe;Datei;Geschlecht\nP1;a.tsv;M\nP2;b.tsv;F\n")
    survey = survey_files([path], Preferences())
    assert survey.sheets[0].roles == ("ignore", "file", "ignore")
    roles = {survey.sheets[0].header: ("sample ID", "file", "sex")}
    survey_files([path], Preferences(), corrected_roles=roles).remember(Preferences())
    items = [arrival.item for arrival in survey_files([path], Preferences()).arrivals]
    assert [(item.name, item.settings["sample.sex"]) for item in items] == [("P1", "male"), ("P2", "female")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Sample ID,Patient name,DOB\n1,A,2019\n", "no column names the files"),
        ("file,Sex,Expected sex\na.tsv,M,F\n", "Both 'Sex' and 'Expected sex'"),
    ],
)
def test_a_sheet_that_is_unclear_is_refused(sheet, text, cause):
    (refused,) = plan_import([sheet(text)])
    assert cause in refused.message


def test_files_with_one_fault_get_one_message():
    messages = [f"{number}.txt: It is empty." for number in range(8)] + ["b.txt: Line 3: odd.", "No cause"]
    assert group_by_cause(messages) == [
        "0.txt, 1.txt, 2.txt and 5 more: It is empty.",
        "b.txt: Line 3: odd.",
        "No cause",
    ]


def test_a_table_of_several_samples_gets_no_one_patient(sheet, tmp_path):
    path = sheet(LAB_SHEET)
    write_table(tmp_path / "a.tsv", {"x": array(), "y": array(seed=1)})
    for sample in load(*plan_import([path])):
        assert (sample.details.patient_name, sample.details.identifier, sample.details.cycle) == ("", "", "C3")
        assert "several samples" in sample.notices[0]


def test_a_row_takes_the_column_that_it_names(sheet, tmp_path):
    path = sheet("file,sample id,patient name,invert\na.tsv,z,Third,\na.tsv,x,First,yes\n")
    arrays = {name: array(seed=seed) for seed, name in enumerate("xyz")}
    write_table(tmp_path / "a.tsv", arrays)
    plan = plan_import([path])
    (third,), (first,) = map(load, plan)
    assert [(each.name, each.details.patient_name, each.settings) for each in (first, third)] == [
        ("x", "First", {"import.invert": "true"}),
        ("z", "Third", {}),
    ]
    assert third.probes.channels[0].signal == pytest.approx(arrays["z"].channels[0].signal, abs=0.06)
    assert plan[0].notices == ("a.tsv: The sheet has no row for these, so they were left out: y.",)


@pytest.mark.parametrize(
    "text",
    [
        "file,sample id,Notiz\na.tsv,x,\na.tsv,y,\n",
        "file,dye,reference file,reference dye,Notiz\nb.tsv,cy5,c.tsv,cy5,\nb.tsv,cy3,c.tsv,cy5,\n",
    ],
)
def test_rows_of_one_file_keep_their_own_answers_when_a_role_changes(sheet, tmp_path, text):
    path = sheet(text)
    write_table(tmp_path / "a.tsv", {"x": array(), "y": array(seed=1)})
    for name in ("b.tsv", "c.tsv"):
        write_table(tmp_path / name, {"x": array()})
    earlier = survey_files([path], Preferences())
    for arrival, sex in zip(earlier.arrivals, ("male", "female"), strict=True):
        arrival.set_answer("sample.sex", sex, list(arrival.samples))
    roles = {earlier.sheets[0].header: (*earlier.sheets[0].roles[:-1], "indication")}
    survey = survey_files([path], Preferences(), corrected_roles=roles)
    survey.keep_choices_of(earlier)
    assert [arrival.to_item().settings["sample.sex"] for arrival in survey.arrivals] == ["male", "female"]


@pytest.mark.parametrize(
    ("text", "label", "patient_name", "is_announced"),
    [
        ("File,Name,DOB\na.tsv,Simulated,2019\n", "a", "Simulated", False),
        ("Datei,Name\na.tsv,Simulated\nb.tsv,Other\n", "a", "Simulated", False),
        ("File,Name,DOB\na.tsv,26-1001,2019\n", "26-1001", "", True),
        ("File,Name,DOB,Mother\na.tsv,Child,2019,Mum\nb.tsv,Mum,1990,\n", "Child", "", True),
        ("File,Name,Patient name,DOB\na.tsv,Child,Simulated,2019\n", "Child", "Simulated", False),
        ("file,name\na.tsv,Anna\n", "Anna", "", False),
    ],
)
def test_a_bare_name_beside_a_birthday_is_the_patient_s(sheet, text, label, patient_name, is_announced):
    item = plan_import([sheet(text)])[0]
    assert (item.label, item.details.patient_name) == (label, patient_name)
    assert any("goes into every export" in notice for notice in item.notices) == is_announced


@pytest.mark.parametrize(
    ("titles", "cells", "dye"),
    [("reference dye", "Cy5", "cy3"), ("Cy5,Cy3", "normal,tumour", "cy3"), ("Cy5,Cy3", "Control,Promega female", None)],
)
def test_the_test_dye_follows_from_the_reference_s(sheet, titles, cells, dye):
    (item,) = plan_import([sheet(f"file,{titles}\na.tsv,{cells}\n")])
    assert item.settings.get("import.test_dye") == dye


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,dye,reference dye\na.tsv,cy5,cy5\n", "one dye"),
        ('id\tfile\tnote\n1\ta.tsv\t"tall\n2\tb.tsv\t6 ft 4"\n', "takes in another row"),
    ],
)
def test_what_would_invert_or_lose_a_sample_is_refused(sheet, text, cause):
    (refused,) = plan_import([sheet(text)])
    assert cause in refused.message


def test_a_workbook_is_read_as_it_is_shown(sheet, tmp_path):
    sheet("")
    with xlsxwriter.Workbook(tmp_path / "run.xlsx") as book:
        book.add_worksheet("Empty")
        cells = book.add_worksheet()
        cells.write_column("B2", ["File", "a.tsv", "b.tsv"])
        cells.write("C2", "Family")
        cells.merge_range("C3:C4", "F12")
        cells.write("D2", "Lab No.")
        cells.write("D3", 123, book.add_format({"num_format": "00000"}))
        cells.write("D4", 124)
    details = [item.details for item in plan_import([tmp_path / "run.xlsx"])]
    assert [(each.family, each.identifier) for each in details] == [("F12", "00123"), ("F12", "124")]
