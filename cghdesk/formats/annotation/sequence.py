"""The GC fraction in fine bins, from a genome's sequence as FASTA or UCSC's 2bit."""

import re
import struct
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.annotation.sources import NewTable, opened
from cghdesk.genome.build import placed
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress

BIN = 10_000
BLOCK = 4_000_000  # bases read at a time
LONGEST_HEADER = 100_000
LARGEST_SEQUENCE = 20_000_000_000  # unpacked; six times a mammal's genome
TWO_BIT = {b"\x43\x27\x41\x1a": "<", b"\x1a\x41\x27\x43": ">"}  # the signature gives the byte order

_AT, _GC, _UNKNOWN = 0, 1, 2
_LETTERS = bytes(_GC if byte in b"GCSgcs" else _AT if byte in b"ATWatw" else _UNKNOWN for byte in range(256))
# 2bit packs T, C, A, G as 0 to 3, first base highest, so the low bit of each pair says G or C.
_PACKED = ((np.arange(256)[:, None] >> np.array([6, 4, 2, 0])) & 1).astype(np.uint8)
_ACCESSION = re.compile(r"(?:NC_|CM)\S+ .*chromosome (\w+)(?:,.*)?")  # how NCBI heads a whole chromosome

Bases = NDArray[np.uint8]
Blocks = Iterator[tuple[str, Bases]]


def read_gc(path: Path, lengths: Mapping[str, int], progress: Progress) -> list[NewTable]:
    """Bins for each of the genome's chromosomes that the file holds. A bin that is over half N has no value."""
    rows: list[tuple[str, int, int, str]] = []
    with opened(path) as (content, file):
        size = path.stat().st_size

        def report() -> None:
            progress(file.tell() / size, f"Counting bases in {path.name}")

        order = TWO_BIT.get(content.read(4))
        content.seek(0)
        blocks = _two_bit(content, order, path.name, report) if order else _fasta(content, path.name, report)
        done = set()
        for chrom, group in groupby(blocks, lambda block: block[0]):
            if chrom not in lengths:
                continue
            gc, known, length = _count(group, lengths[chrom])
            if length != lengths[chrom] or chrom in done:
                raise InputError(
                    f"{chrom} in {path.name} is not one sequence of {lengths[chrom]:,} bases, as it is in this genome. "
                    "The file is of another build, or cut short."
                )
            done.add(chrom)
            for start, strong, called in zip(range(0, length, BIN), gc, known, strict=True):
                end = min(start + BIN, length)
                rows.append((chrom, start, end, f"{strong / called:.4f}" if 2 * called >= end - start else ""))
    return [NewTable("gc", ("chrom", "start", "end", "gc"), rows)]


def _count(blocks: Blocks, expected: int) -> tuple[list[int], list[int], int]:
    """G and C, and known bases, in each bin; and the length. It stops once the sequence is longer than expected."""
    gc: list[int] = []
    known: list[int] = []
    rest: Bases = np.empty(0, np.uint8)
    length = 0

    def add(bins: Bases) -> None:
        gc.extend(map(np.count_nonzero, bins == _GC))
        known.extend(map(np.count_nonzero, bins != _UNKNOWN))

    for _, bases in blocks:
        length += len(bases)
        if length > expected:
            break
        rest = np.concatenate([rest, bases])
        whole = len(rest) // BIN * BIN
        add(rest[:whole].reshape(-1, BIN))
        rest = rest[whole:]
    if len(rest):
        add(rest[None])
    return gc, known, length


def _fasta(content: BinaryIO, file: str, report: Callable[[], None]) -> Blocks:
    chrom, read = None, 0
    # Reading on to the line's end keeps a header in one block.
    while block := content.read(BLOCK) + content.readline(LONGEST_HEADER):
        report()
        read += len(block)
        if read > LARGEST_SEQUENCE:
            raise InputError(f"{file} holds over {LARGEST_SEQUENCE // 10**9} billion bases, which is past the limit.")
        for number, piece in enumerate((b"\n" + block).split(b"\n>")):
            if number:
                header, _, piece = piece.partition(b"\n")
                title = header.decode(errors="replace").strip()
                accession = _ACCESSION.fullmatch(title)
                chrom = placed(accession[1] if accession else "".join(title.split()[:1]))
            if chrom:
                yield chrom, np.frombuffer(piece.translate(_LETTERS, b" \t\r\n"), np.uint8)


def _two_bit(content: BinaryIO, order: str, file: str, report: Callable[[], None]) -> Blocks:
    def read(size: int) -> bytes:
        if size > BLOCK or len(data := content.read(size)) < size:
            raise InputError(f"{file} is damaged or ends early. Fetch it again.")
        return data

    def numbers(layout: str) -> tuple[int, ...]:
        return struct.unpack(order + layout, read(struct.calcsize(order + layout)))

    _, version, count, _ = numbers("4I")
    index = []
    for _ in range(count):
        name = read(read(1)[0]).decode(errors="replace")
        index.append((numbers("Q" if version else "I")[0], placed(name)))
    for offset, chrom in sorted(index, key=lambda entry: entry[0]):
        if not chrom:
            continue
        content.seek(min(offset, LARGEST_SEQUENCE))
        length, gap_count = numbers("2I")
        gaps = list(zip(numbers(f"{gap_count}I"), numbers(f"{gap_count}I"), strict=True))
        content.seek(8 * numbers("I")[0] + 4, 1)  # past the lower-case runs and a reserved word
        for first in range(0, length, BLOCK):
            report()
            size = min(BLOCK, length - first)
            bases = _PACKED.take(np.frombuffer(read((size + 3) // 4), np.uint8), axis=0).ravel()[:size]
            for start, width in gaps:
                bases[max(start - first, 0) : max(start + width - first, 0)] = _UNKNOWN
            yield chrom, bases
