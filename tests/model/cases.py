"""Small made-up results, on real genomes."""

from dataclasses import replace
from math import log2

from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.annotation import annotate
from cghdesk.interpretation.iscn import call_iscn, sample_iscn
from cghdesk.model.calls import Call, Zone
from cghdesk.model.cases import Case
from cghdesk.model.flags import DYE_ASSUMED, PARTIAL_GENOME, SEX_CONFLICT, SEX_NOT_ASSESSED, Flag
from cghdesk.model.probes import Source
from cghdesk.model.regions import parse_locus
from cghdesk.model.results import Metric, Noise, Pairing, Summary
from cghdesk.model.review import Assessment, Edit, Finding

HG19 = find_genome("hg19")
DIGEORGE = "chr22:18,916,842-21,465,659"
DIGEORGE_FLANKS = {"outer_start": 18_640_000, "outer_end": 21_799_999}
ASSUMED = Flag(DYE_ASSUMED, "Cy5 was taken as the test.")
NOISY = (Metric("dlrs", "DLRS", 0.6, "fail", ""),)
NEVER_NORMAL = {
    "failed QC": {"metrics": NOISY},
    "partial genome": {"flags": (Flag(PARTIAL_GENOME, ""),), "without": ("chr21", "chr22")},
    "sex conflict": {"flags": (Flag(SEX_CONFLICT, "", "fail"),)},
    "sex conflict in a tumour": {"flags": (Flag(SEX_CONFLICT, "", "review"),)},
    "no normal pairing fits": {"sex": "unsure", "flags": (Flag(SEX_NOT_ASSESSED, "", "review"),)},
}


def call(place, copies=1, normal=2, **fields):
    """`place` is a locus as people write it, or a whole chromosome of hg19."""
    whole = place in HG19.lengths
    region = parse_locus(f"{place}:1-{HG19.lengths[place]}" if whole else place)
    kind = "gain" if copies > normal else "homozygous_loss" if (copies, normal) == (0, 2) else "loss"
    made = Call(
        *(region.chrom, region.start, region.end, kind, 182, log2(max(copies, 0.1) / normal), 0.0, 5.0, 20.0, "high"),
        *(copies, normal, None, region.start, region.end, whole),
    )
    return replace(made, **fields)


def finding(made, state="called", **assessment):
    edit = Edit(made.chrom, made.start, made.end, made.is_gain, assessment=Assessment(**assessment))
    return Finding(made, state, edit if assessment else None)


def summary(sex="female", reference="female", without=(), **fields):
    zones = []
    for chrom, length in HG19.lengths.items():
        copies = {"chrX": {"female": 2, "male": 1}, "chrY": {"female": 0, "male": 1}}.get(chrom, {sex: 2}).get(sex)
        if chrom not in without:
            zones.append(Zone(chrom, 0, length, 0.0, copies, chrom != "chrY" or sex == reference == "male"))
    made = Summary(
        *(60_000, {}, "hg19", "cy5", 0.15, 0.5, Noise((1,), (0.15,)), Pairing(sex, reference, ""), tuple(zones)),
        *((), (-0.25, 0.25), (), (), (), (), (), (), None),
    )
    return replace(made, **fields)


def case_of(result, findings=None, name="case1", genome=HG19):
    """`result` is a summary. Without findings, its own calls are taken."""
    found = tuple(one if isinstance(one, Finding) else Finding(one) for one in findings or result.calls)
    notes = tuple(replace(annotate(one.call, genome), iscn=call_iscn(one, genome, result)) for one in found)
    return Case(name, "analysed", Source("array.txt"), {}, "", result, found, notes, sample_iscn(result, found, genome))


def case(*findings, name="case1", genome=HG19, **fields):
    return case_of(summary(**fields), findings, name, genome)


def without_result(status, name="case1"):
    return Case(name, status, Source("array.txt"), {}, "The test channel is dark." if status == "failed" else "")
