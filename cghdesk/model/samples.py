"""What a project keeps about a sample, apart from its columns of probe data."""

from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from cghdesk.model.alleles import MakeUp
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.families import Descent, Kinship
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.outcome import outcome_text
from cghdesk.model.presets import EMBRYO_KINDS, SampleKind, sample_kind
from cghdesk.model.probes import Source
from cghdesk.model.ranking import ranked
from cghdesk.model.results import Summary
from cghdesk.model.review import Annotation, Edit, Finding
from cghdesk.model.verdict import Doubt, Verdict, decide_verdict, doubts_about
from cghdesk.model.words import counted, with_capital

_HEADLINE_LABELS = 4


class Status(StrEnum):
    ANALYSED = "analysed"
    NOT_ANALYSED = "not analysed"
    FAILED = "failed"


@dataclass(frozen=True)
class Details:
    """What the analyst enters, or a sample sheet says, about the patient and the referral."""

    identifier: str = ""
    specimen: str = ""
    indication: str = ""
    conclusion: str = ""
    _: KW_ONLY
    patient_name: str = ""
    patient_id: str = ""  # the same in all of one person's samples
    birth_date: str = ""  # as written, for 01/02/2019 is another day in another country
    referrer: str = ""
    family: str = ""
    relation: str = ""  # to the family's proband
    mother: str = ""  # her sample's name or identifier; it goes before the family's relations
    father: str = ""
    mother_project: str = ""  # the file that has her sample, where that is another and the analyst has chosen it
    father_project: str = ""
    cycle: str = ""  # of an embryo
    group: str = ""  # within the cohort
    matched_normal: str = ""  # the name or identifier of the sample that shows a tumour's germ line
    phenotype: str = ""  # HPO terms as they were entered, by ID or name
    recommendation: str = ""  # in place of the laboratory's stock text


class ReviewState(StrEnum):
    """In the order of the work."""

    NEW = "new"
    IN_REVIEW = "in review"
    REOPENED = "reopened"
    TO_CHECK = "to check"
    SIGNED = "signed"
    CHECKED = "checked"
    AMENDED = "amended"


@dataclass(frozen=True)
class Signer:
    """Whose login a signature was made under. A typed name proves nothing."""

    account: str = ""  # the operating system's; empty in format 1
    role: str = ""  # the database server's, if it has confirmed one

    @property
    def label(self) -> str:
        return f"{self.account} as {self.role}" if self.role else self.account

    def differs_from(self, other: "Signer") -> bool:
        pairs = ((self.account.casefold(), other.account.casefold()), (self.role, other.role))
        return any(one and another and one != another for one, another in pairs)


@dataclass(frozen=True, kw_only=True)
class Check:
    """The second signature."""

    checker: str
    signer: Signer
    time: str
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class SignOff:
    """Who signed, and what was signed. Genome tables and the program's rules may change later, but this does not."""

    analyst: str
    time: str  # ISO 8601, with the offset from UTC
    note: str = ""
    verdict: Verdict | None  # None for a sign-off of format 1, which had no verdicts
    outcome: str
    iscn: str
    annotations: tuple[Annotation, ...]  # one for each finding
    iscn_all: str = ""  # empty in format 1, whose ISCN held every call
    signer: Signer = Signer()
    needs_check: bool = False  # the laboratory then asked for two signatures
    check: Check | None = None

    @property
    def is_authorised(self) -> bool:
        return not self.needs_check or self.check is not None


@dataclass(frozen=True, kw_only=True)
class EarlierVersion:
    """A sign-off that has been reopened. Its report and its result stay in the project, under its revision."""

    revision: int
    analyst: str
    time: str
    outcome: str  # with its leading finding
    conclusion: str
    reason: str  # for reopening


