"""Fetches a genome's files from their providers when the user asks. Nothing else in the product uses the network."""

import http.client
import ssl
import tempfile
import urllib.error
import urllib.request
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from cghdesk.genome.build import ASSEMBLIES, Genome
from cghdesk.genome.catalogue import pack_folders
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.version import __version__
from cghdesk.workflow.genomes.install import install_files
from cghdesk.workflow.genomes.manager import pack_name

PARTS = {
    "bands": "Bands (UCSC)",
    "genes": "RefSeq genes and exons (UCSC)",
    "clingen": "Dosage-sensitive genes and regions (ClinGen)",
    "common_cnvs": "Common CNVs (DGV Gold Standard; a large file)",
    "gc": "Fine GC content (UCSC; fetches the whole sequence, about 800 MB)",
}
LARGEST_FILE = 4_000_000_000
_TIMEOUT = 30  # seconds of silence, which is also the longest that Cancel waits
_CHUNK_BYTES = 2**18
_FETCHING_SHARE = 0.7  # of the progress bar; installing takes the rest
_DGV_FILES = {"hg19": "DGV.GS.March2016.50percent.GainLossSep.Final.hg19.gff3", "hg38": "DGV.GS.hg38.gff3"}
_WITHOUT_NCBI_REFSEQ = ("hg17", "hg18", "mm9")  # older than that table
# For mm39 and many other builds, UCSC has only the table from which it draws its ideograms.
_SUBSTITUTES = {"cytoBand.txt.gz": "cytoBandIdeo.txt.gz"}


class _NotFoundError(InputError):
    """The provider answered that it has no such file."""


@dataclass(frozen=True)
class Providers:
    """Base URLs. A laboratory may have mirrors of its own."""

    ucsc: str = "https://hgdownload.soe.ucsc.edu/goldenPath"
    clingen: str = "https://ftp.clinicalgenome.org"
    dgv: str = "https://dgv.tcag.ca/dgv/docs"


def download(name: str, parts: Sequence[str], providers: Providers, progress: Progress = silent) -> Genome | None:
    """Fetch some PARTS, with the chromosome lengths if the genome is new, and install all or none."""
    name = pack_name(name)
    offered = _urls_by_part(name, providers)
    if missing := [PARTS.get(part, part) for part in parts if part not in offered]:
        raise InputError(f"Not offered for {name}: {', '.join(missing)}.")
    urls = [url for part in dict.fromkeys(parts) for url in offered[part]]
    if name not in pack_folders():
        urls.insert(0, _url(providers.ucsc, f"{name}/database/chromInfo.txt.gz"))
    fetching = portion(progress, 0, _FETCHING_SHARE)
    with tempfile.TemporaryDirectory(prefix="cghdesk-") as folder:
        paths = []
        for number, url in enumerate(urls):
            share = portion(fetching, number / len(urls), (number + 1) / len(urls))
            paths.append(_fetch_or_substitute(url, Path(folder), share))
        return install_files(name, paths, portion(progress, _FETCHING_SHARE, 1))


def _urls_by_part(name: str, providers: Providers) -> dict[str, list[str]]:
    """The URLs of each of the PARTS that its provider has for this build."""
    gene_table = "refGene" if name in _WITHOUT_NCBI_REFSEQ else "ncbiRefSeq"
    urls = {
        "bands": [_url(providers.ucsc, f"{name}/database/cytoBand.txt.gz")],
        "genes": [_url(providers.ucsc, f"{name}/database/{gene_table}.txt.gz")],
        "gc": [_url(providers.ucsc, f"{name}/bigZips/{name}.2bit")],
    }
    if name in _DGV_FILES:  # ClinGen offers the same two builds
        urls["clingen"] = [
            _url(providers.clingen, f"ClinGen_gene_curation_list_{ASSEMBLIES[name]}.tsv"),
            _url(providers.clingen, f"ClinGen_region_curation_list_{ASSEMBLIES[name]}.tsv"),
        ]
        urls["common_cnvs"] = [_url(providers.dgv, _DGV_FILES[name])]
    return urls


def _url(base: str, path: str) -> str:
    return f"{base.rstrip('/')}/{path}"


def _fetch_or_substitute(url: str, folder: Path, progress: Progress) -> Path:
    base, _, name = url.rpartition("/")
    try:
        _fetch(url, folder / name, progress)
    except _NotFoundError:
        if name not in _SUBSTITUTES:
            raise
        name = _SUBSTITUTES[name]
        _fetch(_url(base, name), folder / name, progress)
    return folder / name


def _fetch(url: str, path: Path, progress: Progress) -> None:
    step = f"Downloading {path.name}"
    progress(0, step)
    try:
        with _open_url(url) as response, path.open("wb") as file:
            expected_size = int(response.headers.get("Content-Length") or 0)
            while chunk := response.read1(_CHUNK_BYTES):
                if max(expected_size, file.tell()) > LARGEST_FILE:
                    raise ValueError(f"it is larger than {LARGEST_FILE // 10**9} GB")
                file.write(chunk)
                progress(file.tell() / expected_size if expected_size else 0, step)
            if file.tell() < expected_size:
                raise ValueError("the connection closed before the end")
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        is_missing = isinstance(error, urllib.error.HTTPError) and error.code == HTTPStatus.NOT_FOUND
        failure = _NotFoundError if is_missing else InputError
        raise failure(
            f"{url} could not be downloaded: {cause}. Nothing was installed. "
            "The file can also be fetched in a browser and installed from disk."
        ) from error


def _open_url(url: str) -> http.client.HTTPResponse:
    import truststore  # here, so that the window opens without it

    if urlsplit(url).scheme not in ("http", "https"):
        raise ValueError("it is not a web address")
    request = urllib.request.Request(url, headers={"User-Agent": f"cghdesk/{__version__}"})
    # A frozen application's OpenSSL looks for certificates where the computer that built it kept them.
    system_certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return urllib.request.urlopen(request, timeout=_TIMEOUT, context=system_certificates)
