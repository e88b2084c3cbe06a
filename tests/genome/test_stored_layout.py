"""Genomes that version 0.1.0 installed lie in users' folders. This is what it wrote, from made-up files."""

import gzip
import json
from dataclasses import asdict
from datetime import date

import numpy as np
import pytest

from cghdesk.genome.catalogue import find_genome
from cghdesk.workflow.genomes.manager import list_genomes, remove_genome
from tests.genome.packs import BANDS, GENES, SIZES, clingen, dgv, fasta, save

PROVIDER_FILES = {
    "toy.chrom.sizes": SIZES,
    "cytoBand.txt": BANDS,
    "ncbiRefSeq.txt": GENES,
    "genes.tsv": clingen("Gene", [("ONE", 1, "chr1:101-900", 3, "Not yet evaluated"), ("NOWHERE", 2, "tbd", 3, 0)]),
    "regions.tsv": clingen("Region", [("ISCA-1", 'Léri "LWD" region', "chrX:1-500", 3, 40)]),
    "DGV.gff3": dgv("L1", "Loss", 1001, 2000, 5.45),
    "chrX.fa": fasta({"chrX": "GGCA" * 2500 + "N" * 10000}),
}
STORED_TABLES = {
    "chromosomes.tsv.gz": "chrom\tlength\nchr1\t50000\nchr2\t25001\nchrX\t20000\n",
    "cytobands.tsv.gz": (
        "chrom\tstart\tend\tband\tstain\n"
        "chr1\t0\t20000\tp11\tgneg\nchr1\t20000\t50000\tq11\tgpos50\n"
        "chr2\t0\t25001\tq11\tgvar\nchrX\t0\t20000\tp11\tacen\n"
    ),
    "gc.tsv.gz": "chrom\tstart\tend\tgc\nchrX\t0\t10000\t0.7500\nchrX\t10000\t20000\t\n",
    "genes.tsv.gz": (
        "chrom\tstart\tend\tstrand\tsymbol\ttranscript\tcds_start\tcds_end\n"
        "chr1\t100\t900\t+\tONE\tNM_2.1\t101\t899\n"
        "chr2\t100\t200\t+\tNA\tNM_5.1\t101\t199\n"
        "chrX\t100\t200\t+\tEX\tNM_7.1\t101\t199\n"
    ),
    "exons.tsv.gz": (
        "chrom\tstart\tend\tsymbol\n"
        "chr1\t100\t200\tONE\nchr1\t400\t500\tONE\nchr1\t800\t900\tONE\nchr2\t100\t200\tNA\nchrX\t100\t200\tEX\n"
    ),
    "clingen_genes.tsv.gz": (
        "chrom\tstart\tend\tsymbol\thi_score\tts_score\trelease\nchr1\t100\t900\tONE\t3\t\t2026-04-05\n"
    ),
    "clingen_regions.tsv.gz": (
        "chrom\tstart\tend\tid\tname\thi_score\tts_score\trelease\n"
        'chrX\t0\t500\tISCA-1\t"Léri ""LWD"" region"\t3\t40\t2026-04-05\n'
    ),
    "common_cnvs.tsv.gz": (
        "chrom\tstart\tend\tid\ttype\tfrequency\tsamples_tested\nchr1\t1000\t2000\tL1\tloss\t0.0545\t500\n"
    ),
}


def stored_origins(installed):
    def origin(source, release="", note=""):
        return {"source": source, "release": release, "installed": installed, "note": note}

    return {
        "chromosomes": origin("toy.chrom.sizes"),
        "cytobands": origin("cytoBand.txt"),
        "genes": origin("ncbiRefSeq.txt"),
        "exons": origin("ncbiRefSeq.txt"),
        "clingen_genes": origin("genes.tsv", "2026-04-05", "Left out, having no position: NOWHERE."),
        "clingen_regions": origin("regions.tsv", "2026-04-05"),
        "common_cnvs": origin("DGV.gff3"),
        "gc": origin("chrX.fa"),
    }


@pytest.fixture
def stored_pack(user_home):
    folder = user_home / "genomes" / "toy"
    for name, text in STORED_TABLES.items():
        save(folder / name, text)
    save(folder / "origins.json", json.dumps(stored_origins("2026-05-01")))
    save(folder.parent / ".lock", "")
    return folder


def listed_origins():
    (listing,) = (listing for listing in list_genomes() if listing.name == "toy")
    assert listing.installed
    return {table: asdict(origin) for table, origin in listing.tables.items()}


def test_a_stored_genome_opens(stored_pack):
    genome = find_genome("toy")
    assert genome.lengths == {"chr1": 50000, "chr2": 25001, "chrX": 20000}
    assert genome.track("cytobands")["band"].tolist() == ["p11", "q11", "q11", "p11"]
    assert genome.track("genes")["symbol"].tolist() == ["ONE", "NA", "EX"]
    assert genome.track("exons")["end"].tolist() == [200, 500, 900, 200, 200]
    assert genome.track("clingen_regions")["name"].tolist() == ['Léri "LWD" region']
    assert genome.track("common_cnvs")["frequency"].tolist() == [0.0545]
    np.testing.assert_array_equal(genome.track("clingen_genes")["ts_score"], [np.nan])
    np.testing.assert_array_equal(genome.track("gc")["gc"], [0.75, np.nan])
    assert listed_origins() == stored_origins("2026-05-01")


def test_a_stored_genome_can_be_added_to_and_removed(stored_pack, install):
    install("toy", {"new bands.txt": BANDS})
    new_bands = {"source": "new bands.txt", "release": "", "installed": date.today().isoformat(), "note": ""}
    assert listed_origins() == stored_origins("2026-05-01") | {"cytobands": new_bands}
    remove_genome("toy")
    assert not stored_pack.exists()


def test_a_stored_genome_whose_replacement_was_killed_comes_back(stored_pack, install):
    work = stored_pack.parent / ".toy.work"
    work.mkdir()
    stored_pack.rename(work / "old")
    assert install("toy", {"cytoBand.txt": BANDS}).has("genes")


def test_installing_writes_the_same_layout(install, user_home):
    install("toy", PROVIDER_FILES)
    files = {path.name: path.read_bytes() for path in (user_home / "genomes" / "toy").iterdir()}
    assert json.loads(files.pop("origins.json")) == stored_origins(date.today().isoformat())
    assert {name: gzip.decompress(data).decode() for name, data in files.items()} == STORED_TABLES
