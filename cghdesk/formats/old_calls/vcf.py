"""Old calls in a VCF file, as <DEL>, <DUP> or <CNV>. Each sample's column is a case, with or without calls."""

import re
from collections.abc import Mapping, Sequence

from cghdesk.formats.old_calls.listing import (
    UNCHANGED,
    CallListing,
    ListedCase,
    direction_of_copies,
    positions,
    refuse_simulated,
)
from cghdesk.formats.old_calls.words import class_in, direction_in, is_no_change
from cghdesk.formats.text.decoding import read_lines
from cghdesk.formats.text.file import TextFile, unpacked_name
from cghdesk.formats.text.limits import ARRAY_TEXT
from cghdesk.formats.text.vcf_lines import build_of_contig
from cghdesk.model.calls import Direction
from cghdesk.model.errors import InputError
from cghdesk.model.laboratory import LabCall
from cghdesk.model.regions import Region
from cghdesk.model.review import INHERITANCE
from cghdesk.model.verdict import Verdict

_FIXED_COLUMNS = 8
_NUMBER = re.compile(r"\d{1,6}(\.\d+)?")
_CLASS_KEY = re.compile(r"(acmg_?)?class(ification)?|acmg|clnsig", re.IGNORECASE)
_COPY_ALLELE = re.compile(r"<CN(\d{1,4})>")


def read_vcf_calls(file: TextFile, listing: CallListing) -> None:
    cases: list[ListedCase] = []
    header: dict[str, str] = {}
    for number, text in read_lines(file.path, ARRAY_TEXT):
        text = text.strip().strip('"')
        if not cases:
            listing.refuse_bad_lines()  # without its titles, every later line would be one
        with listing.line(number):
            if text.startswith("##"):
                key, _, value = text[2:].partition("=")
                header[key] = value
                if build := build_of_contig(text):
                    header["chr1"] = build
            elif text.startswith("#"):
                cases = _cases(
                    text.split("\t")[_FIXED_COLUMNS + 1 :] or [unpacked_name(file.path).stem], header, listing
                )
            elif not cases:
                raise InputError("comes before the line of titles, #CHROM.")
            else:
                _read_record([cell.strip(' "') for cell in text.split("\t")], cases, listing)


def _cases(names: Sequence[str], header: Mapping[str, str], listing: CallListing) -> list[ListedCase]:
    if header.get("cghdeskVerdict") == Verdict.NO_RESULT:
        raise InputError("is of a sample with no result.")
    refuse_simulated(header.get("cghdeskFlags", ""))
    listing.note_build(header.get("chr1") or f"{header.get('reference', '')} {header.get('assembly', '')}")
    return [listing.case(header.get("cghdeskIdentifier") or name.strip(' "')) for name in names]


def _read_record(cells: list[str], cases: Sequence[ListedCase], listing: CallListing) -> None:
    has_samples = len(cells) > _FIXED_COLUMNS + 1
    if len(cells) < _FIXED_COLUMNS or (len(cells[_FIXED_COLUMNS + 1 :]) if has_samples else 1) != len(cases):
        raise InputError("does not have the columns of the titles, with tabs between them.")
    chrom, position, _, _, alleles, _, vcf_filter, info_cell = cells[:_FIXED_COLUMNS]
    info = dict(field.partition("=")[::2] for field in info_cell.split(";"))
    kinds = f"{alleles} {info.get('SVTYPE', '')}"
    if vcf_filter not in ("PASS", ".", ""):
        listing.left_out["that did not pass the file's filters"] += vcf_filter != "NoResult"
        return
    if not re.search("DEL|DUP|CN", kinds):
        listing.left_out[UNCHANGED] += 1
        return
    length = info.get("SVLEN", "").lstrip("-").partition(",")[0]
    start, end = positions(position, info.get("END") or length)
    # A symbolic allele's position is the base before the change.
    region = listing.region(cases[0], chrom, start, end if info.get("END") else start + end)
    if region is None:
        return
    for column, case in enumerate(cases, _FIXED_COLUMNS + 1):
        own = dict(zip(cells[_FIXED_COLUMNS].split(":"), cells[column].split(":"), strict=False)) if has_samples else {}
        if call := _call(region, alleles.split(","), info, own, is_alone=len(cases) == 1):
            case.calls.append(call)


def _call(
    region: Region, alleles: Sequence[str], info: Mapping[str, str], own: Mapping[str, str], is_alone: bool
) -> LabCall | None:
    """None for a sample that lacks the change."""
    genotype = [int(each) for each in re.findall(r"\d{1,3}", own.get("GT", ""))]
    copies_cell = own.get("CN") or (info.get("CN", "") if is_alone else "")
    copies = float(copies_cell) if _NUMBER.fullmatch(copies_cell) else None
    is_symbolic_cnv = alleles == ["<CNV>"] and copies is not None
    if (genotype and not any(genotype) and not is_symbolic_cnv) or not (genotype or is_alone or copies is not None):
        return None
    own_alleles = [alleles[min(number, len(alleles)) - 1] for number in genotype if number] or alleles[:1]
    if len(set(map(direction_in, own_alleles)) - {None}) > 1 and copies in (None, 2):
        return None  # one copy lost and the other doubled
    allele = " ".join(dict.fromkeys(own_alleles))
    direction = _direction(region, allele, info, own, copies, is_sure=is_alone or any(genotype))
    if direction is None:
        return None
    inheritance = info.get("INHERITANCE", "").replace("_", " ")
    return LabCall(
        region.chrom,
        region.start,
        region.end,
        direction=direction,
        copies=int(copies) if copies is not None and copies.is_integer() else None,
        is_mosaic=own.get("MF", ".") != ".",
        classification=class_in(next((text for key, text in info.items() if _CLASS_KEY.fullmatch(key)), "")),
        inheritance=inheritance if inheritance in INHERITANCE else "",
    )


def _direction(
    region: Region, allele: str, info: Mapping[str, str], own: Mapping[str, str], copies: float | None, is_sure: bool
) -> Direction | None:
    """`is_sure` says that the record's own word holds for this sample. Otherwise its copies decide."""
    if is_no_change(info.get("CHANGE", "")):
        return None
    if own.get("NCN", "").isdecimal() and copies == int(own["NCN"]) and own.get("MF", ".") == ".":
        return None
    stated = direction_in(allele) or direction_in(info.get("CHANGE", "")) or direction_in(info.get("SVTYPE", ""))
    if stated and is_sure:
        return stated
    if copies is not None:
        return direction_of_copies(region, copies)
    if of_allele := _COPY_ALLELE.fullmatch(allele):
        return Direction.GAIN if int(of_allele[1]) > 1 else Direction.LOSS
    raise InputError("does not say gain or loss, and has no copy number.")
