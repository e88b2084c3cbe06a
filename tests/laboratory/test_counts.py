"""Seen in so many of so many: who is counted, and what triage makes of it."""

import random
from dataclasses import replace

import numpy as np
import pytest

from cghdesk.engine.simulation import Planted, Target, simulate, simulated_design
from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.precedents import earlier_classes
from cghdesk.model.calls import Direction
from cghdesk.model.laboratory import is_same_change
from cghdesk.model.probes import Design, Probes
from cghdesk.model.regions import Region
from cghdesk.model.review import CLASSES
from cghdesk.model.triage import Ground, TriageRule
from cghdesk.workflow.importing.items import Imported
from cghdesk.workflow.laboratory.adding import OldCallFacts, add_files
from cghdesk.workflow.laboratory.finding import cases_called, erase_cases
from cghdesk.workflow.laboratory.triage_rule import save_rule
from cghdesk.workflow.workbench import Workbench
from tests.arrays import leukaemia, ratios_of, simulated
from tests.laboratories import admit, counts, earlier_run, loss, old_case, sign
from tests.projects import GAIN, LOSS, array, change
from tests.shared import shared

DESERT = Planted("chr13", 55_000_000, 55_500_000, 1)  # no gene, and no common variant
COMMON = Planted("chr8", 39_240_000, 39_380_000, 1)  # ADAM3A
CFTR = Planted("chr7", 117_150_000, 117_300_000, 1)
BP1_BP2 = Planted("chr15", 22_770_000, 23_200_000, 1)


def tiled(changes, seed=0):
    genome = find_genome("hg19")
    targets = [Target(each.chrom, each.start, each.end, 20) for each in (DESERT, COMMON, CFTR, BP1_BP2)]
    return simulate(simulated_design(genome, 12_000, targets=targets), genome, changes, seed=seed)


def history(region, carriers, people, classification=""):
    return [old_case(f"H{n}", *[loss(region, classification)] * (n < carriers)) for n in range(people)]


def test_last_weeks_pathogenic_deletion_is_seen_and_its_class_is_only_offered(lab, bench, tmp_path):
    with earlier_run(tmp_path / "week1.cghdesk") as old:
        key = admit(old, "a", array([LOSS], 1), identifier="26-1")
        admit(old, "b", array([], 2))
        finding = old.samples[key].findings[0]
        old.review.assess(key, finding, replace(finding.assessment, classification="pathogenic", comment="By FISH"))
    key = admit(bench, "c", array([LOSS], 3))
    assert counts(bench, key)["chr22"].text == "seen in 1 of 2; pathogenic once"
    (finding,) = bench.samples[key].findings
    (match,) = bench.earlier_cases.with_change(bench.samples[key], finding.call).listed
    assert (match.case.label, match.call.comment, match.case.project) == ("26-1", "By FISH", str(old.path))
    assert earlier_classes(finding.call, [match], CLASSES) == ["pathogenic"]
    assert earlier_classes(replace(finding.call, copy_number=0), [match], CLASSES) == []
    assert finding.assessment.classification == ""


def test_the_denominator_is_those_who_could_have_shown_it(lab, bench, tmp_path):
    with earlier_run(tmp_path / "earlier.cghdesk") as old:
        admit(old, "same design", tiled([], 1))
        admit(old, "no probes there", array([], 2, 4000))
        admit(old, "another build", simulated([], 3, 12_000, "hg38"), genome="hg38")
        admit(old, "a tumour", tiled([DESERT], 4), {"preset": "tumour"})
        failed = admit(old, "failed QC", tiled([DESERT], 5), {"qc.dlrs_review": 0.01, "qc.dlrs_fail": 0.02})
        assert old.samples[failed].verdict == "no_result"
    count = counts(bench, admit(bench, "new", tiled([DESERT])))["chr13"]
    assert (count.seen, count.cases, len(lab.cases())) == (0, 1, 5)


