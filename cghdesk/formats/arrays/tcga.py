"""TCGA level-2 matrices: the samples' names stand in a row above the header, which says what the values are."""

from dataclasses import replace
from itertools import pairwise
from typing import Self

from cghdesk.formats.tables.plain import PlainTable
from cghdesk.formats.tables.reader import ReadOptions
from cghdesk.formats.tables.roles import coordinate_role
from cghdesk.formats.tables.scales import Scale, scale_named_in
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import TextTable, title_key


class Tcga(PlainTable):
    format = "TCGA level 2"
    suffixes = (".txt",)

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        for names, header in pairwise(file.head):
            if title_key(names.cells[0]) == "hybridizationref":
                table = TextTable(file, header)
                table.rename(_titles_with_sample_names(table.titles, names.cells))
                if options.value_scale is Scale.AUTO and scale_named_in(header.text) is Scale.LOG10:
                    options = replace(options, value_scale=Scale.LOG10)
                return cls(table, options)
        return None

    def table_preview(self) -> None:
        """The format says what each column is."""


def _titles_with_sample_names(titles: tuple[str, ...], names: tuple[str, ...]) -> list[str]:
    """The first column, which names the probes, and the coordinates keep their titles."""
    new_titles = list(titles)
    for column, (title, name) in enumerate(zip(titles, names, strict=False)):
        if column > 0 and name and not coordinate_role(title):
            new_titles[column] = name
    return new_titles
