from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.links import links
from tests.arrays import pack
from tests.model.cases import DIGEORGE, HG19, call


def test_links_carry_the_build_and_one_based_positions():
    assert links(call(DIGEORGE), HG19) == {
        "UCSC": "https://genome.ucsc.edu/cgi-bin/hgTracks?db=hg19&position=chr22%3A18916842-21465659",
        "DECIPHER": "https://www.deciphergenomics.org/browser#q/grch37:22:18916842-21465659",
        "ClinGen": "https://search.clinicalgenome.org/kb/regions?page=1&type=GRCh37&region=chr22%3A18916842-21465659",
    }
    assert links(call(DIGEORGE), find_genome("hg38"))["DECIPHER"].endswith("#q/22:18916842-21465659")


def test_no_link_to_a_site_that_lacks_the_build(small_pack):
    assert list(links(call(DIGEORGE), pack("hg18"))) == ["UCSC"]
    assert links(call(DIGEORGE), None) == links(call(DIGEORGE), small_pack()) == {}
