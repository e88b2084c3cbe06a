"""Agilent Feature Extraction text: the blocks FEPARAMS, STATS and FEATURES, found by their markers."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Self

import numpy as np

from cghdesk.formats.tables.positions import LOCUS, placed
from cghdesk.formats.tables.reading import CONTROL, Options, Reader, Reading, Sample, build_in, median_of, single
from cghdesk.formats.tables.scales import to_log2
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.numbers import number
from cghdesk.formats.text.table import Cells, Table, key
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Channel, Mask, Vendor
from cghdesk.model.progress import Progress
from cghdesk.model.qc import QcStatus

_COLOURS = {"r": "cy5", "g": "cy3"}
# Best first: a signal, and the background that is still to be taken from it.
_SIGNALS = (("BGSubSignal", ""), ("MedianSignal", "BGMedianSignal"), ("ProcessedSignal", ""))
# The population outliers are too many, and a weak test channel may be a homozygous loss.
_REJECTIONS = ("rIsSaturated", "gIsSaturated", "rIsFeatNonUnifOL", "gIsFeatNonUnifOL", "IsManualFlag")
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
_SNP_PREFIX = b"A_20_P"
_FEWEST_CONTROLS = 20  # for an SD of the background


def is_snp(names: np.ndarray) -> Mask:
    """The probes of CGH+SNP arrays whose signal tells an allele, not the copy number."""
    return np.isin(names.astype(f"S{len(_SNP_PREFIX)}"), [_SNP_PREFIX, _SNP_PREFIX.lower()])


class Agilent(Reader):
    format = "Agilent Feature Extraction"

    @classmethod
    def recognise(cls, file: TextFile, options: Options) -> Self | None:
        for titles in (("FEATURES", "FeatureNum"), ("FEATURES", "ProbeName"), ("FeatureNum", "ControlType")):
            if table := Table.headed(file, *titles):
                return cls(table)
        if any(key(line.cells[0]).endswith("feparams") for line in file.head):
            raise InputError("It begins as a Feature Extraction file, but has no FEATURES table. Is it cut short?")
        return None

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        above = table.above()
        # R puts a row number before each marker.
        self._header = {
            key(title): value
            for titles, values in pairwise(above)
            if key(titles.cells[0]).endswith(("feparams", "stats"))
            for title, value in zip(titles.cells, values.cells, strict=False)
        }
        loci = (table.find("SystematicName"), table.find("chr_coord"))
        self._locus = next((c for c in loci if any(map(LOCUS.fullmatch, table.first_cells(c)))), loci[0])
        probes = zip(table.first_cells(table.find("ControlType")), table.first_cells(self._locus), strict=False)
        seen = [bool(LOCUS.fullmatch(locus)) for control, locus in probes if number(control) == 0]
        self.has_positions = self._locus is not None and (any(seen) or not seen)
        metrics = {name: self._statistic(*titles) for name, titles in _METRICS.items()}
        verdict = self._header.get("qcmetricresults", "")
        grid = self._header.get("gridname", "")
        self.source = replace(
            self.source,
            design=grid.split("_")[0] if grid[:1].isdigit() else grid,
            barcode=self._header.get("featureextractorbarcode", ""),
            build=build_in(self._header.get("gridgenomicbuild", "")),
            usual_test_dye="cy5",
            vendor=Vendor.AGILENT,
            scanner_metrics={name: value for name, value in metrics.items() if value},
            scanner_verdict=_VERDICTS.get(verdict.lower(), verdict),
        )

    def _statistic(self, *titles: str) -> float | None:
        values = (number(self._header.get(key(title), "")) for title in titles)
        return next((value for value in values if value and 0 < value < math.inf), None)

    def _signal_titles(self) -> tuple[str, ...]:
        for titles in _SIGNALS:
            if all(self.table.find(colour + title) is not None for colour in _COLOURS for title in titles if title):
                return titles
        if self.table.find("LogRatio") is None:
            raise InputError("It has neither two channels nor a LogRatio column. Is it a one-colour scan?")
        return ()

    def read(self, options: Options, progress: Progress) -> Reading:
        table, signal = self.table, self._signal_titles()
        name, control = table.need("ProbeName"), table.find("ControlType")
        row, column = table.find("Row"), table.find("Col")
        rejections = [index for index in map(table.find, _REJECTIONS) if index is not None]
        values = [table.find(colour + title) for colour in _COLOURS for title in (*signal[:1], "BGMedianSignal")]
        ratio = None if signal else table.find("LogRatio")
        locus = self._locus if self.has_positions else None
        numbers = [control, row, column, ratio, *rejections, *values]
        cells = table.read(progress, numbers, [name], locus, table.find("Sequence"))
        kind = np.zeros(len(cells)) if control is None else np.nan_to_num(cells.numbers(control))
        if signal:
            sample = Sample(channels=tuple(self._channel(cells, colour, signal, kind) for colour in _COLOURS))
        else:
            # Feature Extraction writes exactly 0 where neither channel rose above the background.
            log10 = cells.numbers(ratio)
            sample = Sample(log2=to_log2(np.where(log10 == 0, np.nan, log10), "log10", "LogRatio"))
        return Reading(
            replace(self.source, flags=self._count_flags(len(cells)) or cells.flags),
            cells.text(name),
            None if locus is None else placed(*cells.locus()),
            (sample,),
            {CONTROL: kind != 0, "SNP probe": is_snp(cells.text(name))},
            np.any([cells.numbers(index) > 0 for index in rejections], axis=0) if rejections else None,
            cells.optional(row),
            cells.optional(column),
            probe_gc=cells.probe_gc,
        )

    def _channel(self, cells: Cells, colour: str, titles: tuple[str, ...], kind: np.ndarray) -> Channel:
        signal = single(cells.numbers(self.table.find(colour + titles[0])))
        background = cells.optional(self.table.find(colour + "BGMedianSignal"))
        if titles[1] and background is not None:
            signal = single(signal - background)
        noise = None
        # The processed signal is scaled, and raised where it is weak, so the background's noise does not apply.
        if titles[0] != "ProcessedSignal":
            noise = self.source.scanner_metrics.get(f"background_noise_{_COLOURS[colour]}")
            negative = np.sort(signal[(kind == -1) & np.isfinite(signal)]).astype(np.float64)
            if noise is None and len(negative) >= _FEWEST_CONTROLS:
                noise = 1.4826 * float(np.median(np.abs(negative - np.median(negative)))) or None
        return Channel(signal, median_of(background), noise)

    def _count_flags(self, count: int) -> tuple[Flag, ...]:
        total = round(self._statistic("TotalNumFeatures") or count)
        counts = f"The file holds {count:,} features, but its header counts {total:,}."
        if count < total:
            return (
                Flag(
                    FlagKind.INCOMPLETE_FILE, f"{counts} Changes on the missing probes cannot be seen.", QcStatus.REVIEW
                ),
            )
        return (
            (Flag(FlagKind.EXTRA_FEATURES, f"{counts} Were two files joined?", QcStatus.REVIEW),)
            if count > total
            else ()
        )
