"""Simulated people on SNP arrays, in a project."""

from cghdesk.model.samples import Details
from tests.laboratories import as_real
from tests.projects import take
from tests.reports import words_of
from tests.snp_arrays import gamete, snp_array


def parents():
    """The mother's two sets, and the father's. Their child has the first of each."""
    return gamete(0), gamete(1), gamete(2), gamete(3, "Y")


def take_one(bench, *sets, name="child", settings=None, seed=0, **details):
    (key,) = take(bench, {name: as_real(snp_array(*sets, seed=seed))}, settings or {})
    bench.signing.set_details(key, name, Details(**details))
    return key


def take_family(bench, child, mother=None, father=None):
    """Each is a list of sets. It gives the child's key."""
    key = take_one(bench, *child, family="F", relation="proband")
    for seed, (relation, sets) in enumerate({"mother": mother, "father": father}.items(), 1):
        if sets:
            take_one(bench, *sets, name=relation, seed=seed, family="F", relation=relation)
    return key


def iscn_of(bench, key):
    return bench.cases.load(key).case.iscn


def report_text(bench, key):
    return " ".join(words_of(bench.reports.load(key).report))
