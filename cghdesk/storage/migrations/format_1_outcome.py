"""The words that headed a report signed in format 1, which did not store them.

This is that release's rule, on that format's records. It must never follow the rule in `model.outcome`, for then a
signed report would change.
"""

from typing import Any

Record = dict[str, Any]
_SEX_CHROMOSOMES = ("chrX", "chrY")
_SEX_NOT_ASSESSED = "sex chromosomes not assessed"


def outcome_as_signed(sample: Record) -> str:
    summary = sample["summary"]
    statuses = {judged["verdict"] for judged in (*summary["flags"], *summary["metrics"])}
    flags = {flag["label"]: flag["verdict"] for flag in summary["flags"]}
    states = [finding["state"] for finding in sample["findings"]]
    changes = _count(states.count("called"), "change")
    if "fail" in statuses:
        parts = ["Failed QC", "sex conflict" if "sex conflict" in flags else "", changes and f"{changes}, unreliable"]
        return "; ".join(filter(None, parts))

    missing = _missing_autosomes(summary)
    sex_assessed = _sex_chromosomes_assessed(summary)
    parts = [_headline(flags, changes, missing, sex_assessed)]
    if missing and "partial genome" not in flags:
        noun = "chromosomes" if len(missing) > 1 else "chromosome"
        parts.append(f"{noun} {', '.join(chrom.removeprefix('chr') for chrom in missing)} not assessed")
    if not sex_assessed:
        parts.append(_SEX_NOT_ASSESSED)
    elif _y_only_seen(summary):
        parts.append("changes within Y not assessed")
    parts.append(_count(states.count("possible"), "possible mosaic", " for review"))
    parts.append(_count(states.count("lapsed"), "edited call", " no longer made"))
    parts.append(_count(len(_gaps(summary, missing)), "region", " with no data"))
    if "review" in statuses:
        parts.append("QC needs review")
    return "; ".join(filter(None, parts))


def _headline(flags: dict[str, str], changes: str, missing: list[str], sex_assessed: bool) -> str:
    if "sex conflict" in flags:
        return f"Sex conflict; {changes or 'no call'}"
    if "partial genome" in flags:
        return f"Partial genome; {changes or 'no call in the part covered'}"
    if flags.get(_SEX_NOT_ASSESSED, "pass") != "pass":
        return f"X and Y fit no normal pairing; {changes or 'no call'}"
    if changes or missing:
        return changes or "No call"
    return "No change found" if sex_assessed else "No change found on the autosomes"


def _count(number: int, noun: str, after: str = "") -> str:
    if number == 0:
        return ""
    return f"1 {noun}{after}" if number == 1 else f"{number} {noun}s{after}"


def _sexes(summary: Record) -> tuple[str, str]:
    return summary["pairing"]["sample"], summary["pairing"]["reference"]


def _assessed(summary: Record) -> set[str]:
    """A chromosome counts by its largest zone."""
    by_size = sorted(summary["zones"], key=lambda zone: zone["end"] - zone["start"])
    assessed = set()
    for chrom, zone in {zone["chrom"]: zone for zone in by_size}.items():
        copies_known = "unsure" not in _sexes(summary) and zone["normal_copies"] is not None
        if zone["assessed"] and (chrom not in _SEX_CHROMOSOMES or copies_known):
            assessed.add(chrom)
    return assessed


def _missing_autosomes(summary: Record) -> list[str]:
    numbers = [int(chrom.removeprefix("chr")) for chrom in _assessed(summary) if chrom not in _SEX_CHROMOSOMES]
    count = 22 if summary["genome"].startswith("hg") else max(numbers, default=0)
    return [f"chr{number}" for number in range(1, count + 1) if number not in numbers]


def _y_only_seen(summary: Record) -> bool:
    has_probes = any(region["chrom"] == "chrY" for region in (*summary["zones"], *summary["no_data"]))
    return has_probes and _sexes(summary) == ("male", "female")


def _sex_chromosomes_assessed(summary: Record) -> bool:
    assessed = _assessed(summary)
    is_female = summary["pairing"]["sample"] == "female"
    return "chrX" in assessed and ("chrY" in assessed or is_female or _y_only_seen(summary))


def _gaps(summary: Record, missing: list[str]) -> list[Record]:
    uncounted = [*missing, "chrY"] if "female" in _sexes(summary) else missing
    return [region for region in summary["no_data"] if region["chrom"] not in uncounted]
