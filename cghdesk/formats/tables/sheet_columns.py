"""What a sample sheet's columns can hold, and the titles under which laboratories keep them."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from cghdesk.formats.text.table import title_key
from cghdesk.model.words import with_capital


class SheetColumn(StrEnum):
    """The values are what messages call the columns. Users' preferences store them too."""

    IGNORE = "ignore"
    FILE = "file"
    NAME = "sample name"
    IDENTIFIER = "sample ID"
    PATIENT_ID = "patient ID"
    PATIENT_NAME = "patient name"
    BIRTH_DATE = "date of birth"
    SEX = "sex"
    SPECIMEN = "specimen"
    INDICATION = "indication"
    PHENOTYPE = "HPO terms"
    REFERRER = "referrer"
    FAMILY = "family"
    RELATION = "relation"
    MOTHER = "mother's sample"
    FATHER = "father's sample"
    CYCLE = "cycle"
    TRANSLOCATION = "parent's translocation"
    GROUP = "group"
    PURITY = "tumour purity"
    MATCHED_NORMAL = "matched normal"
    GENE_PANEL = "gene panel"
    DYE = "dye"
    INVERT = "invert"
    REFERENCE_SEX = "reference sex"
    PRESET = "preset"
    GENOME = "genome"
    PROBE_MAP = "probe map"
    DYE_SWAP = "dye swap"
    REFERENCE_FILE = "reference file"
    REFERENCE_DYE = "reference dye"
    # A limma targets file says in these two what each dye labels.
    CY5 = "cy5"
    CY3 = "cy3"


SHEET_ROLE_TITLES = {column.value: with_capital(column.value) for column in SheetColumn}
# Several columns may have one of these roles, such as a first name and a surname. Their cells are joined.
JOINED_COLUMNS = (SheetColumn.PATIENT_NAME, SheetColumn.SPECIMEN, SheetColumn.INDICATION, SheetColumn.REFERRER)
PERSONAL_COLUMNS = {SheetColumn.BIRTH_DATE, SheetColumn.SPECIMEN, SheetColumn.INDICATION, SheetColumn.REFERRER}

