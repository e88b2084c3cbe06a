"""Sets aside the SNP probes of a CGH+SNP array. Their signal tells an allele, so they are no part of the design."""

from dataclasses import replace

import numpy as np

from cghdesk.formats.tables.chromosome_column import ChromosomeColumn
from cghdesk.formats.tables.reading import CONTROL, SNP_PROBE, Coordinates, Reading, SampleValues
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Probes, SnpProbes
from cghdesk.model.words import counted


def with_snp_probes(
    probes: Probes, reading: Reading, sample: SampleValues, coordinates: Coordinates, chromosomes: ChromosomeColumn
) -> Probes:
    """With the flag that says that nothing is called from them."""
    rows = np.flatnonzero(reading.left_out.get(SNP_PROBE, np.False_) & ~reading.left_out.get(CONTROL, np.False_))
    if not len(rows):
        return probes
    rows = rows[np.argsort(reading.name[rows], kind="stable")]
    is_placed = chromosomes.on_chromosome[rows] & np.isfinite(coordinates.start[rows])
    # The code -1 picks the empty name at the end.
    codes = np.where(is_placed, chromosomes.codes[rows], -1)
    snp_probes = SnpProbes(
        name=reading.name[rows],
        chromosome=np.array([*chromosomes.names, ""], "S")[codes],
        start=np.where(is_placed, coordinates.start[rows], -1).astype(np.int64),
        end=np.where(is_placed, coordinates.end[rows], -1).astype(np.int64),
        signals=np.array([channel.signal[rows] for channel in sample.channels]) if sample.channels else None,
        log2=None if sample.log2 is None else sample.log2[rows],
        flagged=None if reading.flagged is None else reading.flagged[rows],
        swapped=None if reading.swapped is None else reading.swapped[rows],
    )
    detail = (
        f"The array has {counted(len(rows), 'SNP probe')}. Nothing is called from SNP probes of this kind, "
        "so homozygosity and uniparental disomy were not assessed."
    )
    source = probes.source.with_flags(Flag(FlagKind.SNP_PROBES_UNUSED, detail))
    return replace(probes, source=source, snp_probes=snp_probes)
