"""Every reader. A file is known by its content, never by its suffix alone. A new reader is one more line here."""

from pathlib import Path

from cghdesk.formats.arrays.affymetrix.cychp import Cychp
from cghdesk.formats.arrays.affymetrix.text import AffymetrixText
from cghdesk.formats.arrays.agilent import Agilent
from cghdesk.formats.arrays.agilent_exports import CytoGenomics, ProbeReport
from cghdesk.formats.arrays.ascat import AscatTable
from cghdesk.formats.arrays.bluefuse import BlueFuse
from cghdesk.formats.arrays.cnvkit import CnvKit
from cghdesk.formats.arrays.genepix import GenePix
from cghdesk.formats.arrays.geo.family import GeoFamily
from cghdesk.formats.arrays.geo.tables import GeoPlatform, GeoValues
from cghdesk.formats.arrays.igv import IgvCopyNumber
from cghdesk.formats.arrays.illumina.final_report import FinalReport
from cghdesk.formats.arrays.illumina.manifest import Manifest
from cghdesk.formats.arrays.nexus import NexusOgt, NexusProbes
from cghdesk.formats.arrays.nimblegen import NimbleGenDesign, NimbleGenPair, NimbleGenPositions, SegMnt
from cghdesk.formats.arrays.sproc import Sproc
from cghdesk.formats.arrays.tcga import Tcga
from cghdesk.formats.arrays.vcf.reader import Vcf
from cghdesk.formats.tables.plain import PlainTable
from cghdesk.formats.tables.reader import Reader, ReadOptions
from cghdesk.formats.text.failures import NotTextError
from cghdesk.formats.text.file import TextFile, unpacked_name

READERS: tuple[type[Reader], ...] = (
    Vcf,
    GeoFamily,
    Agilent,
    GenePix,
    BlueFuse,
    SegMnt,
    NimbleGenPair,
    NimbleGenDesign,
    NimbleGenPositions,
    Sproc,
    GeoValues,
    GeoPlatform,
    CytoGenomics,
    ProbeReport,
    NexusProbes,
    NexusOgt,
    AffymetrixText,
    FinalReport,
    Manifest,
    Tcga,
    CnvKit,
    IgvCopyNumber,
    AscatTable,
    PlainTable,  # last, for it takes any file
)


def has_known_suffix(path: Path) -> bool:
    """Whether a file in a folder is worth opening. A scanner's folder also holds images, grids and reports."""
    suffix = unpacked_name(path).suffix.lower()
    return suffix in Cychp.suffixes or any(suffix in reader_class.suffixes for reader_class in READERS)


def reader_for(file: TextFile, options: ReadOptions) -> Reader:
    """The first reader that recognises the file."""
    return next(reader for reader_class in READERS if (reader := reader_class.recognise(file, options)))


def open_reader(path: Path, options: ReadOptions) -> Reader:
    try:
        file = TextFile(path)
    except NotTextError:
        if reader := Cychp.recognise_binary(path):
            return reader
        raise
    return reader_for(file, options)