@dataclass(frozen=True, kw_only=True)
class Sample:
    """The settings are always those that gave the status and the summary."""

    id: int = 0  # within its project
    uuid: str = ""  # the same in every copy of the project, whatever the sample is called
    revision: int = 0  # rises with every stored change
    name: str
    source: Source
    settings: dict[str, Any]
    genome: str = ""  # the build's name
    genome_folder: str = ""  # when a pack was given by its folder
    design: str = ""  # digest; empty for a file that could not be read
    digest: str = ""  # of the probes
    status: Status = Status.NOT_ANALYSED
    message: str = ""  # why it failed
    summary: Summary | None = None  # only when analysed
    descent: Descent = field(default_factory=Descent)
    edits: tuple[Edit, ...] = ()
    findings: tuple[Finding, ...] = ()  # in genome order
    details: Details = field(default_factory=Details)
    signed: SignOff | None = None
    earlier_versions: tuple[EarlierVersion, ...] = ()  # oldest first
    sent_back: str = ""  # why its first signature was taken back, until it is signed again

    @property
    def is_authorised(self) -> bool:
        """Whether it has every signature that it needs."""
        return self.signed is not None and self.signed.is_authorised

    @property
    def has_private_notes(self) -> bool:
        """Whether its signers' notes stay out of every report: they answer for a parent who does not fit."""
        return bool(self.descent.parents_with(Kinship.MISMATCH))

    @property
    def is_simulated(self) -> bool:
        return any(flag.kind is FlagKind.SIMULATED for flag in self.source.flags)

    @property
    def kind(self) -> SampleKind | None:
        return sample_kind(self.settings)

    @property
    def is_embryo(self) -> bool:
        """Whatever is given a cycle counts as one, even a file that could not be read."""
        return self.kind in EMBRYO_KINDS or (bool(self.details.cycle) and self.kind is not SampleKind.TUMOUR)

    @property
    def make_up(self) -> MakeUp:
        return self.summary.make_up if self.summary else MakeUp.DIPLOID

    @property
    def has_genotypes(self) -> bool:
        """Whether it has a result with those of one person."""
        has_alleles = self.summary is not None and self.summary.alleles is not None
        return has_alleles and self.make_up is not MakeUp.MIXTURE and self.verdict is not Verdict.NO_RESULT

    @property
    def has_probes(self) -> bool:
        """False for a file that could not be read."""
        return bool(self.design)

    @property
    def flags(self) -> tuple[Flag, ...]:
        return self.summary.flags if self.summary else self.source.flags

    @cached_property
    def verdict(self) -> Verdict:
        if self.signed and self.signed.verdict:
            return self.signed.verdict
        return decide_verdict(self.summary, self.findings)

    @property
    def outcome(self) -> str:
        """The verdict in words."""
        if self.signed:
            return self.signed.outcome
        if self.summary is None:
            return self.status.capitalize()
        return outcome_text(self.summary, self.findings)

    @property
    def shows_sex_needlessly(self) -> bool:
        """Whether its X and Y are shown, though nothing is reported of them."""
        is_needed = any(each.reportable and not is_autosome(each.call.chrom) for each in self.findings)
        return self.summary is not None and not self.summary.masked and not is_needed

    @property
    def has_other_doubts(self) -> bool:
        """Whether its outcome says more than its findings do, as of QC or a region with no data."""
        return self.summary is not None and bool(doubts_about(self.summary, self.findings) - {Doubt.OPEN_FINDING})

    @cached_property
    def leading_finding(self) -> Finding | None:
        """The first to report, or else the first to review."""
        return next(iter(ranked(finding for finding in self.findings if not finding.group.is_settled)), None)

    @property
    def headline(self) -> str:
        """The leading finding of an abnormal sample, with its class. For any other sample, the outcome."""
        leading = self.leading_finding
        if self.verdict is not Verdict.ABNORMAL or leading is None:
            return self.outcome
        if self.kind is SampleKind.TUMOUR:
            return self._tumour_headline
        headline = ", ".join(filter(None, [leading.label or leading.name, leading.assessment.classification]))
        return _with_more(headline, len({_identity(each) for each in self.findings if each.reportable}) - 1)

    @property
    def _tumour_headline(self) -> str:
        """Its drivers and patterns, or else its leading finding. The calls of one pattern count once."""
        reported = ranked(finding for finding in self.findings if finding.reportable)
        labels = list(dict.fromkeys(finding.label for finding in reported if finding.label))[:_HEADLINE_LABELS]
        if not labels:
            return _with_more(reported[0].name, len(reported) - 1)
        return _with_more(with_capital("; ".join(labels)), sum(finding.label not in labels for finding in reported))

    @property
    def version(self) -> int:
        """Of its report, from 1."""
        return len(self.earlier_versions) + 1

    @property
    def review_state(self) -> ReviewState:
        if self.signed and not self.signed.is_authorised:
            return ReviewState.TO_CHECK
        if self.signed and self.earlier_versions:
            return ReviewState.AMENDED
        if self.signed:
            return ReviewState.CHECKED if self.signed.check else ReviewState.SIGNED
        if self.earlier_versions or self.sent_back:
            return ReviewState.REOPENED
        return ReviewState.IN_REVIEW if self.edits else ReviewState.NEW


def _identity(finding: Finding) -> object:
    """The same for the calls of one finding: those that share a label, or the X and Y of a complement such as XXYY."""
    if finding.label:
        return finding.label
    return finding.name if finding.call.whole_chromosome else finding.call


def _with_more(headline: str, others: int) -> str:
    return f"{headline}, and {counted(others, 'more finding')}" if others else headline
