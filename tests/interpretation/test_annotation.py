import pytest

from cghdesk.interpretation.annotation import annotate, bands_of
from cghdesk.model.regions import Region
from cghdesk.model.review import Annotation
from tests.arrays import pack
from tests.model.cases import DIGEORGE, HG19, call


def test_the_22q11_deletion():
    found = annotate(call(DIGEORGE), pack("hg19"))
    assert found.bands == "22q11.21"
    assert found.genes.index("PRODH") < found.genes.index("TBX1") < found.genes.index("CRKL")
    assert found.syndromes == ("22q11.2 recurrent (DGS) region (proximal, A-B, A-C, or A-D) (includes TBX1)",)
    assert found.population_frequency == 0


def test_a_small_overlap_is_only_part_of_a_syndrome():
    (name,) = annotate(call("chr22:20,700,001-21,400,000"), pack("hg19")).syndromes
    assert name.startswith("part of 22q11.2")


def test_dosage_genes_follow_the_direction_and_codes_are_not_grades():
    def genes(place, copies):
        return annotate(call(place, copies), pack("hg19")).dosage_genes

    nsd1, lmnb1 = "chr5:176,550,001-176,730,000", "chr5:126,100,001-126,200,000"
    assert (genes(nsd1, 1), genes(nsd1, 3)) == (("NSD1",), ())
    assert (genes(lmnb1, 1), genes(lmnb1, 3)) == ((), ("LMNB1",))
    assert genes("chr13:103,490,001-103,530,000", 1) == genes("chr13:103,490,001-103,530,000", 3) == ()  # 30 and 40


def test_population_frequency_needs_the_direction_most_of_the_call_and_a_large_study(small_pack):
    genome = small_pack(
        common_cnvs=[
            ("chrom", "start", "end", "type", "frequency", "samples_tested"),
            ("chr1", 1000, 2000, "loss", 0.05, 2000),
            ("chr1", 900, 2100, "loss", 0.6, 30),
            ("chr1", 1000, 2000, "gain", 0.02, 2000),
        ]
    )
    assert annotate(call("chr1:1001-2000"), genome).population_frequency == 0.05
    assert annotate(call("chr1:1001-2000", 3), genome).population_frequency == 0.02
    assert annotate(call("chr1:1001-2200"), genome).population_frequency == 0.05
    assert annotate(call("chr1:1001-2300"), genome).population_frequency == 0


def test_what_is_not_installed_is_unknown_rather_than_zero(small_pack):
    assert annotate(call("chr1:1,001-2,000"), small_pack()).population_frequency is None
    assert annotate(call(DIGEORGE), None) == Annotation()


@pytest.mark.parametrize(
    ("start", "end", "bands"),
    [(0, 2_300_000, "1p36.33"), (0, 2_300_001, "1p36.33p36.32"), (2_300_000, 2_300_001, "1p36.32")],
)
def test_bands_to_the_base(start, end, bands):
    assert bands_of(Region("chr1", start, end), HG19) == bands


def test_mouse_bands():
    assert bands_of(Region("chr1", 3_000_000, 10_000_000), pack("mm10")) == "1qA1qA2"
