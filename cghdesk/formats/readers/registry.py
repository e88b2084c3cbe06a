"""Every reader. A file is known by its content, never by its extension alone."""

from pathlib import Path

from cghdesk.formats.readers.agilent import Agilent
from cghdesk.formats.readers.bluefuse import BlueFuse
from cghdesk.formats.readers.cnvkit import CnvKit
from cghdesk.formats.readers.genepix import GenePix
from cghdesk.formats.readers.geo import GeoPlatform, GeoValues
from cghdesk.formats.readers.igv import IgvCopyNumber
from cghdesk.formats.readers.nimblegen import NimbleGenDesign, NimbleGenPair, NimbleGenPositions, SegMnt
from cghdesk.formats.readers.plain import PlainTable
from cghdesk.formats.readers.reading import Options, Reader
from cghdesk.formats.readers.sproc import Sproc
from cghdesk.formats.readers.tcga import Tcga
from cghdesk.formats.readers.text import TextFile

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
