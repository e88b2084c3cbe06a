"""Reduces a run's tables to one line for each sample. Running this module writes `pins.tsv` anew:

    python -m tests.pinned.pins

A commit that changes `pins.tsv` says which results changed, and why.
"""

import csv
import hashlib
import os
import tempfile
from pathlib import Path

from cghdesk.cli import main
from tests.pinned.runs import RUNS
from tests.projects import rows

PINS = Path(__file__).with_name("pins.tsv")
CALL_FIELDS = (
    "chrom",
    "start",
    "end",
    "type",
    "probes",
    "copy_number",
    "mosaic_fraction",
    "confidence",
    "outer_start",
    "outer_end",
)


def digest(lines):
    return hashlib.sha256(repr(lines).encode()).hexdigest()[:10]


def two_decimals(text):
    """Processors may differ in a sum's last digits, but not in these."""
    return f"{float(text):.2f}" if text else ""


def pins_of(run, folder):
    out = folder / "out"
    main(["analyze", *map(str, RUNS[run].arguments(folder)), "--out", str(out)])
    all_calls = rows(out / "calls.tsv")
    all_candidates = rows(out / "candidates.tsv")
    all_segments = [list(row.values()) for row in rows(out / "segments.seg")]
    pins = []
    for sample in rows(out / "samples.tsv"):
        name = sample["sample"]
        calls = [call for call in all_calls if call["sample"] == name]
        segments = [segment[1:5] for segment in all_segments if segment[0] == name]
        candidates = [(probe["chrom"], probe["start"]) for probe in all_candidates if probe["sample"] == name]
        pins.append(
            {
                "run": run,
                "sample": name,
                "probes": sample["probes"],
                "dlrs": two_decimals(sample["dlrs"]),
                "qc": sample["qc"] or sample["status"],
                "sex": sample["sex"],
                "calls": str(len(calls)),
                "segments": str(len(segments)),
                "calls_digest": digest([[call[field] for field in CALL_FIELDS] for call in calls]),
                "levels_digest": digest([two_decimals(call["log2"]) for call in calls]),
                "segments_digest": digest(segments),
                "open_digest": digest([sample["possible_mosaics"], sample["no_data"], candidates]),
                "flags": sample["flags"],
            }
        )
    return pins


def write_pins():
    pins = []
    for run in RUNS:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["CGHDESK_HOME"] = folder
            pins += pins_of(run, Path(folder))
    with PINS.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(pins[0]), delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(pins)


if __name__ == "__main__":
    write_pins()
