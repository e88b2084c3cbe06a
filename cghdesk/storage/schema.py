"""The JSON records of the current format, apart from the model, so that the model can change without them.

Each record has the field names of the model class that it stores. A new field with a default needs no migration. Any
other change, once a format is released, needs a new format number and a migration.
"""

from typing import Literal

from msgspec import Struct, field

Direction = Literal["gain", "loss", "neutral"]
CallType = Literal["loss", "homozygous_loss", "gain", "amplification", "loh", "upd"]
Reason = Literal[
    "threshold",
    "long",
    "pair",
    "restores",
    "counted",
    "segregation",
    "unsure",
    "low",
    "few_probes",
    "small",
    "mixture",
    "x_transposed",
    "alleles",
    "run",
    "parents",
    "contradicted",
    "imbalance",
    "one_parent",
]
Ground = Literal[
    "aneuploidy",
    "syndrome",
    "dosage_gene",
    "no_copy",
    "own_region",
    "large",
    "within_reported",
    "unsorted",
    "driver",
    "tumour_pattern",
    "cancer_gene",
    "somatic",
    "constitutional",
    "earlier_harmful",
    "low_penetrance",
    "near_dosage",
    "disease_gene",
    "common_but_kept",
    "rare",
    "small",
    "part_of_another",
    "under_mosaic_band",
    "common",
    "lab_common",
    "own_harmless",
    "germline",
    "disomy",
    "homozygosity",
    "run_of_note",
    "short_run",
]
Sex = Literal["female", "male", "unsure", "masked", "none"]
Tone = Literal["plain", "faint", "pass", "review", "fail", "gain", "loss", "neutral"]
TrackRows = dict[str, list[str | int | float]]
FlagKind = Literal[
    "simulated",
    "incomplete_file",
    "extra_features",
    "short_rows",
    "columns_ignored",
    "scale_assumed",
    "direction_assumed",
    "build_assumed",
    "species_assumed",
    "position_unit",
    "unknown_chromosome",
    "partial_probe_map",
    "name_conflict",
    "snp_probes_unused",
    "duplicate",
    "repeated_barcode",
    "dye_assumed",
    "no_genome",
    "partial_genome",
    "no_noise",
    "dead_channel",
    "dim_channel",
    "same_channel",
    "channels_disagree",
    "swap_disagrees",
    "saturated",
    "extreme_spots_dropped",
    "gene_not_seen",
    "arm_not_seen",
    "ratios_only",
    "no_spatial_correction",
    "no_gc_correction",
    "gc_partly_corrected",
    "no_recurrent_correction",
    "panel_differs",
    "opposite_profile",
    "shared_change",
    "split_batch",
    "ambiguous_baseline",
    "baseline_drift",
    "trisomy_may_hide",
    "impossible_baseline",
    "ploidy_open",
    "few_tumour_cells",
    "unlike_batch",
    "translocation_open",
    "no_ratios",
    "no_shares",
    "raw_shares",
    "few_alleles",
    "other_person",
    "same_as_parent",
    "sex_conflict",
    "sex_not_assessed",
    "y_not_counted",
    "y_inferred",
    "mixture",
]


class Record(Struct, forbid_unknown_fields=True):
    """A field that is not known is refused, for storing the record again would lose it."""


class Region(Record):
    chrom: str
    start: int
    end: int


class Flag(Record):
    kind: FlagKind
    detail: str
    qc: Literal["pass", "review", "fail"]


class Brightness(Record):
    signal: float
    background: float | None
    noise: float | None


class Fact(Record):
    topic: Literal["signal", "scale", "direction", "dye", "unit", "build", "species"]
    value: str
    basis: Literal["stated", "read", "guessed"]
    origin: str
    in_doubt: bool
    rival: str


class UnusedColumn(Record):
    number: int
    title: str
    reason: str


class TableAccount(Record):
    part: Literal["values", "second_file", "positions", "sheet"]
    rows: int
    rows_left_out: dict[str, int]
    columns: int
    unused_columns: list[UnusedColumn]
    code_page: str


class Account(Record):
    facts: tuple[Fact, ...] = ()
    tables: tuple[TableAccount, ...] = ()
    spots: int = 0
    values_left_out: dict[str, int] = field(default_factory=dict)
    samples: int = 0
    samples_left_out: int = 0


