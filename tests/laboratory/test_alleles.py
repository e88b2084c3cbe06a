"""Copy-neutral findings in the laboratory's database, which never learns a genotype."""

from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import select

from cghdesk.model.calls import Direction
from cghdesk.model.laboratory import LabCall
from cghdesk.model.probes import Alleles
from cghdesk.storage.laboratory import tables
from cghdesk.workflow.laboratory.link import current_laboratory
from tests.laboratories import admit, counts, earlier_run, old_case
from tests.laboratory.test_old_calls import read
from tests.projects import array
from tests.snp_arrays import gamete, genotypes_of, mb, mosaic, snp_array
from tests.workflow.alleles.people import parents, take_family


def with_run(seed, *changes):
    one, other = mosaic(gamete(2 * seed), gamete(2 * seed + 1), *changes)
    return snp_array(one, other.with_alleles_of(one, mb(4, 100, 120)), seed=seed)


def test_a_run_is_counted_among_those_who_have_alleles_and_a_loss_among_those_who_have_ratios(lab, bench, tmp_path):
    with earlier_run(tmp_path / "earlier.cghdesk") as earlier:
        admit(earlier, "snp array", with_run(1))
        admit(earlier, "genotypes", genotypes_of(snp_array(gamete(6), gamete(7))))
        admit(earlier, "genotypes with the run", genotypes_of(with_run(4)))
        admit(earlier, "two colours", array([]))
    found = counts(bench, admit(bench, "new", with_run(0, (mb(1, 10, 30), 0, 1, 1))))
    assert {chrom: (count.seen, count.cases) for chrom, count in found.items()} == {"chr1": (0, 2), "chr4": (2, 3)}


def test_a_disomy_of_the_other_parent_is_no_precedent(lab, bench):
    for code, name in {"umat": "pathogenic", "upat": "likely pathogenic", "": "uncertain"}.items():
        facts = {"direction": Direction.NEUTRAL, "copies": 2, "classification": name, "inheritance": code}
        lab.add(old_case(name, LabCall("chr15", 20_000_000, 102_000_000, **facts)))
    mother, _, father, _ = parents()
    key = take_family(bench, [mother.with_alleles_of(father, mb(15)), father], parents()[:2], parents()[2:])
    assert counts(bench, key)["chr15"].classes == {"likely pathogenic": 1, "uncertain": 1}
    matches = bench.earlier_cases.with_change(bench.samples[key], bench.samples[key].findings[0].call)
    assert [match.call.inheritance for match in matches.listed] == ["upat", ""]


@pytest.mark.parametrize("has_ratios", [False, True])
def test_the_places_of_a_persons_variants_are_not_stored(lab, tmp_path, has_ratios):
    probes = with_run(0)
    rows = np.flatnonzero(probes.alleles.share > 0.25)
    design = replace(
        probes.design,
        **vars(probes.design.take(rows)),
        name=probes.design.name[rows],
        row=None,
        column=None,
        probe_gc=None,
    )
    log2 = probes.log2[rows] if has_ratios else None
    with earlier_run(tmp_path / "earlier.cghdesk") as earlier:
        admit(
            earlier,
            "exome",
            replace(probes, design=design, log2=log2, alleles=Alleles(share=probes.alleles.share[rows])),
        )

    def stored(table):
        return current_laboratory().read(lambda connection: connection.execute(select(table)).all(), None)

    assert (stored(tables.design_probes), [call.direction for call in stored(tables.calls)]) == ([], ["neutral"])


@pytest.mark.parametrize("format", ["tsv", "vcf", "vcf-del-dup", "bed"])
@pytest.mark.parametrize("has_ratios", [False, True])
def test_a_run_in_our_own_export_is_not_read_back_as_a_loss_or_gain(bench, tmp_path, format, has_ratios):
    probes = with_run(0, (mb(11, 0, 30), 2, 0, 0.3), (mb(1, 10, 30), 0, 1, 1))
    bench.exports.write_folder(
        [admit(bench, "S1", probes if has_ratios else genotypes_of(probes))], [format], tmp_path / "out"
    )
    (path,) = (each for each in (tmp_path / "out").rglob("*.*") if each.stem in ("calls", "S1"))
    assert [call[0] for call in read(path, None, build="").get("S1", [])] == ["chr1"] * has_ratios
