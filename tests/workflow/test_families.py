"""Linking parents, and the inheritance that their probes suggest."""

from dataclasses import replace

import pytest

from cghdesk.engine.simulation import Planted
from cghdesk.formats.tables.pedigree import read_pedigree
from cghdesk.interpretation.inheritance import reading_text
from cghdesk.model.errors import InputError
from cghdesk.model.families import Carriage, Relation
from cghdesk.model.samples import Details
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.workbench import Workbench
from tests.laboratories import admit, earlier_run
from tests.projects import LOSS, array, write_table

PLACE = Planted("chr5", 20_000_000, 40_000_000, 1)
ON_X = Planted("chrX", 30_000_000, 40_000_000, 1)
WHOLE_X = Planted("chrX", 0, 155_270_560, 1)
PED = "F1 child father mother 1 2\nF1 father 0 0 1 1\nF1 mother 0 0 2 1\n"


def copies(number, region=PLACE, **how):
    return [replace(region, copies=number, **how)]


def person(bench, name, changes, sex="female", settings=None, probes=12_000, **details):
    seed = sum(map(ord, name))
    return admit(bench, name, array(changes, seed, probes, sex=sex), settings, **details)


def trio(bench, child, mother, father, sex="female", of_parents=None):
    for name, changes, own_sex in (("mother", mother, "female"), ("father", father, "male")):
        if changes is not None:
            person(bench, name, changes, own_sex, of_parents, family="F1", relation=name)
    return person(bench, "child", child, sex, family="F1", relation="proband")


def family(bench, key):
    bench.families.look_up([key])
    return bench.families.family_of(bench.samples[key])


def proposal(bench, key):
    finding = max(bench.samples[key].findings, key=lambda finding: finding.call.z)
    return family(bench, key).proposals[finding.call]


@pytest.mark.parametrize(
    ("child", "mother", "father", "sex", "code"),
    [
        (copies(1), [], [], "female", "dn"),
        (copies(1), copies(1), [], "female", "mat"),
        (copies(3), [], copies(3), "male", "pat"),
        (copies(1), copies(3), [], "female", "dn"),  # the other direction
        (copies(1), copies(1), copies(1), "female", ""),  # from either
        (copies(0), copies(1), copies(1), "female", "mat pat"),
        (copies(4), copies(3), copies(3), "female", "mat pat"),
        (copies(4), copies(4), [], "female", "mat"),
        (copies(0), copies(1), [], "female", ""),
        (copies(1), [], None, "female", ""),  # the father may have it
        (copies(1), copies(1), None, "female", "mat"),
        (copies(1), copies(1, end=60_000_000), [], "female", "mat"),
        (copies(1), copies(1, end=25_000_000), [], "female", "dn"),  # her own smaller change is no mosaic
        (copies(1), copies(1, end=33_000_000), [], "female", ""),
        (copies(1, cells=0.5), [], [], "female", "dn"),
        (copies(0, ON_X), copies(1, ON_X), None, "male", "mat"),
        (copies(0, ON_X), [], None, "male", "dn"),
        (copies(0, ON_X), copies(1, WHOLE_X, cells=0.25), None, "male", ""),  # her age has cost her an X in some cells
        (copies(1, WHOLE_X), copies(1, WHOLE_X, cells=0.25), [], "female", ""),
        (copies(2, ON_X), copies(3, WHOLE_X), [], "male", ""),
        (copies(0, ON_X), [*copies(3, WHOLE_X), *copies(2, ON_X)], None, "male", "mat"),
        (copies(0, ON_X), copies(3, WHOLE_X), None, "male", "dn"),
        (copies(0, ON_X), [], copies(0, ON_X), "male", "dn"),  # a son has no X of his father's
        (copies(1, ON_X), [], copies(0, ON_X), "female", "pat"),
        (copies(1, ON_X), [], [], "female", "dn"),  # a father's one X is no loss
    ],
)
def test_the_proposal(bench, child, mother, father, sex, code):
    key = trio(bench, child, mother, father, sex)
    assert proposal(bench, key).code == code
    assert not any(finding.assessment.inheritance for finding in bench.samples[key].findings)


