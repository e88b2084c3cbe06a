"""Updates the tables about genes, which all human builds share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from cghdesk.formats.annotation.gene_lists import read_constraint, read_mane
from cghdesk.formats.annotation.sources import provider_lines
from cghdesk.formats.writers.files import make_folder, write_lines
from cghdesk.genome.knowledge import KNOWLEDGE_FILES, Knowledge, current_knowledge, forget_knowledge
from cghdesk.genome.origins import TableOrigin, read_origins, write_origins
from cghdesk.genome.phenotypes import release_in
from cghdesk.genome.tables import write_table
from cghdesk.locations import user_folder
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress
from cghdesk.storage.staging import staging_folder
from cghdesk.workflow.reporting.targets import move_all

KNOWLEDGE_TABLES = {
    "mane": "MANE transcripts",
    "constraint": "Constraint",
    "hpo_terms": "HPO terms",
    "hpo_genes": "Genes' diseases and inheritance",
    "hpo_diseases": "Names of diseases",
}
_READERS = {"mane": read_mane, "constraint": read_constraint}
_LEAST_SHARE_KEPT = 0.9  # of a table's entries. These tables grow, so one with fewer was cut short or filtered.


def knowledge_origins() -> dict[str, TableOrigin]:
    """By the keys of KNOWLEDGE_TABLES."""
    return {table: current_knowledge().origin_of(table) for table in KNOWLEDGE_TABLES}


@contextmanager
def updated_knowledge(files: Mapping[Path, str], progress: Progress) -> Iterator[Knowledge]:
    """Yields the knowledge with these files, given with their tables. They are installed if the block ends well."""
    if not files:
        yield current_knowledge()
        return
    folder = user_folder("knowledge")
    make_folder(folder)
    with staging_folder(folder) as staging:
        origins = read_origins(folder)
        for path, table in files.items():
            origins[table] = _stage(path, table, staging / KNOWLEDGE_FILES[table], progress)
            if _entry_count(Knowledge([staging]), table) < _LEAST_SHARE_KEPT * _entry_count(Knowledge([]), table):
                raise InputError(f"{path.name} is incomplete: it has far fewer entries than the embedded table.")
        yield Knowledge([staging, folder])
        staged = [*{staging / KNOWLEDGE_FILES[table] for table in files.values()}, write_origins(staging, origins)]
        move_all(staged, [folder / path.name for path in staged])
    forget_knowledge()


def _stage(path: Path, table: str, target: Path, progress: Progress) -> TableOrigin:
    today = date.today().isoformat()
    if read := _READERS.get(table):
        new = read(path, progress)
        write_table(target, new.columns, new.rows)
        return TableOrigin(path.name, new.release, today, new.note)
    write_lines(target, (line for _, line in provider_lines(path, progress)))
    return TableOrigin(path.name, release_in(target), today)


def _entry_count(knowledge: Knowledge, table: str) -> int:
    match table:
        case "mane":
            return len(knowledge.gene_names)
        case "constraint":
            return len(knowledge.constraint)
        case "hpo_terms":
            return len(knowledge.ontology.names)
        case "hpo_genes":
            return len(knowledge.gene_diseases.by_gene)
    return len(knowledge.disease_names)
