"""One sample from two files, with a channel from each. Their rows are matched by probe."""

import hashlib
from dataclasses import replace

import numpy as np

from cghdesk.formats.joining.assembly import required_coordinates
from cghdesk.formats.tables.chromosome_column import parse_chromosomes
from cghdesk.formats.tables.keys import Keys, find_rows, row_keys, take_rows
from cghdesk.formats.tables.reading import Reading, SampleValues, to_float32
from cghdesk.model.account import TEST_ON_TOP, Basis, Fact, Part, Topic
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Channel, Integers, Mask, Source

_MIN_SHARED_PROBES = 0.9  # as a share; fewer means another design


def refuse_single_channel(reading: Reading) -> None:
    if any(len(sample.channels) == 1 for sample in reading.samples):
        raise InputError("It holds only one channel. Import the array's 532 and 635 files together.")


def refuse_alleles(reading: Reading) -> None:
    if reading.has_alleles:
        raise InputError(
            f"{reading.source.file} holds alleles. Only two-colour arrays can be combined into one sample, "
            "as a dye swap or a pair of channels. Import each file as a sample of its own."
        )


def join_partner_files(reading: Reading, partner: Reading) -> Reading:
    """The two channels of one array, from a file for each."""
    if {reading.dye, partner.dye} != {"cy5", "cy3"}:
        raise InputError(f"It and {partner.source.file} are not the 532 and the 635 file of one array.")
    if reading.dye == "cy5":
        return _join_channels(reading, "cy5", partner, "cy3")
    return _join_channels(partner, "cy5", reading, "cy3")


def join_test_and_reference(test: Reading, test_dye: str, reference: Reading, reference_dye: str) -> Reading:
    """A channel of one array against a channel of another. Which is the test is then no longer a question."""
    reading = _join_channels(test, test_dye, reference, reference_dye)
    source = replace(reading.source, usual_test_dye=None, scanner_metrics={})
    source = source.with_facts(Fact(Topic.DIRECTION, TEST_ON_TOP, Basis.STATED))
    if reference.source.checksum != test.source.checksum:
        source = replace(source, file=test.source.file, reference_file=reference.source.file)
    return replace(reading, source=source)


def _join_channels(first: Reading, first_dye: str, second: Reading, second_dye: str) -> Reading:
    """The two channels in this order, on the first file's spots."""
    first_channel = channel_of_dye(first, first_dye)
    second_channel = channel_of_dye(second, second_dye)
    if np.array_equal(first_channel.signal, second_channel.signal, equal_nan=True):
        raise InputError("The same channel was given twice.")
    rows = match_spots(first, second)
    sound = ~(_faulty(first) | take_rows(_faulty(second), rows))
    if first_channel.saturated is not None:
        first_channel = replace(first_channel, saturated=first_channel.saturated & sound)
    if second_channel.saturated is not None:
        second_channel = replace(second_channel, saturated=take_rows(second_channel.saturated, rows) & sound)
    second_channel = replace(second_channel, signal=to_float32(take_rows(second_channel.signal, rows)))
    flagged = first.flagged
    if second.flagged is not None:
        flagged = mask_or_false(first.flagged, first) | take_rows(second.flagged, rows)
    return replace(
        first,
        source=merge_sources(first.source, _with_unmatched_rows(second, rows)),
        samples=(SampleValues(channels=(first_channel, second_channel)),),
        flagged=flagged,
        dye=None,
    )


def _with_unmatched_rows(reading: Reading, matched_rows: Integers) -> Source:
    """Its source, with an account of the spots that the other file lacks."""
    unmatched = len(reading.name) - int((matched_rows >= 0).sum())
    return replace(reading.source, account=reading.source.account.leaving_out(unmatched, "not in the other file"))


def _faulty(reading: Reading) -> Mask:
    """The spots that are flagged for more than saturation."""
    faulty = mask_or_false(reading.flagged, reading)
    for channel in only_sample(reading).channels:
        faulty = faulty & ~mask_or_false(channel.saturated, reading)
    return faulty


