"""What the product knows without installing anything, and how that is updated."""

import gzip
import json
import shutil

import numpy as np
import pytest

from cghdesk.genome.catalogue import find_genome
from cghdesk.genome.knowledge import current_knowledge
from cghdesk.genome.tables import table_path, write_table
from cghdesk.interpretation.annotation import annotate
from cghdesk.interpretation.evidence import knowledge_releases
from cghdesk.locations import resource
from cghdesk.model.errors import InputError
from cghdesk.workflow.genomes.install import install_files
from cghdesk.workflow.genomes.manager import list_genomes
from cghdesk.workflow.genomes.updates import knowledge_origins
from tests.arrays import pack
from tests.genome.test_providers import clingen
from tests.model.cases import call


@pytest.mark.parametrize("build", ["hg19", "hg38"])
def test_the_embedded_tables_agree_with_a_later_copy_from_other_sources(build):
    genome, other = find_genome(build), pack(build)
    for table, key in (("clingen_genes", "symbol"), ("clingen_regions", "id")):
        ours, theirs = genome.track(table), other.track(table)
        places = {(theirs[key][row], theirs["chrom"][row]): theirs.region(row) for row in range(len(theirs))}
        established = np.flatnonzero((ours["hi_score"] == 3) | (ours["ts_score"] == 3))
        twins = [(ours.region(row), places.get((ours[key][row], ours["chrom"][row]))) for row in established]
        overlaps = [region.overlap(twin) for region, twin in twins if twin]  # a few have been renamed or withdrawn
        assert all(overlaps)
        assert len(overlaps) > 0.9 * len(twins) > 45
    transcripts = dict(zip(other.track("genes")["symbol"], other.track("genes")["transcript"], strict=True))
    genes = genome.track("genes")
    pairs = [
        (own, transcripts.get(symbol, "")) for symbol, own in zip(genes["symbol"], genes["transcript"], strict=True)
    ]
    assert np.mean([own.split(".")[0] == twin.split(".")[0] for own, twin in pairs if twin]) > 0.99
    assert all(release[-1].isdigit() for release in knowledge_releases(genome).values())


@pytest.mark.parametrize("build", ["hg19", "hg38"])
def test_no_common_variant_rests_on_one_carrier_in_a_small_group(build):
    frequencies = find_genome(build).track("common_cnvs")["frequency"]
    assert len(frequencies) > 8000
    assert (frequencies == round(1 / 64, 4)).sum() < 10  # the source has hundreds


def test_an_update_keeps_and_names_established_genes_that_vanish_and_counts_shox_on_x(tmp_path):
    genes = [("SHOX", 6473, "chrY:535079-570146", 3, 0), ("PMP22", 5376, "chr17:15133096-15168674", 1, 0)]
    (tmp_path / "genes.tsv").write_text(clingen("Gene", genes))
    genome = install_files("hg19", [tmp_path / "genes.tsv"])
    assert annotate(call("chrX:550,001-650,000"), genome).dosage_genes == ("SHOX",)
    assert annotate(call("chrX:41,400,001-41,700,000"), genome).dosage_genes == ("CASK",)
    assert annotate(call("chr17:15,100,001-15,200,000"), genome).dosage_genes == ()  # its score was lowered
    note = genome.origin_of("clingen_genes").note
    assert ("CASK" in note, "PMP22" in note, "SHOX" in note) == (True, False, False)


def test_a_genome_that_the_release_installed_keeps_its_own_tables_and_gains_the_new_ones(user_home):
    folder = user_home / "genomes" / "hg19"
    folder.mkdir(parents=True)
    shutil.copy(table_path(resource("genomes", "hg19"), "chromosomes"), folder)
    place = ("chrom", "start", "end")
    write_table(table_path(folder, "genes"), (*place, "symbol", "strand"), [("chr1", 1, 2, "OLD", "+")])
    write_table(table_path(folder, "common_cnvs"), (*place, "type", "frequency"), [("chr1", 1, 2, "loss", 0.5)])
    origins = {"genes": {"source": "Embedded in cghdesk 0.1.0"}, "common_cnvs": {"source": "DGV.gff3"}}
    (folder / "origins.json").write_text(json.dumps(origins))
    genome = find_genome("hg19")
    assert len(genome.track("common_cnvs")) == 1
    assert "NM_004006" in annotate(call("chrX:31,830,001-31,900,000"), genome).exons
    assert list_genomes()[0].tables["clingen_genes"].release == "2024-02-22"


def mane_summary(changes):
    names = current_knowledge().gene_names
    lines = [
        f"GeneID:1\t{symbol}\t{name}\t{changes.get(symbol, 'NM_0.1')}\tMANE Select\t+" for symbol, name in names.items()
    ]
    return "\n".join(["#NCBI_GeneID\tsymbol\tname\tRefSeq_nuc\tMANE_status\tchr_strand", *lines])


def test_mane_constraint_and_hpo_are_updated_from_their_providers_files(tmp_path):
    before = current_knowledge()
    (tmp_path / "MANE.GRCh38.v1.6.summary.txt.gz").write_bytes(
        gzip.compress(mane_summary({"DMD": "NM_000109.4"}).encode())
    )
    rows = [
        f"{symbol}\t{mark}\t{pli}\t0.5" for symbol in before.constraint for mark, pli in (("true", 0.25), ("false", 1))
    ]
    (tmp_path / "gnomad.v4.1.constraint_metrics.tsv").write_text(
        "\n".join(["gene\tmane_select\tlof.pLI\tlof.oe_ci.upper", *rows, "NEW\ttrue\tNA\tNA"])
    )
    terms = before.path_of("hpo_terms").read_text("utf-8").replace("2025-01-16", "2026-10-01")
    (tmp_path / "hp.obo").write_text(terms.replace("name: Seizure\n", "name: Epileptic fit\n"), "utf-8")
    install_files("hg19", list(tmp_path.iterdir()))
    after = find_genome("hg38").knowledge
    assert (after.is_mane("NM_000109.4"), after.is_mane("NM_004006.3")) == (True, False)
    assert (after.constraint["DMD"], after.ontology.names["HP:0001250"]) == ((0.25, 0.5), "Epileptic fit")
    releases = {table: origin.release for table, origin in knowledge_origins().items()}
    assert [releases[table] for table in ("mane", "constraint", "hpo_terms")] == ["1.6", "4.1", "2026-10-01"]
    assert releases["hpo_genes"] == "2025-01-16"


def test_a_table_of_disease_genes_that_is_cut_short_is_refused_with_all_that_came_with_it(tmp_path):
    lines = current_knowledge().path_of("hpo_genes").read_text("utf-8").splitlines()
    (tmp_path / "genes_to_phenotype.txt").write_text("\n".join(lines[:100_000]))
    (tmp_path / "MANE.v1.6.txt").write_text(mane_summary({}))
    with pytest.raises(InputError, match=r"genes_to_phenotype\.txt is incomplete"):
        install_files("hg19", sorted(tmp_path.iterdir()))
    assert knowledge_origins()["mane"].release == "1.5"
