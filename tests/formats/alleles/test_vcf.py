"""VCF files of arrays and of sequencing."""

import gzip
import subprocess
import sys

import numpy as np
import pytest
from vcfpy.bgzf import BgzfWriter

from cghdesk.formats.text import limits
from tests.formats.alleles.markers import array_vcf, assert_is_the_array, probes_of, vcf
from tests.formats.readers.samples import imported, outcomes, refusal, write

HET = "A G . GT:AD 0/1:30,10"


def bgzipped(path, file):
    with BgzfWriter(fileobj=path.open("wb")) as writer:
        writer.write(file)
    return path


def test_an_array_in_any_packing(tmp_path):
    file = array_vcf()
    paths = write(tmp_path, {"a.vcf": file.replace("\n", "\r\n"), "b.vcf.gz": gzip.compress(file.rstrip().encode())})
    bgzipped(tmp_path / "c.vcf.bgz", file)
    samples = imported([tmp_path])
    assert [(sample.name, sample.genome) for sample in samples] == [("Anna", "hg19")] * (len(paths) + 1)
    for sample in samples:
        assert_is_the_array(sample.probes)


def test_share_and_genotype_agree_on_the_b_allele(tmp_path):
    infos = ["ALLELE_B=1", "ALLELE_B=0", "ALLELE_B=G", "ALLELE_A=G;ALLELE_B=A*", "."]
    shares = [0.75, 0.25, 0.75, 0.25, 0.25]
    file = vcf(*(f"A G {info} GT:GQ:BAF 1/1:3:{share}" for info, share in zip(infos, shares, strict=True)))
    alleles = probes_of(tmp_path, file).alleles
    assert alleles.share.tolist() == [0.75, 0.75, 0.75, 0.75, 0.25]
    assert alleles.genotype.tolist() == [2, 2, 2, 2, -1]


@pytest.mark.parametrize(
    "record",
    [
        HET,
        "A G,<NON_REF> . GT:AD:DP 0/1:30,10,0:44",
        "a g DP=9;AF=0.5 GT:DP:AO 0|1:40:10",
        "A G . GT:DP:RO:AO 1/0:45:30:10",
        "A G . GT:RD:AD:FREQ 0/1:30:10:25%",
    ],
)
def test_depths_of_each_caller(tmp_path, record):
    probes = probes_of(tmp_path, vcf(record))
    alleles = probes.alleles
    assert (alleles.share.tolist(), alleles.depth.tolist(), alleles.genotype.tolist()) == ([0.25], [40], [1])
    assert (probes.log2, probes.channels, probes.design.name.tolist()) == (None, None, [b""])


def test_genotypes_alone(tmp_path):
    calls = {"0/0:50:30": 0, "1|0": 1, "1/1:.:.": 2, "0": 0, "1": 2}
    calls |= dict.fromkeys(["./.", ".", "./1", "0/1/1", "0/1:5:30", "1/1:50:3"], -1)
    alleles = probes_of(tmp_path, vcf(*(f"A G . GT:GQ:DP {call}" for call in calls))).alleles
    assert alleles.genotype.tolist() == list(calls.values())
    assert (alleles.share, alleles.depth) == (None, None)


def test_an_array_s_quality_is_not_held_to_the_scale_of_sequencing(tmp_path):
    note = '##FORMAT=<ID=GQ,Number=1,Type=Integer,Description="GenCall score">'
    assert probes_of(tmp_path, vcf("A G . GT:GQ 0/1:6", notes=[note])).alleles.genotype.tolist() == [1]
    assert "GQ under 10" in refusal(write(tmp_path, {"a.vcf": vcf("A G . GT:GQ 0/1:6")}))


def test_only_biallelic_snvs_are_kept(tmp_path):
    others = ["A G,T", "AT A", "A AT", "AT GC", "A .", "A *", "A <NON_REF>", "N <DEL>", "A A[2:5["]
    file = vcf(HET, *(f"{alleles} . GT 0/1" for alleles in others))
    file += "".join(f"2\t500\t.\tA\t{base}\t.\t.\t.\tGT\t0/1\n" for base in "GT")
    probes = probes_of(tmp_path, file)
    assert (len(probes.design), probes.source.dropped) == (1, {"not a biallelic SNV": len(others) + 2})


