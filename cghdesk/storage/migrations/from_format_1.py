"""From format 1 to format 2. Format 1 kept sentences where format 2 keeps kinds, so this is where they are read."""

import json
import re
import uuid
from typing import Any

import numpy as np

from cghdesk.storage.migrations.format_1_outcome import outcome_as_signed

Record = dict[str, Any]

_FLAG_KINDS = {
    "simulated": "simulated",
    "incomplete file": "incomplete_file",
    "extra features": "extra_features",
    "short rows": "short_rows",
    "columns ignored": "columns_ignored",
    "direction assumed": "direction_assumed",
    "position unit": "position_unit",
    "unknown chromosome": "unknown_chromosome",
    "partial probe map": "partial_probe_map",
    "duplicate": "duplicate",
    "repeated barcode": "repeated_barcode",
    "dye assumed": "dye_assumed",
    "no genome": "no_genome",
    "partial genome": "partial_genome",
    "no noise": "no_noise",
    "ratios only": "ratios_only",
    "no spatial correction": "no_spatial_correction",
    "no GC correction": "no_gc_correction",
    "GC partly corrected": "gc_partly_corrected",
    "no recurrent correction": "no_recurrent_correction",
    "panel differs": "panel_differs",
    "opposite profile": "opposite_profile",
    "shared change": "shared_change",
    "split batch": "split_batch",
    "ambiguous baseline": "ambiguous_baseline",
    "sex conflict": "sex_conflict",
    "sex chromosomes not assessed": "sex_not_assessed",
    "Y not counted": "y_not_counted",
    "Y inferred": "y_inferred",
}
# These two named the other sample, and so put one patient's name into another's report.
_FLAG_DETAILS = {
    "duplicate": "Another sample of the project has the very same measurements. Was a file copied?",
    "repeated_barcode": "Another sample of the project has the same slide barcode and subarray.",
}
# For each metric, without its dye: the name of its limit in the settings, and whether a low value is the bad one.
_LIMITS = {
    "dlrs": ("dlrs", False),
    "waviness": ("waviness", False),
    "dropped": ("dropped", False),
    "signal": ("signal", True),
    "signal_to_noise": ("signal_to_noise", True),
    "background_noise": ("background", False),
}
# The first pattern that the text begins with decides. Every other line was an edit of the calls.
_EVENT_KINDS = {
    "Imported from ": "imported",
    "Import failed: ": "import_failed",
    "Analysed with ": "analysed",
    "Failed: ": "analysis_failed",
    "Changed (name|identifier|specimen|indication|conclusion) '": "details_changed",
    "Changed ": "settings_changed",
    "Signed off by ": "signed_off",
    "Reopened: ": "reopened",
    "Removed from the project": "removed",
    "Added the reference panel ": "panel_added",
    "Added the track ": "track_added",
    "Removed the track ": "track_removed",
}
_TWO_FILES = re.compile(r"(.+\.\w+) \+ (.+\.\w+)")
_UUID_NAMESPACE = uuid.UUID("5b0f3c1e-6f0a-4d5e-9c57-3a8e2d41c7b9")


def sample(old: Record) -> Record:
    return old | {
        "uuid": _uuid(old),
        "revision": 1,
        "source": _source(old["source"]),
        "summary": old["summary"] and _summary(old["summary"], old["settings"]),
        "edits": [_edit(edit) for edit in old["edits"]],
        "findings": [_finding(finding) for finding in old["findings"]],
        "signed": old["signed"] and _sign_off(old),
    }


def _uuid(old: Record) -> str:
    """Made of what never changes about a sample, for an old file may be read many times before it is upgraded."""
    facts = [old["id"], old["digest"], old["source"]["file"], old["source"]["checksum"]]
    return str(uuid.uuid5(_UUID_NAMESPACE, json.dumps(facts)))


def _without(record: Record, *names: str) -> Record:
    return {name: value for name, value in record.items() if name not in names}


def _source(old: Record) -> Record:
    # Two files whose channels are not known by their dye are an array, and another that gave the reference channel.
    pair = _TWO_FILES.fullmatch(old["file"]) if old["usual_test_dye"] is None else None
    return old | {
        "file": pair[1] if pair else old["file"],
        "reference_file": pair[2] if pair else "",
        "input_checksums": [old["checksum"]] if old["checksum"] else [],
        "vendor": "agilent" if old["scanner_metrics"] else None,  # no other reader kept a scanner's metrics
        "flags": [_flag(flag) for flag in old["flags"]],
    }


def _flag(old: Record) -> Record:
    kind = _FLAG_KINDS[old["label"]]
    return {"kind": kind, "detail": _FLAG_DETAILS.get(kind, old["detail"]), "qc": old["verdict"]}


def _summary(old: Record, settings: Record) -> Record:
    return _without(old, "panel_members") | {
        "panel_size": len(old["panel_members"]),
        "flags": [_flag(flag) for flag in old["flags"]],
        "metrics": [_metric(metric, settings) for metric in old["metrics"]],
    }


def _metric(old: Record, settings: Record) -> Record:
    limit = None
    if old["limits"]:
        name, low_is_bad = _LIMITS[re.sub("_(cy5|cy3|test|reference)$", "", old["name"])]
        limit = {
            "name": name,
            "review": settings[f"qc.{name}_review"],
            "fail": settings[f"qc.{name}_fail"],
            "low_is_bad": low_is_bad,
        }
    return _without(old, "verdict", "limits") | {"limit": limit}


def _edit(old: Record) -> Record:
    return _without(old, "is_gain") | {"direction": "gain" if old["is_gain"] else "loss"}


def _finding(old: Record) -> Record:
    return old | {"edit": old["edit"] and _edit(old["edit"])}


def _sign_off(old: Record) -> Record:
    signed = old["signed"]
    return signed["sign_off"] | {
        "verdict": None,
        "outcome": outcome_as_signed(old),
        "iscn": signed["iscn"],
        "annotations": signed["annotations"],
    }


def event(old: Record) -> Record:
    kinds = (kind for pattern, kind in _EVENT_KINDS.items() if re.match(pattern, old["text"]))
    return old | {"kind": next(kinds, "calls_edited")}


def panel(old: Record) -> Record:
    """Of the settings behind a panel, format 1 kept two, as "normalization channel, GC robust"."""
    methods = re.fullmatch(r"normalization (\w+), GC (\w+)", str(old["method"]))
    if methods is None:
        raise ValueError("the panel does not name its methods")
    upstream = {"normalization.method": methods[1], "gc.method": methods[2]}
    return _without(old, "method") | {"upstream": np.array(json.dumps(upstream))}