def test_a_parents_change_counts_although_it_was_not_called(bench):
    key = trio(bench, [LOSS], [LOSS], [], of_parents={"calling.min_probes": 100})
    assert not any(finding.is_called for finding in bench.samples[1].findings)
    assert proposal(bench, key).code == "mat"


def test_a_low_mosaic_in_a_parent_is_named_and_is_never_de_novo(bench):
    proposed = proposal(bench, trio(bench, copies(1), copies(1, cells=0.25), []))
    mother, father = proposed.readings.values()
    assert proposed.code != "dn" and mother.cells == pytest.approx(0.25, abs=0.1)
    assert "osaic, in about" in reading_text(mother)
    assert father.most_cells < 0.3 and "could hide" in reading_text(father)


def test_a_parent_with_too_few_probes_there_gives_no_de_novo(bench):
    small = Planted("chr5", 20_000_000, 20_700_000, 3)
    person(bench, "mother", [], probes=6000, family="F1", relation="mother")
    person(bench, "father", [], "male", probes=60_000, family="F1", relation="father")
    proposed = proposal(bench, person(bench, "child", [small], probes=60_000, family="F1"))
    assert (proposed.code, proposed.readings[Relation.FATHER].carriage) == ("", Carriage.LACKS)


@pytest.mark.parametrize(
    ("how", "cause"),
    [({"sex": "male"}, "swapped"), ({"settings": {"qc.dlrs_review": 0.01, "qc.dlrs_fail": 0.02}}, "failed QC")],
)
def test_a_parent_who_cannot_be_trusted_is_not_compared(bench, how, cause):
    person(bench, "mother", [], **how, family="F1", relation="Mum (unaffected)")
    key = trio(bench, copies(1), None, [])
    assert proposal(bench, key).code == "" and cause in bench.families.notices_on([key])[0]


def test_only_the_probands_generation_has_the_familys_parents(bench):
    trio(bench, [], [], [])
    relations = {"Sister": 2, "half-brother": 0, "son": 0, "maternal aunt": 0, "": 0}
    keys = {text: person(bench, f"a {text}", [], family="f1", relation=text) for text in relations}
    assert {text: len(family(bench, key).parents) for text, key in keys.items()} == relations
    assert not family(bench, 1).parents


def test_parents_on_another_slide_are_found_through_the_laboratory(lab, bench, tmp_path):
    with earlier_run(tmp_path / "parents.cghdesk") as old:
        person(old, "m", copies(1), identifier="26-10", family="F1", relation="mother")
        person(old, "f", [], "male", identifier="26-11", family="F1", relation="father")
    by_family = person(bench, "a", copies(1), family="F1", relation="proband")
    by_identifier = person(bench, "b", copies(1), mother="26-10", father="26-11")
    by_anothers_name = person(bench, "c", copies(1), family="F2", mother="m")
    assert [proposal(bench, key).code for key in (by_family, by_identifier)] == ["mat", "mat"]
    assert family(bench, by_family).parents[Relation.MOTHER].label == "m, in parents.cghdesk"
    assert not family(bench, by_anothers_name).parents
    old.path.unlink()
    assert "cannot be found" in family(bench, by_family).problems[Relation.MOTHER]


def test_a_common_name_links_nobody_across_projects_but_a_number_does(lab, bench, tmp_path):
    with earlier_run(tmp_path / "earlier.cghdesk") as old:
        person(old, "mother", [])
        person(old, "S2614", [], "male")
    linked = family(bench, person(bench, "child", [], family="F9", mother="mother", father="S2614"))
    assert (list(linked.parents), list(linked.problems)) == ([Relation.FATHER], [Relation.MOTHER])


def test_a_fetus_under_its_mothers_number_is_not_its_own_mother(bench):
    under_mother = {"patient_id": "H77", "mother": "H77", "father": "f"}
    first, _ = (person(bench, name, copies(1), **under_mother) for name in ("villi", "fluid"))
    person(bench, "m", [], patient_id="H77")
    person(bench, "f", [], "male")
    assert proposal(bench, first).code == "dn"


