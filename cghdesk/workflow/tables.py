"""Reads a genome's tables before a sample asks for them. On a first start, that takes as long as the compiling."""

from cghdesk.genome.build import TRACK_COLUMNS
from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.genes import gene_index
from cghdesk.model.progress import Progress

DEMO_GENOME = "hg19"


def load_usual_tables(genome_name: str, progress: Progress) -> None:
    genome = find_genome(genome_name)
    if genome is None:
        return
    for table in TRACK_COLUMNS:
        progress(0, "")
        genome.track(table)
    _ = gene_index(genome).track
    if knowledge := genome.knowledge:
        progress(0, "")
        knowledge.read_names()
        _ = knowledge.ontology
