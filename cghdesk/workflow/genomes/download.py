"""Fetches a genome's files from their providers when the user asks. Nothing else in the product uses the network."""

import http.client
import tempfile
import urllib.error
import urllib.request
from collections.abc import Sequence
from dataclasses import dataclass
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
TIMEOUT = 30  # seconds of silence, which is also the longest that Cancel waits
LARGEST_FILE = 4_000_000_000
CHUNK = 1 << 18
FETCHING = 0.7  # the share of the progress bar; installing takes the rest
_DGV_FILES = {"hg19": "DGV.GS.March2016.50percent.GainLossSep.Final.hg19.gff3", "hg38": "DGV.GS.hg38.gff3"}
_WITHOUT_NCBI_REFSEQ = ("hg17", "hg18", "mm9")  # older than that table


@dataclass(frozen=True)
class Providers:
    """Base URLs. A laboratory may have mirrors of its own."""

    ucsc: str = "https://hgdownload.soe.ucsc.edu/goldenPath"
    clingen: str = "https://ftp.clinicalgenome.org"
    dgv: str = "https://dgv.tcag.ca/dgv/docs"


def addresses(name: str, providers: Providers) -> dict[str, list[str]]:
    """The URLs of each of the PARTS that its provider has for this build."""
    name = pack_name(name)
    ucsc = f"{providers.ucsc.rstrip('/')}/{name}"
    found = {
        "bands": [f"{ucsc}/database/cytoBand.txt.gz"],
        "genes": [f"{ucsc}/database/{'refGene' if name in _WITHOUT_NCBI_REFSEQ else 'ncbiRefSeq'}.txt.gz"],
    }
    if name in _DGV_FILES:
        clingen = providers.clingen.rstrip("/")
        found["clingen"] = [f"{clingen}/ClinGen_{of}_curation_list_{ASSEMBLIES[name]}.tsv" for of in ("gene", "region")]
        found["common_cnvs"] = [f"{providers.dgv.rstrip('/')}/{_DGV_FILES[name]}"]
    return found | {"gc": [f"{ucsc}/bigZips/{name}.2bit"]}


def download(name: str, parts: Sequence[str], providers: Providers, progress: Progress = silent) -> Genome:
    """Fetch some PARTS, with the chromosome lengths if the genome is new, and install all or none."""
    name, offered = pack_name(name), addresses(name, providers)
    if missing := [part for part in parts if part not in offered]:
        raise InputError(f"Not offered for {name}: {', '.join(PARTS.get(part, part) for part in missing)}.")
    urls = [url for part in dict.fromkeys(parts) for url in offered[part]]
    if name not in pack_folders():
        urls.insert(0, f"{providers.ucsc.rstrip('/')}/{name}/database/chromInfo.txt.gz")
    with tempfile.TemporaryDirectory(prefix="cghdesk-") as folder:
        paths = [Path(folder) / url.rpartition("/")[2] for url in urls]
        for number, (url, path) in enumerate(zip(urls, paths, strict=True)):
            _fetch(url, path, portion(progress, FETCHING * number / len(urls), FETCHING * (number + 1) / len(urls)))
        return install_files(name, paths, portion(progress, FETCHING, 1))


def _fetch(url: str, path: Path, progress: Progress) -> None:
    step = f"Downloading {path.name}"
    progress(0, step)
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            raise ValueError("it is not a web address")
        request = urllib.request.Request(url, headers={"User-Agent": f"cghdesk/{__version__}"})
        with urllib.request.urlopen(request, timeout=TIMEOUT) as response, path.open("wb") as file:
            expected = int(response.headers.get("Content-Length") or 0)
            while chunk := response.read1(CHUNK):
                if max(expected, file.tell()) > LARGEST_FILE:
                    raise ValueError(f"it is larger than {LARGEST_FILE // 10**9} GB")
                file.write(chunk)
                progress(file.tell() / expected if expected else 0, step)
            if file.tell() < expected:
                raise ValueError("the connection closed before the end")
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        raise InputError(
            f"{url} could not be downloaded: {cause}. Nothing was installed. "
            "The file can also be fetched in a browser and installed from disk."
        ) from error
