"""A PED or FAM file: PLINK's family, individual, father, mother, sex and phenotype."""

import re
from pathlib import Path

from cghdesk.formats.text.decoding import read_lines
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.formats.text.limits import TextLimits
from cghdesk.formats.text.separators import split_cells
from cghdesk.formats.text.table import title_key
from cghdesk.model.errors import InputError
from cghdesk.model.families import PedigreeMember

PEDIGREE_SUFFIXES = (".ped", ".fam")
_LIMITS = TextLimits(most_bytes=2**28, longest_line=2**24, sample_bytes=2**21)  # genotypes may follow the six columns
_NOBODY = ("", "0", ".", "-", "-9", "na")
_SEXES = {"1": "male", "m": "male", "male": "male", "2": "female", "f": "female", "female": "female"}
_FATHER_TITLE = re.compile(r"(father|dad|pat|paternal|pid)(s?id)?")
_MOTHER_TITLE = re.compile(r"(mother|mum|mom|mat|maternal|mid)(s?id)?")
_LEAST_COLUMNS = 5


def read_pedigree(path: Path) -> list[PedigreeMember]:
    members: dict[tuple[str, str], PedigreeMember] = {}
    with errors_name_file(path):
        for number, line in read_lines(path, _LIMITS):
            cells = _split(line)
            if not any(cells) or _is_header(cells) or cells[0].startswith("#"):
                continue
            member = _member(cells, number)
            if members.setdefault((member.family, member.individual), member) != member:
                raise InputError(f"Line {number} lists {member.individual} again, with other parents or another sex.")
        if not members:
            raise InputError("It lists nobody.")
        _check_parents(members)
    return list(members.values())


def _split(line: str) -> tuple[str, ...]:
    """Between tabs, commas or semicolons, a name may hold spaces. A typed line may mix tabs and spaces."""
    for separator in "\t;,":
        cells = split_cells(line.rstrip(), separator)
        if len(cells) >= _LEAST_COLUMNS and (cells[1] or not any(cells)):
            return cells
    return split_cells(" ".join(line.split()), " ")


def _is_header(cells: tuple[str, ...]) -> bool:
    """A family may well call its parents father and mother, but gives no sex as "sex"."""
    titles = [title_key(cell) for cell in cells[:_LEAST_COLUMNS]]
    if len(titles) < _LEAST_COLUMNS or not titles[-1].startswith(("sex", "gender")):
        return False
    if _MOTHER_TITLE.fullmatch(titles[2]) or _FATHER_TITLE.fullmatch(titles[3]):
        raise InputError("Its third column is the mother. A PED file has the father first.")
    return True


def _member(cells: tuple[str, ...], number: int) -> PedigreeMember:
    if len(cells) < _LEAST_COLUMNS:
        raise InputError(f"Line {number} needs a family, an individual, a father, a mother and a sex.")
    family, individual, father, mother = ("" if cell.lower() in _NOBODY else cell for cell in cells[:4])
    sex = cells[4].lower()
    if sex not in (*_SEXES, *_NOBODY, "u", "unknown", "other"):
        raise InputError(f"Line {number} has '{cells[4][:30]}' for the sex. Put tabs between names that hold spaces.")
    if not individual or individual in (father, mother) or (father and father == mother):
        raise InputError(f"Line {number} needs an individual, a father and a mother who are three people.")
    return PedigreeMember(family=family, individual=individual, father=father, mother=mother, sex=_SEXES.get(sex, ""))


def _check_parents(members: dict[tuple[str, str], PedigreeMember]) -> None:
    for child in members.values():
        for parent, name, wrong_sex in (("father", child.father, "female"), ("mother", child.mother, "male")):
            if (member := members.get((child.family, name))) and member.sex == wrong_sex:
                raise InputError(
                    f"{name} is {wrong_sex}, and the {parent} of {child.individual}. The father comes first."
                )
