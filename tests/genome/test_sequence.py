import numpy as np
import pytest

from cghdesk.formats.annotation import sequence
from cghdesk.model.errors import Cancelled, InputError
from tests.genome.packs import fasta, snapshot, two_bit

CHR1 = "GCAT" * 2500 + "ggca" * 2500 + "N" * 5001 + "G" * 4999 + "N" * 5000 + "CAAAA" * 1000 + "T" * 10000
SEQUENCES = {"chr1": CHR1, "chrM": "ACGT", "chr2": "AT" * 10000 + "C" * 5001}
GC = [0.5, 0.75, np.nan, 0.2, 0, 0, 0, 1]
NCBI = {
    "NC_000001.11 Homo sapiens chromosome 1, Primary Assembly": CHR1,
    "NT_187361.1 Homo sapiens chromosome 1 unlocalized genomic scaffold": "ACGT",
    "NC_000002.12 Homo sapiens chromosome 2, Primary Assembly": SEQUENCES["chr2"],
}
FILES = {
    "ucsc.fa": fasta(SEQUENCES),
    "ucsc.fa.gz": fasta(SEQUENCES),
    "windows.fa": fasta(SEQUENCES).replace("\n", "\r\n"),
    "one-line.fa": fasta(SEQUENCES, 10**6),
    "ensembl.fa": fasta({f"{name[3:]} dna:chromosome": bases for name, bases in SEQUENCES.items()}),
    "ncbi.fna": fasta(NCBI),
    "little.2bit": two_bit(SEQUENCES),
    "big.2bit": two_bit(SEQUENCES, ">"),
}


@pytest.mark.parametrize("block", [sequence.BLOCK, 3004])
@pytest.mark.parametrize("file", FILES)
def test_gc_in_bins_of_10_kb(toy, install, monkeypatch, file, block):
    monkeypatch.setattr(sequence, "BLOCK", block)
    track = install("toy", {file: FILES[file]}).track("gc")
    np.testing.assert_array_equal(track["gc"], GC)
    assert track.region(7).locus == "chr2:20,001-25,001"


def test_chromosomes_may_come_one_at_a_time(toy, install):
    install("toy", {"chr1.fa": fasta({"chr1": CHR1})})
    genome = install("toy", {"chr2.fa": fasta({"chr2": SEQUENCES["chr2"]})})
    np.testing.assert_array_equal(genome.track("gc")["gc"], GC)


@pytest.mark.parametrize(
    "content", [fasta({"chr1": CHR1 + "A"}), fasta(SEQUENCES)[:-99], two_bit(SEQUENCES)[:-9]], ids=len
)
def test_a_sequence_of_another_length_is_refused(toy, install, content):
    with pytest.raises(InputError, match=r"cut short|ends early"):
        install("toy", {"genome": content})


def test_counting_can_be_cancelled(toy, install, user_home):
    def cancel(done, step):
        raise Cancelled(step)

    before = snapshot(user_home)
    with pytest.raises(Cancelled, match="Counting bases"):
        install("toy", {"genome.2bit": FILES["little.2bit"]}, progress=cancel)
    assert snapshot(user_home) == before
