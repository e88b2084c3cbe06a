"""Copies one laboratory's database into another. It may be stopped and begun again."""

from sqlalchemy import select

from cghdesk.model.progress import Progress
from cghdesk.storage.laboratory import searching, versions, writing
from cghdesk.storage.laboratory.database import LabDatabase
from cghdesk.storage.laboratory.designs import read_places
from cghdesk.storage.laboratory.tables import erasures

_CASES_AT_ONCE = 500


def copy_laboratory(source: LabDatabase, target: LabDatabase, progress: Progress) -> int:
    """Gives the number of cases. Where the target has a later state of a case, or its own setting, that stays."""
    with source.reading() as connection:
        keys = searching.all_keys(connection)
        settings = versions.all_versions(connection)
        erased = {row.key: row.erased_at for row in connection.execute(select(erasures))}
    with target.writing() as connection:
        ours = {setting.uuid for setting in settings}
        their_names = {each.name for each in versions.all_versions(connection) if each.uuid not in ours}
        for setting in settings:
            if setting.name not in their_names:
                versions.add_version(connection, setting)
        writing.note_erasures(connection, erased)
    for first in range(0, len(keys), _CASES_AT_ONCE):
        progress(first / len(keys), "Copying the cases")
        with source.reading() as connection:
            cases = searching.whole(connection, keys[first : first + _CASES_AT_ONCE])
            places = read_places(connection, {case.sight.design for case in cases if case.sight})
        with target.writing() as connection:
            writing.add_cases(connection, cases, places)
    target.tidy()
    return len(keys)
