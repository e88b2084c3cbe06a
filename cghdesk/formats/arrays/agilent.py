"""Agilent Feature Extraction text: the blocks FEPARAMS, STATS and FEATURES, found by their markers."""

import math
from dataclasses import replace
from enum import StrEnum
from itertools import pairwise
from typing import Self

import numpy as np

from cghdesk.formats.tables.positions import LOCUS, to_coordinates
from cghdesk.formats.tables.reader import Reader, ReadOptions, build_named_in
from cghdesk.formats.tables.reading import (
    CONTROL,
    SNP_PROBE,
    Reading,
    SampleValues,
    finite_median,
    is_snp_probe,
    to_float32,
)
from cghdesk.formats.tables.scales import Scale, scale_of_format, to_log2
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.numbers import number_in
from cghdesk.formats.text.table import Cells, Column, TextTable, title_key
from cghdesk.model.account import Basis, Fact, Topic
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Channel, Floats, Mask, Vendor
from cghdesk.model.progress import Progress
from cghdesk.model.qc import QcStatus
from cghdesk.quantiles import mad_sd


class _Signal(StrEnum):
    """The columns that can give a channel's signal, best first. Each title begins with the channel's colour."""

    BACKGROUND_SUBTRACTED = "BGSubSignal"
    MEDIAN = "MedianSignal"  # the background is still to be taken from it
    PROCESSED = "ProcessedSignal"  # scaled, and raised where it is weak


_BACKGROUND = "BGMedianSignal"
_SIGNAL_TEXTS = {
    _Signal.BACKGROUND_SUBTRACTED: "rBGSubSignal and gBGSubSignal",
    _Signal.MEDIAN: "rMedianSignal and gMedianSignal, less BGMedianSignal",
    _Signal.PROCESSED: "rProcessedSignal and gProcessedSignal",
    None: "LogRatio",
}
_DYE_OF_COLOUR = {"r": "cy5", "g": "cy3"}
_HEADERS = (("FEATURES", "FeatureNum"), ("FEATURES", "ProbeName"), ("FeatureNum", "ControlType"))
# The population outliers are too many, and a weak test channel may be a homozygous loss.
_FAULTS = ("rIsFeatNonUnifOL", "gIsFeatNonUnifOL", "IsManualFlag")
_SATURATED = "IsSaturated"
_REJECTIONS = (*_FAULTS, *(colour + _SATURATED for colour in _DYE_OF_COLOUR))
# Our metrics, each with its titles in the different versions of Feature Extraction.
_METRICS = {
    "dlrs": ("DerivativeOfLogRatioSD", "Metric_DerivativeLR_Spread", "Metric_DLRSpread"),
    "signal_cy5": ("Metric_r_SignalIntensity", "Metric_SignalIntensityRed"),
    "signal_cy3": ("Metric_g_SignalIntensity", "Metric_SignalIntensityGreen"),
    "signal_to_noise_cy5": ("Metric_r_Signal2Noise", "Metric_SignalToNoiseRed"),
    "signal_to_noise_cy3": ("Metric_g_Signal2Noise", "Metric_SignalToNoiseGreen"),
    "background_noise_cy5": ("rNegCtrlSDevBGSubSig", "Metric_r_BGNoise", "Metric_BGNoiseRed"),
    "background_noise_cy3": ("gNegCtrlSDevBGSubSig", "Metric_g_BGNoise", "Metric_BGNoiseGreen"),
}
_VERDICTS = {"extractionin": "in range", "extractionevaluate": "evaluate"}
# Values of ControlType.
_PROBE = 0
_NEGATIVE_CONTROL = -1
_MIN_CONTROLS = 20  # for an SD of the background


