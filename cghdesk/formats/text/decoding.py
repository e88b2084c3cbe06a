"""A file's text, streamed as whole lines in UTF-8, whatever its packing, encoding and line ends."""

import codecs
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from cghdesk.formats.text.failures import NotTextError, file_access
from cghdesk.formats.text.limits import TextLimits, line_too_long, too_large
from cghdesk.formats.text.unpacking import open_unpacked
from cghdesk.model.progress import Progress, silent

_CHUNK_BYTES = 2**20
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]  # from the strictest to the one that fits anything
_DOS_END_OF_FILE = b"\x1a"


class TextForm(NamedTuple):
    """How a file's text is written, as the arguments of `io.TextIOWrapper`."""

    encoding: str
    newline: str | None


def encoding_of(sample: bytes) -> str:
    """The codec that its byte order mark names, or else the first of ours that can decode the sample.

    A statistical detector would not do: it is made for prose, and misreads the names in a short Latin-1 table.
    """
    if sample.isascii():
        return "utf-8"
    from bs4 import UnicodeDammit  # here, because it is slow to import, and scanners write ASCII

    return codecs.lookup(UnicodeDammit(sample, user_encodings=_ENCODINGS).original_encoding or "utf-8").name


def form_of(path: Path, limits: TextLimits) -> TextForm:
    sample = _read_sample(path, limits)
    # Universal newlines would count CR CR LF as two lines, so they serve only where CR alone ends the lines.
    has_only_returns = sample.count(b"\r") > 3 * sample.count(b"\n")  # a few line feeds may stand inside cells
    return TextForm(encoding_of(sample), None if has_only_returns else "\n")


def read_blocks(
    path: Path, limits: TextLimits, progress: Progress = silent, form: TextForm | None = None
) -> Iterator[bytes]:
    """The text in UTF-8, some whole lines at a time. Only the last line can lack its line feed.

    Below the sample, a byte that does not fit the encoding becomes U+FFFD.
    """
    encoding, newline = form or form_of(path, limits)
    with open_unpacked(path) as file, file.as_text(encoding, newline) as text:
        while True:
            with file_access():
                lines = text.read(_CHUNK_BYTES) + text.readline(limits.longest_line + 1)
            block = lines.removeprefix("\ufeff").encode()
            if not block.endswith(b"\n"):
                block = block.rstrip(_DOS_END_OF_FILE)
            if not block:
                return
            _check_block(block, file.bytes_read, limits)
            progress(file.share_read, f"Reading {path.name}")
            yield block


def read_lines(path: Path, limits: TextLimits, progress: Progress = silent) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers and without their line ends."""
    # Carriage returns alone end a line too, for such files are pasted together from several systems.
    blocks = (block.replace(b"\r\r\n", b"\n") for block in read_blocks(path, limits, progress))
    lines = chain.from_iterable(block.splitlines() for block in blocks)
    for number, line in enumerate(lines, 1):
        text = line.decode()
        if text.strip():
            yield number, text


def _read_sample(path: Path, limits: TextLimits) -> bytes:
    """The whole of a small file, and the first lines of a large one."""
    with open_unpacked(path) as file:
        sample = file.read(limits.sample_bytes)
        if not file.read(1):
            return sample
    # Half a character at the end would rule out the true encoding. UTF-16 needs an even length.
    end = max(sample.rfind(b"\n"), sample.rfind(b"\r"))
    return sample[: end + end % 2] or sample


def _check_block(block: bytes, bytes_read: int, limits: TextLimits) -> None:
    if b"\0" in block:
        raise NotTextError
    if bytes_read > limits.most_bytes:
        raise too_large(limits.most_bytes)
    # Only the last line can be longer than a chunk.
    last_line = block[block.rfind(b"\n", 0, -1) + 1 :]
    if len(last_line.removesuffix(b"\n")) > limits.longest_line:
        raise line_too_long(limits.longest_line)
