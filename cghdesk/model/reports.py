"""What a report says and shows, apart from how it is laid out.

A report holds its final words and the genome's rows that its figures draw. With the sample's locked result, that is
all that a page needs, so a signed report comes out the same on any computer.
"""

from dataclasses import dataclass
from enum import StrEnum, auto

from cghdesk.model.calls import Direction
from cghdesk.model.regions import Region

TrackRows = dict[str, list[str | int | float]]
"""Some rows of a genome's table, by column."""


class Tone(StrEnum):
    """What a text's colour says."""

    PLAIN = auto()
    FAINT = auto()
    PASS = auto()
    REVIEW = auto()
    FAIL = auto()
    GAIN = auto()
    LOSS = auto()
    NEUTRAL = auto()  # of a copy-neutral finding


DIRECTION_TONES = {Direction.GAIN: Tone.GAIN, Direction.LOSS: Tone.LOSS, Direction.NEUTRAL: Tone.NEUTRAL}


class Style(StrEnum):
    BODY = auto()
    OUTCOME = auto()
    ISCN = auto()
    FINDING = auto()  # one of a list, with space below it
    SMALL = auto()


@dataclass(frozen=True)
class Letterhead:
    laboratory: str
    address: str
    logo: str  # a PNG picture, in base64
    title: str
    status: str  # of a draft or an amended report


@dataclass(frozen=True)
class NewPage:
    title: str


@dataclass(frozen=True)
class Signatures:
    text: str  # who signed, and when
    roles: tuple[str, ...]  # each gets a line to be signed by hand


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Style = Style.BODY
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True)
class Facts:
    rows: tuple[tuple[str, str], ...]  # a name and its text
    small: bool = False
    paired: bool = False  # two to a line


@dataclass(frozen=True)
class TableCell:
    text: str
    tone: Tone = Tone.PLAIN
    bold: bool = False


@dataclass(frozen=True)
class ReportTable:
    titles: tuple[str, ...]
    widths: tuple[float, ...]  # in proportion to each other, as far as the texts allow
    rows: tuple[tuple[TableCell, ...], ...]


@dataclass(frozen=True)
class GenomeFigures:
    """The ideograms with the reportable calls. A report's first also has every probe along the genome, below them."""

    with_karyogram: bool = True
    with_labels: bool = False  # of the leading findings


@dataclass(frozen=True)
class CallFigure:
    """The probes of a call and its surroundings, under a sentence."""

    caption: str
    region: Region  # what is drawn
    tracks: dict[str, TrackRows]  # those drawn of genes or key_genes, exons, clingen_genes and clingen_regions


@dataclass(frozen=True)
class EmbryoProfile:
    """Every probe of one embryo of a cycle. A cycle's report is made from its embryos each time, and is not stored."""

    caption: str
    number: int  # among the cycle's embryos that have a result


Part = (
    Letterhead
    | NewPage
    | Signatures
    | Heading
    | Paragraph
    | Facts
    | ReportTable
    | GenomeFigures
    | CallFigure
    | EmbryoProfile
)


@dataclass(frozen=True, kw_only=True)
class Report:
    title: str
    footer: str
    parts: tuple[Part, ...]
    chromosome_lengths: dict[str, int]  # empty without a result
    cytobands: TrackRows | None
