"""Turns a report's parts into pages.

Nothing but the loaded report goes into them: no installed genome, no other sample and no preference. So a signed report
comes out the same whatever has changed since.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from cghdesk.gui.painting.profile import ProfilePainter
from cghdesk.gui.reporting.figures import call_plot, genome_plot, karyogram
from cghdesk.gui.reporting.letter import letterhead, signatures
from cghdesk.gui.reporting.pages import (
    BODY_SIZE,
    SMALL_SIZE,
    TEXT_WIDTH,
    TITLE_SIZE,
    Block,
    Document,
    Text,
    facts,
    heading,
    kept_together,
    letters_without_font,
    table,
    text_row,
)
from cghdesk.gui.sample_view import GenomeAxis, make_plot_data
from cghdesk.gui.theme import LIGHT
from cghdesk.model.reports import (
    CallFigure,
    EmbryoProfile,
    Facts,
    GenomeFigures,
    Heading,
    Letterhead,
    NewPage,
    Paragraph,
    Part,
    Report,
    ReportTable,
    Signatures,
    Style,
    TableCell,
    Tone,
)
from cghdesk.model.results import Result
from cghdesk.model.review import Finding
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import counted
from cghdesk.workflow.cases import chromosome_lengths
from cghdesk.workflow.reporting.figure_data import track_of
from cghdesk.workflow.reporting.hidden_genotypes import with_genotypes_hidden
from cghdesk.workflow.reporting.reports import LoadedReport

_COLOURS = {
    Tone.PLAIN: LIGHT.text,
    Tone.FAINT: LIGHT.faint,
    Tone.PASS: LIGHT.passed,
    Tone.REVIEW: LIGHT.review,
    Tone.FAIL: LIGHT.fail,
    Tone.GAIN: LIGHT.gain,
    Tone.LOSS: LIGHT.loss,
    Tone.NEUTRAL: LIGHT.neutral,
}
# After a comma that is followed by a chromosome's band or a whole chromosome, and not by a position's digits.
_ISCN_ITEM_START = re.compile(r"(?<=,)(?=\(|[\dXY]+[pq])")

# In pixels at 96 dpi.
_OUTCOME_SIZE = 13
_ISCN_SIZE = 12
_ISCN_WIDTH = TEXT_WIDTH - 12  # within its shaded box
_SPACE_AFTER_ISCN = 5
_SMALL_SPACE = 3
_SPACE_BEFORE_CAPTION = 12


def render_report(loaded: LoadedReport) -> Document:
    """`pages.load_font` must have been called on the window's thread."""
    figures = _Figures(loaded)
    blocks: list[Block] = []
    for part in loaded.report.parts:
        if isinstance(part, Signatures) and blocks:  # they never stand alone on a page
            blocks[-1] = replace(blocks[-1], with_next=True)
        blocks += _blocks(part, figures)
    return Document(loaded.report.title, loaded.report.footer, blocks, _font_warning(loaded.report))


def _font_warning(report: Report) -> str:
    """Of all the report's texts but those of its figures, whose tracks are long and hold no word of a user's."""
    words = repr([report.title, report.footer, *(part for part in report.parts if not isinstance(part, CallFigure))])
    if letters := letters_without_font(words):
        return (
            f"No installed font has {counted(len(letters), 'letter')} of this report. Each is printed as its number, "
            f"such as [U+{ord(letters[0]):04X}]. Install a font for that script, and make the PDF again."
        )
    return ""


