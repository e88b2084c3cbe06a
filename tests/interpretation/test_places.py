import pytest

from cghdesk.interpretation.places import find_place
from cghdesk.model.regions import Region
from tests.arrays import pack
from tests.model.cases import DIGEORGE, HG19


@pytest.mark.parametrize(
    ("typed", "locus"),
    [
        (DIGEORGE, DIGEORGE),
        (" 22 18916842 21465659 ", DIGEORGE),
        ("arr[GRCh37] 22q11.21(18,916,842_21,465,659)x1dn[0.5]", DIGEORGE),
        ("22q11.21(18916842-21465659)", DIGEORGE),
        ("chr21", "chr21:1-48,129,895"),
        ("x", "chrX:1-155,270,560"),
        ("21:48,000,001-99,000,000", "chr21:48,000,001-48,129,895"),
        ("22q11.21", "chr22:17,900,001-22,200,000"),
        ("22Q11.2", "chr22:17,900,001-25,900,000"),
        ("1p36.33-p36.32", "chr1:1-5,400,000"),
        ("1p", "chr1:1-125,000,000"),
        ("pmp22", "chr17:15,133,096-15,168,643"),
    ],
)
def test_go_to(typed, locus):
    assert find_place(typed, HG19).locus == locus


@pytest.mark.parametrize(
    "typed",
    ["", "NOSUCHGENE", "22q99", "chr25", "21:60,000,000", "1:" + "9" * 5000, "arr[GRCh38] 22q11.21(100_200)x1", "(.*"],
    ids=lambda typed: typed[:20],
)
def test_no_such_place(typed):
    assert find_place(typed, HG19) is None


def test_without_a_genome_only_numbers_are_found():
    assert find_place("7:101-200", None) == Region("chr7", 100, 200)
    assert find_place("PMP22", None) is None


def test_a_mouse_band():
    assert find_place("1qA2", pack("mm10")) == Region("chr1", 8_840_440, 12_278_390)
