"""Seeded walks over everything that the window offers. The `user` fixture fails them on any unexpected error.

For longer ones, set CGHDESK_WALK to a seed and a number of steps, as in 7,5000.
"""

import os
from dataclasses import replace

import pytest
from PySide6.QtGui import QDesktopServices

from cghdesk.model.embryos import embryo_class
from cghdesk.model.samples import Details
from cghdesk.storage.records import encode_sample
from cghdesk.workflow.importing.items import Refused
from cghdesk.workflow.laboratory import link
from cghdesk.workflow.laboratory.adding import OldCallFacts, add_files
from cghdesk.workflow.laboratory.signatures import SignaturePolicy, save_signature_policy
from tests.arrays import noise_profile, ratios_of
from tests.gui.driver import pump
from tests.gui.walker import Walker
from tests.laboratories import as_real
from tests.projects import AWKWARD, array, take, write_table
from tests.snp_arrays import gamete, genotypes_of, mb, mosaic, snp_array
from tests.storage.kept_files import FOLDER, copy_of, query

SEED, STEPS = map(int, os.environ.get("CGHDESK_WALK", "0,300").split(","))


class Invariants:
    """What must hold whenever the window is at rest."""

    def __init__(self, user):
        self.user = user
        self.seen = {}  # by the project's path and the sample's key: the sample, and how often it had been reopened
        self.reports = {}  # by the project's path, the sample's key and the revision

    def check(self):
        state = self.user.state
        bench = state.bench
        stored = dict(query(bench.path, "SELECT id, record FROM samples"))
        assert list(state.samples) == list(stored)
        for key, sample in state.samples.items():
            assert sample is bench.samples[key]
            if sample is not self.seen.get((bench.path, key), [None])[0]:
                assert encode_sample(sample) == stored[key]
                self.check_signature(bench, sample)
        for *key, checksum in query(bench.path, "SELECT sample, revision, crc FROM reports"):
            assert self.reports.setdefault((bench.path, *key), checksum) == checksum
        if state.samples:
            self.check_shown(state.samples[state.current_id])

    def check_signature(self, bench, sample):
        """Until it is reopened, a signed sample may only gain its second signature."""
        reopenings = sum(event.kind == "reopened" for event in bench.history(sample.id))
        earlier, earlier_reopenings = self.seen.get((bench.path, sample.id), (sample, reopenings))
        if earlier.signed and reopenings == earlier_reopenings:
            checked = replace(earlier.signed, check=earlier.signed.check or sample.signed.check)
            assert encode_sample(sample) == encode_sample(replace(earlier, signed=checked, revision=sample.revision))
        self.seen[bench.path, sample.id] = (sample, reopenings)

    def check_shown(self, sample):
        state = self.user.state
        banner = self.user.window.banner
        verdict = embryo_class(sample) if sample.is_embryo else sample.verdict
        assert state.sample_view.sample is sample
        assert (banner.name.text(), banner.verdict.text()) == (sample.name, verdict.label.upper())
        assert banner.outcome.text().split() == sample.headline.split()
        assert all(finding in sample.findings for finding in state.selection)
        assert all(stacked.sample is state.samples[stacked.sample.id] for stacked in state.stack)


@pytest.fixture
def start_walking(user, tmp_path, monkeypatch):
    # No test may reach a web site or a provider.
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    monkeypatch.setattr("cghdesk.gui.laboratory.download_dialog.download", lambda *_: None)

    def start(bench):
        (tmp_path / "out").mkdir()
        texts = {
            "lab.bed": "chr7\t1000\t70000000\tregion\n",
            "family.ped": "F2 case father mother 2 2\nF2 father 0 0 1 1\nF2 mother 0 0 2 1\n",
            "old calls.tsv": "sample\tchrom\tstart\tend\ttype\tbuild\nS1\tchr7\t60000000\t90000000\tgain\thg19\n",
        }
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        table = write_table(tmp_path / "new.tsv", {"new": array(seed=2, probes=5000)})
        files = [table, bench.path, copy_of("format-2.cghpanel", tmp_path), *(tmp_path / name for name in texts)]
        walker = Walker(user, SEED, files, tmp_path / "out")
        monkeypatch.setattr(link, "system_account", lambda: walker.account)
        save_signature_policy(SignaturePolicy(needs_check=True))
        add_files([bench.path], OldCallFacts())
        user.open(bench)
        return walker

    return start


def take_ratios(bench):
    take(bench, {AWKWARD: as_real(array(probes=5000)), "ratios": as_real(ratios_of(array(seed=1, probes=5000)))})
    take(bench, {"one chromosome": noise_profile(1, 200), "too few": noise_profile(1, 2)}, {}, "")


def take_alleles(bench):
    one, other, third, fourth = (gamete(seed, markers=20_000) for seed in range(4))
    child = snp_array(one, third.with_alleles_of(one, mb(15), mb(2, 100, 150)))
    family = {"proband": child, "mother": snp_array(one, other), "sibling": genotypes_of(child)}
    for key, relation in zip(take(bench, family, {}), family, strict=True):
        bench.details.change(key, relation, Details(family="F", relation=relation))
    take(bench, {"triploid": snp_array(one, other, fourth)}, {})
    tumour = snp_array(*mosaic(third, fourth, (mb(17), 2, 0, 0.6), (mb(7), 2, 1, 0.6)))
    take(bench, {"tumour": tumour}, {"preset": "tumour"})


def take_kept_project(bench):
    """It has signed and amended cases, a trio, a tumour and a cycle of embryos."""
    bench.close()
    bench.path.write_bytes((FOLDER / "format-2.cghdesk").read_bytes())


@pytest.mark.parametrize("take_samples", [take_ratios, take_alleles, take_kept_project])
def test_a_random_walk_raises_nothing_and_the_window_shows_what_is_stored(user, bench, start_walking, take_samples):
    bench.imports.take([Refused("unread", "unread.txt: it is empty.")])
    take_samples(bench)
    walker = start_walking(bench)
    invariants = Invariants(user)
    for number in range(STEPS):
        walker.step()
        pump()
        if number % 2:  # every other step comes while the workers are still busy
            user.settle()
            invariants.check()
    assert len(walker.uses) > 20


def enable(user, action):
    """Looks for samples and calls with which the entry can be used."""
    state = user.state
    unsigned = [key for key, sample in state.samples.items() if not sample.signed]
    for chosen in (*([key] for key in state.samples), unsigned[:2]):
        if action.isEnabled():
            return
        user.controller.choose(chosen[0], chosen)
        user.settle()
        for selection in (*((each,) for each in user.findings), user.findings[:2]):
            if not action.isEnabled():
                state.select(selection)


def test_every_entry_of_the_menus_can_be_used(user, bench, start_walking):
    take_kept_project(bench)
    walker = start_walking(bench)
    invariants = Invariants(user)
    earlier_events = len(user.state.bench.history())
    waiting = []  # some, such as Redo, need another before them
    for next_titles in walker.entries:
        if action := walker.entries.get(next_titles):
            waiting.append(next_titles)
            enable(user, action)
        while usable := [titles for titles in waiting if walker.entries[titles].isEnabled()]:
            titles = usable[-1]
            waiting.remove(titles)
            walker.account = titles[-1]  # so that the checker is not the analyst
            walker.use(titles, walker.entries[titles])
            user.settle()
            walker.finish_dialogs()
            invariants.check()
    assert waiting == []
    done = {event.kind for event in user.state.bench.history()[:-earlier_events]}
    assert done >= {"calls_edited", "signed_off", "checked", "reopened", "removed"}
