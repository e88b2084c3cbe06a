"""What a person's copy-neutral findings mean: runs of homozygosity, uniparental disomy and mosaic LOH.

Runs on many chromosomes also tell of the parents' kinship. No word here names or hints at that.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cghdesk.genome.build import Genome
from cghdesk.interpretation.annotation import recessive_genes
from cghdesk.interpretation.call_facts import NAMED_GENES
from cghdesk.interpretation.folding import GOOD_FIT
from cghdesk.interpretation.genes import gene_index
from cghdesk.interpretation.imprinting import ImprintedRegion, imprinted_region, touched_imprinted_region
from cghdesk.interpretation.naming import plain_name
from cghdesk.interpretation.patterns import terminal_arm
from cghdesk.interpretation.phenotype import Phenotype
from cghdesk.interpretation.precedents import HARMFUL_BEFORE
from cghdesk.interpretation.syndromes import Syndrome, syndromes_of
from cghdesk.model.alleles import MB, AlleleRules, MakeUp
from cghdesk.model.calls import Call, CallType, Disomy
from cghdesk.model.chromosomes import is_autosome, short
from cghdesk.model.coverage import autosomes_text
from cghdesk.model.flags import FlagKind
from cghdesk.model.regions import size_text
from cghdesk.model.review import Finding, FindingState
from cghdesk.model.samples import Sample
from cghdesk.model.triage import Ground, Triage
from cghdesk.model.words import first_few

_AUTOSOMES = 2_881 * MB  # the length of a human's
_RECESSIVE_RISK = "Homozygosity is no diagnosis, but raises the risk of recessive disease from the genes within it."
_CONFIRM = "A test of methylation, or the parents' genotypes, can confirm it."
_MAY_BE_DELETION = "Copy number was not assessed, so a deletion would read the same."


class Homozygosity:
    """A sample's runs, for each is judged beside the others."""

    def __init__(self, sample: Sample, genome: Genome | None, phenotype: Phenotype) -> None:
        assert sample.summary is not None
        self._summary = sample.summary
        self._findings = sample.findings
        self._rules = AlleleRules.of(sample.settings)
        self._genome = genome
        self._phenotype = phenotype

    @cached_property
    def _counted(self) -> Counter[str]:
        """The bases of each autosome's counted runs."""
        bases: Counter[str] = Counter()
        for call in (finding.call for finding in self._findings if finding.state is not FindingState.REJECTED):
            if call.is_run and is_autosome(call.chrom) and call.size >= self._rules.counted_run_mb * MB:
                bases[call.chrom] += call.size
        return bases

    def _is_widespread(self, without: str = "") -> bool:
        bases = [size for chrom, size in self._counted.items() if chrom != without]
        return len(bases) > 1 and 100 * sum(bases) / _AUTOSOMES >= self._rules.reported_percent

    def _suggests_disomy(self, call: Call) -> bool:
        """A whole chromosome, or long runs on one that stands alone."""
        rules = self._rules
        if not call.is_run or call.size < rules.counted_run_mb * MB or self._summary.make_up is MakeUp.HOMOZYGOUS:
            return False
        if call.whole_chromosome:
            return True
        if not is_autosome(call.chrom) or self._is_widespread(without=call.chrom):
            return False
        if self._genome and terminal_arm(call, self._genome) and call.size >= rules.terminal_upd_mb * MB:
            return True
        is_imprinted = imprinted_region(call.chrom, self._genome) is not None
        least = rules.imprinted_upd_mb if is_imprinted else rules.other_upd_mb
        return self._counted[call.chrom] >= least * MB and call.size >= rules.terminal_upd_mb * MB

    def triage(self, finding: Finding) -> Triage:
        call = finding.call
        fits = self._fits(call)
        ground, reason, label = self._standing(call, [symbol for symbol, fit in fits.items() if fit >= GOOD_FIT])
        if finding.precedent and finding.precedent.is_harmful and ground in (Ground.COMMON, Ground.SHORT_RUN):
            ground, reason = HARMFUL_BEFORE.ground, HARMFUL_BEFORE.reason
        fit = round(max(fits.values(), default=0.0), 3)
        is_only_suggested = ground is Ground.DISOMY and not call.disomy and self._suggests_disomy(call)
        return Triage(ground, reason, self._name(call), fit, label=label, place=int(is_only_suggested))

    def _fits(self, call: Call) -> dict[str, float]:
        """Of each recessive gene with the phenotype."""
        if self._genome is None or not self._phenotype.terms:
            return {}
        genes = map(gene_index(self._genome).gene, recessive_genes(call, self._genome))
        return {gene.symbol: self._phenotype.fit(gene.diseases) for gene in genes}

    def _standing(self, call: Call, fitting: Sequence[str]) -> tuple[Ground, str, str]:
        """The ground, the reason, and the label that it shares with others."""
        rules = self._rules
        touched = touched_imprinted_region(call, self._genome)
        is_counted = call.size >= rules.counted_run_mb * MB
        if self._summary.make_up is MakeUp.HOMOZYGOUS and is_counted:
            return Ground.DISOMY, "Every chromosome is homozygous", "Homozygosity of the whole genome"
        if call.disomy and call.disomy.may_be_deletion:
            return Ground.DISOMY, "One parent's alleles are missing", ""
        if not call.is_run and not call.disomy and self._summary.has_flag(FlagKind.PLOIDY_OPEN):
            return Ground.DISOMY, "Nearly every chromosome is out of balance", "Allelic imbalance of the whole genome"
        if not call.is_run:
            reason = "Both copies are from one parent" if call.disomy else "One allele is in excess in some cells"
            return Ground.DISOMY if call.disomy or touched else Ground.HOMOZYGOSITY, reason, ""
        if self._suggests_disomy(call):
            reason = "Long homozygosity of one chromosome suggests uniparental disomy"
            return Ground.DISOMY if imprinted_region(call.chrom, self._genome) else Ground.HOMOZYGOSITY, reason, ""
        if is_counted and is_autosome(call.chrom) and self._is_widespread():
            percent = self._summary.alleles.roh_percent if self._summary.alleles else None
            extent = f"{percent:.1f}% of {autosomes_text(self._summary)}" if percent else "several regions"
            return Ground.HOMOZYGOSITY, "One of many runs, on several chromosomes", f"Homozygosity of {extent}"
        reported = rules.reported_run_mb * MB * (1 if is_autosome(call.chrom) else 2)
        if call.size >= reported:
            return Ground.HOMOZYGOSITY, f"A run of {size_text(reported)} or more", ""
        if syndrome := _deletion_syndrome(call, self._genome):
            return Ground.RUN_OF_NOTE, f"Without ratios, it could be a deletion of the {syndrome.region.name}", ""
        if fitting:
            return Ground.RUN_OF_NOTE, f"The recessive {first_few(fitting, NAMED_GENES)} fits the phenotype", ""
        if is_counted and touched and call.size >= rules.terminal_upd_mb * MB:
            return Ground.RUN_OF_NOTE, f"It touches the imprinted region {touched.bands}", ""
        if is_counted:
            return Ground.SHORT_RUN, f"A run of under {size_text(reported)}, as many healthy people have", ""
        return Ground.COMMON, f"Everyone has runs of under {size_text(rules.counted_run_mb * MB)}", ""

    def _name(self, call: Call) -> str:
        """Paternal isodisomy of chromosome 15 (Angelman syndrome)."""
        name = plain_name(call, self._genome)
        if call.disomy:
            return name + self._remark_on_disomy(call, call.disomy)
        if call.is_mosaic and call.minor_copies == 0:
            return f"Mosaic {name}"
        return f"{name} (possible UPD {short(call.chrom)})" if self._suggests_disomy(call) else name

    def _remark_on_disomy(self, call: Call, disomy: Disomy) -> str:
        """In brackets, to follow its name. Empty for a sure disomy that causes no known disorder."""
        imprinted = touched_imprinted_region(call, self._genome)
        disorder = imprinted.disorder(disomy.is_maternal) if imprinted and not disomy.is_parent_in_doubt else ""
        if not disomy.may_be_deletion:
            return f" ({disorder})" if disorder else ""
        if not disorder and (syndrome := _deletion_syndrome(call, self._genome)):
            disorder = syndrome.name
        return f" (lacks {disomy.missing}; region of {disorder})" if disorder else f" (lacks {disomy.missing})"


