"""A genome's genes for drawing under a tumour, where the cancer genes are the ones that matter."""

from functools import lru_cache

import numpy as np

from cghdesk.genome.build import Genome
from cghdesk.genome.cancer_genes import Listing, cancer_genes
from cghdesk.genome.tables import Track
from cghdesk.interpretation.genes import Importance
from cghdesk.model.gene_panels import GenePanel

_IMPORTANCE = {
    Listing.PANEL: Importance.ESTABLISHED,
    Listing.COPY_NUMBER: Importance.ESTABLISHED,
    Listing.MUTATED: Importance.DOMINANT,
}


@lru_cache(maxsize=4)
def cancer_gene_track(genome: Genome, panel: GenePanel | None, drivers: frozenset[str]) -> Track | None:
    """With the column `importance`, and with the non-coding loci. The tumour's own drivers are named first."""
    track = genome.track("genes")
    if track is None:
        return None
    genes = cancer_genes(genome, panel)
    coding = set(track["symbol"].tolist())
    loci = [gene for gene in genes if gene.symbol not in coding]
    columns = {
        name: np.concatenate([track[name], np.array([getattr(locus, name) for locus in loci], track[name].dtype)])
        for name in ("chrom", "start", "end", "symbol")
    }
    columns["strand"] = np.concatenate([track["strand"], np.full(len(loci), "", object)])
    importance = {gene.symbol: _IMPORTANCE[gene.listing] for gene in genes} | dict.fromkeys(drivers, Importance.KEY)
    columns["importance"] = np.array([importance.get(symbol, Importance.OTHER) for symbol in columns["symbol"]], int)
    return Track(columns)
