"""Who is whose parent, and what the parents' probes say about a child's call."""

import re
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Literal

from cghdesk.model.calls import Call, Zone


class Relation(StrEnum):
    """To a family's proband. The values are stored in the laboratory's database."""

    PROBAND = auto()
    CHILD = auto()  # the proband, unless the family names another
    SIBLING = auto()
    MOTHER = auto()
    FATHER = auto()
    OTHER = auto()
    UNSTATED = ""


PARENTS = (Relation.MOTHER, Relation.FATHER)
PARENT_SEXES = {Relation.MOTHER: "female", Relation.FATHER: "male"}
_WORDS = {
    Relation.PROBAND: r"probands?|proposit(us|a)|index( case| patient)?|patient|self",
    Relation.CHILD: r"child|son|daughter|baby|fo?etus|prenatal|embryo|offspring",
    Relation.SIBLING: r"(full |twin )?(sib(ling)?|brother|sister)|twin",
    Relation.MOTHER: r"(biological )?mother( of (the )?proband)?|mum|mom|maternal|mat",
    Relation.FATHER: r"(biological )?father( of (the )?proband)?|dad|paternal|pat",
    Relation.UNSTATED: r"",
}


def relation_of(text: str) -> Relation:
    """A remark such as "(affected)", or a number, does not count. "M" may be a sex, and so is no mother."""
    words = " ".join(re.sub(r"\b(un)?affected\b|[\W\d_]", " ", text.casefold()).split())
    return next((relation for relation, pattern in _WORDS.items() if re.fullmatch(pattern, words)), Relation.OTHER)


@dataclass(frozen=True, kw_only=True)
class PedigreeMember:
    """A line of a PED file."""

    family: str
    individual: str
    father: str  # empty for a founder
    mother: str
    sex: str  # female, male or empty


@dataclass(frozen=True, kw_only=True)
class RegionLevel:
    """The probes of one array in a region, whether or not anything was called there."""

    probes: int
    log2: float
    sd: float  # of their mean
    zone: Zone


class Kinship(StrEnum):
    """How a parent's genotypes go with the child's."""

    FITS = auto()
    MISMATCH = auto()
    SAME_PERSON = auto()
    UNTOLD = auto()  # too few markers could tell


@dataclass(frozen=True, kw_only=True)
class Comparison:
    parent: Relation
    kinship: Kinship
    markers: int  # that both have a genotype at
    conflicts: int  # those at which they share no allele
    has_other_sex: bool = False  # than a mother or a father has
    has_all_alleles: bool = False  # of the child's, so that both its sets may be this parent's


@dataclass(frozen=True, kw_only=True)
class Descent:
    """What the parents' genotypes show. It is stored with the child, so that its verdict needs no other sample."""

    comparisons: tuple[Comparison, ...] = ()
    disomies: tuple[Call, ...] = ()
    origins: tuple[Call, ...] = ()  # the computed calls that have a parent of origin

    def parents_with(self, kinship: Kinship) -> list[Relation]:
        return [each.parent for each in self.comparisons if each.kinship is kinship]


@dataclass(frozen=True, kw_only=True)
class ParentOfOrigin:
    """Whose chromosome has lost or gained the copy, or is there twice."""

    parent: Relation
    markers: int  # that say so
    against: int

    @property
    def adjective(self) -> Literal["maternal", "paternal"]:
        return "maternal" if self.parent is Relation.MOTHER else "paternal"


class Carriage(Enum):
    """Whether a parent has the child's change."""

    CARRIES = auto()
    LACKS = auto()
    MOSAIC = auto()
    MAY_BE_MOSAIC = auto()
    IN_PART = auto()  # much of it, and surely not the rest
    WIDER = auto()  # a far larger change of the same direction lies over it, such as the loss of an X in some cells
    UNSURE = auto()
    NOT_MEASURED = auto()


MOSAIC_CARRIAGES = (Carriage.MOSAIC, Carriage.MAY_BE_MOSAIC)


@dataclass(frozen=True, kw_only=True)
class ParentReading:
    carriage: Carriage
    level: RegionLevel | None = None
    share: float = 0.0  # of one copy of the child's change: 0 in a parent who lacks it, and 1 in a carrier
    cells: float = 0.0  # the share of the parent's cells that have it
    most_cells: float = 1.0  # in which it could hide
    has_smaller_change: bool = False  # within the region; its probes were left out


@dataclass(frozen=True, kw_only=True)
class ProposedInheritance:
    code: str  # mat, pat, mat pat, dn, umat, upat, or empty where the probes do not settle it
    reason: str
    readings: dict[Relation, ParentReading]
    origin: ParentOfOrigin | None = None

    @property
    def suggests_mosaic_parent(self) -> bool:
        return any(reading.carriage in MOSAIC_CARRIAGES for reading in self.readings.values())
