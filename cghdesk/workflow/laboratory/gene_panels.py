"""The laboratory's gene panels, as they are typed and kept."""

import re
from collections.abc import Iterator

from cghdesk.genome.build import Genome
from cghdesk.genome.cancer_genes import place_of_gene, symbol_of_alias, usual_direction
from cghdesk.model.calls import Direction
from cghdesk.model.errors import SettingsError
from cghdesk.model.gene_panels import GENE_PANEL_SETTING, GenePanel, PanelGene
from cghdesk.model.settings import Stored
from cghdesk.workflow.laboratory.own_files import file_for, names_under, read_own, save_own
from cghdesk.workflow.laboratory.triage_rule import read_regions, regions_text

_TOPIC = "gene-panels"
_DIRECTIONS: dict[str, Direction | None] = {
    **dict.fromkeys(("gain", "amplification", "amp", "oncogene"), Direction.GAIN),
    **dict.fromkeys(("loss", "deletion", "del", "suppressor", "tsg"), Direction.LOSS),
    "both": None,
}
_HEADER_WORDS = {"gene", "genes", "symbol", "direction", "role"}
_POSITION = re.compile(r"(?:chr)?(?:\d+|[xy])(?:[:\s]+\d|[pq](?:\d|\b))", re.IGNORECASE)


def _read_panel(file: str) -> GenePanel | None:
    return read_own(file, GenePanel, None, "Restore it under Laboratory, Versions of the Settings.")


def current_panels() -> list[GenePanel]:
    return sorted(filter(None, map(_read_panel, names_under(_TOPIC))), key=lambda panel: panel.name.casefold())


def panel_named(name: str) -> GenePanel | None:
    return _read_panel(file_for(_TOPIC, name))


def panel_for(settings: Stored) -> GenePanel | None:
    """None for the built-in genes, and for a panel that this computer lacks."""
    name = str(settings.get(GENE_PANEL_SETTING, ""))
    return panel_named(name) if name else None


def check_panel(settings: Stored) -> None:
    if settings.get(GENE_PANEL_SETTING) and not panel_for(settings):
        raise SettingsError(
            f"There is no gene panel '{settings[GENE_PANEL_SETTING]}'. Make it under Tools, Gene Panels."
        )


def save_panel(name: str, text: str, genome: Genome) -> None:
    """It replaces the panel of that name, but for its loci on other builds. With no text, the panel is removed."""
    name = name.strip()
    if not name:
        raise SettingsError("A panel needs a name.")
    old = panel_named(name)
    if not text.strip():
        save_own(file_for(_TOPIC, name), None)
        return
    lines = [line.strip() for line in text.splitlines()]
    positions = [line for line in lines if _POSITION.match(line)]
    genes = {gene.symbol: gene for line in lines if line not in positions for gene in _genes_in(line, genome)}
    loci = [locus for locus in (old.loci if old else ()) if locus.build != genome.name]
    loci += read_regions("\n".join(positions), genome)
    save_own(file_for(_TOPIC, name), GenePanel(name=name, genes=tuple(genes.values()), loci=tuple(loci)))


def _genes_in(line: str, genome: Genome) -> Iterator[PanelGene]:
    """Gain, loss or both is for the symbols before it. Without that, a gene keeps its built-in direction."""
    words = re.findall(r"[^\s,;/\"']+", line)
    if all(word.lower() in _HEADER_WORDS for word in words):
        return
    symbols: list[str] = []
    for word in words:
        if word.lower() in _DIRECTIONS and symbols:
            yield from (PanelGene(symbol=symbol, direction=_DIRECTIONS[word.lower()]) for symbol in symbols)
            symbols = []
        else:
            # CDKN2A/B
            symbols.append(_symbol_of(symbols[-1][:-1] + word if symbols and len(word) == 1 else word, genome))
    yield from (PanelGene(symbol=symbol, direction=usual_direction(symbol)) for symbol in symbols)


def _symbol_of(word: str, genome: Genome) -> str:
    """Symbols are capitals, but for the "orf" of C11orf30."""
    for symbol in (word, word.upper(), symbol_of_alias(word)):
        if place_of_gene(symbol, genome):
            return symbol
    raise SettingsError(
        f"{genome.name} has no coding gene '{word[:60]}'. Give its present symbol, or its position first and then its "
        "name, as chr7:1,000-2,000 NAME."
    )


def panel_text(panel: GenePanel, genome: Genome) -> str:
    """As `save_panel` takes it."""
    lines = [f"{gene.symbol} {gene.direction or 'both'}" for gene in panel.genes]
    return "\n".join([*lines, regions_text([locus for locus in panel.loci if locus.build == genome.name])]).strip()
