"""Which calls are reported, left for review or folded away, on the embedded tables and on the fuller packs."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.annotation import annotate
from cghdesk.interpretation.iscn import sample_iscn
from cghdesk.interpretation.places import find_place
from cghdesk.interpretation.triage import triaged
from cghdesk.model.calls import Direction
from cghdesk.model.presets import SampleKind
from cghdesk.model.ranking import ranked
from cghdesk.model.regions import parse_locus
from cghdesk.model.samples import Details
from cghdesk.model.triage import OwnRegion, TriageRule
from tests.arrays import pack
from tests.model.cases import DIGEORGE, HG19, call, case, finding

UGT2B17 = "chr4:69,380,001-69,480,000"  # a common loss
GENE_DESERT = "chr13:56,200,001-56,400,000"
BP1_BP2 = "chr15:22,770,001-23,200,000"


def sorted_sample(*findings, genome=HG19, rule=None, preset="constitutional", details=None, **summary):
    sample = case(*findings, genome=genome, **summary).sample
    sample = replace(sample, settings={"preset": preset}, details=details or Details())
    return replace(sample, findings=triaged(sample, genome, rule or TriageRule()))


def standing(made, **options):
    (found,) = sorted_sample(made, **options).findings
    return found.group, found.triage.ground


def own(place, direction=None, build="hg19"):
    region = find_place(place, HG19)
    return (OwnRegion(region.chrom, region.start, region.end, build=build, direction=direction),)


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        (call(DIGEORGE), ("report", "syndrome")),
        (call(DIGEORGE, 3), ("report", "syndrome")),
        (call("chr21", 3), ("report", "aneuploidy")),
        (call("chr17:41,270,001-41,280,000"), ("report", "dosage_gene")),  # BRCA1
        (call("chr2:110,870,001-110,970,000", 0), ("report", "no_copy")),  # NPHP1
        (call("chr13:55,000,001-57,500,000", 3), ("report", "large")),
        (call(BP1_BP2), ("review", "low_penetrance")),
        (call("chrX:32,900,001-32,950,000", 0, normal=1), ("review", "near_dosage")),  # an intron of DMD
        (call("chr17:41,240,001-41,250,000", 3), ("review", "near_dosage")),  # within BRCA1
        (call("chr2:110,870,001-110,970,000"), ("review", "disease_gene")),
        (call(GENE_DESERT), ("review", "rare")),
        (call(UGT2B17), ("common", "common")),
        (call("chr4:69,380,001-69,700,000"), ("review", "rare")),  # three times the common variant
    ],
)
def test_the_default_rule(made, expected):
    assert standing(made) == expected


def common_variants(genome, count):
    track = genome.track("common_cnvs")
    is_usable = (track["end"] - track["start"] > 10_000) & (track["frequency"] >= 0.01)
    rows = np.random.default_rng(1).choice(np.flatnonzero(is_usable), count, replace=False)
    return [(track.region(row), track["type"][row]) for row in rows]


def touches_sensitive(region, genome):
    tracks = [genome.track(table) for table in ("clingen_genes", "clingen_regions")]
    return any(
        np.isin(track[column][track.overlapping(region)], [1, 2, 3]).any()
        for track in tracks
        for column in ("hi_score", "ts_score")
    )


@pytest.mark.parametrize("source", ["hg19", "hg38", "pack hg19", "pack hg38"])
def test_only_what_is_safe_is_folded(source):
    genome = pack(source.split()[1]) if " " in source else find_genome(source)
    disease_genes = genome.knowledge.gene_diseases.by_gene
    folded = 0
    kept = {"sensitive": 0, "no copy": 0, "other direction": 0}
    for region, kind in common_variants(genome, 500):
        is_single = region.chrom in ("chrX", "chrY")
        normal = 1 if is_single else 2
        same = call(region.locus, normal + (1 if kind == "gain" else -1), normal)
        opposite = call(region.locus, normal - (1 if kind == "gain" else -1), normal)
        is_folded = standing(same, genome=genome)[0] == "common"
        folded += is_folded
        if touches_sensitive(region, genome):
            kept["sensitive"] += 1
            assert not is_folded
        has_disease_gene = any(symbol in disease_genes for symbol in annotate(same, genome).genes)
        if has_disease_gene and not (is_single and region.end < 2_700_000):
            kept["no copy"] += 1
            assert standing(call(region.locus, 0, normal), genome=genome)[0] != "common"
        (found,) = sorted_sample(opposite, genome=genome).findings
        if not annotate(opposite, genome).population_frequency and "ClinGen" not in found.triage.reason:
            kept["other direction"] += 1
            assert not found.group.is_settled
    assert folded > 250
    assert min(kept.values()) > 10


@pytest.fixture
def toy(small_pack):
    """A common loss takes an intron of one gene of recessive disease, and nearly reaches another."""
    place, scores = ("chrom", "start", "end"), ("hi_score", "ts_score")
    genes = [("chr1", 50_000, 250_000, "AROUND"), ("chr1", 205_000, 215_000, "BESIDE")]
    return small_pack(
        genes=[(*place, "symbol", "strand", "cds_start", "cds_end"), *((*gene, "+", *gene[1:3]) for gene in genes)],
        exons=[(*place, "symbol"), *(("chr1", at, at + 99, name) for _, *ends, name in genes for at in ends)],
        clingen_genes=[(*place, "symbol", *scores), *((*gene, 30, 0) for gene in genes)],
        clingen_regions=[(*place, "name", *scores), ("chr1", 900_000, 950_000, "Far", 3, 0)],
        common_cnvs=[(*place, "type", "frequency"), ("chr1", 100_000, 200_000, "loss", 0.04)],
    )


def test_a_common_loss_is_not_folded_where_it_reaches_on_into_a_disease_gene(toy):
    assert standing(call("chr1:100,001-200,000"), genome=toy) == ("common", "common")
    assert standing(call("chr1:100,001-210,000"), genome=toy) == ("review", "common_but_kept")


@pytest.mark.parametrize(
    ("place", "core", "group"),
    [
        ("chr1:60,001-200,000", "chr1:101,001-199,000", "common"),
        ("chr1:60,001-200,000", "chr1:65,001-199,000", "review"),  # more probes than one lie outside the variant
        ("chr1:60,001-200,000", "chr1:150,001-199,000", "review"),  # too little is left
        ("chr1:100,001-240,000", "chr1:101,001-199,000", "review"),  # the end probe lies beyond a disease gene
    ],
)
def test_one_end_probe_outside_a_common_variant_does_not_make_it_rare(toy, place, core, group):
    assert standing(replace(finding(call(place)), core=parse_locus(core)), genome=toy)[0] == group


@pytest.mark.parametrize("fields", [{"copies": 0}, {"copies": 0, "mosaic_fraction": 0.5}])
def test_no_rule_folds_the_loss_of_both_copies_of_a_disease_gene(toy, fields):
    everything = (OwnRegion("chr1", 0, 1_000_000, build="toy"),)
    rule = TriageRule(small_loss=900_000, harmless_regions=everything)
    assert standing(call("chr1:100,001-200,000", **fields), genome=toy, rule=rule) == ("review", "common_but_kept")


def test_a_common_loss_is_kept_if_its_gene_is_recessive_or_fits_the_phenotype():
    for place in ("chr15:43,892,733-43,897,597", "chr5:70,241,893-70,247,838"):  # STRC and SMN1
        assert standing(call(place)) == ("review", "common_but_kept")
    cfhr = call("chr1:196,740,001-196,800,000")
    groups = [
        standing(cfhr, details=Details(phenotype=terms))[0] for terms in ("Cataract", "Hemolytic-uremic syndrome")
    ]
    assert groups == ["common", "review"]


@pytest.mark.parametrize("build", ["hg19", "hg38"])
@pytest.mark.parametrize("symbol", ["KCNE1", "SIK1", "CRYAA", "ICOSLG"])
def test_a_gene_that_hg38_has_twice_by_mistake_is_not_commonly_lost(build, symbol):
    genome = find_genome(build)
    assert annotate(call(find_place(symbol, genome).locus), genome).population_frequency == 0


def test_a_loss_on_x_may_be_a_males_while_the_sex_is_open():
    colour_vision = call("chrX:153,440,001-153,470,000")
    unknown = replace(colour_vision, copy_number=None, normal_copies=None)
    rule = TriageRule(harmless_regions=own("Xq28"))
    assert [standing(each, rule=rule)[0] == "common" for each in (colour_vision, unknown)] == [True, False]


@pytest.mark.parametrize(
    ("made", "rule", "group"),
    [
        (call(UGT2B17), TriageRule(fold_common=False), "review"),
        (call(UGT2B17), TriageRule(common_frequency=0.99), "review"),
        (call(UGT2B17), TriageRule(largest_common=50_000), "review"),
        (call(UGT2B17), TriageRule(reported_regions=own("UGT2B17")), "report"),
        (call(UGT2B17), TriageRule(reported_regions=own("UGT2B17", Direction.GAIN)), "common"),
        (call(UGT2B17), TriageRule(reported_regions=own("UGT2B17", build="hg38")), "common"),
        (call(GENE_DESERT), TriageRule(large_loss=100_000), "report"),
        (call(GENE_DESERT), TriageRule(small_loss=400_000), "aside"),
        (call(GENE_DESERT), TriageRule(small_gain=400_000), "review"),
        (call("chr2:110,870,001-110,970,000"), TriageRule(small_loss=400_000), "review"),
        (call(BP1_BP2), TriageRule(harmless_regions=own("15q11.2")), "common"),
        (call("chr13:55,000,001-70,000,000"), TriageRule(harmless_regions=own("13q")), "report"),
        (call(DIGEORGE), TriageRule(harmless_regions=own("22q11")), "report"),
    ],
)
def test_a_laboratorys_rule(made, rule, group):
    assert standing(made, rule=rule)[0] == group


def test_nothing_is_folded_without_tables_and_a_tumours_rare_calls_are_all_reported(small_pack):
    assert standing(call(UGT2B17), genome=None) == ("report", "unsorted")
    assert standing(call("chr1:1,001-2,000"), genome=small_pack()) == ("report", "unsorted")
    tumour = sorted_sample(call(UGT2B17), call(GENE_DESERT), call("chr21", 3), call(DIGEORGE), preset="tumour")
    assert [each.group for each in tumour.findings] == ["common", "report", "report", "report"]
    assert not any("syndrome" in each.name for each in tumour.findings)
    assert annotate(call(DIGEORGE), HG19, SampleKind.TUMOUR).syndromes == ()


@pytest.mark.parametrize(
    ("calls", "name"),
    [
        ([call("chr21", 3)], "Trisomy 21 (Down syndrome)"),
        ([call("chr18", 3, mosaic_fraction=0.4)], "Mosaic trisomy 18 (Edwards syndrome)"),
        ([call("chr21", 4)], "Tetrasomy 21"),
        ([call("chrX", 1)], "Monosomy X (Turner syndrome)"),
        ([call("chrX", 3)], "XXX (triple X syndrome)"),
        ([call("chrX", 2, normal=1)], "XXY (Klinefelter syndrome)"),
        ([call("chrY", 2, normal=1)], "XYY syndrome"),
        ([call("chrX", 2, normal=1), call("chrY", 2, normal=1)], "XXYY syndrome"),
        ([call("chrX", 2, normal=1), call("chr21", 3)], "Trisomy 21 (Down syndrome)"),
        ([call("chrY:2,650,001-7,000,000", 1, normal=0)], "Yp11.31p11.2 material (SRY)"),
        ([call("chrX:2,700,001-40,000,000")], "Xp22.33p11.4 deletion"),
        ([call("chr1:800,001-5,000,000")], "1p36.33p36.32 deletion (part of the region of 1p36 deletion syndrome)"),
        ([call("chrY", 0, normal=1, mosaic_fraction=0.3)], "Mosaic loss of chromosome Y"),
        ([call(DIGEORGE)], "22q11.21 deletion (DiGeorge syndrome)"),
        ([call("chrX:6,450,001-8,130,000")], "Xp22.31 deletion (region of X-linked ichthyosis)"),
    ],
)
def test_names(calls, name):
    assert sorted_sample(*calls).leading_finding.name == name


def test_two_x_with_only_the_tip_of_y_are_not_klinefelter():
    sample = sorted_sample(call("chrX", 2, normal=1), call("chrY:7,000,001-28,000,000", 0, normal=1))
    assert sample.findings[0].name == "Gain of chromosome X"


@pytest.mark.parametrize(
    ("findings", "iscn"),
    [
        ([finding(call("chrX", 2, normal=1), reportable=False)], "arr (1-22)x2"),
        ([finding(call("chrX", 2, normal=1), reportable=False), call("chrY", 2, normal=1)], "arr (Y)x2"),
        ([finding(call("chr21", 3), reportable=False)], "arr (X,Y)x1,(1-20,22)x2"),
    ],
)
def test_the_iscn_never_contradicts_an_aneuploidy_that_is_omitted(findings, iscn):
    sample = sorted_sample(*findings, sex="male", reference="male")
    assert sample_iscn(sample.summary, sample.findings, HG19) == iscn


def test_an_aneuploidy_lists_no_gene_or_region_of_its_chromosome():
    found = annotate(call("chrX", 2, normal=1), pack("hg19"))
    assert (found.syndromes, found.dosage_genes) == (("Klinefelter syndrome (XXY)",), ())


def test_the_pseudoautosomal_gain_of_an_extra_x_is_no_second_finding():
    sample = sorted_sample(call("chrX", 2, normal=1), call("chrX:60,001-2,699,520", 3), sex="male", reference="male")
    assert [each.group for each in sample.findings] == ["report", "aside"]


@pytest.mark.parametrize(
    ("findings", "verdict", "outcome", "iscn"),
    [
        ([call(UGT2B17)], "normal", "No change found to report; 1 common variant", "arr (X,1-22)x2"),
        ([finding(call(UGT2B17), "possible")], "normal", "No change found", "arr (X,1-22)x2"),
        ([finding(call(UGT2B17), "lapsed")], "review", "No call; 1 edited call no longer made", ""),
        ([call(UGT2B17), call(GENE_DESERT)], "review", "1 call to review; 1 common variant", ""),
        ([call(GENE_DESERT), call("chr21", 3)], "abnormal", "1 change; 1 call to review", "arr (21)x3"),
        ([finding(call("chr21", 3), reportable=False)], "normal", "No change found to report; 1 call set aside", None),
        ([finding(call(GENE_DESERT), classification="likely benign")], "normal", None, "arr (X,1-22)x2"),
        ([finding(call(GENE_DESERT), classification="uncertain")], "abnormal", "1 change", None),
        ([finding(call(UGT2B17), classification="pathogenic")], "abnormal", "1 change", None),
        ([finding(call(UGT2B17), classification="benign", reportable=True)], "abnormal", "1 change", None),
        ([finding(call(DIGEORGE), "possible", reportable=True)], "review", None, ""),
    ],
)
def test_the_verdict_and_the_iscn_follow_what_is_reportable(findings, verdict, outcome, iscn):
    sample = sorted_sample(*findings)
    assert sample.verdict == verdict
    assert outcome in (None, sample.outcome)
    assert iscn in (None, sample_iscn(sample.summary, sample.findings, HG19))


def test_the_phenotype_ranks_the_calls_that_fit():
    kidney, ear = call("chr2:110,870,001-110,970,000"), call("chr13:20,760,001-20,770,000")  # NPHP1 and GJB2

    def leading(terms):
        return ranked(sorted_sample(kidney, ear, details=Details(phenotype=terms)).findings)[0].call

    assert [leading("Nephronophthisis"), leading("Sensorineural hearing impairment")] == [kidney, ear]