def test_a_noisy_array_could_not_have_shown_a_faint_change_and_a_female_no_change_of_y(lab, bench, tmp_path):
    faint = Planted("chr5", 20_000_000, 50_000_000, 3, cells=0.3)
    of_y = Planted("chrY", 14_000_000, 23_000_000, 0)
    male = {"sample.reference_sex": "male"}
    with earlier_run(tmp_path / "earlier.cghdesk") as old:
        admit(old, "quiet male", array([], 1, sex="male", reference_sex="male", noise=0.1), male)
        noisy = admit(old, "noisy female", array([], 2, noise=0.6), {"qc.dlrs_fail": 1})
        assert old.samples[noisy].verdict == "review"
    new = array([faint, of_y, GAIN], sex="male", reference_sex="male", noise=0.1)
    found = counts(bench, admit(bench, "new", new, male))
    assert {chrom: count.cases for chrom, count in found.items()} == {"chr5": 1, "chr7": 2, "chrY": 1}


def test_repeats_of_one_person_count_once_and_never_for_that_person(lab, bench, tmp_path):
    with earlier_run(tmp_path / "first.cghdesk") as old:
        admit(old, "by identifier", array([LOSS], 1), identifier="26-1 a")
        admit(old, "no identifier", array([LOSS], 2), identifier="unknown")
    with earlier_run(tmp_path / "second.cghdesk") as old:
        admit(old, "repeated", array([LOSS], 3, 20_000), identifier="26-1A", patient_id="P7")
        admit(old, "new sample", array([LOSS], 4), identifier="26-9", patient_id="p7")
        admit(old, "the same array", array([LOSS], 2))
        admit(old, "somebody else", array([], 5), identifier="unknown")
    stranger = counts(bench, admit(bench, "stranger", array([LOSS], 6)))["chr22"]
    key = admit(bench, "P7 again", array([LOSS], 7), identifier="26-9")
    own = counts(bench, key)["chr22"]
    assert [(each.seen, each.cases) for each in (stranger, own)] == [(2, 3), (1, 2)]
    matches = bench.earlier_cases.with_change(bench.samples[key], bench.samples[key].findings[0].call)
    assert sorted(match.is_same_person for match in matches.listed) == [False, True, True, True]


def test_signing_adds_a_case_and_amending_replaces_it(lab, bench):
    signed = admit(bench, "signed", array(seed=1))
    other = admit(bench, "other", array(seed=2))
    bench.review.classify(signed, bench.samples[signed].findings[:1], "uncertain")
    sign(bench, signed)
    lab.synchronise()
    assert counts(bench, signed)["chr7"].text == "seen in 0 of 0"
    bench.signing.reopen(signed, "Parents tested")
    bench.review.classify(signed, bench.samples[signed].findings[:1], "benign")
    bench.review.reject(signed, bench.samples[signed].findings[1:])
    lab.synchronise()
    assert (counts(bench, other)["chr7"].classes, lab.cases()[0].stage) == ({"uncertain": 1}, "reopened")
    sign(bench, signed)
    lab.synchronise()
    found = counts(bench, other)
    assert (found["chr7"].text, found["chr22"].text) == ("seen in 1 of 1; benign once", "seen in 0 of 1; rejected once")
    assert [case.stage for case in lab.cases()] == ["authorised"]


def test_an_older_copy_of_a_project_does_not_undo_a_signature(lab, bench, tmp_path):
    key = admit(bench, "a", array([LOSS]))
    bench.save_copy(tmp_path / "copy.cghdesk")
    bench.review.classify(key, bench.samples[key].findings, "pathogenic")
    sign(bench, key)
    with Workbench.open(tmp_path / "copy.cghdesk") as copy:
        for classification in CLASSES:  # so that it has the higher revision
            copy.review.classify(key, copy.samples[key].findings, classification)
    additions = add_files([tmp_path / "copy.cghdesk"], OldCallFacts())
    assert "later state" in additions.text
    assert [(case.stage, case.calls[0].classification) for case in lab.cases()] == [("authorised", "pathogenic")]


