"""Transactions on the laboratory's database, and the version of its schema."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, inspect, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from cghdesk.model.errors import LaboratoryError
from cghdesk.storage.laboratory import engines, migrations, tables
from cghdesk.storage.laboratory.address import Address


class LabDatabase:
    """May be used from any thread. Every failure is a LaboratoryError."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.role = ""
        """As the server last confirmed it."""
        self._engine = engines.make_engine(address)

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                self.role = self.role or engines.role_of(connection)
                connection.rollback()
                yield connection
        except (DBAPIError, PoolTimeout, self._engine.dialect.loaded_dbapi.Error) as error:
            # Not chained, for a log would then hold whatever the driver knew.
            raise self._refusal(engines.cause_of(getattr(error, "orig", error))) from None

    def _refusal(self, cause: str) -> LaboratoryError:
        return LaboratoryError(f"The laboratory's database {self.address} is unavailable: {cause}.")

    def _revision(self, connection: Connection) -> int:
        """0 for an empty database."""
        names = set(inspect(connection).get_table_names())
        if tables.VERSION_TABLE not in names:
            if names & tables.metadata.tables.keys() or (names and self.address.file):
                raise self._refusal("it holds other tables than a laboratory's")
            return 0
        revision = str(connection.exec_driver_sql(f"SELECT version_num FROM {tables.VERSION_TABLE}").scalar())
        if not revision.isdecimal() or int(revision) > int(tables.SCHEMA_REVISION):
            raise self._refusal("a newer cghdesk has upgraded it. Update cghdesk")
        return int(revision)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._connected() as connection:
            engines.begin(connection, writes=False)
            if self._revision(connection) < int(tables.SCHEMA_REVISION):
                raise self._refusal("it is not set up for this version. Open the window, or run cghdesk lab status")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All of the block is stored, or none of it. An old schema is upgraded in the same transaction."""
        with self._connected() as connection:
            engines.begin(connection, writes=True)
            if self._revision(connection) < int(tables.SCHEMA_REVISION):
                migrations.upgrade(connection)
            yield connection
            connection.execute(tables.changes.update().values(stamp=tables.changes.c.stamp + 1))
            connection.commit()

    def set_up(self) -> None:
        """Makes or upgrades the tables, unless they are current."""
        with self._connected() as connection:
            is_current = self._revision(connection) == int(tables.SCHEMA_REVISION)
        if not is_current:
            with self.writing():
                pass

    def tidy(self, erased: bool = False) -> None:
        """After many changes, brings the statistics up to date. After an erasure, it also clears what was deleted."""
        with self._connected() as connection:
            if engines.is_server(connection):
                names = ", ".join(tables.metadata.tables)
                connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql(f"VACUUM ANALYZE {names}")
            elif erased:
                connection.exec_driver_sql("VACUUM")

    def close(self) -> None:
        self._engine.dispose()


def stamp_of(connection: Connection) -> int:
    return int(connection.execute(select(tables.changes.c.stamp)).scalar_one())