# These match a title's key: its letters and digits, in lower case.
ID_WORD = r"(?:id|identifier|no|nr|num|number|code)"
_REFERENCE = r"(?:ref|reference|control)(?:dna)?"
_SEX = r"(?:sex|gender)"
_CARRIER = r"(?:parents?|parental|carriers?)"
_OWN_SEX = r"(?:expected|stated|reported|declared|clinical|phenotypic|biological|fetal|samples?|test|patients?)"
_SAMPLE_NUMBER = rf"(?:sample|specimen|dna|lab|laboratory|accession|embryo|biopsy){ID_WORD}|accession"
PATIENT_NUMBER = rf"(?:patient|hospital|person){ID_WORD}|mrn"
_TITLES = {
    SheetColumn.FILE: r"(?:data|array|test|raw|scan|scanner|fe|featureextraction|input)*(?:file(?:name|path)?|path)",
    SheetColumn.NAME: r"name|sample|(?:sample|case)name",
    SheetColumn.IDENTIFIER: rf"{_SAMPLE_NUMBER}|case{ID_WORD}|id|identifier|{PATIENT_NUMBER}",
    SheetColumn.PATIENT_NAME: r"patient|nameofpatient|(?:patients?)?(?:first|given|fore|last|family|sur|full)?names?",
    SheetColumn.BIRTH_DATE: r"(?:patients?)?(?:dob|dateofbirth|birthdate|birthday|born)",
    SheetColumn.SEX: rf"{_OWN_SEX}*{_SEX}(?:(?:of)?{_OWN_SEX}|atbirth)?",
    SheetColumn.SPECIMEN: r"specimen|tissue|material|(?:specimen|sample|tissue|dna)(?:type|source)",
    SheetColumn.INDICATION: (
        r"(?:clinical|referral|test)?indications?|(?:referralreason|reasonfor(?:referral|test|testing))"
        r"|clinical(?:details|information|info|features|diagnosis)"
    ),
    SheetColumn.PHENOTYPE: r"(?:phenotypes?)?hpo(?:terms?|ids?|codes?)?",
    SheetColumn.REFERRER: (
        r"referr?er|referredby|requester|requestedby"
        r"|(?:referring|requesting|ordering)?(?:clinician|physician|doctor|consultant|provider)"
    ),
    SheetColumn.FAMILY: rf"(?:family|pedigree){ID_WORD}?|fid",
    SheetColumn.RELATION: r"(?:family)?relation(?:ship)?(?:toproband)?|familymember",
    SheetColumn.MOTHER: rf"(?:mothers?|maternal)(?:sample)?{ID_WORD}|mothers?sample|mother",
    SheetColumn.FATHER: rf"(?:fathers?|paternal)(?:sample)?{ID_WORD}|fathers?sample|father",
    SheetColumn.CYCLE: rf"(?:ivf|pgt|pgd|treatment)?cycle{ID_WORD}?",
    SheetColumn.TRANSLOCATION: rf"{_CARRIER}?(?:translocation|rearrangement)|{_CARRIER}karyotype",
    SheetColumn.GROUP: r"(?:study|cohort|sample)?group|cohort",
    SheetColumn.PURITY: r"tumou?r(?:cells?)?(?:purity|cellularity|content|percent|percentage|fraction)|purity",
    SheetColumn.MATCHED_NORMAL: rf"(?:matched|paired)normal(?:sample|{ID_WORD})?",
    SheetColumn.GENE_PANEL: r"genepanel",
    SheetColumn.DYE: r"(?:test|sample|patient)?dye",
    SheetColumn.INVERT: r"invert",
    SheetColumn.REFERENCE_SEX: rf"{_REFERENCE}{_SEX}|{_SEX}(?:of)?(?:the)?{_REFERENCE}",
    SheetColumn.PRESET: r"preset",
    SheetColumn.GENOME: r"genome|build|genomebuild",
    SheetColumn.PROBE_MAP: r"probemap",
    SheetColumn.DYE_SWAP: r"(?:dye)?swap(?:file|partner)?",
    SheetColumn.REFERENCE_FILE: r"(?:ref|reference)(?:file|array)",
    SheetColumn.REFERENCE_DYE: rf"{_REFERENCE}dye|dye{_REFERENCE}",
    SheetColumn.CY5: r"cy5",
    SheetColumn.CY3: r"cy3",
}
_ANY_ID = ("id", "identifier")
_WHOLE_NAMES = ("patient", "patientname", "patientsname", "nameofpatient", "fullname")
_REMARK = re.compile(r"\(.*\)")  # such as "(M/F)"
_OF_ANOTHER = re.compile(
    r"\(.*(?:mother|father|[mp]aternal|parent|partner|donor|doctor|clinician|physician|referr|observed|array|result)",
    re.IGNORECASE,
)
_OF_THE_PATIENT = (SheetColumn.NAME, SheetColumn.PATIENT_NAME, SheetColumn.BIRTH_DATE, SheetColumn.SEX)


@lru_cache(maxsize=1024)  # the files of a run have the same titles
def column_of_title(title: str) -> SheetColumn:
    """A remark in brackets is no part of the title, unless it says that a name, birthday or sex is another's."""
    for key in (title_key(title), title_key(_REMARK.sub("", title))):
        for column, pattern in _TITLES.items():
            if re.fullmatch(pattern, key):
                return SheetColumn.IGNORE if column in _OF_THE_PATIENT and _OF_ANOTHER.search(title) else column
    return SheetColumn.IGNORE


def guess_columns(titles: Sequence[str]) -> tuple[SheetColumn, ...]:
    """A role for each title. Two titles for one setting both keep it, so that the sheet is refused."""
    roles = [column_of_title(title) for title in titles]
    keys = [title_key(_REMARK.sub("", title)) for title in titles]
    # The sample's own number goes before the patient's, which her other samples share.
    identifiers = [index for index, role in enumerate(roles) if role is SheetColumn.IDENTIFIER]
    identifiers.sort(key=lambda index: not re.fullmatch(_SAMPLE_NUMBER, keys[index]))
    for index in identifiers[1:]:
        is_patients = re.fullmatch(PATIENT_NUMBER, keys[index]) and SheetColumn.PATIENT_ID not in roles
        roles[index] = SheetColumn.PATIENT_ID if is_patients else SheetColumn.IGNORE
    # Where the sample has another name or number, a bare "Name" is the patient's, and must stay out of the exports.
    bare_names = [index for index, key in enumerate(keys) if key == "name" and roles[index] is SheetColumn.NAME]
    is_numbered = any(keys[index] not in _ANY_ID or PERSONAL_COLUMNS & set(roles) for index in identifiers)
    has_other_name = is_numbered or roles.count(SheetColumn.NAME) > 1
    is_surname = SheetColumn.PATIENT_NAME in roles  # beside a first name
    if bare_names and (has_other_name or is_surname) and not any(key in _WHOLE_NAMES for key in keys):
        roles[bare_names[0]] = SheetColumn.PATIENT_NAME
    return tuple(roles)
