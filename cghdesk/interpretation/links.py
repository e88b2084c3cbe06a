"""Addresses of a region in public genome browsers. Nothing here opens them."""

from urllib.parse import urlencode

from cghdesk.genome.build import ASSEMBLIES, Genome
from cghdesk.model.chromosomes import short
from cghdesk.model.regions import Region


def links(region: Region, genome: Genome | None) -> dict[str, str]:
    """URLs by the site's name, for the sites that know this build."""
    if genome is None or genome.name not in ASSEMBLIES:
        return {}
    span = f"{region.start + 1}-{region.end}"
    position = f"{region.chrom}:{span}"
    ucsc_query = urlencode({"db": genome.name, "position": position})
    urls = {"UCSC": f"https://genome.ucsc.edu/cgi-bin/hgTracks?{ucsc_query}"}
    if genome.name in ("hg19", "hg38"):
        # DECIPHER works in GRCh38, and lifts a position that is marked as GRCh37.
        build = "grch37:" if genome.name == "hg19" else ""
        urls["DECIPHER"] = f"https://www.deciphergenomics.org/browser#q/{build}{short(region.chrom)}:{span}"
        clingen_query = urlencode({"page": 1, "type": genome.assembly, "region": position})
        urls["ClinGen"] = f"https://search.clinicalgenome.org/kb/regions?{clingen_query}"
    return urls
