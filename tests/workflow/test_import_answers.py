"""The import dialog's answers, as users' preferences already hold them."""

import json

import pytest

from cghdesk.formats.tables.reader import TableLayout
from cghdesk.workflow.importing.answers import PendingImport
from cghdesk.workflow.importing.items import ImportItem
from cghdesk.workflow.importing.remembering import remember_answers
from cghdesk.workflow.preferences import Preferences
from tests.formats.alleles.markers import final_report
from tests.formats.readers.samples import files, write

# The keys and values below were written by the first release. They must never change.
AGILENT_KEY = "designs/0ef66f2271587256"
AGILENT_ENTRY = {
    "answers": {"preset": "tumour", "import.test_dye": "cy3", "sample.reference_sex": "female"},
    "layout": None,
    "probe map": "",
}
TABLE_KEY = "designs/d01c28769e737483"
TABLE_LAYOUT = TableLayout(("name", "chromosome", "position", "ratio", "ignore"), "log10", "kb")


def table_entry(probe_map):
    return {
        "answers": {"preset": "constitutional", "sample.reference_sex": "auto"},
        "layout": {
            "roles": ["name", "chromosome", "position", "ratio", "ignore"],
            "value_scale": "log10",
            "position_unit": "kb",
        },
        "probe map": str(probe_map),
    }


def arrival_of(item):
    return PendingImport(item).recall(Preferences())


def test_stored_answers_are_recalled(tmp_path, user_home):
    array, table = write(tmp_path, files()["agilent"] | files()["ratios"])
    (user_home / "preferences.json").write_text(json.dumps({AGILENT_KEY: AGILENT_ENTRY, TABLE_KEY: table_entry(array)}))
    assert arrival_of(ImportItem(array)).to_item().settings == AGILENT_ENTRY["answers"] | {"sample.sex": "auto"}
    item = arrival_of(ImportItem(table)).to_item()
    assert item.layout == TABLE_LAYOUT
    assert item.probe_map == array


def test_answers_are_stored_as_they_always_were_and_never_the_sample_s_sex(tmp_path):
    array, table = write(tmp_path, files()["agilent"] | files()["ratios"])
    arrival = arrival_of(ImportItem(array))
    arrival.answers |= AGILENT_ENTRY["answers"] | {"sample.sex": "male"}
    remember_answers([arrival, arrival_of(ImportItem(table, layout=TABLE_LAYOUT, probe_map=array))], Preferences())
    assert Preferences().get(AGILENT_KEY, {}) == AGILENT_ENTRY
    assert Preferences().get(TABLE_KEY, {}) == table_entry(array)


@pytest.mark.parametrize(("dyes", "recalled"), [(("cy3", "cy3"), "cy3"), (("cy5", "cy3"), None)])
def test_a_batch_with_both_dyes_leaves_the_next_array_s_open(tmp_path, dyes, recalled):
    (array,) = write(tmp_path, files()["agilent"])

    def answered(dye):
        arrival = arrival_of(ImportItem(array))
        arrival.set_answer("import.test_dye", dye, list(arrival.samples))
        return arrival

    remember_answers([answered("cy5")], Preferences())
    remember_answers([answered(dye) for dye in dyes], Preferences())
    assert arrival_of(ImportItem(array)).answers.get("import.test_dye") == recalled


def test_a_sheet_s_answers_go_before_stored_ones(tmp_path, user_home):
    (array,) = write(tmp_path, files()["agilent"])
    (user_home / "preferences.json").write_text(json.dumps({AGILENT_KEY: AGILENT_ENTRY}))
    answers = arrival_of(ImportItem(array, settings={"import.test_dye": "cy5"})).answers
    assert answers["import.test_dye"] == "cy5"
    assert answers["preset"] == "tumour"


def test_a_snp_array_is_asked_for_no_reference(tmp_path):
    (tmp_path / "report.txt").write_text(final_report())
    (ratios,) = write(tmp_path, files()["ratios"])
    asked = [
        arrival_of(ImportItem(path)).asks("sample.reference_sex", "") for path in (tmp_path / "report.txt", ratios)
    ]
    assert asked == [False, True]
