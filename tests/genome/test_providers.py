"""Installing from UCSC's, ClinGen's and DGV's own files."""

import gzip
from contextlib import suppress
from random import Random

import pytest

from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.annotation import annotate
from cghdesk.model.errors import InputError
from cghdesk.workflow.genomes.manager import origins_of
from tests.arrays import pack
from tests.genome.packs import BANDS, GENES, SIZES, clingen, dgv, fasta, snapshot, transcript, tsv, two_bit
from tests.model.cases import DIGEORGE, call


def rows(genome, table, *columns):
    return list(zip(*(genome.track(table)[column].tolist() for column in columns), strict=True))


def genes_of(build):
    found = rows(find_genome(build), "genes", "symbol", "chrom", "start", "end")[::20]
    return "".join(transcript("NM_1", symbol, chrom, (start, end)) for symbol, chrom, start, end in found)


def test_a_new_genome_from_ucsc_files_in_any_order(install):
    genome = install("toy", {"ncbiRefSeq.txt.gz": GENES, "cytoBand.txt.gz": BANDS, "toy.chrom.sizes": SIZES})
    assert genome.lengths == {"chr1": 50000, "chr2": 25001, "chrX": 20000}
    assert rows(genome, "genes", "symbol", "transcript", "start", "end") == [
        ("ONE", "NM_2.1", 100, 900),
        ("NA", "NM_5.1", 100, 200),
        ("EX", "NM_7.1", 100, 200),
    ]
    assert rows(genome, "exons", "start", "end")[:3] == [(100, 200), (400, 500), (800, 900)]
    assert annotate(call("chr1:801-30000"), find_genome("toy")).bands == "1p11q11"


def test_a_table_browser_file_saved_on_windows(toy, install):
    text = "\ufeff#chrom\tchromStart\tchromEnd\tname\tgieStain\n" + BANDS + "\n"
    assert len(install("toy", {"bands.txt": text.replace("\n", "\r\n")}).track("cytobands")) == 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_that_was_saved_again_keeps_its_names(toy, install, encoding):
    text = clingen("Region", [("ISCA-1", "Léri-Weill region", "chr1:1-200", 3, 3)])
    genome = install("toy", {"regions.txt": text.encode(encoding)})
    assert rows(genome, "clingen_regions", "name") == [("Léri-Weill region",)]


def test_a_line_may_be_longer_than_an_array_file_s(toy, install):
    carriers = "num_unique_samples_tested=500;samples=" + "NA12878," * 200_000
    genome = install("toy", {"DGV.gff3": dgv("L1", "Loss", 1001, 2000, 5, carriers)})
    assert rows(genome, "common_cnvs", "start", "end") == [(1000, 2000)]


@pytest.mark.parametrize("build", ["hg18", "mm10"])
def test_a_known_build_from_chrominfo_gets_its_pseudoautosomal_regions(install, build):
    info = tsv((chrom, length, f"/gbdb/{build}/{build}.2bit") for chrom, length in pack(build).lengths.items())
    genome = install(build, {"chromInfo.txt.gz": info})
    assert rows(genome, "par", "chrom", "start", "end") == rows(pack(build), "par", "chrom", "start", "end")


def test_mm39_gets_its_pseudoautosomal_regions(install):
    genome = install("mm39", {"sizes": tsv([("chr1", 195154279), ("chrX", 169476592), ("chrY", 91455967)])})
    assert [region.locus for region in genome.pseudoautosomal("chrX")] == ["chrX:168,752,755-169,376,592"]


def test_a_known_build_needs_all_its_chromosomes(install):
    with pytest.raises(InputError, match="1 to 22, X and Y"):
        install("hg18", {"sizes": tsv(list(pack("hg18").lengths.items())[:21])})
    with pytest.raises(InputError, match="lengths of hg18, not hg38"):
        install("hg38", {"sizes": tsv(pack("hg18").lengths.items())})


def test_clingen_lists_add_dosage_data_to_an_embedded_genome(install):
    genes = [
        ("TBX1", 6899, "chr22:19744226-19771116", 3, "Not yet evaluated"),
        ("PMP22", 5376, "tbd", 3, 0),
        ("NOWHERE", 1, "tbd", 30, 0),
    ]
    regions = [("ISCA-1", '22q11.2 "DGS" region', "chr22:18912231-21465672", 3, 40)]
    genome = install("GRCh37", {"genes.tsv": clingen("Gene", genes), "regions.tsv": clingen("Region", regions)})
    found = annotate(call(DIGEORGE), genome)
    assert (found.bands, found.dosage_genes, found.syndromes[0]) == ("22q11.21", ("TBX1",), '22q11.2 "DGS" region')
    assert annotate(call(DIGEORGE, 3), genome).dosage_genes == ()
    assert set(rows(genome, "clingen_genes", "symbol", "start")) >= {("PMP22", 15133095), ("TBX1", 19744225)}
    origin = origins_of(genome.folder)["clingen_genes"]
    assert (origin.source, origin.release, "NOWHERE" in origin.note) == ("genes.tsv", "2026-04-05", True)


