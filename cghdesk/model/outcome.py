"""A result in words, and the rules for what may be called normal."""

from cghdesk.model.calls import Zone
from cghdesk.model.cases import Annotation, Case
from cghdesk.model.chromosomes import X, Y, is_autosome, order, short
from cghdesk.model.flags import PARTIAL_GENOME, SEX_CONFLICT, SEX_NOT_ASSESSED
from cghdesk.model.regions import Region, size_text
from cghdesk.model.results import Summary
from cghdesk.model.review import INHERITANCE, Finding

HUMAN_AUTOSOMES = 22
NAMED_GENES = 5  # a sentence names this many genes; the table has them all


def may_be_normal(summary: Summary) -> bool:
    """Whether a lack of calls says anything about the sample as a whole."""
    doubted = summary.has_flag(PARTIAL_GENOME) or summary.has_flag(SEX_CONFLICT) or _fits_no_normal_pairing(summary)
    return summary.verdict != "fail" and not doubted


def _fits_no_normal_pairing(summary: Summary) -> bool:
    """X and Y could not be counted, but only an abnormal complement explains them."""
    return any(flag.label == SEX_NOT_ASSESSED and flag.verdict != "pass" for flag in summary.flags)


def assessed_chromosomes(summary: Summary) -> set[str]:
    """The chromosomes whose number of copies was judged."""
    # The largest zone speaks for X and Y: a pseudo-autosomal region alone cannot count them.
    largest: dict[str, Zone] = {zone.chrom: zone for zone in sorted(summary.zones, key=lambda zone: zone.size)}
    return {
        chrom
        for chrom, zone in largest.items()
        if zone.assessed and (is_autosome(chrom) or (summary.pairing.assessed and zone.normal_copies is not None))
    }


def y_is_silent(summary: Summary) -> bool:
    """With a female sample or reference, Y has no ratio to measure, and nothing is amiss."""
    return "female" in (summary.pairing.sample, summary.pairing.reference)


def y_only_seen(summary: Summary) -> bool:
    """Against a female reference, a male's Y shows that it is there, but no change within it can be called."""
    has_probes = any(region.chrom == Y for region in (*summary.zones, *summary.no_data))
    return has_probes and (summary.pairing.sample, summary.pairing.reference) == ("male", "female")


def sex_chromosomes_assessed(summary: Summary) -> bool:
    assessed = assessed_chromosomes(summary)
    # Without probes on Y, 45,X cannot be told from a male.
    return X in assessed and (Y in assessed or summary.pairing.sample == "female" or y_only_seen(summary))


def missing_autosomes(summary: Summary) -> list[str]:
    """Autosomes that were not assessed. Without a human genome, only those below the highest number can be told."""
    assessed = assessed_chromosomes(summary)
    numbers = [order(chrom)[0] for chrom in assessed if short(chrom).isdigit()]
    count = HUMAN_AUTOSOMES if summary.genome.startswith("hg") else max(numbers, default=0)
    return [f"chr{number}" for number in range(1, count + 1) if number not in numbers]


def regions_without_data(summary: Summary) -> list[Region]:
    return [region for region in summary.no_data if region.chrom != Y or not y_is_silent(summary)]


def outcome(case: Case) -> str:
    """The result in a few words. Only a sample that can be called normal begins with "No change found"."""
    summary = case.summary
    if case.status != "analysed" or summary is None:
        return "Failed" if case.status == "failed" else "Not analysed"
    states = [finding.state for finding in case.findings]
    changes = _count(states.count("called"), "change")
    if summary.verdict == "fail":
        conflict = SEX_CONFLICT if summary.has_flag(SEX_CONFLICT) else ""
        return "; ".join(filter(None, ["Failed QC", conflict, changes and f"{changes}, unreliable"]))

    sex_assessed, missing = sex_chromosomes_assessed(summary), missing_autosomes(summary)
    partial = summary.has_flag(PARTIAL_GENOME)
    if summary.has_flag(SEX_CONFLICT):
        parts = ["Sex conflict", changes or "no call"]
    elif partial:
        parts = ["Partial genome", changes or "no call in the part covered"]
    elif _fits_no_normal_pairing(summary):
        parts = ["X and Y fit no normal pairing", changes or "no call"]
    elif missing:
        parts = [changes or "No call"]
    else:
        parts = [changes or ("No change found" if sex_assessed else "No change found on the autosomes")]
    if missing and not partial:
        parts.append(f"chromosome{'s' * (len(missing) > 1)} {', '.join(map(short, missing))} not assessed")
    if not sex_assessed:
        parts.append(SEX_NOT_ASSESSED)
    elif y_only_seen(summary):
        parts.append("changes within Y not assessed")
    gaps = [region for region in regions_without_data(summary) if region.chrom not in missing]
    parts += [
        _count(states.count("possible"), "possible mosaic", " for review"),
        _count(states.count("lapsed"), "edited call", " no longer made"),
        _count(len(gaps), "region", " with no data"),
        "QC needs review" if summary.verdict == "review" else "",
    ]
    return "; ".join(filter(None, parts))


def describe(finding: Finding, annotation: Annotation) -> str:
    """One plain sentence about a finding."""
    call, assessment = finding.call, finding.assessment
    kind = call.type.replace("_", " ")
    if call.type == "homozygous_loss" and call.normal_copies == 1:
        kind = "hemizygous loss"
    if finding.state == "possible":
        kind = f"possible mosaic {kind}"
    elif call.mosaic_fraction is not None:
        kind = f"mosaic {kind}"

    if call.whole_chromosome:
        place = f"the whole of chromosome {short(call.chrom)}"
    else:
        place = f"{size_text(call.size)} at " + (
            f"{annotation.bands} ({call.locus})" if annotation.bands else call.locus
        )
    parts = [f"{kind.capitalize()} of {place}"]
    share = "" if call.mosaic_fraction is None else f" in an estimated {call.mosaic_fraction:.0%} of cells"
    if call.type != "amplification" and call.copy_number not in (None, call.normal_copies):
        parts.append(f"with {call.copy_number} {'copy' if call.copy_number == 1 else 'copies'}{share}")
    else:
        parts[0] += share
    if annotation.genes and not call.whole_chromosome:
        genes = annotation.genes
        named = f" ({', '.join(genes)})" if len(genes) <= NAMED_GENES else ""
        parts.append(f"involving {_count(len(genes), 'coding gene')}{named}")
        if sensitive := annotation.dosage_genes:
            more = f" and {len(sensitive) - NAMED_GENES} more" if len(sensitive) > NAMED_GENES else ""
            parts.append(f"with established dosage sensitivity for {', '.join(sensitive[:NAMED_GENES])}{more}")
    if assessment.inheritance:
        parts.append(INHERITANCE[assessment.inheritance])
    if assessment.classification:
        parts.append(f"classified as {assessment.classification}")
    state = {"rejected": "; rejected by the analyst", "lapsed": "; not called by the last analysis"}
    return ", ".join(parts) + state.get(finding.state, "") + "."


def _count(number: int, noun: str, after: str = "") -> str:
    return f"{number} {noun}{'s' * (number != 1)}{after}" if number else ""
