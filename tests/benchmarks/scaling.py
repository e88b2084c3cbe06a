"""How every method's time and memory grow, on simulated arrays: `python -m tests.benchmarks.scaling [SECTION...]`."""

import time
import tracemalloc
from dataclasses import dataclass
from functools import cache

from cghdesk.engine.correction.panel import LEAST_MEMBERS, build_panel
from cghdesk.engine.methods import SECTIONS
from cghdesk.engine.pipeline import Pipeline
from cghdesk.engine.settings import Settings
from cghdesk.engine.warming import warm
from cghdesk.genome.catalogue import find_genome
from tests.benchmarks.planting import typical_array
from tests.benchmarks.tables import run_sections

SIZES = (100_000, 1_000_000, 4_000_000)
CHOICES = {
    "spatial": ("median", "lowess"),
    **{name: tuple(section.choices) for name, section in SECTIONS.items() if section.choices},
}
_array = cache(typical_array)


@cache
def _panel(probes):
    settings = Settings.of({})
    genome = find_genome("hg38")
    arrays = (typical_array(probes, seed) for seed in range(1, LEAST_MEMBERS + 1))
    members = [Pipeline(array, genome).member(str(number), settings) for number, array in enumerate(arrays)]
    return build_panel(members, genome.name, settings.upstream)


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_bytes: int  # of numpy's memory


def _measure(probes, stored):
    array = _array(probes)
    genome = find_genome("hg38")
    settings = Settings.of(stored)
    panel = _panel(probes) if stored.get("recurrent.method", "none") != "none" else None
    tracemalloc.start()
    Pipeline(array, genome).run(settings, panel)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    start = time.process_time()
    Pipeline(array, genome).run(settings, panel)
    return Cost(time.process_time() - start, peak)


def _section(name):
    def rows():
        """the whole analysis with one method changed, at 100k, 1M and 4M probes"""
        warm()
        yield "Method", "CPU µs a probe", "Bytes a probe"
        for method in CHOICES[name]:
            costs = {probes: _measure(probes, {f"{name}.method": method}) for probes in SIZES}
            yield (
                method,
                ", ".join(f"{1e6 * cost.cpu_seconds / probes:.1f}" for probes, cost in costs.items()),
                ", ".join(f"{cost.peak_bytes / probes:.0f}" for probes, cost in costs.items()),
            )

    return rows


if __name__ == "__main__":
    run_sections({name: _section(name) for name in CHOICES}, __doc__)
