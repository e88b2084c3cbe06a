"""One small simulated SNP array, written in every format."""

import struct

import numpy as np

from tests.formats.readers.samples import imported, text, write

COUNT = 90
_random = np.random.default_rng(16)
NAMES = [f"rs{1000 + i}" for i in range(COUNT)]
CHROMS = np.repeat(["1", "7", "X"], COUNT // 3).tolist()
POSITIONS = np.sort(_random.integers(3_000_000, 150_000_000, (3, COUNT // 3))).ravel().tolist()
GENOTYPE = _random.integers(0, 3, COUNT)
SHARE = np.clip(GENOTYPE / 2 + _random.normal(0, 0.02, COUNT), 0, 1).round(4)
LRR = _random.normal(0, 0.15, COUNT).round(4)
CALLS = [("AA", "AB", "BB")[genotype] for genotype in GENOTYPE]
MARKERS = tuple(zip(NAMES, CHROMS, POSITIONS, CALLS, LRR.tolist(), SHARE.tolist(), strict=True))

REPORT_TITLES = ("SNP Name", "Sample ID", "Chr", "Position", "Allele1 - AB", "Allele2 - AB", "GC Score")
REPORT_TITLES += ("B Allele Freq", "Log R Ratio")


def probes_of(folder, contents, **how):
    """Of the one sample. `contents` is a file's, or those of several by their names."""
    (sample,) = imported(write(folder, contents if isinstance(contents, dict) else {"a.txt": contents}), **how)
    return sample.probes


def assert_is_the_array(probes, has_ratios=True, has_genotypes=True):
    assert (probes.design.start + 1).tolist() == POSITIONS
    assert probes.design.chromosomes == ("chr1", "chr7", "chrX")
    assert probes.alleles.share.dtype == np.float32
    assert np.allclose(probes.alleles.share, SHARE, atol=1e-6)
    assert np.allclose(probes.log2, LRR) if has_ratios else probes.log2 is None
    if has_genotypes:
        assert probes.alleles.genotype.dtype == np.int8
        assert probes.alleles.genotype.tolist() == GENOTYPE.tolist()
    else:
        assert probes.alleles.genotype is None
    assert probes.source.flags == ()
    assert not any(fact.in_doubt for fact in probes.source.account.facts)


def table(titles, values=lambda call, lrr, share: (lrr, share), markers=MARKERS):
    return text(["Name", "Chr", "Position", *titles], *([*marker[:3], *values(*marker[3:])] for marker in markers))


def report_rows(sample, markers=MARKERS):
    """Each row's cells by their titles."""
    return [
        dict(zip(REPORT_TITLES, (name, sample, chrom, at, *call, 0.9, share, lrr), strict=True))
        for name, chrom, at, call, lrr, share in markers
    ]


def final_report(rows=None, titles=REPORT_TITLES, count=COUNT):
    return text(
        "[Header]",
        ["GSGT Version", "2.0.4"],
        ["Content", "", r"D:\private\Chip_A1.bpm"],
        ["Num SNPs", count],
        ["File ", "1 of 1"],
        "[Data]",
        titles,
        *([row[title] for title in titles] for row in rows or report_rows("Anna")),
    )


def vcf(*records, samples="Anna", notes=("##contig=<ID=1,length=249250621>",)):
    """A record is its cells from REF on, but for QUAL and FILTER, with spaces between them."""
    rows = []
    for number, record in enumerate(records, 1):
        reference, alternative, *rest = record.split(" ")
        rows.append([1, 1000 * number, ".", reference, alternative, 50, "REJECT", *rest])
    titles = f"#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT {samples}"
    return text("##fileformat=VCFv4.2", *([note] for note in notes), titles, *rows)


def array_vcf():
    """The array's B allele is ALT."""
    rows = (
        [chrom, at, name, "A", "G", ".", ".", "ALLELE_A=0;ALLELE_B=1", "GT:BAF:LRR", f"{genotype}:{share}:{lrr}"]
        for name, chrom, at, call, lrr, share in MARKERS
        for genotype in [{"AA": "0/0", "AB": "0/1", "BB": "1/1"}[call]]
    )
    return vcf() + text(*rows)


def _wide(words):
    return struct.pack(">i", len(words)) + words.encode("utf-16-be")


def _counted(data):
    return struct.pack(">i", len(data)) + data


def _data_set(offset, name, columns):
    """A column is of floats, of whole numbers or of texts."""
    count = len(next(iter(columns.values())))
    kinds = {str: (7, 20), int: (5, 4), float: (6, 4)}
    head = _wide(name) + struct.pack(">iI", 0, len(columns))
    for title, cells in columns.items():
        head += _wide(title) + struct.pack(">bi", *kinds[type(cells[0])])
    head += struct.pack(">I", count)
    rows = b"".join(
        _counted(cell.encode()).ljust(20, b"?") if isinstance(cell, str) else struct.pack(_CELLS[type(cell)], cell)
        for row in zip(*columns.values(), strict=True)
        for cell in row
    )
    start = offset + 8 + len(head)
    return struct.pack(">II", start, start + len(rows)) + head + rows


_CELLS = {int: ">I", float: ">f"}
COPY_NUMBER = {
    "ProbeSetName": NAMES,
    "Chromosome": [24 if chrom == "X" else int(chrom) for chrom in CHROMS],
    "Position": POSITIONS,
    "Log2Ratio": LRR.tolist(),
}


def cychp(data_sets):
    """From columns by `group/set`. Each set gets a group of its own."""
    notes = {"affymetrix-algorithm-param-genome-version-ucsc": "hg19", "affymetrix-user": "private"}
    header = _counted(b"analysis") + _counted(b"1") + _wide("") + _wide("en-US") + struct.pack(">i", len(notes))
    header += b"".join(_wide(key) + _counted(value.encode()) + _wide("text/ascii") for key, value in notes.items())
    header += struct.pack(">i", 0)
    file = struct.pack(">BBiI", 59, 1, len(data_sets), 10 + len(header)) + header
    for path, columns in data_sets.items():
        group, name = path.split("/")
        offset = len(file) + 12 + len(_wide(group))
        data_set = _data_set(offset, name, columns)
        file += struct.pack(">IIi", offset + len(data_set), offset, 1) + _wide(group) + data_set
    return file
