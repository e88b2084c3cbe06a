import pytest

from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.errors import Cancelled, InputError
from cghdesk.workflow.genomes.install import install_pack
from cghdesk.workflow.genomes.manager import draft_of, list_genomes, remove_genome
from tests.genome.packs import snapshot, write_pack
from tests.shared import shared

PLACE = ("chrom", "start", "end")


def listed():
    return {listing.name: (listing.embedded, listing.installed) for listing in list_genomes()}


def test_builds_are_found_by_any_usual_name_and_never_replaced_by_another():
    assert listed() == {"hg19": (True, False), "hg38": (True, False)}
    assert [find_genome(name).name for name in ("HG19", "GRCh37", "GRCh38.p14")] == ["hg19", "hg19", "hg38"]
    assert find_genome("hg18") is find_genome("") is None


@pytest.mark.parametrize(("build", "assembly", "autosomes"), [("hg18", "NCBI36", 22), ("mm10", "GRCm38", 19)])
def test_other_builds_work_through_packs(build, assembly, autosomes):
    install_pack(shared(f"genomes/{build}"))
    genome = find_genome(assembly)
    assert (genome.name, genome.autosomes, genome.gc_bin) == (build, autosomes, 10_000)
    assert genome.pseudoautosomal("chrX")
    remove_genome(assembly)
    assert find_genome(build) is None


def test_a_pack_extends_an_embedded_genome_until_it_is_removed():
    install_pack(shared("genomes/hg19"))
    assert find_genome("hg19").origin_of("clingen_genes").release == "2026-04-25"
    assert listed()["hg19"] == (True, True)
    assert list_genomes()[0].tables["clingen_genes"].release == "2026-04-25"
    remove_genome("hg19")
    assert find_genome("hg19").origin_of("clingen_genes").release == "2024-02-22"
    with pytest.raises(InputError, match="embedded one cannot be removed"):
        remove_genome("hg19")


def test_a_pack_with_another_builds_bands_is_refused(tmp_path):
    for table, build in (("chromosomes", "hg19"), ("cytobands", "hg38")):
        (tmp_path / f"{table}.tsv.gz").write_bytes((find_genome(build).folder / f"{table}.tsv.gz").read_bytes())
    with pytest.raises(InputError, match="is not for hg19"):
        install_pack(tmp_path)


def test_the_mitochondrion_and_contigs_are_no_autosomes(tmp_path):
    rows = [("chrom", "length"), ("chr1", 900), ("chrM", 16571), ("chrUn_gl000220", 50), ("chrX", 800)]
    assert Genome(write_pack(tmp_path / "toy", chromosomes=rows)).lengths == {"chr1": 900, "chrX": 800}


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"chromosomes": [("chrom", "length"), ("1", 1_000_000)]}, "named like chr1"),
        ({"chromosomes": [("chrom", "length"), ("chr1", "long")]}, "cannot be read"),
        ({"chromosomes": [("chrom", "length"), ("chr1", 999)]}, "lengths of its chromosomes differ"),
        ({"gc": [PLACE, ("chr1", 0, 10)]}, "lacks the column 'gc'"),
        ({"gc": [(*PLACE, "gc")]}, "holds nothing"),
        ({"gc": [(*PLACE, "gc"), ("chr1", 0, 10, 41)]}, "fractions"),
        ({"gc": [(*PLACE, "gc"), ("chr1", 0, 10, "0,41")]}, "text where numbers belong"),
        ({"par": [PLACE, ("chr1", 10, 5)]}, "after its end"),
        ({"par": [PLACE, ("chr1", 0, 2_000_000)]}, "is not for toy"),
    ],
)
def test_a_faulty_pack_leaves_the_old_one_whole(tmp_path, user_home, tables, cause):
    install_pack(write_pack(tmp_path / "old" / "toy"))
    before = snapshot(user_home)
    with pytest.raises(InputError, match=cause):
        install_pack(write_pack(tmp_path / "toy", **tables))
    assert snapshot(user_home) == before


def test_a_folder_that_is_no_pack(tmp_path):
    with pytest.raises(InputError, match="not a genome pack"):
        install_pack(tmp_path)


def test_cancelling_leaves_the_old_pack_whole(tmp_path, user_home):
    def cancel(done, step):
        if done:
            raise Cancelled

    install_pack(write_pack(tmp_path / "old" / "toy", par=[PLACE, ("chr1", 0, 10)]))
    before = snapshot(user_home)
    with pytest.raises(Cancelled):
        install_pack(write_pack(tmp_path / "toy", par=[PLACE, ("chr1", 0, 99)]), cancel)
    assert snapshot(user_home) == before


def test_one_change_at_a_time(tmp_path):
    with draft_of("hg38"), pytest.raises(InputError, match="Another genome is being installed"):
        install_pack(write_pack(tmp_path / "toy"))


@pytest.mark.parametrize("name", ["..", "../toy", "", "toy/"])
def test_a_name_reaches_nothing_outside_the_genomes(toy, install, user_home, name):
    before = snapshot(user_home)
    with pytest.raises(InputError, match="cannot name a genome"):
        install(name, {"sizes": "chr1\t5\n"})
    with pytest.raises(InputError, match="No genome called"):
        remove_genome(name)
    assert snapshot(user_home) == before
