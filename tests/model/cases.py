"""Small made-up results, on real genomes."""

from dataclasses import replace
from math import log2

from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.annotation import annotate
from cghdesk.interpretation.iscn import call_iscn, sample_iscn
from cghdesk.model.calls import Call, CallType, Zone
from cghdesk.model.cases import Case
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Source
from cghdesk.model.qc import Metric, QcLimit, QcStatus
from cghdesk.model.regions import parse_locus
from cghdesk.model.results import Noise, Pairing, Summary
from cghdesk.model.review import Assessment, Edit, Finding, FindingState
from cghdesk.model.samples import Sample, SignOff, Status

HG19 = find_genome("hg19")
DIGEORGE = "chr22:18,916,842-21,465,659"
DIGEORGE_FLANKS = {"outer_start": 18_640_000, "outer_end": 21_799_999}
ASSUMED = Flag(FlagKind.DYE_ASSUMED, "Cy5 was taken as the test.")
NOISY = (Metric("dlrs", "DLRS", 0.6, QcLimit(name="dlrs", review=0.3, fail=0.4)),)
NEVER_NORMAL = {
    "failed QC": {"metrics": NOISY},
    "partial genome": {"flags": (Flag(FlagKind.PARTIAL_GENOME, ""),), "without": ("chr21", "chr22")},
    "sex conflict": {"flags": (Flag(FlagKind.SEX_CONFLICT, "", QcStatus.FAIL),)},
    "sex conflict in a tumour": {"flags": (Flag(FlagKind.SEX_CONFLICT, "", QcStatus.REVIEW),)},
    "no normal pairing fits": {"sex": "unsure", "flags": (Flag(FlagKind.SEX_NOT_ASSESSED, "", QcStatus.REVIEW),)},
}


def call(place, copies=1, normal=2, **fields):
    """`place` is a locus as people write it, or a whole chromosome of hg19."""
    whole = place in HG19.lengths
    region = parse_locus(f"{place}:1-{HG19.lengths[place]}" if whole else place)
    kind = "gain" if copies > normal else "homozygous_loss" if (copies, normal) == (0, 2) else "loss"
    made = Call(
        region.chrom,
        region.start,
        region.end,
        type=CallType(fields.pop("type", kind)),
        probes=182,
        log2=log2(max(copies, 0.1) / max(normal, 0.1)),
        expected_log2=0.0,
        p_snr=5.0,
        z=20.0,
        confidence="high",
        copy_number=copies,
        normal_copies=normal,
        mosaic_fraction=None,
        outer_start=region.start,
        outer_end=region.end,
        whole_chromosome=whole,
    )
    return replace(made, **fields)


def finding(made, state="called", **assessment):
    edit = Edit(made.chrom, made.start, made.end, direction=made.direction, assessment=Assessment(**assessment))
    return Finding(made, FindingState(state), edit if assessment else None)


def summary(sex="female", reference="female", without=(), **fields):
    zones = []
    for chrom, length in HG19.lengths.items():
        copies = {"chrX": {"female": 2, "male": 1}, "chrY": {"female": 0, "male": 1}}.get(chrom, {sex: 2}).get(sex)
        if chrom not in without:
            zones.append(Zone(chrom, 0, length, 0.0, copies, chrom != "chrY" or sex == reference == "male"))
    made = Summary(
        probes=60_000,
        dropped={},
        genome="hg19",
        test_dye="cy5",
        dlrs=0.15,
        hurst=0.5,
        noise=Noise((1,), (0.15,)),
        pairing=Pairing(sex, reference, ""),
        zones=tuple(zones),
        populations=(),
        thresholds=(-0.25, 0.25),
        calls=(),
        possible=(),
        candidates=(),
        no_data=(),
        metrics=(),
        flags=(),
        sensitivity=None,
    )
    return replace(made, **fields)


def case_of(result, findings=None, name="case1", genome=HG19):
    """`result` is a summary. Without findings, its own calls are taken."""
    found = tuple(one if isinstance(one, Finding) else Finding(one) for one in findings or result.calls)
    notes = tuple(replace(annotate(one.call, genome), iscn=call_iscn(one, genome, result)) for one in found)
    sample = Sample(
        name=name, source=Source("array.txt"), settings={}, status=Status.ANALYSED, summary=result, findings=found
    )
    return Case(sample, notes, sample_iscn(result, found, genome))


def case(*findings, name="case1", genome=HG19, **fields):
    return case_of(summary(**fields), findings, name, genome)


def without_result(status, name="case1"):
    message = "The test channel is dark." if status == "failed" else ""
    return Case(Sample(name=name, source=Source("array.txt"), settings={}, status=Status(status), message=message), ())


def changed(case, **fields):
    """The case with some fields of its sample changed."""
    return replace(case, sample=replace(case.sample, **fields))


def signed_by(case, analyst, time):
    sample = case.sample
    sign_off = SignOff(
        analyst=analyst,
        time=time,
        verdict=sample.verdict,
        outcome=sample.outcome,
        iscn=case.iscn,
        annotations=case.annotations,
    )
    return changed(case, signed=sign_off)
