"""What the parents' genotypes add: uniparental disomy, the parent of origin, and identity problems."""

import re
from dataclasses import replace

import pytest

from cghdesk.formats.tables.pedigree import read_pedigree
from cghdesk.interpretation.alerts import alerts_of
from cghdesk.model.families import Kinship, Relation
from cghdesk.model.samples import Details
from tests import snp_arrays
from tests.projects import rerun, rows, take
from tests.shared import shared
from tests.snp_arrays import gamete, mb, mosaic
from tests.workflow.alleles.people import (
    iscn_of,
    parents,
    passed_on,
    report_text,
    take_family,
    take_one,
    with_rare_alleles,
)


def proposals(bench, key):
    sample = bench.samples[key]
    found = bench.families.family_of(sample).proposals
    return {call.chrom: (each.code, each.origin and each.origin.adjective) for call, each in found.items()}


def disomic(kind):
    """The child's two sets, with both chromosomes 15 from the mother."""
    mother, mothers_other, father, _ = parents()
    far_end = {"hetero": [], "mixed": [mb(15, 70)], "iso": [mb(15)]}[kind]
    return [mother, father.with_alleles_of(mothers_other, mb(15)).with_alleles_of(mother, *far_end)]


@pytest.mark.parametrize(
    ("kind", "iscn"), [("hetero", "(15)x2 htz umat"), ("mixed", "(15)x2umat"), ("iso", "(15)x2 hmz umat")]
)
@pytest.mark.parametrize("has_mother", [True, False])
def test_a_disomy_shows_by_the_parent_who_gave_nothing(bench, kind, iscn, has_mother):
    key = take_family(bench, disomic(kind), parents()[:2] if has_mother else None, parents()[2:])
    (finding,) = bench.samples[key].findings
    assert (finding.call.type, iscn_of(bench, key), proposals(bench, key)) == (
        "upd",
        f"arr {iscn}",
        {"chr15": ("umat", None)},
    )
    assert "Prader-Willi" in bench.samples[key].headline and "Angelman" not in bench.samples[key].headline


@pytest.mark.parametrize(("kind", "group"), [("hetero", "report"), ("mixed", "review")])
def test_a_heterodisomy_shows_with_the_mother_alone(bench, kind, group):
    key = take_family(bench, disomic(kind), mother=parents()[:2])
    assert [finding.group for finding in bench.samples[key].findings if finding.call.disomy] == [group]


def test_a_segmental_disomy_has_its_extent(bench):
    mother, _, father, _ = parents()
    key = take_family(bench, [mother.with_alleles_of(father, mb(11, 0, 15)), father], parents()[:2], parents()[2:])
    (finding,) = bench.samples[key].findings
    assert finding.call.reciprocal_overlap(mb(11, 0, 15)) > 0.9 and "Beckwith-Wiedemann" in finding.name


def test_deletions_and_runs_are_no_disomy(bench):
    mother, mothers_other, father, fathers_other = parents()
    father = father.with_alleles_of(mother, mb(2, 20, 60)).with_copies(mb(5, 10, 22), 0)
    key = take_family(
        bench, [mother.with_copies(mb(7, 70, 80), 0), father], [mother, mothers_other], [father, fathers_other]
    )
    assert [finding.call.type for finding in bench.samples[key].findings] == ["loh", "loss", "loss"]
    assert proposals(bench, key) == {"chr5": ("pat", None), "chr7": ("dn", "maternal")}


def test_the_parent_of_origin_of_new_changes(bench):
    mother, mothers_other, father, _ = parents()
    changes = [(mb(1, 10, 20), 1, 0, 1), (mb(2, 10, 30), 1, 2, 1), (mb(3), 0, 1, 0.3), (mb(11, 0, 25), 0, 2, 0.25)]
    second_21 = mothers_other.in_cells(0).with_copies(mb(21), 1)
    key = take_family(bench, [*mosaic(mother, father, *changes), second_21], parents()[:2], parents()[2:])
    assert proposals(bench, key) == {
        "chr1": ("dn", "paternal"),
        "chr2": ("dn", "paternal"),
        "chr3": ("dn", "maternal"),
        "chr11": ("upat", "paternal"),
        "chr21": ("dn", "maternal"),
    }


