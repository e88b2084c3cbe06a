"""Exons, genes, phenotypes and patterns, on the embedded tables."""

from dataclasses import replace

import pytest

from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.annotation import annotate
from cghdesk.interpretation.evidence import diseases_of, evidence_of
from cghdesk.interpretation.patterns import carrier_status, rearrangements_of
from cghdesk.interpretation.phenotype import Phenotype, phenotype_of, read_phenotype
from cghdesk.interpretation.syndromes import _labels
from cghdesk.model.samples import Details
from tests.model.cases import DIGEORGE, HG19, call, case

END = HG19.lengths


@pytest.mark.parametrize(
    ("made", "text"),
    [
        (call("chrX:31,830,001-31,900,000"), "DMD NM_004006.3 exons 48-50, out of frame"),
        (call("chrX:31,880,001-31,990,000"), "DMD NM_004006.3 exons 45-48, in frame"),
        (call("chrX:31,980,001-31,990,000"), "DMD NM_004006.3 exon 45, out of frame"),
        (call("chrX:33,030,001-33,040,000", 3), "DMD NM_004006.3 exon 2, out of frame if in tandem"),
        (call("chrX:32,000,001-32,200,000"), "DMD NM_004006.3 intron 44"),
        (call("chrX:33,200,001-33,240,000"), "DMD NM_004006.3 exon 1, with the start codon"),
        (call("chr5:176,570,001-176,580,000"), "NSD1 NM_022455.5 intron 2"),
        (call("chr17:41,277,001-41,280,000"), "BRCA1 NM_007294.4 exon 1, not coding"),
        (
            call("chrX:31,830,001-31,900,000", outer_start=31_780_000),
            "DMD NM_004006.3 exons 48-50, frame not certain (may reach exons 48-51)",
        ),
        (
            call("chrX:31,830,001-31,900,000", outer_end=31_949_000),  # exon 47 has 150 bases
            "DMD NM_004006.3 exons 48-50, out of frame (may reach exons 47-50)",
        ),
        (call("chr13:32,911,001-32,913,000"), "BRCA2 NM_000059.4 exon 11, frame not certain"),
        (call("chr13:32,906,001-32,913,000"), "BRCA2 NM_000059.4 exons 10-11, frame not certain"),
        (call("chr13:32,906,001-32,913,000", outer_end=32_917_000), "BRCA2 NM_000059.4 exons 10-11, in frame"),
        (call("chr13:32,973,101-32,974,000"), "BRCA2 NM_000059.4 exon 27, not coding"),
        (call("chr13:32,973,101-32,974,000", outer_start=32_972_500), "BRCA2 NM_000059.4 exon 27, perhaps not coding"),
        (call("chr13:32,972,401-32,972,700"), "BRCA2 NM_000059.4 exon 27, frame not certain"),
        (call("chr13:32,972,401-32,974,000"), "BRCA2 NM_000059.4 exon 27, with the stop codon"),
        (call("chr13:32,903,001-32,904,000", outer_end=32_905_060), "BRCA2 NM_000059.4 exon 8, out of frame"),
        (call("chrX:550,001-650,000"), ""),  # all of SHOX
    ],
)
def test_exons_and_reading_frame(made, text):
    assert annotate(made, HG19).exons == text


def test_exons_on_hg38():
    assert "exons 48-50, out of frame" in annotate(call("chrX:31,812,001-31,882,000"), find_genome("hg38")).exons


def genes_of(made, terms=""):
    phenotype = read_phenotype(terms, HG19.knowledge) if terms else Phenotype()
    return evidence_of(made, annotate(made, HG19), None, HG19, phenotype, []).genes


@pytest.mark.parametrize(
    ("place", "symbol"),
    [(DIGEORGE, "TBX1"), ("chr7:72,740,001-74,140,000", "ELN"), ("chr9:21,000,001-23,000,000", "CDKN2A")],
)
def test_the_gene_that_matters_leads(place, symbol):
    assert genes_of(call(place))[0].gene.symbol == symbol


