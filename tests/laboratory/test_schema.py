"""The schema's version and migrations, and moving from one database to another."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from cghdesk.model.errors import LaboratoryError
from cghdesk.model.triage import TriageRule
from cghdesk.storage.laboratory import migrations, tables
from cghdesk.workflow.laboratory.exchange import fetch_settings, join_laboratory, move_laboratory
from cghdesk.workflow.laboratory.finding import erase_cases
from cghdesk.workflow.laboratory.link import current_laboratory, parse_address, using_laboratory
from cghdesk.workflow.laboratory.triage_rule import current_rule
from cghdesk.workflow.laboratory.versions import setting_versions
from tests.laboratories import Lab, admit, counts, old_case
from tests.projects import LOSS, array

SCHEMA_1 = Path(__file__).parent / "schema-1.sql"
NEXT_REVISION = """
from alembic import op
from sqlalchemy import Column, Text

revision = "2"
down_revision = "1"


def upgrade():
    op.add_column("cases", Column("later", Text))
    op.execute("{}")
"""


def test_the_migrations_make_the_tables_that_the_code_uses(lab):
    def differences(connection):
        context = MigrationContext.configure(connection, opts={"version_table": tables.VERSION_TABLE})
        return compare_metadata(context, tables.metadata)

    assert lab.link.read(differences, None) == []
    assert ScriptDirectory(str(migrations.FOLDER)).get_current_head() == tables.SCHEMA_REVISION


def test_a_database_of_the_first_schema_opens_whole_and_moves_to_either_engine(lab, bench, tmp_path):
    """schema-1.sql holds simulated cases. It is never written anew."""
    with closing(sqlite3.connect(tmp_path / "first.sqlite")) as connection:
        connection.executescript(SCHEMA_1.read_text("utf-8"))
    key = admit(bench, "new", array([LOSS], 9))
    join_laboratory(parse_address(str(tmp_path / "first.sqlite")))
    for _ in range(2):
        assert counts(bench, key)["chr22"].text == "seen in 2 of 3; pathogenic once"
        assert current_rule() == TriageRule(large_loss=500_000)
        assert [each.setting.version for each in setting_versions()] == [2, 1]
        with using_laboratory(str(tmp_path / "first.sqlite")):
            assert move_laboratory(parse_address(lab.address)) == 4
    assert current_laboratory().address == parse_address(lab.address)
    signed = next(case for case in lab.cases() if case.identifier == "SIM-1")
    assert (signed.stage, signed.calls[0].comment, len(lab.cases())) == ("authorised", "Zoë's <b>test</b>", 4)
    assert lab.rows("SELECT count(*) FROM erasures") == [(1,)]
    lab.assert_tallies_hold()


@pytest.mark.parametrize("statement", ["UPDATE cases SET later = 'yes'", "SELECT no_such_column FROM cases"])
def test_a_later_revision_is_applied_whole_or_not_at_all_and_never_by_a_reader(lab, tmp_path, monkeypatch, statement):
    lab.add(old_case("kept"))
    folder = shutil.copytree(migrations.FOLDER, tmp_path / "100% later")
    (folder / "versions" / "schema_2.py").write_text(NEXT_REVISION.format(statement))
    with monkeypatch.context() as later_version:
        later_version.setattr(migrations, "FOLDER", folder)
        later_version.setattr(tables, "SCHEMA_REVISION", "2")
        assert "not set up for this version" in fetch_settings(lab.link).problem
        has_failed = bool(lab.synchronise().problem)
        assert has_failed == ("no_such" in statement)
        assert has_failed or lab.rows("SELECT key, later FROM cases") == [("kept", "yes")]
    if has_failed:
        assert len(lab.rows("SELECT * FROM cases")[0]) == len(tables.cases.columns)
    else:
        assert "a newer cghdesk" in lab.synchronise().problem


def test_a_move_that_is_run_again_does_not_bring_back_what_was_erased_since(lab, tmp_path):
    source = Lab(str(tmp_path / "source.sqlite"))
    erase_cases([old_case("withdrawn")])
    source.add(old_case("withdrawn"))
    for _ in range(2):
        with using_laboratory(source.address):
            move_laboratory(parse_address(lab.address))
        moved = [case.key for case in lab.cases()]
        erase_cases([old_case("withdrawn")])
    assert moved == []


def test_another_file_is_refused_and_left_as_it_is(bench, tmp_path):
    (tmp_path / "calls.tsv").write_text("sample\tchrom\n" * 100)
    for path in (bench.path, tmp_path / "calls.tsv"):
        before = path.read_bytes()
        with pytest.raises(LaboratoryError, match=r"other tables|no database"):
            join_laboratory(parse_address(str(path)))
        assert path.read_bytes() == before
    assert current_laboratory().is_own
