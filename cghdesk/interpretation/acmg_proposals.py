"""The ACMG/ClinGen codes that coordinates can decide, and those that they can only put to the analyst."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from cghdesk.genome.build import Genome
from cghdesk.interpretation.acmg_codes import GENES_FOR_3B_AND_3C
from cghdesk.interpretation.annotation import BENIGN, ESTABLISHED, MOST, curated, genes_in, population_frequency
from cghdesk.model.calls import Call
from cghdesk.model.regions import Region

COMMON = 0.01  # the standard's frequency for a common variant
PLI, LOEUF = 0.9, 0.35  # gnomAD's limits for a gene that does not tolerate loss
MOSTLY_BENIGN = 0.5  # a gain far larger than a benign one learns nothing from it, even in a gene desert
NAMED = 4  # genes or regions named in one reason

Named = list[tuple[str, Region]]


@dataclass(frozen=True)
class Proposal:
    code: str
    reason: str
    # decided: gets its default points; check: gets them, and the analyst is asked; open: only the question
    standing: Literal["decided", "check", "open"] = "decided"


def propose(call: Call, genome: Genome) -> list[Proposal]:
    """Sections 1 to 3, and 4O. A code may come more than once."""
    sensitive = _curated(genome, call, call.is_gain, ESTABLISHED)
    harmful = bool(sensitive or _cut(curated(genome, "clingen_genes", call, False, ESTABLISHED), call))
    # Variation that is harmless in one copy says nothing about none, or about many.
    extreme = call.type in ("homozygous_loss", "amplification") or call.copy_number == 0
    found = list(_content(call, genome, sensitive)) if genome.has("genes") else []
    found += _covered(call, genome)
    found += _gene_ends_of_gain(call, genome) if call.is_gain else _gene_ends_of_loss(call, genome)
    if not call.is_gain and not sensitive:
        found += _predicted(call, genome)

    doubt = "it overlaps an established dosage-sensitive gene or region" if harmful else ""
    doubt = doubt or ("the population data are for a change of one copy" if extreme else "")
    for proposal in _benign(call, genome):
        if doubt and proposal.code not in ("2E", "2G"):
            proposal = Proposal(proposal.code, f"{proposal.reason} No points are proposed, as {doubt}.", "open")
        found.append(proposal)
    return found


def _curated(genome: Genome, region: Region, gain: bool, score: int) -> Named:
    return [
        hit for table in ("clingen_regions", "clingen_genes") for hit in curated(genome, table, region, gain, score)
    ]


def _cut(named: Named, by: Region) -> Named:
    return [(name, region) for name, region in named if not by.contains(region)]


def _names(names: Sequence[str]) -> str:
    unique = list(dict.fromkeys(names))
    return "; ".join(unique[:NAMED]) + (f" and {len(unique) - NAMED} more" if len(unique) > NAMED else "")


def _content(call: Call, genome: Genome, sensitive: Named) -> Iterator[Proposal]:
    count = len(genes_in(call, genome))
    counted = f"{count} coding gene{'s' * (count != 1)}."
    if count or sensitive:
        yield Proposal("1A", counted if count else f"Overlaps {_names([name for name, _ in sensitive])}.")
    elif nearby := genes_in(call.outer, genome):
        yield Proposal("1B", f"No coding gene under the probes, but the outer limits reach {_names(nearby)}.", "check")
    else:
        yield Proposal("1B", "No coding gene. Non-coding and regulatory elements were not looked for.")
    middle, many = GENES_FOR_3B_AND_3C["gain" if call.is_gain else "loss"]
    if count < middle:
        yield Proposal("3A", counted)
    else:
        yield Proposal(
            "3C" if count >= many else "3B", f"{counted} Count a cluster of one gene family as one.", "check"
        )


def _covered(call: Call, genome: Genome) -> Iterator[Proposal]:
    """2A and 2B. Recurrent breakpoints lie in repeats that have no probes, so the outer limits are tried too."""
    established = _curated(genome, call.outer, call.is_gain, ESTABLISHED)
    inside = [name for name, region in established if call.contains(region)]
    within_outer = [(name, region) for name, region in _cut(established, call) if call.outer.contains(region)]
    nearly = [name for name, region in within_outer if call.overlap(region) >= MOST * region.size]
    if inside:
        yield Proposal("2A", f"Covers {_names(inside)}.")
    elif nearly:
        reason = f"The probes cover most of {_names(nearly)}, and only the outer limits cover all of it."
        yield Proposal("2A", f"{reason} Is it covered?", "check")
    elif within_outer:
        names = _names([name for name, _ in within_outer])
        yield Proposal("2A", f"Only the outer limits cover {names}. Is it covered?", "open")
    regions = curated(genome, "clingen_regions", call, call.is_gain, ESTABLISHED)
    if (partly := [name for name, _ in _cut(regions, call)]) and not inside and not nearly:
        yield Proposal("2B", f"Covers part of {_names(partly)}. If its critical part is covered, award 2A.", "check")


def _gene_ends_of_loss(call: Call, genome: Genome) -> Iterator[Proposal]:
    for symbol, _ in _cut(curated(genome, "clingen_genes", call, False, ESTABLISHED), call):
        yield _part_of_gene(call, symbol, genome)


def _part_of_gene(call: Call, symbol: str, genome: Genome) -> Proposal:
    """Which part of an HI gene's transcript a loss takes."""
    genes, exon_track = genome.track("genes"), genome.track("exons")
    unknown = Proposal("2E", f"Takes part of {symbol}, but no exon of its main transcript that is known here.", "open")
    if not genes or not exon_track or "cds_start" not in genes or "cds_end" not in genes:
        return unknown
    row = next((row for row in genes.overlapping(call) if genes["symbol"][row] == symbol), None)
    if row is None or not genes["cds_start"][row] < genes["cds_end"][row]:
        return unknown
    rows = exon_track.overlapping(genes.region(row))
    exons = [exon_track.region(exon) for exon in rows[exon_track["symbol"][rows] == symbol]]
    if genes["strand"][row] == "-":
        exons.reverse()
    taken = [number for number, exon in enumerate(exons, 1) if call.overlap(exon)]
    if not taken:
        return unknown
    first, last = max(call.start, genes["cds_start"][row]), min(call.end, genes["cds_end"][row])
    coding = any(min(last, exon.end) > max(first, exon.start) for exon in exons)
    span = f"exon {taken[0]}" if len(taken) == 1 else f"exons {taken[0]} to {taken[-1]}"
    reason = f"Takes {span} of the {len(exons)} in {symbol}"
    left = call.start <= min(exon.start for exon in exons)
    right = call.end >= max(exon.end for exon in exons)
    five_prime, three_prime = (right, left) if genes["strand"][row] == "-" else (left, right)
    if five_prime and three_prime:
        return Proposal("2A", f"Covers the whole main transcript of {symbol}.", "check")
    if five_prime:
        return Proposal("2C-1" if coding else "2C-2", f"{reason}.", "check")
    if not three_prime:
        return Proposal("2E", f"{reason}. Score it by the strength of PVS1.", "open")
    if not coding:
        return Proposal("2D-1", f"{reason}.", "check")
    if len(taken) == 1:
        return Proposal("2D-3", f"{reason}. If pathogenic variants are known there, use 2D-2.", "check")
    return Proposal("2D-4", f"{reason}.", "check")