def _deletion_syndrome(call: Call, genome: Genome | None) -> Syndrome | None:
    """The diagnosis that a homozygous stretch would be if it were a deletion, where no ratios rule that out."""
    may_be_deletion = call.disomy.may_be_deletion if call.disomy else call.is_run and not call.has_ratio
    if genome is None or not may_be_deletion:
        return None
    as_loss = replace(call, type=CallType.LOSS)
    return next((syndrome for syndrome in syndromes_of(as_loss, genome) if syndrome.is_reported), None)


def meaning_of(finding: Finding, make_up: MakeUp, genome: Genome | None) -> list[str]:
    """Sentences for the evidence pane and the report, on a copy-neutral finding."""
    call = finding.call
    imprinted = imprinted_region(call.chrom, genome)
    touched = touched_imprinted_region(call, genome)
    sentences = []
    if make_up is MakeUp.HOMOZYGOUS:
        sentences.append("Both sets of chromosomes are one and the same, as in a complete hydatidiform mole.")
    elif call.disomy:
        sentences += _meaning_of_disomy(call.disomy, touched)
    elif call.minor_copies is None:
        sentences.append("One allele is in excess, and the level does not tell whether by a loss, a gain or LOH.")
    elif not call.is_run:
        copy = f"the {call.parent_of_origin}" if call.parent_of_origin else "one parent's"
        sentences.append(f"Some cells have {copy} copy twice. In blood, such a clone can also come with age.")
        if touched:
            sentences.append(_effect_of_disomy(touched, call.parent_of_origin, "can cause"))
    elif imprinted and finding.triage and finding.triage.ground in (Ground.DISOMY, Ground.RUN_OF_NOTE):
        sentences.append(f"It may be part of a uniparental disomy, which causes {imprinted.both_disorders}. {_CONFIRM}")
    if make_up is not MakeUp.HOMOZYGOUS and (call.is_run or (call.disomy and call.disomy.isodisomic)):
        sentences.append(_RECESSIVE_RISK)
    if not call.has_ratio and not call.disomy and call.minor_copies == 0:
        sentences.append(_MAY_BE_DELETION)
        if (syndrome := _deletion_syndrome(call, genome)) and syndrome.name:
            sentences.append(f"One here would cover the region of {syndrome.name}.")
    return sentences