def channel_of_dye(reading: Reading, dye: str) -> Channel:
    channels = only_sample(reading).channels
    if len(channels) == 1 and reading.dye in (dye, None):
        return channels[0]
    if len(channels) == 2 and reading.source.usual_test_dye:
        cy5, cy3 = channels
        return cy3 if dye == "cy3" else cy5
    raise InputError(f"{reading.source.file} holds no {dye.title()} signal.")


def only_sample(reading: Reading) -> SampleValues:
    if len(reading.samples) != 1:
        raise InputError(f"{reading.source.file} holds {len(reading.samples)} samples, and cannot be part of a pair.")
    (sample,) = reading.samples
    if sample.problem:
        raise InputError(sample.problem)
    return sample


def match_spots(first: Reading, second: Reading) -> Integers:
    """For each spot of the first, the second's row or -1. Arrays of different builds or designs are refused."""
    first_file = first.source.file
    second_file = second.source.file
    if first.source.build and second.source.build and first.source.build != second.source.build:
        raise InputError(f"{first_file} is of {first.source.build}, but {second_file} is of {second.source.build}.")
    rows = find_rows(_spot_keys(first), _spot_keys(second))
    shared = int((rows[first.wanted] >= 0).sum())
    sizes = [int(first.wanted.sum()), int(second.wanted.sum())]
    # One file of a design may be cut short, but one design may also be a part of another.
    expected = min(sizes) if first.source.design == second.source.design else max(sizes)
    if shared < _MIN_SHARED_PROBES * expected:
        raise InputError(
            f"{first_file} and {second_file} are of different designs: they share {shared:,} of {expected:,} probes."
        )
    return rows


def _spot_keys(reading: Reading) -> Keys:
    """A key for each spot: its probe, and which of that probe's replicates it is."""
    coordinates = required_coordinates(reading)
    chromosomes = parse_chromosomes(coordinates.chromosome)
    # Two files may spell a chromosome differently. The code -1 picks the empty name at the end.
    chromosome_names = np.array([*chromosomes.names, ""], "S")[chromosomes.codes]
    probe_keys = row_keys(reading.name, chromosome_names, coordinates.start)

    # Replicates are numbered by their place on the slide, or else by their values. lexsort takes the main key last.
    sample = only_sample(reading)
    sort_keys = [sample.log2, *(channel.signal for channel in sample.channels), reading.column, reading.row, probe_keys]
    order = np.lexsort([column for column in sort_keys if column is not None])
    first_of_probe = np.searchsorted(probe_keys[order], probe_keys[order])
    replicate = np.empty(len(order))
    replicate[order] = np.arange(len(order)) - first_of_probe
    return probe_keys + row_keys(replicate)


def merge_sources(first: Source, second: Source) -> Source:
    if first.checksum == second.checksum:
        return first
    return replace(
        first.with_flags(*second.flags),
        file=f"{first.file} + {second.file}",
        checksum=hashlib.sha256((first.checksum + second.checksum).encode()).hexdigest(),
        barcode=_merge_texts(first.barcode, second.barcode),
        build=first.build or second.build,
        vendor=first.vendor if first.vendor is second.vendor else None,
        scanner_metrics={},  # they describe one scan
        scanner_verdict=_merge_texts(first.scanner_verdict, second.scanner_verdict),
        account=first.account.with_tables_of(second.account, Part.SECOND_FILE).with_facts(*_differences(first, second)),
    )


def _differences(first: Source, second: Source) -> list[Fact]:
    """What the first file's facts would hide of the second: its doubts, and another column of signals."""
    facts = [fact for fact in second.account.facts if fact.in_doubt and fact.topic is not Topic.DYE]
    signal = first.account.fact(Topic.SIGNAL)
    other_signal = second.account.fact(Topic.SIGNAL)
    if signal and other_signal:
        facts.append(replace(signal, value=_merge_texts(signal.value, other_signal.value)))
    return facts


def _merge_texts(first: str, second: str) -> str:
    if first and second and first != second:
        return f"{first} + {second}"
    return first or second


def mask_or_false(mask: Mask | None, reading: Reading) -> Mask:
    return np.zeros(len(reading.name), bool) if mask is None else mask
