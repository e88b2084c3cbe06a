"""What the notes of a text export, and the parameters of a CYCHP file, say of the array.

They also hold folder names and operators, so only the values that are named here are kept.
"""

from collections.abc import Iterable
from dataclasses import replace

from cghdesk.formats.tables.reader import build_named_in
from cghdesk.formats.text.table import title_key
from cghdesk.model.probes import Source

_BUILD_KEYS = ("genomeversionucsc", "ucscgenomicversion", "genomeversion")


def with_array_notes(source: Source, notes: Iterable[tuple[str, str]]) -> Source:
    """The source with the build, design and barcode from the notes' keys and values. A key may have any prefix."""
    values = [(title_key(key), value.strip()) for key, value in notes if value.strip()]

    def first(*endings: str) -> str:
        return next((value for ending in endings for key, value in values if key.endswith(ending)), "")

    return replace(
        source,
        # The reference that the array was held against has notes too, and may be of an earlier build.
        build=build_named_in(first("affymetrixalgorithmparamgenomeversionucsc", *_BUILD_KEYS)),
        design=first("arraytype", "arraytypename"),
        barcode=first("arraybarcode"),
    )