@pytest.mark.parametrize(("copies", "origin"), [((1, 0), "paternal"), ((0, 1), "maternal")])
def test_the_parent_of_origin_of_a_deletion_with_the_mother_alone(bench, copies, origin):
    mother, _, father, _ = parents()
    key = take_family(bench, mosaic(mother, father, (mb(15, 23, 33), *copies, 1)), mother=parents()[:2])
    assert proposals(bench, key) == {"chr15": ("", origin)}


@pytest.mark.parametrize("region", [mb(5, 0, 20), mb(15, 22, 36)])
def test_without_ratios_a_deletion_is_not_called_a_disomy(bench, region):
    mother, _, father, _ = parents()
    key = take_family(bench, [mother, father.with_copies(region, 0)], parents()[:2], parents()[2:], has_ratios=False)
    (finding,) = [each for each in bench.samples[key].findings if each.reportable]
    assert re.match(r"Deletion or isodisomy of \S+ \(lacks the paternal alleles", finding.name)
    assert (finding.call.type, proposals(bench, key)) == ("loh", {region.chrom: ("", None)})
    assert iscn_of(bench, key).endswith("x? hmz")
    text = report_text(bench, key)
    assert "Abnormal" in text and not re.search("Both copies|umat|Maternal isodisomy", text)


@pytest.mark.parametrize(("copy", "region"), [(0, mb(15)), (1, mb(15, 50))])
def test_without_ratios_a_whole_autosome_or_a_heterodisomy_is_a_disomy(bench, copy, region):
    child = [parents()[0], parents()[2].with_alleles_of(parents()[copy], region)]
    key = take_family(bench, child, parents()[:2], parents()[2:], has_ratios=False)
    assert proposals(bench, key) == {"chr15": ("umat", None)} and iscn_of(bench, key).endswith("umat")
    assert "deletion would read" not in report_text(bench, key)


@pytest.mark.parametrize(
    ("change", "named", "other"),
    [
        ((mb(15, 22.7, 29), 1, 0, 1), "Prader-Willi syndrome", "Angelman syndrome"),
        ((mb(15, 22.7, 29), 0, 1, 1), "Angelman syndrome", "Prader-Willi syndrome"),
        ((mb(11, 0, 25), 0, 2, 0.25), "Beckwith-Wiedemann syndrome", "Silver-Russell syndrome"),
        ((mb(11, 0, 25), 2, 0, 0.25), "Silver-Russell syndrome", "Beckwith-Wiedemann syndrome"),
    ],
)
def test_the_parent_of_origin_tells_the_imprinting_disorder(bench, change, named, other):
    key = take_family(bench, mosaic(parents()[0], parents()[2], change), parents()[:2], parents()[2:])
    (finding,) = bench.samples[key].findings
    evidence = bench.cases.load(key).evidence(finding)
    text = " ".join([finding.name, *(each.name for each in evidence.syndromes), *evidence.cautions])
    assert named in text and other not in text and " or " not in text
    bench.details.change(key, "child", Details())
    assert not bench.samples[key].findings[0].call.parent_of_origin


@pytest.mark.parametrize(("copies", "is_named"), [((2, 1), True), ((1, 2), False)])
def test_only_a_maternal_gain_of_15q_is_named_its_syndrome(bench, copies, is_named):
    child = mosaic(parents()[0], parents()[2], (mb(15, 22.7, 29), *copies, 1))
    key = take_family(bench, child, parents()[:2], parents()[2:])
    (finding,) = bench.samples[key].findings
    assert (finding.reportable, "duplication syndrome" in finding.name) == (True, is_named)