class Agilent(Reader):
    format = "Agilent Feature Extraction"
    suffixes = (".txt", ".agi")

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        for titles in _HEADERS:
            if table := TextTable.with_titles(file, *titles):
                return cls(table)
        if any(title_key(line.cells[0]).endswith("feparams") for line in file.head):
            raise InputError("It begins as a Feature Extraction file, but has no FEATURES table. Is it cut short?")
        return None

    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        self._header = _header_values(table)
        self._locus_column = _locus_column(table)
        self.has_positions = _probes_have_loci(table, self._locus_column)
        metrics = {name: self._statistic(*titles) for name, titles in _METRICS.items()}
        verdict = self._header.get("qcmetricresults", "")
        grid = self._header.get("gridname", "")  # 014950_D_F_20080627 begins with the design's number
        self.source = replace(
            self.source,
            design=grid.split("_")[0] if grid[:1].isdigit() else grid,
            barcode=self._header.get("featureextractorbarcode", ""),
            build=build_named_in(self._header.get("gridgenomicbuild", "")),
            usual_test_dye="cy5",
            vendor=Vendor.AGILENT,
            scanner_metrics={name: value for name, value in metrics.items() if value},
            scanner_verdict=_VERDICTS.get(verdict.lower(), verdict),
        )

    def _statistic(self, *titles: str) -> float | None:
        """The first positive number that the header has under one of these titles."""
        values = (number_in(self._header.get(title_key(title), "")) for title in titles)
        return next((value for value in values if value and 0 < value < math.inf), None)

    def _best_signal(self) -> _Signal | None:
        """None for a file that has only ratios."""
        for signal in _Signal:
            titles = (signal, _BACKGROUND) if signal is _Signal.MEDIAN else (signal,)
            if all(self.table.find(colour + title) is not None for colour in _DYE_OF_COLOUR for title in titles):
                return signal
        if self.table.find("LogRatio") is None:
            raise InputError("It has neither two channels nor a LogRatio column. Is it a one-colour scan?")
        return None

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        table = self.table
        signal = self._best_signal()
        name = table.require("ProbeName")
        control = table.find("ControlType")
        row = table.find("Row")
        column = table.find("Col")
        rejections = [index for index in map(table.find, _REJECTIONS) if index is not None]
        if signal:
            values = [table.find(colour + title) for colour in _DYE_OF_COLOUR for title in (signal, _BACKGROUND)]
        else:
            values = [table.find("LogRatio")]
        cells = table.read(
            progress,
            numbers=[control, row, column, *rejections, *values],
            texts=[name],
            locus=self._locus_column if self.has_positions else None,
            sequence=table.find("Sequence"),
        )
        control_types = np.zeros(len(cells)) if control is None else np.nan_to_num(cells.numbers(control))
        sample = self._channels(cells, signal, control_types) if signal else self._ratios(cells)
        source = self.accounted(cells, signal=_SIGNAL_TEXTS[signal])
        return Reading(
            source=replace(source, flags=self._feature_count_flags(len(cells)) or cells.flags),
            name=cells.text(name),
            coordinates=to_coordinates(*cells.locus()) if self.has_positions else None,
            samples=(sample,),
            left_out={CONTROL: control_types != _PROBE, SNP_PROBE: is_snp_probe(cells.text(name))},
            flagged=self._marked(cells, *_REJECTIONS) if rejections else None,
            row=cells.optional_numbers(row),
            column=cells.optional_numbers(column),
            probe_gc=cells.probe_gc,
        )

    def _marked(self, cells: Cells, *titles: str) -> Mask:
        """The spots that are marked in any of these columns, as far as the file has them."""
        marked = np.zeros(len(cells), bool)
        for index in map(self.table.find, titles):
            if index is not None:
                marked |= cells.numbers(index) > 0
        return marked

    def _ratios(self, cells: Cells) -> SampleValues:
        log10 = cells.numbers(self.table.require("LogRatio"))
        # Feature Extraction writes exactly 0 where neither channel rose above the background.
        log2 = to_log2(np.where(log10 == 0, np.nan, log10), Scale.LOG10, "LogRatio")
        direction = Fact(Topic.DIRECTION, "cy5/cy3", Basis.READ, "the format")
        return SampleValues(log2=log2, facts=(scale_of_format(Scale.LOG10), direction))

    def _channels(self, cells: Cells, signal: _Signal, control_types: Floats) -> SampleValues:
        channels = []
        is_faulty = self._marked(cells, *_FAULTS)
        for colour, dye in _DYE_OF_COLOUR.items():
            values = to_float32(cells.numbers(self.table.require(colour + signal)))
            background = cells.optional_numbers(self.table.find(colour + _BACKGROUND))
            if signal is _Signal.MEDIAN and background is not None:
                values = to_float32(values - background)
            if signal is _Signal.PROCESSED:  # the background's noise is not on its scale
                noise = None
            else:
                stated_noise = self.source.scanner_metrics.get(f"background_noise_{dye}")
                noise = stated_noise or _background_sd(values[control_types == _NEGATIVE_CONTROL])
            saturated = self._marked(cells, colour + _SATURATED) & ~is_faulty
            channels.append(Channel(values, finite_median(background), noise, saturated))
        return SampleValues(channels=tuple(channels))

    def _feature_count_flags(self, count: int) -> tuple[Flag, ...]:
        expected = round(self._statistic("TotalNumFeatures") or count)
        counts = f"The file holds {count:,} features, but its header counts {expected:,}."
        if count < expected:
            detail = f"{counts} Changes on the missing probes cannot be seen."
            return (Flag(FlagKind.INCOMPLETE_FILE, detail, QcStatus.REVIEW),)
        if count > expected:
            return (Flag(FlagKind.EXTRA_FEATURES, f"{counts} Were two files joined?", QcStatus.REVIEW),)
        return ()


def _header_values(table: TextTable) -> dict[str, str]:
    """The values of FEPARAMS and STATS by their titles' keys. Each block is a line of titles over a line of values."""
    header = {}
    for titles, values in pairwise(table.lines_above()):
        # R puts a row number before each marker.
        if title_key(titles.cells[0]).endswith(("feparams", "stats")):
            for title, value in zip(titles.cells, values.cells, strict=False):
                header[title_key(title)] = value
    return header


def _locus_column(table: TextTable) -> Column:
    systematic_name = table.find("SystematicName")
    for column in (systematic_name, table.find("chr_coord")):
        if any(LOCUS.fullmatch(cell) for cell in table.first_cells(column)):
            return column
    return systematic_name


def _probes_have_loci(table: TextTable, locus_column: Column) -> bool:
    """Judged by the first rows. Where those are all controls, the probes below are taken to have them."""
    rows = zip(table.first_cells(table.find("ControlType")), table.first_cells(locus_column), strict=False)
    cells = [locus for control_type, locus in rows if number_in(control_type) == _PROBE]
    return locus_column is not None and (not cells or any(LOCUS.fullmatch(cell) for cell in cells))


def _background_sd(negative_controls: Floats) -> float | None:
    """From the median absolute deviation of the negative controls' signals."""
    signals = negative_controls[np.isfinite(negative_controls)].astype(np.float64)
    if len(signals) < _MIN_CONTROLS:
        return None
    sd = mad_sd(signals)
    return sd if sd > 0 else None