def _gene_ends_of_gain(call: Call, genome: Genome) -> Iterator[Proposal]:
    sensitive = curated(genome, "clingen_genes", call, False, ESTABLISHED)
    if whole := [name for name, region in sensitive if call.contains(region)]:
        yield Proposal("2H", f"Contains {_names(whole)}.")
    for name, region in _cut(sensitive, call):
        if region.contains(call):
            yield Proposal("2I", f"Lies inside {name}. Score it by the strength of PVS1.", "open")
        else:
            yield Proposal("2J", f"One end lies in {name}. If the phenotype fits closely, use 2K.", "check")
    if others := sorted(_genes_cut(call, genome) - {name for name, _ in sensitive}):
        yield Proposal("2L", f"An end lies in {_names(others)}, which ClinGen has not established as HI.")


def _genes_cut(region: Region, genome: Genome) -> set[str]:
    genes = genome.track("genes")
    if genes is None:
        return set()
    rows = genes.overlapping(region)
    return set(genes["symbol"][rows[(genes["start"][rows] < region.start) | (genes["end"][rows] > region.end)]])


def _predicted(call: Call, genome: Genome) -> Iterator[Proposal]:
    genes = genome.track("genes")
    if genes and "pli" in genes and "loeuf" in genes:
        rows = genes.overlapping(call)
        if names := genes["symbol"][rows[(genes["pli"][rows] >= PLI) & (genes["loeuf"][rows] < LOEUF)]].tolist():
            reason = f"gnomAD's pLI and LOEUF, which count as one predictor, mark {_names(names)}."
            yield Proposal("2H", f"{reason} Does a second predictor agree?", "open")


def _benign(call: Call, genome: Genome) -> Iterator[Proposal]:
    found = [
        _against_benign(call, name, region, genome) for name, region in _curated(genome, call, call.is_gain, BENIGN)
    ]
    if found:
        yield min(found, key=lambda proposal: ("2C", "2D", "2F", "2E", "2G").index(proposal.code))
    frequency = population_frequency(call, genome) or 0
    if frequency >= COMMON:
        yield Proposal("4O", f"A variant with a frequency of {frequency:.1%} covers most of it.", "check")


def _against_benign(call: Call, name: str, benign: Region, genome: Genome) -> Proposal:
    inside, overlaps = f"Lies inside {name}.", Proposal("2G", f"Overlaps {name}.")
    if not call.is_gain:
        return Proposal("2F", inside) if benign.contains(call) else overlaps
    genes, benign_genes = set(genes_in(call, genome)), set(genes_in(benign, genome))
    if benign.contains(call):
        if cut := sorted(_genes_cut(call, genome) - _genes_cut(benign, genome)):
            return Proposal("2E", f"{inside} An end lies in {_names(cut)}.")
        return Proposal("2C" if genes and genes == benign_genes else "2D", inside)
    if call.contains(benign) and genes == benign_genes and benign.size >= MOSTLY_BENIGN * call.size:
        return Proposal("2F", f"Contains {name}, and no further coding gene.")
    return overlaps
