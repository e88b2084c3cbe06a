"""The GC fraction in fine bins, from a genome's sequence as FASTA or UCSC's 2bit."""

import io
import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.annotation.sources import NewTable, errors_name_source
from cghdesk.formats.text.failures import DamagedPackingError
from cghdesk.formats.text.unpacking import UnpackedFile, open_unpacked
from cghdesk.genome.build import provider_chromosome
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress

BIN = 10_000
BLOCK = 4_000_000  # bases read at a time
_LONGEST_HEADER = 100_000
_LARGEST_SEQUENCE = 20_000_000_000  # unpacked; six times a mammal's genome
_SIGNATURE_BYTES = 4
_TWO_BIT_BYTE_ORDERS = {b"\x43\x27\x41\x1a": "<", b"\x1a\x41\x27\x43": ">"}  # by signature

_AT = 0
_GC = 1
_UNKNOWN = 2
Bases = NDArray[np.uint8]
"""One of _AT, _GC and _UNKNOWN for each base."""


def _class_of_letter(letter: int) -> int:
    # IUPAC's S is G or C, and its W is A or T.
    if letter in b"GCSgcs":
        return _GC
    return _AT if letter in b"ATWatw" else _UNKNOWN


_FASTA_CLASSES = bytes(map(_class_of_letter, range(256)))
# 2bit packs T, C, A, G as 0 to 3, first base highest, so the low bit of each pair says G or C.
_TWO_BIT_CLASSES = ((np.arange(256)[:, None] >> np.array([6, 4, 2, 0])) & 1).astype(np.uint8)
_NCBI_CHROMOSOME = re.compile(r"(?:NC_|CM)\S+ .*chromosome (\w+)(?:,.*)?")  # how NCBI heads a whole chromosome


class _Stretch(NamedTuple):
    """The next bases of a chromosome."""

    chrom: str
    bases: Bases


def is_sequence(path: Path) -> bool:
    with errors_name_source(path), open_unpacked(path) as file:
        signature = file.read(_SIGNATURE_BYTES)
    return signature in _TWO_BIT_BYTE_ORDERS or signature.startswith(b">")


def read_gc(path: Path, lengths: Mapping[str, int], progress: Progress) -> list[NewTable]:
    """Bins for each of the genome's chromosomes that the file holds. A bin that is over half N has no value."""
    rows: list[tuple[str, int, int, str]] = []
    chromosomes_done = set()
    for chrom, stretches in groupby(_read_stretches(path, progress), lambda stretch: stretch.chrom):
        if chrom not in lengths:
            continue
        length, fractions = _gc_in_bins(stretches, lengths[chrom])
        if length != lengths[chrom] or chrom in chromosomes_done:
            raise InputError(
                f"{chrom} in {path.name} is not one sequence of {lengths[chrom]:,} bases, as it is in this genome. "
                "The file is of another build, or cut short."
            )
        chromosomes_done.add(chrom)
        for start, fraction in zip(range(0, length, BIN), fractions, strict=True):
            rows.append((chrom, start, min(start + BIN, length), fraction))
    return [NewTable("gc", ("chrom", "start", "end", "gc"), rows)]


def _gc_in_bins(stretches: Iterable[_Stretch], expected_length: int) -> tuple[int, list[str]]:
    """The length, and each bin's GC fraction. It stops once the sequence is longer than expected."""
    length = 0
    fractions: list[str] = []
    unfinished_bin: Bases = np.empty(0, np.uint8)
    for stretch in stretches:
        length += len(stretch.bases)
        if length > expected_length:
            break
        bases = np.concatenate([unfinished_bin, stretch.bases]) if len(unfinished_bin) else stretch.bases
        end = len(bases) - len(bases) % BIN
        fractions += _gc_fractions(bases[:end].reshape(-1, BIN))
        unfinished_bin = bases[end:]
    if len(unfinished_bin):
        fractions += _gc_fractions(unfinished_bin.reshape(1, -1))
    return length, fractions


def _gc_fractions(bins: Bases) -> list[str]:
    """(G + C) / known bases for each row, as the table's text."""
    # Counting row by row is faster than numpy's counting along an axis.
    gc_counts = [np.count_nonzero(row) for row in bins == _GC]
    known_counts = [np.count_nonzero(row) for row in bins != _UNKNOWN]
    least_known = bins.shape[1] / 2
    return [
        f"{gc / known:.4f}" if known >= least_known else "" for gc, known in zip(gc_counts, known_counts, strict=True)
    ]


