"""Small genome packs, and the providers' files in their own layouts, with made-up content."""

import gzip
import struct
from itertools import groupby

SIZES = "chr1\t50000\nchr2\t25001\nchrX\t20000\nchr1_gl000191_random\t900\nchrM\t16571\n"
BANDS = (
    "chr1\t0\t20000\tp11\tgneg\nchr1\t20000\t50000\tq11\tgpos50\nchr2\t0\t25001\tq11\tgvar\n"
    "chrX\t0\t20000\tp11\tacen\nchrM\t0\t16571\t\tgneg\n"
)
_SCORES = [
    f"{kind} {column}"
    for kind in ("Haploinsufficiency", "Triplosensitivity")
    for column in ("Score", "Description", *(f"PMID{number}" for number in range(1, 7)))
]


def tsv(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def save(path, content):
    data = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data, 1) if path.suffix == ".gz" else data)
    return path


def write_pack(folder, **tables):
    for name, rows in ({"chromosomes": [("chrom", "length"), ("chr1", 1_000_000)]} | tables).items():
        save(folder / f"{name}.tsv.gz", tsv(rows))
    return folder


def transcript(name, symbol, chrom, *exons, coding=True):
    start, end = exons[0][0], exons[-1][1]
    starts, ends = ("".join(f"{exon[side]}," for exon in exons) for side in (0, 1))
    cds = (start + 1, end - 1) if coding else (end, end)
    return tsv([(585, name, chrom, "+", start, end, *cds, len(exons), starts, ends, 0, symbol, "cmpl", "cmpl", "0,")])


GENES = (
    transcript("NM_1.1", "ONE", "chr1", (100, 200), (400, 500))
    + transcript("NM_2.1", "ONE", "chr1", (100, 200), (400, 500), (800, 900))
    + transcript("XM_3.1", "ONE", "chr1", (50, 2000))
    + transcript("NR_4.1", "LINC", "chr1", (3000, 4000), coding=False)
    + transcript("NM_5.1", "NA", "chr2", (100, 200))
    + transcript("NM_6.1", "ALT", "chr1_gl000191_random", (100, 200))
    + transcript("NM_7.1", "EX", "chrX", (100, 200))
)


def clingen(kind, entries, build="GRCh37 (hg19)"):
    """Entries are (key, name or gene number, place, HI score, TS score)."""
    keys = {"Gene": ("#Gene Symbol", "Gene ID"), "Region": ("#ISCA ID", "ISCA Region Name")}[kind]
    head = f"#ClinGen {kind} Curation Results\n#05 Apr,2026\n#Genomic Locations are reported on {build}: GCF_1\n"
    rows = [
        (key, name, "1p11", place, hi, *[""] * 7, ts, *[""] * 7, "2020-01-01") for key, name, place, hi, ts in entries
    ]
    return head + tsv([(*keys, "cytoBand", "Genomic Location", *_SCORES, "Date Last Evaluated"), *rows])


def dgv(name, kind, first, last, percent, tested="num_unique_samples_tested=500"):
    tags = (
        f"ID={name};Name={name};variant_type=CNV;variant_sub_type={kind};outer_start={first - 50};inner_start={first};"
        f"inner_end={last};outer_end={last + 50};Frequency={percent}%;PopulationSummary=African 1:Asian 2;{tested}"
    )
    spans = ((first - 50, first - 50), (first, last), (last + 50, last + 50))
    return tsv(("chr1", "CNV", "copy_number_variation_region", *span, ".", ".", ".", tags) for span in spans)


def fasta(sequences, width=60):
    return "".join(
        f">{name}\n" + "".join(f"{bases[i : i + width]}\n" for i in range(0, len(bases), width))
        for name, bases in sequences.items()
    )


def two_bit(sequences, order="<"):
    def runs(bases, test):
        groups = [list(run) for hit, run in groupby(range(len(bases)), lambda i: test(bases[i])) if hit]
        return [len(groups), *(run[0] for run in groups), *map(len, groups)]

    index, records, offset = b"", b"", 16 + sum(len(name) + 5 for name in sequences)
    for name, bases in sequences.items():
        index += bytes([len(name)]) + name.encode() + struct.pack(f"{order}I", offset + len(records))
        numbers = [len(bases), *runs(bases, "Nn".__contains__), *runs(bases, str.islower), 0]
        digits = bases.upper().translate(str.maketrans("TCAGN", "01230")) + "0" * (-len(bases) % 4)
        records += struct.pack(f"{order}{len(numbers)}I", *numbers) + int(digits, 4).to_bytes(len(digits) // 4)
    return struct.pack(f"{order}4I", 0x1A412743, 0, len(sequences), 0) + index + records


def snapshot(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*.*")
        if path.is_file() and path.name != ".lock"
    }
