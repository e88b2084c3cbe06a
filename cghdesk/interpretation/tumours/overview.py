"""A tumour at a glance, for the window and the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from cghdesk.genome.build import Genome
from cghdesk.genome.cancer_genes import CancerGene, Listing, cancer_genes
from cghdesk.interpretation.annotation import bands_of
from cghdesk.interpretation.patterns import Pattern
from cghdesk.interpretation.tumours.drivers import is_aimed, is_high_level
from cghdesk.interpretation.tumours.gene_status import GeneState, GeneStatus, gene_statuses
from cghdesk.interpretation.tumours.karyotype import Karyotype, karyotype_of
from cghdesk.interpretation.tumours.known_patterns import tumour_patterns
from cghdesk.interpretation.tumours.triage import somatic_calls
from cghdesk.model.chromosomes import is_autosome, short
from cghdesk.model.coverage import autosomes_text, sex_chromosomes_assessed
from cghdesk.model.flags import FlagKind
from cghdesk.model.gene_panels import GENE_PANEL_SETTING, GenePanel
from cghdesk.model.probes import Positions
from cghdesk.model.purity import BASELINE_NAMES, FAR_FROM_PATHOLOGIST, NEARLY_PURE
from cghdesk.model.results import ResponseSource, Summary
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import counted, first_few

_FEW_CHANGES = 3
_LOW_PURITY = 0.25
_NAMED_GENES = 10
_HALF_PURE = " The purity is not known: the negatives hold if at least half of the cells are the tumour's."
_NO_GENES = "No gene was assessed, for that needs a human genome build with its genes."


@dataclass(frozen=True, kw_only=True)
class TumourOverview:
    karyotype: Karyotype
    patterns: list[Pattern]
    genes: list[GeneStatus]  # the drivers first
    facts: dict[str, str]  # in words, by title
    genes_note: str  # which genes these are, or why there are none


def overview_of(
    sample: Sample, positions: Positions, genome: Genome | None, panel: GenePanel | None, normal: Sample | None
) -> TumourOverview:
    summary = sample.summary
    assert summary is not None
    calls = somatic_calls(sample.findings)
    karyotype = karyotype_of(summary, calls, genome)
    genes = cancer_genes(genome, panel)
    statuses = gene_statuses(sample, genes, positions)
    statuses.sort(key=_gene_order)
    facts = {
        "Purity": _purity_text(summary, float(sample.settings.get("tumour.purity", 0)) / 100),
        "Ploidy": _ploidy_text(summary, karyotype),
        "Arms": ", ".join(karyotype.arm_changes) or "No whole arm is gained or lost.",
        "Changed": f"{karyotype.changed_share:.0%} of {autosomes_text(summary)}.",
        **({"LOH": _loh_text(sample, summary, genome)} if summary.alleles else {}),
        "Germ line": _germ_line_text(sample, genome, normal, genes),
    }
    placed = {gene.symbol for gene in genes if gene.listing is Listing.PANEL}
    genes_note = _genes_note(sample, panel, placed) + ("" if summary.solution else _HALF_PURE)
    return TumourOverview(
        karyotype=karyotype,
        patterns=tumour_patterns(summary, karyotype, calls),
        genes=statuses,
        facts=facts if sample.verdict is not Verdict.NO_RESULT else {},
        genes_note=genes_note if genes else _NO_GENES,
    )


def _gene_order(status: GeneStatus) -> tuple[bool, bool, int]:
    """Genes of one rank keep the order of their list, which has the most important first."""
    is_extreme = status.finding is not None and is_high_level(status.finding.call)
    return (
        not status.is_driver,
        not (status.is_driver and is_extreme),
        0 if status.is_driver else list(GeneState).index(status.state),
    )


def _purity_text(summary: Summary, stated: float) -> str:
    fit = summary.purity_fit
    if fit is None:
        return (
            "Not known: there is no broad change to fit it to. With few tumour cells, changes would not show. "
            "Copies are the mean of all cells, so a loss may be homozygous, and a gain an amplification."
        )
    purity = fit.solution.purity
    if not fit.changes and not fit.is_chosen:
        return f"{stated:.0%}, as the pathologist gave it. There is no broad change to check it by."
    basis = "the ratios and alleles of " if fit.uses_alleles else ""
    text = f"{purity:.0%}, " + (
        "as the analyst chose." if fit.is_chosen else f"from {basis}{counted(fit.changes, 'change')}."
    )
    if fit.changes < _FEW_CHANGES and purity < NEARLY_PURE and not fit.is_chosen:
        text += " So few may be a subclone's, and the tumour purer."
    lowest, highest = fit.purity_range
    if summary.response and summary.response.source is not ResponseSource.STATED and highest > lowest:
        text += f" The array's response is not known exactly, so it may be {lowest:.0%} to {highest:.0%}."
    if purity < _LOW_PURITY:
        text += " With so few tumour cells, short changes of one or two copies do not show."
    if stated:
        is_far = abs(stated - purity) > FAR_FROM_PATHOLOGIST
        text += f" The pathologist gave {stated:.0%}" + (", which differs much." if is_far else ".")
    return text


def _ploidy_text(summary: Summary, karyotype: Karyotype) -> str:
    solution = summary.solution
    if solution is None:
        return ""
    text = f"{solution.ploidy:.1f}."
    if karyotype.modal_number:
        text = (
            f"{solution.ploidy:.1f}, {karyotype.ploidy_group}, with a modal number of about {karyotype.modal_number}."
        )
    if karyotype.modal_number and not sex_chromosomes_assessed(summary):
        text += " That takes X and Y, which were not counted, to be unchanged."
    if solution.baseline_copies != 2:
        text += f" Gains and losses are from a {BASELINE_NAMES[solution.baseline_copies]} baseline."
    return f"{text} A genome that has only doubled reads the same."


def _loh_text(sample: Sample, summary: Summary, genome: Genome | None) -> str:
    calls = [finding.call for finding in sample.findings if finding.reportable and finding.call.minor_copies == 0]
    places = [
        short(call.chrom) if call.whole_chromosome else (genome and bands_of(call, genome)) or call.locus
        for call in calls
        if (call.copy_number or 0) >= 2 and (is_autosome(call.chrom) or summary.pairing.sample == "female")
    ]
    return f"Without a loss: {first_few(places, _NAMED_GENES)}." if places else "None, apart from any losses."


def _germ_line_text(sample: Sample, genome: Genome | None, normal: Sample | None, genes: Sequence[CancerGene]) -> str:
    by_frequency = (
        "Common variants are folded away." if genome and genome.has("common_cnvs") else "Nothing is folded away."
    )
    if not sample.details.matched_normal:
        return f"No matched normal. {by_frequency}"
    if normal is None or normal.verdict is Verdict.NO_RESULT:
        return f"The matched normal {'has no result' if normal else 'is not in this project'}. {by_frequency}"
    if any(flag.kind is FlagKind.OTHER_PERSON for flag in sample.flags):
        return f"The matched normal is another person's, and was not used. {by_frequency}"
    text = "What the matched normal shares is folded away, or held for review."
    inherited = [
        f"a {finding.call.direction} at {gene.symbol}"
        for finding in normal.findings
        for gene in genes
        if finding.is_called and not finding.call.is_neutral
        if not gene.is_broad and gene.overlap(finding.call) and is_aimed(finding.call)
        if gene.matters_for(finding.call.direction)
    ]
    return f"{text} It has {first_few(inherited, _NAMED_GENES)}." if inherited else text


def _genes_note(sample: Sample, panel: GenePanel | None, placed: set[str]) -> str:
    name = sample.settings.get(GENE_PANEL_SETTING)
    if panel is None:
        return (
            f"The panel '{name}' is not on this computer, so these are the built-in genes."
            if name
            else "These are the built-in cancer genes."
        )
    wanted = [gene.symbol for gene in panel.genes] + [locus.name or locus.locus for locus in panel.loci]
    missing = list(dict.fromkeys(symbol for symbol in wanted if symbol not in placed))
    note = f"The panel '{panel.name}', and any driver outside it."
    return (
        f"{note} Not found on this build, and so not assessed: {first_few(missing, _NAMED_GENES)}." if missing else note
    )
