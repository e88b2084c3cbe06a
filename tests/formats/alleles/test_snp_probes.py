"""The SNP probes of Agilent's CGH+SNP arrays."""

from contextlib import closing

import numpy as np

from cghdesk.model.qc import QcStatus
from cghdesk.storage.project import Project
from tests.formats.alleles.markers import probes_of
from tests.formats.readers.samples import GREEN, LOG2, POSITIONS, PROBES, RED, agilent, text
from tests.projects import take

WITH_SNP_PROBES = [(i, f"A_20_P{9 - i}" if i < 2 else name, *rest) for i, name, *rest in PROBES]


def test_they_are_kept_beside_an_unchanged_design(tmp_path, bench):
    probes = probes_of(tmp_path, agilent(probes=WITH_SNP_PROBES))
    plain = probes_of(tmp_path, agilent(probes=PROBES[2:]))
    assert (probes.digest, probes.design.digest) == (plain.digest, plain.design.digest)
    assert plain.snp_probes is None
    (flag,) = probes.source.flags
    assert flag.qc is QcStatus.PASS and "homozygosity and uniparental disomy were not assessed" in flag.detail

    (key,) = take(bench, {"a": probes})
    bench.project.close()
    with closing(Project.open(bench.project.path)) as again:
        assert flag in again.samples[key].source.flags
        kept = again.probes(key).snp_probes
    assert (kept.name.tolist(), kept.chromosome.tolist()) == ([b"A_20_P8", b"A_20_P9"], [b"chr1", b"chr1"])
    assert (kept.start + 1).tolist() == POSITIONS[1::-1] and (kept.end - kept.start).tolist() == [60, 60]
    assert np.allclose(kept.signals, [RED[1::-1], GREEN[1::-1]]) and kept.log2 is None


def test_a_table_keeps_their_ratios_even_without_a_place(tmp_path):
    rows = ([name, chrom if i else "Un", at, log2] for i, name, chrom, at, *_, log2 in WITH_SNP_PROBES)
    kept = probes_of(tmp_path, text("name chrom position log2", *rows)).snp_probes
    assert (kept.chromosome.tolist(), kept.start.tolist()) == ([b"chr1", b""], [POSITIONS[1] - 1, -1])
    assert np.allclose(kept.log2, LOG2[1::-1]) and kept.signals is None