def _read_stretches(path: Path, progress: Progress) -> Iterator[_Stretch]:
    with errors_name_source(path), open_unpacked(path) as file:
        byte_order = _TWO_BIT_BYTE_ORDERS.get(file.read(_SIGNATURE_BYTES))
        file.seek(0)
        stretches = _TwoBitReader(file, byte_order).stretches() if byte_order else _fasta_stretches(file, path.name)
        for stretch in stretches:
            progress(file.share_read, f"Counting bases in {path.name}")
            if stretch.chrom:
                yield stretch


def _fasta_stretches(file: UnpackedFile, file_name: str) -> Iterator[_Stretch]:
    """Unplaced contigs come too, with no chromosome and no bases, so that progress goes on while they pass."""
    chrom = ""
    bytes_read = 0
    # Reading on to the line's end keeps a header in one block.
    while block := file.read(BLOCK) + file.readline(_LONGEST_HEADER):
        bytes_read += len(block)
        if bytes_read > _LARGEST_SEQUENCE:
            billions = _LARGEST_SEQUENCE // 10**9
            raise InputError(f"{file_name} holds over {billions} billion bases, which is past the limit.")
        continued_letters, *records = (b"\n" + block).split(b"\n>")
        yield _fasta_stretch(chrom, continued_letters)
        for record in records:
            header, _, letters = record.partition(b"\n")
            chrom = _fasta_chromosome(header.decode(errors="replace").strip())
            yield _fasta_stretch(chrom, letters)


def _fasta_stretch(chrom: str, letters: bytes) -> _Stretch:
    classes = letters.translate(_FASTA_CLASSES, delete=b" \t\r\n") if chrom else b""
    return _Stretch(chrom, np.frombuffer(classes, np.uint8))


def _fasta_chromosome(header: str) -> str:
    """Empty for an unplaced contig."""
    if not header:
        return ""
    ncbi = _NCBI_CHROMOSOME.fullmatch(header)
    return provider_chromosome(ncbi[1] if ncbi else header.split()[0]) or ""


class _TwoBitReader:
    """A 2bit file is a header, an index of names and offsets, and a record for each sequence.

    A record holds the length, the runs of N, the runs of lower case, a reserved word, and four bases to a byte.
    """

    def __init__(self, file: UnpackedFile, byte_order: str) -> None:
        self._file = file
        self._byte_order = byte_order

    def stretches(self) -> Iterator[_Stretch]:
        for offset, chrom in sorted(self._read_index()):
            self._file.seek(min(offset, _LARGEST_SEQUENCE))
            for bases in self._read_record():
                yield _Stretch(chrom, bases)

    def _read_index(self) -> list[tuple[int, str]]:
        """The offset and the name of each chromosome."""
        _signature, version, sequence_count, _reserved = self._read_numbers("4I")
        offset_layout = "Q" if version else "I"
        index = []
        for _ in range(sequence_count):
            (name_length,) = self._read_numbers("B")
            name = self._read(name_length).decode(errors="replace")
            (offset,) = self._read_numbers(offset_layout)
            if chrom := provider_chromosome(name):
                index.append((offset, chrom))
        return index

    def _read_record(self) -> Iterator[Bases]:
        length, gap_count = self._read_numbers("2I")
        gap_starts = self._read_numbers(f"{gap_count}I")
        gap_sizes = self._read_numbers(f"{gap_count}I")
        (lower_case_runs,) = self._read_numbers("I")
        unused_words = 2 * lower_case_runs + 1  # their starts and sizes, and the reserved word
        self._file.seek(4 * unused_words, io.SEEK_CUR)
        for first in range(0, length, BLOCK):
            count = min(BLOCK, length - first)
            packed = np.frombuffer(self._read((count + 3) // 4), np.uint8)
            bases = _TWO_BIT_CLASSES.take(packed, axis=0).ravel()[:count]
            for start, size in zip(gap_starts, gap_sizes, strict=True):
                bases[max(start - first, 0) : max(start + size - first, 0)] = _UNKNOWN
            yield bases

    def _read_numbers(self, layout: str) -> tuple[int, ...]:
        layout = self._byte_order + layout
        return struct.unpack(layout, self._read(struct.calcsize(layout)))

    def _read(self, size: int) -> bytes:
        if size > BLOCK:  # only a damaged count asks for so much
            raise DamagedPackingError
        data = self._file.read(size)
        if len(data) < size:
            raise DamagedPackingError
        return data