def test_a_fetus_under_its_mothers_number_is_another_person(lab, bench, tmp_path):
    with earlier_run(tmp_path / "earlier.cghdesk") as old:
        admit(old, "mother", array([LOSS], 1), patient_id="H77")
        admit(old, "fetus", array([LOSS], 2), patient_id="H77", specimen="Amniotic fluid")
    assert counts(bench, admit(bench, "new", array([LOSS], 3)))["chr22"].seen == 2


def test_simulated_cases_never_go_in(lab, bench):
    (key,) = bench.imports.take([Imported("demo", array(), {}, "hg19")]).added
    sign(bench, key)
    assert add_files([bench.path], OldCallFacts()).text == "Added 0 cases; left out 1 simulated."
    assert lab.cases() == []


def test_no_name_or_birth_date_goes_in_and_an_erased_case_leaves_nothing(lab, bench):
    person = {"patient_name": "Zoë de Quillfeather", "birth_date": "31/01/2019", "family": "Quillfeather"}
    key = admit(bench, "QUILLFEATHER_blood", array([LOSS]), identifier="26-4711", indication="Zoë is late", **person)
    finding = bench.samples[key].findings[0]
    comment = "Zoë (born 2019-01-31): de novo, see Mrs Quillfeather's letter"
    bench.review.assess(key, finding, replace(finding.assessment, comment=comment))
    sign(bench, key)
    (waiting,) = lab.link.outbox.cases()
    lab.synchronise()
    assert lab.cases()[0].calls[0].comment == "*** (born ***): de novo, see Mrs ***'s letter"
    assert not [word for word in ("zoë", "quillfeather", "2019") if word in lab.text().casefold().replace(".2019", "")]
    erase_cases(cases_called("26-4711"))
    lab.link.outbox.put_case(*waiting[1:])  # as from a workstation that was away
    lab.synchronise()
    assert (lab.cases(), lab.rows("SELECT * FROM tallies")) == ([], [])
    assert "26-4711" not in lab.text() and "de novo" not in lab.text()
    assert add_files([bench.path], OldCallFacts()).new == 1


def test_exports_that_each_drop_a_few_probes_are_one_design_but_a_tiled_one_is_another(lab, tmp_path):
    def thinned(seed):
        probes = ratios_of(array([], seed))
        rows = np.flatnonzero(np.random.default_rng(seed).random(len(probes.design)) > 0.02)
        kept = probes.design.take(rows)
        design = Design(kept.chromosomes, kept.offsets, kept.start, kept.end, probes.design.name[rows])
        return Probes(design, probes.source, log2=probes.log2[rows])

    with earlier_run(tmp_path / "run.cghdesk") as old:
        for seed, probes in enumerate([thinned(1), thinned(2), thinned(3), tiled([])]):
            admit(old, str(seed), probes)
    assert lab.rows("SELECT count(*) FROM designs") == [(2,)]