def test_without_ratios_a_short_run_over_a_deletion_syndrome_is_shown_and_the_parents_prove_it(bench):
    sets = [gamete(seed, "Y" if seed == 3 else "X", markers=200_000) for seed in range(4)]
    father = sets[2].with_alleles_of(sets[0], mb(4, 100, 102.5))
    key = take_one(bench, sets[0], father.with_copies(mb(22, 18.9, 21.5), 0), has_ratios=False, family="F")
    assert [(each.call.chrom, each.group) for each in bench.samples[key].findings] == [
        ("chr4", "common"),
        ("chr22", "review"),
    ]
    take_one(bench, father, sets[3], name="father", has_ratios=False, family="F", relation="father")
    (finding,) = [each for each in bench.samples[key].findings if not each.group.is_settled]
    assert finding.reportable and re.match(r"Deletion or isodisomy of 22q.*paternal alleles.*DiGeorge", finding.name)


def test_a_change_within_a_disomy_has_no_parent_of_origin(bench):
    one, other = disomic("hetero")
    key = take_family(bench, [one.with_copies(mb(15, 22.7, 33), 0), other], parents()[:2], parents()[2:])
    found = bench.families.family_of(bench.samples[key]).proposals
    assert [(each.origin, call.parent_of_origin) for call, each in found.items() if call.type == "loss"] == [(None, "")]


def test_a_mole_has_both_sets_from_its_father(bench):
    key = take_family(bench, [parents()[2]] * 2, parents()[:2], parents()[2:])
    assert iscn_of(bench, key) == "arr (X,1-22)x2 hmz upat" and not alerts_of(bench.samples[key])


def test_a_mismatch_is_shown_to_the_analyst_and_is_in_no_report_or_export(bench, tmp_path):
    mother, _, father, _ = parents()
    child = [mother, father.with_copies(mb(1, 10, 20), 0)]
    key = take_family(bench, child, parents()[:2], [gamete(8), gamete(9, "Y")])
    sample = bench.samples[key]
    assert [alert.title for alert in alerts_of(sample)] == ["Identity problem"]
    assert "swap" in alerts_of(sample)[0].detail
    assert "do not fit" in bench.families.family_of(sample).problems[Relation.FATHER]
    assert [finding.call.type for finding in sample.findings] == ["loss"] and proposals(bench, key)["chr1"][0] == ""
    assert any("identity problem" in concern for concern in bench.signing.concerns(sample))
    bench.signing.sign_off(sample, "Analyst", "The father's sample is a mismatch.")
    bench.exports.write_folder([key], ["tsv", "vcf", "bed"], tmp_path)
    written = [path.read_text() for path in tmp_path.iterdir() if path.suffix in (".tsv", ".vcf", ".bed")]
    for text in (report_text(bench, key), *written):
        assert not re.search("identity|mismatch|not fit|father's sample", text, re.IGNORECASE)


@pytest.mark.parametrize("relation", [Relation.MOTHER, Relation.FATHER])
def test_a_sibling_is_no_parent_where_few_markers_are_heterozygous(bench, relation):
    sets = with_rare_alleles(parents())
    people = {Relation.MOTHER: sets[:2], Relation.FATHER: sets[2:]}
    child = [passed_on(*sets[:2], 1).with_copies(mb(1, 10, 20), 0), passed_on(*sets[2:], 2)]
    fathers = sets[2:] if relation is Relation.MOTHER else sets[:1:-1]
    people[relation] = [passed_on(*sets[:2], 3), passed_on(*fathers, 4)]
    key = take_family(bench, child, *people.values())
    descent = bench.samples[key].descent
    assert (descent.parents_with(Kinship.MISMATCH), descent.disomies) == ([relation], ())
    assert proposals(bench, key)["chr1"][0] == ""


def test_a_parent_fits_beside_two_disomies_and_many_runs(bench):
    mother, mothers_other, father, fathers_other = with_rare_alleles(parents())
    father = father.with_alleles_of(mother, *(mb(chrom, 20, 80) for chrom in range(1, 6)))
    child = [mother, father.with_alleles_of(mothers_other, mb(7), mb(15))]
    key = take_family(bench, child, [mother, mothers_other], [father, fathers_other])
    descent = bench.samples[key].descent
    assert len(descent.parents_with(Kinship.FITS)) == 2
    assert [call.chrom for call in descent.disomies] == ["chr7", "chr15"]