class _Figures:
    def __init__(self, loaded: LoadedReport) -> None:
        self._loaded = loaded
        self._bands = track_of(loaded.report.cytobands) if loaded.report.cytobands else None
        self._has_plot = False  # of the whole genome, which is drawn only once

    @cached_property
    def _profile(self) -> ProfilePainter:
        result = self._loaded.result
        assert result is not None, "only the report of a sample with a result has figures"
        return _profile_painter(self._loaded.findings, result, self._loaded.report.chromosome_lengths)

    def of_genome(self, figures: GenomeFigures) -> list[Block]:
        blocks = []
        if figures.with_karyogram:
            calls = [finding.call for finding in self._loaded.findings if finding.reportable]
            blocks.append(replace(karyogram(self._profile.data, self._bands, calls), with_next=not self._has_plot))
        if not self._has_plot:
            blocks += [Block(_SMALL_SPACE, with_next=True), genome_plot(self._profile, figures.with_labels)]
            self._has_plot = True
        return blocks

    def of_embryo(self, figure: EmbryoProfile) -> list[Block]:
        """A failed cell's calls are unreliable, and are not drawn."""
        embryo = self._loaded.embryos[figure.number]
        assert embryo.result is not None and embryo.design is not None
        sample = embryo.case.sample
        findings = () if sample.verdict is Verdict.NO_RESULT else sample.findings
        profile = _profile_painter(findings, embryo.result, chromosome_lengths(embryo.design, embryo.genome))
        return _with_caption(figure.caption, genome_plot(profile, is_low=True))

    def of_call(self, figure: CallFigure) -> list[Block]:
        tracks = {name: track_of(rows) for name, rows in figure.tracks.items()}
        return _with_caption(figure.caption, call_plot(self._profile, figure.region, self._bands, tracks))


def _with_caption(caption: str, plot: Block) -> list[Block]:
    """The caption, the plot and the first line that follows stay on one page."""
    return [
        Block(_SPACE_BEFORE_CAPTION, with_next=True),
        *text_row([Text(caption, bold=True)], with_next=True),
        replace(plot, with_next=True),
    ]


def _profile_painter(findings: Sequence[Finding], result: Result, lengths: Mapping[str, int]) -> ProfilePainter:
    marked = [finding for finding in findings if not finding.group.is_settled]
    drawn = with_genotypes_hidden(result, [finding.call for finding in marked])
    return ProfilePainter(make_plot_data(marked, drawn, GenomeAxis(lengths)), marked)


def _blocks(part: Part, figures: _Figures) -> list[Block]:
    match part:
        case Letterhead():
            return letterhead(part)
        case Signatures():
            return signatures(part)
        case NewPage():
            title = Text(part.title, TITLE_SIZE, bold=True, colour=LIGHT.accent)
            return [Block(0, with_next=True, starts_page=True), *text_row([title], with_next=True)]
        case Heading():
            return heading(part.text)
        case Paragraph():
            return _paragraph(part)
        case Facts(small=True):
            return facts(part.rows, SMALL_SIZE, part.paired)
        case Facts():  # a finding's meaning stays with its plot
            return kept_together(facts(part.rows, BODY_SIZE, part.paired))
        case ReportTable():
            return table(part.titles, part.widths, [[_cell_text(cell) for cell in row] for row in part.rows])
        case GenomeFigures():
            return figures.of_genome(part)
        case CallFigure():
            return figures.of_call(part)
        case EmbryoProfile():
            return figures.of_embryo(part)


def _cell_text(cell: TableCell) -> Text:
    return Text(cell.text, SMALL_SIZE, bold=cell.bold, colour=_COLOURS[cell.tone])


def _paragraph(paragraph: Paragraph) -> list[Block]:
    colour = _COLOURS[paragraph.tone]
    match paragraph.style:
        case Style.BODY:
            return text_row([Text(paragraph.text, colour=colour)])
        case Style.SMALL:
            return text_row([Text(paragraph.text, SMALL_SIZE, colour=colour)])
        case Style.FINDING:
            return [*text_row([Text(paragraph.text, colour=colour)]), Block(_SMALL_SPACE)]
        case Style.OUTCOME:
            text = Text(paragraph.text, _OUTCOME_SIZE, bold=True, colour=colour)
            return [*text_row([text]), Block(_SMALL_SPACE)]
        case Style.ISCN:
            text = Text(_wrap_iscn(paragraph.text), _ISCN_SIZE, colour=colour)
            return [*text_row([text], background=LIGHT.window), Block(_SPACE_AFTER_ISCN)]


def _wrap_iscn(iscn: str) -> str:
    """Lines break between items, never inside a position."""
    lines = [""]
    for item in _ISCN_ITEM_START.split(iscn):
        overflows = len(Text(lines[-1] + item, _ISCN_SIZE).lines(_ISCN_WIDTH)) > 1
        if lines[-1] and overflows:
            lines.append("")
        lines[-1] += item
    return "\n".join(lines)