def test_an_earlier_runs_family_1_is_not_this_runs(lab, bench, tmp_path):
    with earlier_run(tmp_path / "earlier.cghdesk") as old:
        trio(old, [], [], [])
    linked = family(bench, person(bench, "another child", copies(1), family="F1", relation="proband"))
    assert not linked.proposals and "another proband" in linked.problems[Relation.MOTHER]
    assert not family(bench, person(bench, "its sister", copies(1), family="F1", relation="sister")).parents


@pytest.mark.parametrize("designs", [(4000, 20_000), (20_000, 4000)])
def test_the_finest_of_a_parents_arrays_is_compared(bench, designs):
    for probes in designs:
        person(bench, str(probes), [], probes=probes, identifier="26-2")
    assert family(bench, person(bench, "child", [], mother="26-2")).parents[Relation.MOTHER].label == "20000"


def test_a_parent_can_be_chosen_from_another_file_and_stays_one_when_renamed(bench, tmp_path):
    with Workbench.create(tmp_path / "other.cghdesk") as other:
        person(other, "m", [])
    father = person(bench, "f", [], "male")
    key = person(bench, "child", copies(1), mother="m", mother_project=str(other.path), father="f")
    bench.details.change(father, "renamed", bench.samples[father].details)
    bench.details.change(person(bench, "m", copies(1)), "a namesake", Details())
    assert proposal(bench, key).code == "dn"


def test_a_sheet_names_the_parents_and_the_patient(bench, tmp_path):
    for seed, (name, changes) in enumerate({"c": copies(1), "m": copies(1)}.items()):
        write_table(tmp_path / f"{name}.tsv", {name: array(changes, seed)})
    (tmp_path / "sheet.csv").write_text(
        "file,Sample ID,MRN,Mother ID,Father ID\nc.tsv,26-1,77,26-2,0\nm.tsv,26-2,78,,\n"
    )
    key, _ = bench.imports.import_files(plan_import([tmp_path / "sheet.csv"], genome="hg19")).added
    assert (proposal(bench, key).code, family(bench, key).problems, bench.samples[key].details.patient_id) == (
        "mat",
        {},
        "77",
    )


@pytest.mark.parametrize(
    "text",
    [
        PED.replace(" ", "\t").replace("\n", "\r\n"),
        "\ufeff#FID IID PAT MAT SEX PHENO\n\n" + PED.replace(" ", "   "),
        "family,id,father,mother,sex,affected\n" + PED.replace(" ", ",").replace(",0", ","),
        PED.replace("\n", " A C G G\n"),
        PED.replace(" 1 ", " M ").replace(" 2 ", "\tfemale "),
    ],
)
def test_a_pedigree_as_people_save_it(tmp_path, text):
    (tmp_path / "clean.ped").write_text(PED)
    (tmp_path / "saved.ped").write_bytes(text.encode())
    assert read_pedigree(tmp_path / "saved.ped") == read_pedigree(tmp_path / "clean.ped")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PED.replace("father mother", "mother father"), "father comes first"),
        (PED + "F1 child 0 0 1 2\n", "Line 4 lists child again"),
        ("F1 child father\n", "Line 1 needs"),
        ("F1 the child father mother 1 2\n", "tabs between names"),
        ("\n", "nobody"),
    ],
)
def test_a_wrong_pedigree_is_refused(tmp_path, text, cause):
    (tmp_path / "a.ped").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_pedigree(tmp_path / "a.ped")


def test_a_pedigree_of_three_generations_gives_each_their_own_parents(bench, tmp_path):
    keys = {name: person(bench, name, copies(1), identifier=f"id-{name}") for name in ("child", "mother", "gran")}
    (tmp_path / "a.ped").write_text("F child 0 id-mother 1 2\nF id-mother grandad gran 2 1\nF gran 0 0 2 1\n")
    (notice,) = bench.pedigrees.link(read_pedigree(tmp_path / "a.ped"))
    assert "male in the pedigree, but its array is female" in notice
    parents = {name: [parent.label for parent in family(bench, key).parents.values()] for name, key in keys.items()}
    assert parents == {"child": ["mother"], "mother": ["gran"], "gran": []}
    assert "No sample is called grandad" in bench.families.notices_on([keys["mother"]])[0]