class Source(Record):
    file: str
    reference_file: str
    checksum: str
    input_checksums: list[str]
    format: str
    design: str
    barcode: str
    build: str
    usual_test_dye: Literal["cy5", "cy3"] | None
    vendor: Literal["agilent"] | None
    scanner_metrics: dict[str, float]
    scanner_verdict: str
    dropped: dict[str, int]
    flags: list[Flag]
    swap_brightness: tuple[tuple[Brightness, Brightness], ...] = ()
    account: Account = field(default_factory=Account)


class Disomy(Record):
    is_maternal: bool
    markers: int
    isodisomic: list[Region]
    has_heterodisomy: bool
    is_parent_in_doubt: bool
    may_be_deletion: bool = False


class Call(Region):
    type: CallType
    probes: int
    log2: float
    expected_log2: float
    p_snr: float | None
    z: float
    confidence: Literal["high", "medium", "low"]
    copy_number: int | None
    normal_copies: int | None
    mosaic_fraction: float | None
    outer_start: int
    outer_end: int
    whole_chromosome: bool
    reason: Reason | None = None
    to_normal: bool = False
    spared: tuple[Region, ...] = ()
    tumour_share: float | None = None
    minor_copies: int | None = None
    major_share: float | None = None
    disomy: Disomy | None = None
    parent_of_origin: Literal["maternal", "paternal", ""] = ""


class Candidate(Region):
    probe: str
    log2: float


class Zone(Region):
    expected_log2: float
    normal_copies: int | None
    assessed: bool
    cross_hybridization: float = 0.0
    compression: float = 1.0


class Pairing(Record):
    sample: Sex
    reference: Sex
    evidence: str


class Noise(Record):
    scales: list[int]
    sd: list[float]
    probe_sd: float = 0.0


class Response(Record):
    value: float
    least: float
    source: Literal["sex_chromosomes", "changes", "panel", "assumed", "stated", "alleles"]


class Population(Record):
    level: float
    share: float


class QcLimit(Record):
    name: str
    review: float
    fail: float
    low_is_bad: bool


class Metric(Record):
    name: str
    label: str
    value: float
    limit: QcLimit | None


class Sensitivity(Record):
    loss_probes: int | None
    gain_probes: int | None
    probe_spacing: int
    mosaic_fraction: float | None
    any_mosaic_fraction: float | None = None
    segment_size: int = 0
    segment_fraction: float | None = None
    tumour_loss_probes: int | None = None
    tumour_amplicon_probes: int | None = None


class Solution(Record):
    purity: float
    baseline_copies: int
    ploidy: float
    chance: float
    changes_meaning: bool


class FittedLevel(Region):
    log2: float


class PurityFit(Record):
    solutions: list[Solution]
    levels: list[FittedLevel]
    changes: int
    purity_range: tuple[float, float]
    is_chosen: bool
    uses_alleles: bool = False


class SegmentReading(Region):
    name: str
    probes: int
    copies: float | None
    sd: float | None


class Segregation(Record):
    translocation: str
    segments: list[SegmentReading]
    product: str
    is_balanced: bool | None


class AlleleSegment(Region):
    major_share: float
    log2: float | None


class AlleleSummary(Record):
    markers: int
    has_ratios: bool
    has_shares: bool
    lists_variants: bool
    make_up: Literal["diploid", "triploid", "homozygous", "mixture"]
    foreign_share: float | None
    roh_percent: float | None
    least_mosaic: float | None
    segments: list[AlleleSegment]
    normal: str


class Summary(Record):
    probes: int
    dropped: dict[str, int]
    genome: str
    test_dye: str
    dlrs: float
    hurst: float | None
    noise: Noise
    pairing: Pairing
    zones: list[Zone]
    populations: list[Population]
    thresholds: tuple[float, float]
    calls: list[Call]
    possible: list[Call]
    candidates: list[Candidate]
    no_data: list[Region]
    metrics: list[Metric]
    flags: list[Flag]
    sensitivity: Sensitivity | None
    panel: str
    panel_size: int
    versions: dict[str, str]
    response: Response | None = None
    purity_fit: PurityFit | None = None
    segregation: Segregation | None = None
    masked: tuple[str, ...] = ()
    alleles: AlleleSummary | None = None


class Comparison(Record):
    parent: Literal["mother", "father"]
    kinship: Literal["fits", "mismatch", "same_person", "untold"]
    markers: int
    conflicts: int
    has_other_sex: bool
    has_all_alleles: bool = False


class Descent(Record):
    comparisons: tuple[Comparison, ...] = ()
    disomies: tuple[Call, ...] = ()
    origins: tuple[Call, ...] = ()


