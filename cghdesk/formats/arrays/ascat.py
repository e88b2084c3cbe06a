"""ASCAT's pair of tables, one of ratios and one of B allele frequencies. Only their file names tell which is which."""

import re
from pathlib import Path
from typing import Self

from cghdesk.formats.tables.guessing import guess_roles
from cghdesk.formats.tables.plain import FixedTable
from cghdesk.formats.tables.plain_header import find_table
from cghdesk.formats.tables.reader import Reader, ReadOptions
from cghdesk.formats.tables.roles import ALLELE_ROLES, CHANNEL_ROLES, Role
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import TextTable
from cghdesk.model.account import SCALE_OF_SNP_ARRAYS, Fact

_KIND = re.compile(r"(?<![a-z])(?:logr|lrr|(?P<shares>baf))(?![a-z])", re.IGNORECASE)
_SPELLINGS_OF_RATIOS = ("LogR", "logR", "logr", "LOGR", "LRR", "lrr")
_SPELLINGS_OF_SHARES = ("BAF", "baf")
_PLACES = 3  # a marker's name, its chromosome and its position stand before the samples


class AscatTable(FixedTable):
    """A table is taken for one of a pair only if the other lies beside it, as `a_BAF.txt` does beside `a_LogR.txt`."""

    format = "ASCAT tables"
    suffixes = (".txt",)

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        kind = _KIND.search(file.path.name)
        partner = _partner_path(file.path, kind) if kind else None
        if kind is None or partner is None:
            return None
        table = find_table(file)
        roles = guess_roles(table).roles
        if roles[1:_PLACES] != (Role.CHROMOSOME, Role.POSITION) or set(roles) & {*ALLELE_ROLES, *CHANNEL_ROLES}:
            return None
        return cls(table, options, partner, Role.SHARE if kind["shares"] else Role.RATIO)

    def __init__(self, table: TextTable, options: ReadOptions, partner: Path, role: Role) -> None:
        samples = (role,) * (len(table.titles) - _PLACES)
        super().__init__(table, options, (Role.NAME, Role.CHROMOSOME, Role.POSITION, *samples))
        self._partner = partner

    @property
    def needs_partner(self) -> bool:
        return True

    def is_partner(self, other: Reader) -> bool:
        return isinstance(other, AscatTable) and other.path.exists() and other.path.samefile(self._partner)

    def usual_partner_path(self) -> Path:
        return self._partner

    def _scale_in_file(self, title: str) -> Fact:
        return SCALE_OF_SNP_ARRAYS


def _partner_path(path: Path, kind: re.Match[str]) -> Path | None:
    spellings = _SPELLINGS_OF_RATIOS if kind["shares"] else _SPELLINGS_OF_SHARES
    paths = (path.with_name(path.name[: kind.start()] + word + path.name[kind.end() :]) for word in spellings)
    return next((other for other in paths if other.is_file()), None)