def test_a_dispermic_mole_is_not_put_down_to_a_swap(bench):
    key = take_family(bench, [passed_on(*parents()[2:], seed) for seed in (1, 2)], parents()[:2], parents()[2:])
    (problem,) = [alert.detail for alert in alerts_of(bench.samples[key]) if alert.title == "Identity problem"]
    assert "both sets may be the father's, as in a dispermic mole" in problem and "swap" not in problem
    assert "dispermic" not in report_text(bench, key)


def test_the_mothers_own_tissue_is_not_a_normal_fetus(bench):
    key = take_family(bench, parents()[:2], parents()[:2])
    rerun(bench, [key])
    sample = bench.samples[key]
    assert (sample.verdict, [flag.label for flag in sample.flags]) == ("review", ["same as a parent"])


def test_a_disomy_stays_until_the_links_change(bench):
    key = take_family(bench, disomic("hetero"), parents()[:2], parents()[2:])
    bench.removal.remove(bench.keys_of(["mother", "father"]))
    rerun(bench, [key])
    take_one(bench, *parents()[:2], name="stranger", family="G", relation="mother")
    assert bench.samples[key].verdict == "abnormal"
    bench.details.change(key, "child", Details())
    assert bench.samples[key].verdict == "normal"


def test_parents_of_the_wrong_sexes_leave_the_parent_in_doubt(bench):
    key = take_family(bench, disomic("hetero"), parents()[2:], parents()[:2])
    sample = bench.samples[key]
    assert (sample.verdict, iscn_of(bench, key)) == ("abnormal", "arr (15)x2 htz")
    assert sample.headline == "Uniparental heterodisomy of chromosome 15"
    assert "yet to be confirmed" in report_text(bench, key)
    assert [alert.title for alert in alerts_of(sample)] == ["Identity problem"] * 2


def test_the_real_trios_new_deletion_is_on_the_fathers_chromosome(bench, tmp_path):
    keys = take(bench, snp_arrays.penncnv_trio(), {}, str(shared("genomes/hg18")))
    child = bench.samples[keys[0]]
    bench.details.change(child.id, child.name, replace(child.details, mother="mother", father="father"))
    assert bench.samples[child.id].descent.parents_with(Kinship.FITS) == [Relation.MOTHER, Relation.FATHER]
    bench.exports.write_folder(keys[:1], ["tsv"], tmp_path)
    losses = [row for row in rows(tmp_path / "calls.tsv") if row["type"] != "loh"]
    assert [(row["proposed_inheritance"], row["parent_of_origin"]) for row in losses] == [
        ("dn", "paternal"),
        ("mat pat", ""),
        ("pat", ""),
        ("pat", ""),
    ]


@pytest.mark.parametrize(
    ("file", "people", "found"),
    [
        ("ngs-bits/UpdHunter_in1.vcf.gz", "CHILD FATHER MOTHER", []),
        ("ngs-bits/UpdHunter_in3.vcf.gz", "CHILD FATHER MOTHER", [("chr22", False, True)]),
        ("upd/test.vcf.gz", "TEST_PROBAND TEST_FATHER TEST_MOTHER", [("chr15", False, False)]),
    ],
)
def test_real_sequenced_trios(bench, tmp_path, file, people, found):
    """In the second file, X and its depth show that the column FATHER is a woman's, and MOTHER a man's."""
    take(bench, snp_arrays.real(file, build="hg19"), {})
    (tmp_path / "trio.ped").write_text(f"F {people} 0 2\n")
    bench.pedigrees.link(read_pedigree(tmp_path / "trio.ped"))
    (key,) = bench.keys_of(people.split()[:1])
    calls = bench.samples[key].descent.disomies
    assert [(call.chrom, call.disomy.is_maternal, call.disomy.is_parent_in_doubt) for call in calls] == found


@pytest.mark.parametrize("first", [23, 24, 25])
def test_a_deletion_near_a_chromosomes_end_is_no_heterodisomy_with_one_parent(bench, first):
    mother, _, father, _ = parents()
    child = [mother, father.with_copies(mb(15, first, 40), 0)]
    key = take_family(bench, child, None, parents()[2:], has_ratios=False)
    (finding,) = [each for each in bench.samples[key].findings if each.reportable]
    assert finding.name.startswith("Deletion or isodisomy")
