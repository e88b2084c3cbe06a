"""Simulated people on SNP arrays, in a project."""

from dataclasses import replace

import numpy as np

from cghdesk.model.samples import Details
from tests.laboratories import as_real
from tests.projects import take
from tests.reports import words_of
from tests.snp_arrays import gamete, genotypes_of, hg19, mb, snp_array


def parents():
    """The mother's two sets, and the father's. Their child has the first of each."""
    return gamete(0), gamete(1), gamete(2), gamete(3, "Y")


def passed_on(one, other, seed):
    """A set from a parent's two, whose autosomes have crossed over once each. X or Y is that of the first."""
    random = np.random.default_rng(seed)
    cuts = {chrom: random.uniform(0, hg19().lengths[f"chr{chrom}"] / 1e6) for chrom in range(1, 23)}
    ends = [mb(chrom, cut) if random.random() < 0.5 else mb(chrom, 0, cut) for chrom, cut in cuts.items()]
    return one.with_alleles_of(other, *ends)


def with_rare_alleles(sets):
    """As on a design of which most markers are alike in nearly everyone, so that a tenth are heterozygous."""
    draws = np.random.default_rng(0).random(len(sets[0].has_b))
    return [replace(each, has_b=np.where(draws < 0.7, draws < 0.35, each.has_b)) for each in sets]


def take_one(bench, *sets, name="child", settings=None, seed=0, has_ratios=True, **details):
    probes = snp_array(*sets, seed=seed)
    (key,) = take(bench, {name: as_real(probes if has_ratios else genotypes_of(probes))}, settings or {})
    bench.details.change(key, name, Details(**details))
    return key


def take_family(bench, child, mother=None, father=None, has_ratios=True):
    """Each is a list of sets. It gives the child's key."""
    key = take_one(bench, *child, has_ratios=has_ratios, family="F", relation="proband")
    for seed, (relation, sets) in enumerate({"mother": mother, "father": father}.items(), 1):
        if sets:
            take_one(bench, *sets, name=relation, seed=seed, family="F", relation=relation)
    return key


def iscn_of(bench, key):
    return bench.cases.load(key).case.iscn


def report_text(bench, key):
    return " ".join(words_of(bench.reports.load(key).report))
