"""TCGA level-2 matrices: the samples' names stand in a row above the header, which says what the values are."""

from dataclasses import replace
from typing import Self

from cghdesk.formats.tables import roles, scales
from cghdesk.formats.tables.plain import PlainTable
from cghdesk.formats.tables.reading import Options
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import Table, key


class Tcga(PlainTable):
    format = "TCGA level 2"

    @classmethod
    def recognise(cls, file: TextFile, options: Options) -> Self | None:
        for names, header in zip(file.head, file.head[1:], strict=False):
            if key(names.cells[0]) == "hybridizationref":
                table = Table(file, header)
                log10 = options.value_scale == "auto" and scales.scale_in(header.text) == "log10"
                padded = (*names.cells, *[""] * len(table.titles))
                table.rename(
                    title if not column or roles.place_role(title) else padded[column] or title
                    for column, title in enumerate(table.titles)
                )
                return cls(table, replace(options, value_scale="log10") if log10 else options)
        return None