def _meaning_of_disomy(disomy: Disomy, imprinted: ImprintedRegion | None) -> list[str]:
    parent = "" if disomy.is_parent_in_doubt else "maternal" if disomy.is_maternal else "paternal"
    effect = _effect_of_disomy(imprinted, parent, "causes") if imprinted else ""
    if disomy.may_be_deletion:
        either = (
            f"It lacks {disomy.missing}: either that parent's copy is deleted, or the other's is there twice. Copy "
            "number was not assessed, and a test of it can tell which."
        )
        return [either, effect] if effect else [either]
    source = {"maternal": "the mother", "paternal": "the father", "": "one parent, and which is yet to be confirmed"}
    return [
        f"Both copies are from {source[parent]}.",
        effect or "No imprinting disorder is established for this region.",
        "A mosaic trisomy may lie behind it.",
    ]


def _effect_of_disomy(imprinted: ImprintedRegion, parent: str, verb: str) -> str:
    """`parent` is maternal, paternal, or empty where it is not known."""
    if not parent:
        return f"Disomy of the imprinted {imprinted.bands} {verb} {imprinted.both_disorders}."
    if disorder := imprinted.disorder(parent == "maternal"):
        return f"{parent.capitalize()} disomy of the imprinted {imprinted.bands} {verb} {disorder}."
    return f"No imprinting disorder is established for {parent} disomy of {imprinted.bands}."
