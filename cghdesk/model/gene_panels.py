"""A laboratory's own lists of cancer genes."""

from dataclasses import dataclass

from cghdesk.model.calls import Direction
from cghdesk.model.triage import OwnRegion

GENE_PANEL_SETTING = "tumour.gene_panel"


@dataclass(frozen=True, kw_only=True)
class PanelGene:
    symbol: str
    direction: Direction | None = None  # None for both


@dataclass(frozen=True, kw_only=True)
class GenePanel:
    """The fields' names are stored in the user folder."""

    name: str
    genes: tuple[PanelGene, ...] = ()  # they serve any build
    loci: tuple[OwnRegion, ...] = ()  # each on its own build