def test_counts_are_those_of_a_plain_count_after_any_changes(lab, bench):
    key = admit(bench, "asked", array([LOSS]))
    call = bench.samples[key].findings[0].call
    chance = random.Random(0)
    stored = {}
    for _ in range(40):
        name = f"case {chance.randrange(15)}"
        if name in stored and chance.random() < 0.25:
            erase_cases([stored.pop(name)])
        else:
            # The last three are on the very edge of being the same change, or just past it.
            size = call.size
            edges = [
                (0, size),
                (size // 9, size),
                (3 * size, 4 * size),
                (-size, size),
                (-size - 1, size),
                (0, 2 * size + 1),
            ]
            first, last = chance.choice(edges[:3] if name < "case 3" else edges)
            region = Region(call.chrom, max(call.start + first, 0), call.start + last)
            person = {"identifier": f"S{chance.randrange(4)}"} if name < "case 3" else {}
            stored[name] = replace(old_case(name, *[loss(region)] * chance.randrange(3)), **person)
            lab.add(stored[name])
        carriers = {
            case.identifier for case in stored.values() if any(is_same_change(call, each) for each in case.calls)
        }
        count = counts(bench, key)["chr22"]
        assert (count.seen, count.cases) == (len(carriers), len({case.identifier for case in stored.values()}))
    lab.assert_tallies_hold()


@pytest.mark.parametrize(
    ("region", "carriers", "people", "classification", "ground"),
    [
        (DESERT, 12, 200, "", Ground.LAB_COMMON),
        (DESERT, 12, 200, "rejected", Ground.LAB_COMMON),
        (DESERT, 4, 5, "", Ground.RARE),  # a family
        (DESERT, 12, 1000, "", Ground.RARE),  # not surely over 1%
        (DESERT, 12, 200, "uncertain", Ground.RARE),
        (DESERT, 50, 200, "likely pathogenic", Ground.EARLIER_HARMFUL),
        (replace(DESERT, end=56_500_000), 50, 200, "", Ground.LARGE),
        (CFTR, 50, 200, "benign", Ground.DISEASE_GENE),
        (BP1_BP2, 50, 200, "", Ground.LOW_PENETRANCE),
        (LOSS, 50, 200, "benign", Ground.SYNDROME),
        (COMMON, 50, 200, "", Ground.COMMON),
        (COMMON, 1, 200, "pathogenic", Ground.EARLIER_HARMFUL),
    ],
)
def test_frequency_folds_only_what_nothing_speaks_against(lab, bench, region, carriers, people, classification, ground):
    lab.add(*history(region, carriers, people, classification))
    key = admit(bench, "new", tiled([region]))
    counts(bench, key)
    (finding,) = bench.samples[key].findings
    assert finding.triage.ground is ground
    assert (bench.samples[key].verdict == "normal") == (ground in (Ground.LAB_COMMON, Ground.COMMON))


@pytest.mark.parametrize("copies", [0, 6])
def test_carriers_of_one_copy_fold_no_deeper_change(lab, bench, copies):
    def carriers(first, of_copies):
        call = replace(loss(DESERT, "benign", copies=of_copies), direction=Direction.GAIN if copies else Direction.LOSS)
        return [old_case(f"H{number}", call) for number in range(first, first + 30)]

    lab.add(*carriers(0, 3 if copies else 1))
    key = admit(bench, "new", tiled([replace(DESERT, copies=copies)]))
    assert (counts(bench, key)["chr13"].seen, bench.samples[key].verdict) == (30, "review")
    lab.add(*carriers(30, copies))
    assert (counts(bench, key)["chr13"].as_extreme, bench.samples[key].verdict) == (30, "normal")


def test_a_later_signature_holds_in_a_project_that_was_restored_from_a_backup(lab, tmp_path, monkeypatch):
    path = tmp_path / "run.cghdesk"
    with Workbench.create(path) as bench:
        key = admit(bench, "a", array([LOSS]))
    backup = path.read_bytes()
    for day, classes in enumerate([CLASSES, ["pathogenic"]], 1):
        monkeypatch.setattr("cghdesk.workflow.review.signing.now", lambda day=day: f"2026-01-0{day}T10:00:00+00:00")
        path.write_bytes(backup)
        with Workbench.open(path) as bench:
            for classification in classes:
                bench.review.classify(key, bench.samples[key].findings, classification)
            sign(bench, key)
        lab.synchronise()
    assert lab.cases()[0].calls[0].classification == "pathogenic"


def test_a_linked_parents_name_and_a_birth_date_in_another_form_stay_out(lab, bench):
    admit(bench, "m", array([], 1), identifier="26-2", patient_name="Greta Quill", birth_date="1985-06-07")
    key = admit(bench, "c", array([LOSS]), mother="26-2", birth_date="04/03/15")
    finding = bench.samples[key].findings[0]
    comment = "Born 2015-03-04 to Greta Quill, 7.6.85. FISH on 2026-02-01"
    bench.review.assess(key, finding, replace(finding.assessment, comment=comment))
    sign(bench, key)
    lab.synchronise()
    assert lab.cases()[0].calls[0].comment == "Born *** to *** ***, ***. FISH on 2026-02-01"


def test_one_pathogenic_case_unfolds_a_frequent_change_and_that_outlasts_a_new_run_while_away(lab, bench):
    lab.add(*history(DESERT, 30, 200))
    key = admit(bench, "new", tiled([DESERT]))
    counts(bench, key)
    assert bench.samples[key].verdict == "normal"
    lab.add(old_case("later", loss(DESERT, "pathogenic")))
    bench.earlier_cases.count([key])
    assert "Triage Again" in bench.earlier_cases.notices_on([key])[0]
    counts(bench, key)
    with lab.away():
        change(bench, [key], {"calling.min_probes": 4})
        assert counts(bench, key) == {}
    assert bench.samples[key].verdict == "review"


def test_a_warning_stays_where_the_project_is_opened_without_that_laboratory(lab, bench, tmp_path, monkeypatch):
    lab.add(old_case("earlier", loss(COMMON, "pathogenic")))
    key = admit(bench, "new", tiled([COMMON]))
    counts(bench, key)
    monkeypatch.setenv("CGHDESK_HOME", str(tmp_path / "a laptop"))
    assert (counts(bench, key)["chr8"].cases, bench.samples[key].verdict) == (0, "review")


def test_a_text_of_any_length_or_letters_holds_up_nothing(lab, bench):
    identifier = "".join(random.Random(0).choices("abcdefghij0123456789李", k=20_000)) + "\0"
    sign(bench, admit(bench, "a", array([]), identifier=identifier))
    assert (lab.synchronise().waiting, len(cases_called(identifier))) == (0, 1)


def test_the_laboratory_can_switch_its_own_folding_off(lab, bench):
    lab.add(*history(DESERT, 30, 200))
    save_rule(TriageRule(fold_by_laboratory=False))
    key = admit(bench, "new", tiled([DESERT]))
    assert (counts(bench, key)["chr13"].seen, bench.samples[key].verdict) == (30, "review")


def test_the_track_has_other_peoples_calls_by_class(lab, bench):
    lab.add(*history(LOSS, 2, 3, "pathogenic"), old_case("B", replace(loss(LOSS, "benign"), direction=Direction.GAIN)))
    key = admit(bench, "new", array([LOSS]))
    sign(bench, key)
    lab.synchronise()
    calls = bench.earlier_cases.on_chromosome(bench.samples[key], "chr22")
    assert sorted(zip(calls.classes, calls.directions, calls.people, strict=True)) == [
        ("benign", "gain", 1),
        ("pathogenic", "loss", 2),
    ]


def test_a_case_follows_its_project_when_that_is_moved(lab, tmp_path):
    with Workbench.new_draft() as draft:
        sign(draft, admit(draft, "a", array([])))
        lab.synchronise()
        draft.save_as(tmp_path / "named.cghdesk")
        draft.earlier_cases.follow_move()
        draft.save_as(tmp_path / "a copy.cghdesk")
        draft.earlier_cases.follow_move()
    assert lab.cases()[0].project == str(tmp_path / "named.cghdesk")


def test_real_leukaemias_count_among_tumours_and_are_never_folded_for_it(lab, bench, tmp_path):
    """Cases 1 and 2 both have four copies of chromosome 21."""
    how = ({"preset": "tumour", "sample.reference_sex": "auto"}, str(shared("genomes/hg18")))
    with earlier_run(tmp_path / "earlier.cghdesk") as old:
        admit(old, "case 1", leukaemia(1), *how)
    (earlier,) = lab.cases()
    lab.add(*(old_case(f"H{number}", *earlier.calls, build="hg18", kind=earlier.kind) for number in range(30)))
    key = admit(bench, "case 2", leukaemia(2), *how)
    before = [finding.triage for finding in bench.samples[key].findings]
    assert counts(bench, key)["chr21"].text == "seen in 31 of 31"
    assert [finding.triage for finding in bench.samples[key].findings] == before
