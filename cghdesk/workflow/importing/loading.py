"""From an import item to its samples, each with its probes, settings, details and account."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from cghdesk.formats.joining import combining
from cghdesk.formats.joining.accounting import share_scale_doubt
from cghdesk.formats.joining.assembly import assemble
from cghdesk.formats.tables.reading import Reading, SampleValues
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import build_name, find_genome
from cghdesk.model.account import Basis, Fact, Topic
from cghdesk.model.errors import InputError
from cghdesk.model.presets import SampleKind, sample_kind
from cghdesk.model.probes import Design, Source
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.samples import Details
from cghdesk.workflow.importing.checksums import checksums_of
from cghdesk.workflow.importing.item_files import read_item
from cghdesk.workflow.importing.items import Imported, ImportItem, Refused
from cghdesk.workflow.importing.notices import name_notices, own_scale_notice, shared_row_notice
from cghdesk.workflow.importing.row_samples import name_conflicts
from cghdesk.workflow.importing.statements import (
    ReadSamples,
    doubt_by_dye,
    has_own_scale,
    is_doubted,
    sample_settings,
    spare_named_scales,
)
from cghdesk.workflow.laboratory.presets import with_own_preset

_READING_SHARE = 0.9  # of the time for an item; the rest is sorting


def load(item: ImportItem, progress: Progress = silent) -> list[Imported | Refused]:
    """Every sample of an item. It raises nothing but Cancelled."""
    try:
        with errors_name_file(item.path):
            return _load_samples(item, progress)
    except InputError as error:
        # No sample comes of it, so the bar does not advance; but the checksum of a large file can be cancelled.
        refused = Refused.of_files(item.label, str(error), item.paths, portion(progress, 0, 0))
        return [replace(refused, details=item.details)]


def _load_samples(item: ImportItem, progress: Progress) -> list[Imported | Refused]:
    samples = _read_samples(item, portion(progress, 0, _READING_SHARE))
    afterwards = portion(progress, _READING_SHARE, _READING_SHARE)
    samples = spare_named_scales(item, samples, partial(_read_samples, progress=afterwards))
    checksums = checksums_of(item.paths, afterwards)
    left_out = sum(probes is None for _, probes in samples)

    in_file = len(samples)
    doubts_direction = is_doubted(samples, Topic.DIRECTION)
    is_scale_stated = item.setting("value_scale") != "auto"
    spares_scales = is_scale_stated or is_doubted(samples, Topic.SCALE)
    if item.only_sample and not (item.swapped or item.reference):
        samples = [(sample, probes) for sample, probes in samples if sample.name == item.only_sample]
        if not samples:
            raise InputError("It lacks this sample.")
    is_one_of_many = len(samples) > 1
    details = _without_person(item.details) if is_one_of_many else item.details
    of_sheet = () if details == item.details else (shared_row_notice(item.path.name),)

    outcomes: list[Imported | Refused] = []
    for sample, probes in samples:
        name = _sample_name(item, sample, is_one_of_many=is_one_of_many)
        if probes is None:
            outcomes.append(Refused(name, f"{item.path.name}: {sample.problem}", checksums, item.paths, details))
            continue
        source = probes.source
        if not is_one_of_many:
            source = source.with_flags(*name_conflicts(item, sample.name or item.only_sample))
        settings = sample_settings(item, name, source.account, doubts_direction=doubts_direction)
        account = source.account.with_direction_stated() if "import.invert" in settings else source.account
        tables = (*account.tables, item.sheet_account) if item.sheet_account else account.tables
        account = replace(account, tables=tables, samples=in_file, samples_left_out=left_out)
        probes = replace(probes, source=replace(source, input_checksums=checksums, account=account))
        notices = (*of_sheet, *name_notices(item.path.name, sample.name, account))
        keeps_scale = spares_scales and has_own_scale(account)
        if keeps_scale and is_scale_stated:
            notices += (own_scale_notice(item.path.name),)
        genome = item.genome or source.build
        outcomes.append(
            Imported(
                name, probes, settings, genome, details, notices, name_in_file=sample.name, keeps_scale=keeps_scale
            )
        )
    progress(1, f"Read {item.path.name}")
    return outcomes


def _read_samples(item: ImportItem, progress: Progress) -> ReadSamples:
    samples: ReadSamples = []
    designs: dict[str, Design] = {}
    for reading in read_item(item, progress):
        if isinstance(reading, SampleValues):
            samples.append((reading, None))
            continue
        for sample, probes in _assemble(item, reading):
            # Neither the file's own columns nor a design for each table are kept, for a series has hundreds.
            if probes:
                design = designs.setdefault(probes.design.digest, probes.design)
                probes = replace(probes, design=design, source=doubt_by_dye(item, probes.source))
            samples.append((SampleValues(name=sample.name, problem=sample.problem), probes))
    sources = iter(share_scale_doubt([probes.source for _, probes in samples if probes]))
    return [(sample, replace(probes, source=next(sources)) if probes else None) for sample, probes in samples]


def _without_person(details: Details) -> Details:
    """A sheet's row cannot say which of a table's samples is its patient's."""
    return replace(
        details,
        identifier="",
        patient_id="",
        mother="",
        father="",
        patient_name="",
        birth_date="",
        relation="",
        matched_normal="",
    )


def _assemble(item: ImportItem, reading: Reading) -> ReadSamples:
    combining.refuse_single_channel(reading)
    source, genome = _settle_build(item, reading.source)
    are_tumours = sample_kind(with_own_preset(item.settings)) is SampleKind.TUMOUR
    try:
        return assemble(replace(reading, source=source), genome, are_tumours=are_tumours)
    except InputError as error:
        if reading.own_table is None and not reading.is_one_of_several:
            raise
        # One of the several tables of a file costs no other.
        return [(replace(sample, problem=str(error)), None) for sample in reading.samples]


def _sample_name(item: ImportItem, sample: SampleValues, *, is_one_of_many: bool) -> str:
    if is_one_of_many:
        return f"{item.name} {sample.name}".strip() or item.label
    return item.name or sample.name or item.label


def _settle_build(item: ImportItem, source: Source) -> tuple[Source, Genome | None]:
    """The stated genome, which must be of the build that the file defines; or else the genome of the file's build."""
    of_file = Fact(Topic.BUILD, "", Basis.GUESSED, "the file names none")
    if source.build:
        of_file = source.account.fact(Topic.BUILD) or Fact(Topic.BUILD, source.build, Basis.READ, "the file's header")
    genome = find_genome(item.genome or source.build)
    stated = Path(genome.name if genome else build_name(item.genome)).name
    if of_file.basis is Basis.READ and item.genome and stated != source.build:
        remedy = "a probe map of that build" if item.probe_map else "a probe map that moves the probes"
        raise InputError(
            f"Its positions are of {source.build}, not of {stated}. Choose {source.build}, or give {remedy}."
        )
    if of_file.basis is Basis.READ or not item.genome:
        return source.with_facts(of_file), genome
    if source.build or (item.probe_map and genome):  # a probe map that names no build is of the stated one
        source = replace(source, build=stated)
    return source.with_facts(Fact(Topic.BUILD, stated, Basis.STATED)), genome
