"""Every reader. A file is known by its content, never by its extension alone."""

from pathlib import Path

from cghdesk.formats.arrays.agilent import Agilent
from cghdesk.formats.arrays.bluefuse import BlueFuse
from cghdesk.formats.arrays.cnvkit import CnvKit
from cghdesk.formats.arrays.genepix import GenePix
from cghdesk.formats.arrays.geo import GeoPlatform, GeoValues
from cghdesk.formats.arrays.igv import IgvCopyNumber
from cghdesk.formats.arrays.nimblegen import NimbleGenDesign, NimbleGenPair, NimbleGenPositions, SegMnt
from cghdesk.formats.arrays.sproc import Sproc
from cghdesk.formats.arrays.tcga import Tcga
from cghdesk.formats.tables.plain import PlainTable
from cghdesk.formats.tables.reading import Options, Reader
from cghdesk.formats.text.file import TextFile

READERS: tuple[type[Reader], ...] = (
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
    Tcga,
    CnvKit,
    IgvCopyNumber,
    PlainTable,  # last, for it takes any file
)


def reader_of(file: TextFile, options: Options) -> Reader:
    return next(reader for kind in READERS if (reader := kind.recognise(file, options)))


def open_reader(path: Path, options: Options) -> Reader:
    return reader_of(TextFile(path), options)