def test_a_gene_is_not_given_the_syndrome_of_the_region_that_it_lies_in():
    genes = {each.gene.symbol: each for each in genes_of(call(DIGEORGE), "Tetralogy of Fallot")}
    assert (genes["TBX1"].fit, genes["DGCR2"].fit) == (1, 0)
    assert "Velocardiofacial syndrome (AD)" in diseases_of(genes["TBX1"].gene, "loss", HG19.knowledge)
    assert genes["DGCR2"].gene.inheritance == set()


def test_the_phenotype_lifts_a_gene_that_fits():
    def place_of(terms):
        return [each.gene.symbol for each in genes_of(call(DIGEORGE), terms)].index("SLC25A1")

    assert place_of("L-2-hydroxyglutaric aciduria") == 0 < place_of("")


@pytest.mark.parametrize(
    "typed",
    [
        "HP:0001250; HP:0001256",
        "hp:0001250,HP_0001256",
        "HP:1250 HP:1256",
        "HP:1250, no HP:0000252 (Microcephaly) HP:1256; NOT HP:0001252",
        "Seizure (HP:0001250) | Intellectual disability, mild (HP:0001256)",
        "seizures\nIntellectual disability, mild.",
        "HP:0002279; HP:0001256",  # an ID that was merged into Seizure
    ],
)
def test_terms_as_people_type_them(typed):
    phenotype = read_phenotype(typed, HG19.knowledge)
    assert ([term.id for term in phenotype.terms], phenotype.unknown) == (["HP:0001250", "HP:0001256"], ())


def test_what_is_no_term_is_named_and_ids_in_the_indication_count():
    details = Details(indication="Fits (HP:0001250), query syndrome, no HP:0000252", phenotype="floppy-ish; HP:9999999")
    phenotype = phenotype_of(details, HG19.knowledge)
    assert ([term.name for term in phenotype.terms], phenotype.unknown) == (["Seizure"], ("floppy-ish", "HP:9999999"))


@pytest.mark.parametrize(
    ("calls", "kinds"),
    [
        ([call("chr4:1-8,000,000"), call(f"chr11:121,000,001-{END['chr11']}", 3)], ["translocation"]),
        ([call("chr4:1-8,000,000"), call("chr11:100,000,001-120,000,000", 3)], []),
        ([call("chr4:1-8,000,000"), call("chr15:22,000,001-28,000,000", 3, outer_start=0)], []),
        ([call("chr4:1-8,000,000"), call(f"chr4:180,000,001-{END['chr4']}", 3)], ["recombinant"]),
        ([call("chr18:1-3,000,000"), call(f"chr18:70,000,001-{END['chr18']}")], ["ring"]),
        ([call("chrX:2,700,001-58,000,000"), call(f"chrX:62,000,001-{END['chrX']}", 3)], ["isochromosome"]),
        ([call("chr12:1-34,000,000", 4, mosaic_fraction=0.4)], ["isochromosome"]),
        ([call("chr12:1-34,000,000", 3)], []),
        ([call("chr12", 4)], []),
    ],
)
def test_rearrangements(calls, kinds):
    assert [pattern.kind for pattern in rearrangements_of(case(*calls).sample, HG19)] == kinds


def test_carrier_status():
    nphp1, dmd = call("chr2:110,870,001-110,970,000"), call("chrX:31,830,001-31,900,000")
    assert "NPHP1" in carrier_status(nphp1, HG19).explanation
    assert "X-linked" in carrier_status(dmd, HG19).explanation
    rett = call("chrX:153,280,001-153,370,000")
    assert evidence_of(rett, annotate(rett, HG19), None, HG19, Phenotype(), []).cautions == []
    for no_carrier in (
        rett,
        replace(nphp1, copy_number=0),
        call(dmd.locus, 0, normal=1),
        call("chrX:32,000,001-32,200,000"),
    ):
        assert carrier_status(no_carrier, HG19) is None


def test_every_named_syndrome_is_one_of_clingens_regions_with_some_evidence():
    regions = HG19.track("clingen_regions")
    scores = {
        (region, direction): score
        for direction, column in (("loss", "hi_score"), ("gain", "ts_score"))
        for region, score in zip(regions["id"], regions[column], strict=True)
    }
    assert [key for key in _labels() if scores[key] not in (1, 2, 3)] == []
