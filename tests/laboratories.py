"""Laboratories, and simulated cases that they take for real ones."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cghdesk.model.calls import Direction
from cghdesk.model.history import in_utc
from cghdesk.model.laboratory import LabCall, LabCase, Sight
from cghdesk.model.presets import SampleKind
from cghdesk.model.samples import Details
from cghdesk.workflow import startup
from cghdesk.workflow.importing.items import Imported
from cghdesk.workflow.laboratory.adding import OldCallFacts, add_files
from cghdesk.workflow.laboratory.exchange import join_laboratory, synchronise
from cghdesk.workflow.laboratory.link import current_laboratory, parse_address
from cghdesk.workflow.workbench import Workbench


class Lab:
    def __init__(self, address, server=None):
        self.address = address
        self.server = server
        join_laboratory(parse_address(address))
        self.link = current_laboratory()

    def synchronise(self):
        return synchronise(current_laboratory())

    def add(self, *cases):
        return self.link.write(lambda connection: startup.lab_writing.add_cases(connection, cases, {}))

    def cases(self):
        searching = startup.lab_searching
        return self.link.read(lambda connection: searching.whole(connection, searching.all_keys(connection)), [])

    def rows(self, query):
        return self.link.read(lambda connection: [tuple(row) for row in connection.exec_driver_sql(query)], [])

    def text(self):
        """All that it holds. Of a file, that includes what has been deleted and not cleared."""
        if not self.server:
            return Path(self.address).read_bytes().decode(errors="ignore")
        return str([self.rows(f"SELECT * FROM {table}") for table in ("cases", "calls", "erasures", "settings")])

    def assert_tallies_hold(self):
        columns = 'build, kind, chrom, start, "end", direction, classification, is_extreme, counted_sight'
        counted = Counter(self.rows(f"SELECT {columns} FROM calls WHERE counted_sight IS NOT NULL"))
        assert {row[:-1]: row[-1] for row in self.rows(f"SELECT {columns}, people FROM tallies")} == counted

    @contextmanager
    def away(self):
        """The server is down, or the drive with the file is not there."""
        if self.server:
            with self.server.stopped():
                yield
        else:
            elsewhere = Path(self.address).rename(f"{self.address}.away")
            yield
            elsewhere.rename(self.address)

    def close(self):
        self.link.database.close()


def as_real(probes):
    return replace(probes, source=replace(probes.source, flags=()))


def admit(bench, name, probes, settings=None, genome="hg19", **details):
    """Imports and analyses an array without its mark of simulation, and gives its key."""
    settings = {"sample.reference_sex": "female"} | (settings or {})
    (key,) = bench.imports.take([Imported(name, as_real(probes), settings, genome, Details(**details))]).added
    return key


def sign(bench, key, analyst="Analyst"):
    bench.signing.sign_off(bench.samples[key], analyst, "Seen")


def counts(bench, key):
    """By chromosome."""
    bench.earlier_cases.consult([key])
    sample = bench.samples[key]
    known = bench.earlier_cases.counts_of(sample)
    return {finding.call.chrom: known[finding.call] for finding in sample.findings if finding.call in known}


@contextmanager
def earlier_run(path):
    """A project that goes into the laboratory when the block ends."""
    with Workbench.create(path) as bench:
        yield bench
    assert not add_files([path], OldCallFacts()).failures


def loss(region, classification="", **more):
    return LabCall(
        region.chrom, region.start, region.end, direction=Direction.LOSS, classification=classification, **more
    )


def old_case(identifier, *calls, **more):
    fields = {"key": identifier, "build": "hg19", "kind": SampleKind.CONSTITUTIONAL, "identifier": identifier}
    return LabCase(**fields | {"recorded_at": in_utc(), "sight": Sight(), "calls": calls} | more)
