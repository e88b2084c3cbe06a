"""IGV's copy-number table (.cn): a plain table whose positions count from 0, unless a `coords` directive says 1."""

import re
from typing import Self

from cghdesk.formats.tables.plain import PlainTable
from cghdesk.formats.tables.reading import Options
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import Table


class IgvCopyNumber(PlainTable):
    format = "IGV copy number"

    @classmethod
    def recognise(cls, file: TextFile, options: Options) -> Self | None:
        table = Table.headed(file, "PhysicalPosition", "SNP", "Chromosome")
        return cls(table, options) if table else None

    def __init__(self, table: Table, options: Options) -> None:
        super().__init__(table, options)
        self._origin = int(any(re.search(r"coords\s*=\s*1", line.text) for line in table.above()))
        self._unit = "bp"
