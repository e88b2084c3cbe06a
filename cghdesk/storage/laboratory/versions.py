"""Every version of the shared settings."""

from dataclasses import asdict

from sqlalchemy import Connection, func, select, tuple_

from cghdesk.model.laboratory import SettingVersion
from cghdesk.storage.laboratory.tables import settings


def add_version(connection: Connection, setting: SettingVersion) -> None:
    """It becomes the newest, unless it is stored already."""
    if connection.scalar(select(settings.c.version).where(settings.c.uuid == setting.uuid)):
        return
    last = connection.scalar(select(func.max(settings.c.version)).where(settings.c.name == setting.name))
    connection.execute(settings.insert().values(asdict(setting) | {"version": (last or 0) + 1}))


def newest_versions(connection: Connection) -> list[SettingVersion]:
    newest = select(settings.c.name, func.max(settings.c.version)).group_by(settings.c.name)
    query = select(settings).where(tuple_(settings.c.name, settings.c.version).in_(newest))
    return [SettingVersion(**row) for row in connection.execute(query).mappings()]


def all_versions(connection: Connection) -> list[SettingVersion]:
    """Each setting's from the first."""
    query = select(settings).order_by(settings.c.name, settings.c.version)
    return [SettingVersion(**row) for row in connection.execute(query).mappings()]