def test_a_reference_s_decoys_are_unmapped(tmp_path):
    decoys = "".join(f"{name}\t500\t.\tA\tG\t.\t.\t.\tGT\t0/1\n" for name in ("hs37d5", "chrEBV", "HLA-A*01:01"))
    source = probes_of(tmp_path, vcf(HET) + decoys).source
    assert (source.dropped, source.flags) == ({"unmapped": 3}, ())


def test_a_sample_without_values_costs_no_other(tmp_path):
    anna, ben = outcomes(write(tmp_path, {"a.vcf": vcf(f"{HET} ./.", samples="Anna Ben")}))
    assert anna.name == "Anna" and "no ratios, allele frequencies or genotypes" in ben.message


@pytest.mark.parametrize(
    ("notes", "build"),
    [
        (["##reference=/private/hg19/GRCh38_full.fa"], "hg38"),
        (["##reference=file:///private/hs37d5.fa"], "hg19"),
        (["##reference=/private/hg19/genome.fa"], ""),
        (["##reference=hg19.fa", "##contig=<ID=chr1,length=248956422>"], "hg38"),
        (["##contig=<ID=chr1,length=248956422>", *(f"##contig=<ID=HLA{i},length=9>" for i in range(3000))], "hg38"),
    ],
)
def test_the_build(tmp_path, notes, build):
    source = probes_of(tmp_path, vcf(HET, notes=notes)).source
    assert source.build == build and "private" not in repr(source)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (vcf("N <CNV> END=9000 GT:CN .:1", notes=["##source=cghdesk 0.2.0"]), "export of cghdesk"),
        (vcf("N <DEL> END=9000 GT 0/1"), "calls of copy number"),
        (vcf("AT A . GT 0/1"), "no biallelic SNVs"),
        (vcf("A G .", samples="").replace("\tFORMAT\t", ""), "no sample's column"),
        (vcf(f"{HET} 0/0:9,0", samples="Anna Anna"), "one name"),
        (vcf(HET).partition("#CHROM")[0], "lacks the line of titles"),
        (vcf(HET).replace("\t", " "), "another separator"),
        (vcf(HET, "A G . GT:AD 0/1:30,ten", HET), "Line 5 is no valid VCF record"),
        (vcf(HET, "A G . GT:AD x/1:30,10", HET), "Line 5 is no valid VCF record"),
        (vcf(HET, "A G . GT:AD", HET), "Line 5 does not have"),
        (vcf(HET, HET)[:-18], "ends in the middle of line 5"),
        (vcf(HET, HET)[:-8], "ends in the middle of line 5"),
        (gzip.compress(vcf(HET, HET).encode())[:-12], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_refusal_names_its_cause_and_no_genotype(tmp_path, caplog, capfd, file, cause):
    message = refusal(write(tmp_path, {"a.vcf": file}))
    assert cause in message and "/1" not in message
    assert (caplog.text, capfd.readouterr().err) == ("", "")


def test_bgzip_that_stops_between_two_blocks_is_cut_short(tmp_path):
    path = bgzipped(tmp_path / "a.vcf.gz", array_vcf())
    path.write_bytes(path.read_bytes()[:-28])
    assert "cut short" in refusal([path])


def test_the_limits_hold(tmp_path, monkeypatch):
    paths = write(tmp_path, {"a.vcf": vcf(*["A G . GT" + " 0/1" * 5] * 4, samples="A B C D E")})
    monkeypatch.setattr(limits, "MOST_VALUES", 79)
    assert "values a file" in refusal(paths)
    monkeypatch.setattr(limits, "MOST_PROBES", 3)
    assert "probes a file" in refusal(paths)


def test_the_order_of_the_records_does_not_count(tmp_path):
    lines = array_vcf().splitlines(keepends=True)
    shuffled = "".join(lines[:3] + list(np.random.default_rng(1).permutation(lines[3:])))
    assert probes_of(tmp_path, shuffled).digest == probes_of(tmp_path, array_vcf()).digest


def test_the_library_is_loaded_only_to_read_one():
    code = "import sys, cghdesk.formats.arrays.registry; sys.exit('vcfpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