class Assessment(Record):
    classification: str
    comment: str
    inheritance: str
    evidence: dict[str, int]
    confirmed: bool
    confirmed_total: int | None = None
    reportable: bool | None = None
    judged_priority: int | None = None


class Edit(Region):
    direction: Direction
    drawn: bool
    replaces: list[Region]
    rejected: bool
    type: CallType | None
    copy_number: int | None
    assessment: Assessment
    cell_fraction: float | None = None


class Triage(Record):
    ground: Ground
    reason: str
    name: str
    fit: float
    cancer_genes: tuple[str, ...] = ()
    label: str = ""
    place: int = 0


class Precedent(Record):
    carriers: int
    covered: int
    is_harmful: bool
    is_uncertain: bool


class Finding(Record):
    call: Call
    state: Literal["called", "possible", "rejected", "lapsed"]
    edit: Edit | None
    triage: Triage | None = None
    core: Region | None = None
    precedent: Precedent | None = None


class Details(Record):
    identifier: str
    specimen: str
    indication: str
    conclusion: str
    patient_name: str = ""
    birth_date: str = ""
    referrer: str = ""
    family: str = ""
    relation: str = ""
    cycle: str = ""
    group: str = ""
    matched_normal: str = ""
    phenotype: str = ""
    recommendation: str = ""
    patient_id: str = ""
    mother: str = ""
    father: str = ""
    mother_project: str = ""
    father_project: str = ""


class Annotation(Record):
    bands: str
    genes: list[str]
    dosage_genes: list[str]
    syndromes: list[str]
    population_frequency: float | None
    seen: int
    iscn: str
    exons: str = ""
    recessive_genes: tuple[str, ...] = ()


class Signer(Record):
    account: str = ""
    role: str = ""


class Check(Record):
    checker: str
    signer: Signer
    time: str
    note: str


class SignOff(Record):
    analyst: str
    time: str
    note: str
    verdict: Literal["normal", "abnormal", "review", "no_result"] | None
    outcome: str
    iscn: str
    annotations: list[Annotation]
    iscn_all: str = ""
    signer: Signer = field(default_factory=Signer)
    needs_check: bool = False
    check: Check | None = None


class EarlierVersion(Record):
    revision: int
    analyst: str
    time: str
    outcome: str
    conclusion: str
    reason: str


class SignedResult(Record):
    """What the figures of an earlier version of a report are drawn from, beside its columns of probes."""

    summary: Summary
    findings: list[Finding]


class Sample(Record):
    id: int
    uuid: str
    revision: int
    name: str
    source: Source
    settings: dict[str, bool | int | float | str]
    genome: str
    genome_folder: str
    design: str
    digest: str
    status: Literal["analysed", "not analysed", "failed"]
    message: str
    summary: Summary | None
    edits: list[Edit]
    findings: list[Finding]
    details: Details
    signed: SignOff | None
    earlier_versions: tuple[EarlierVersion, ...] = ()
    sent_back: str = ""
    descent: Descent = field(default_factory=Descent)


class LabTrack(Record):
    name: str
    genome: str
    added: str
    regions: list[tuple[str, int, int, str]]
    checksum: str = ""


class ReportPart(Record, tag_field="part"):
    """Its class is named in the field `part`."""


class Letterhead(ReportPart, tag="letterhead"):
    laboratory: str
    address: str
    logo: str
    title: str
    status: str


class NewPage(ReportPart, tag="new_page"):
    title: str


class Signatures(ReportPart, tag="signatures"):
    text: str
    roles: list[str]


class Heading(ReportPart, tag="heading"):
    text: str


class Paragraph(ReportPart, tag="paragraph"):
    text: str
    style: Literal["body", "outcome", "iscn", "finding", "small"]
    tone: Tone


class Facts(ReportPart, tag="facts"):
    rows: list[tuple[str, str]]
    small: bool
    paired: bool


class TableCell(Record):
    text: str
    tone: Tone
    bold: bool


class ReportTable(ReportPart, tag="table"):
    titles: list[str]
    widths: list[float]
    rows: list[list[TableCell]]


class GenomeFigures(ReportPart, tag="genome_figures"):
    with_karyogram: bool
    with_labels: bool = False


class CallFigure(ReportPart, tag="call_figure"):
    caption: str
    region: Region
    tracks: dict[str, TrackRows]


class Report(Record):
    title: str
    footer: str
    parts: list[
        Letterhead | NewPage | Signatures | Heading | Paragraph | Facts | ReportTable | GenomeFigures | CallFigure
    ]
    chromosome_lengths: dict[str, int]
    cytobands: TrackRows | None
