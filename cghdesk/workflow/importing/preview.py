"""What a file's first lines say of it, so that the user can be asked the rest before it is read."""

from dataclasses import dataclass

from cghdesk.formats.arrays.registry import open_reader
from cghdesk.formats.tables.reader import ReadOptions, TableLayout, TablePreview
from cghdesk.formats.tables.roles import ROLE_TITLES
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.model.errors import InputError
from cghdesk.model.probes import digest_of
from cghdesk.workflow.importing.items import ImportItem

__all__ = ["ROLE_TITLES", "Preview", "TableLayout", "TablePreview", "peek"]


@dataclass(frozen=True, kw_only=True)
class Preview:
    format: str
    design: str
    build: str  # of the positions that the sample will have
    usual_test_dye: str | None  # None where there is no dye to ask for
    needs_positions: bool
    table: TablePreview | None
    barcode: str
    is_one_channel: bool  # by its format
    needs_trial: bool  # only reading the whole file shows what must be asked about it

    @property
    def design_key(self) -> str:
        """Stands in the preferences for an array design, or for a plain table's columns."""
        header = self.table.header if self.table else None
        return f"designs/{digest_of(self.format, self.design, header)[:16]}"


def peek(item: ImportItem) -> Preview:
    """Raises InputError for a file whose first lines cannot be read."""
    with errors_name_file(item.path):
        options = item.options
        reader = open_reader(item.path, options)
        if reader.problem() and not reader.takes_layout:
            raise InputError(reader.problem())
        build = reader.source.build
        has_positions = reader.has_positions
        for table in item.position_tables:
            with errors_name_file(table.path):
                table_reader = open_reader(table.path, ReadOptions())
            if not table_reader.has_positions:
                continue
            if table.is_probe_map:
                build = table_reader.source.build
            elif not has_positions:
                build = table_reader.source.build or build
            has_positions = True
        return Preview(
            format=reader.format,
            design=reader.source.design,
            build=build,
            usual_test_dye=None if item.reference else reader.source.usual_test_dye,
            needs_positions=not has_positions,
            table=reader.table_preview(),
            barcode=reader.source.barcode,
            is_one_channel=reader.is_one_channel,
            needs_trial=reader.needs_trial or bool(item.position_tables),
        )