@pytest.mark.parametrize("tested", ["num_unique_samples_tested=500", "Number_of_unique_samples_tested=500"])
def test_dgv_gives_each_common_variant_once(toy, install, tested):
    text = dgv("L1", "Loss", 1001, 2000, 5.45, tested) + dgv("G2", "Gain", 3001, 4000, 0.5, tested)
    genome = install("toy", {"DGV.gff3": text + dgv("L3", "Loss", 5001, 6000, 9, "")})
    columns = ("start", "end", "type", "frequency", "samples_tested")
    assert rows(genome, "common_cnvs", *columns) == [(1000, 2000, "loss", 0.0545, 500)]
    assert origins_of(genome.folder)["common_cnvs"].note.endswith("sample count: 1.")


def test_files_of_another_build_are_refused(install):
    hg38 = find_genome("hg38")
    wrong = {
        "list.tsv": clingen("Region", [("ISCA-1", "r", "chr1:1-2", 3, 3)], "GRCh38 (hg38)"),
        "DGV.GS.hg38.gff3": dgv("L1", "Loss", 1001, 2000, 5),
        "cytoBand.txt": tsv(rows(hg38, "cytobands", "chrom", "start", "end", "band", "stain")),
        "ncbiRefSeq.txt": genes_of("hg38") + transcript("NM_1", "Y1", "chrY", (1, 9)),
    }
    for file, content in wrong.items():
        with pytest.raises(InputError, match=r"is for hg38|is not for hg19"):
            install("hg19", {file: content})
    assert len(install("hg19", {"ncbiRefSeq.txt": genes_of("hg19")}).track("genes")) > 900


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "none of the files"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "none of the files"),
        ("<html>Not found</html>", "none of the files"),
        (gzip.compress(GENES.encode())[:-20], "ends early"),
        (GENES[:-40], "Line 7 .* cut short"),
        (GENES.splitlines(keepends=True)[0], "no gene on chr2"),
        (BANDS.splitlines(keepends=True)[0], "incomplete"),
        (clingen("Gene", []), "holds nothing"),
        (clingen("Gene", [("ONE", 1, "chr1:1-99999", 3, 0)]), "is not for toy"),
    ],
    ids=lambda value: ascii(value)[:16],
)
def test_one_bad_file_installs_nothing(toy, install, user_home, content, cause):
    before = snapshot(user_home)
    with pytest.raises(InputError, match=cause):
        install("toy", {"good.txt": BANDS, "bad.txt": content})
    assert snapshot(user_home) == before


def test_a_new_genome_needs_its_lengths(install):
    with pytest.raises(InputError, match="chromosome lengths are needed"):
        install("toy", {"cytoBand.txt": BANDS})
    assert find_genome("toy") is None


WHOLE_FILES = {
    "sizes": SIZES.encode(),
    "bands": BANDS.encode(),
    "genes": GENES.encode(),
    "clingen": clingen("Region", [("ISCA-1", "r", "chr1:1-200", 3, 3)] * 9).encode(),
    "dgv": dgv("L1", "Loss", 1001, 2000, 5).encode(),
    "fasta": fasta({"chrX": "ACGT" * 5000}).encode(),
    "2bit": two_bit({"chrX": "NNacGT" * 3 + "AC" * 9991}),
}


@pytest.mark.parametrize("kind", WHOLE_FILES)
def test_a_damaged_file_is_refused_clearly_or_leaves_a_usable_genome(toy, install, kind):
    random, whole = Random(kind), WHOLE_FILES[kind]
    for _ in range(25):
        at = random.randrange(min(len(whole), 80) if kind == "2bit" else len(whole))
        damaged = whole[:at] + random.choice([b"", random.randbytes(1) + whole[at + 1 :], whole[at + 7 :]])
        with suppress(InputError):
            install("toy", {"file": damaged})
        genome = find_genome("toy")
        assert genome.lengths["chr1"] == 50000
        assert all(genome.track(table) for table in origins_of(genome.folder) if table != "chromosomes")
