from tests.benchmarks import peers
from tests.benchmarks.peers import accuracy, speed, tumours
from tests.benchmarks.tables import run_sections

SECTIONS = (
    accuracy.coriell,
    accuracy.mosaics,
    accuracy.wavy,
    accuracy.crowded,
    accuracy.simulated,
    accuracy.large_arrays,
    tumours.tumours,
    tumours.missed_segments,
    accuracy.breakpoints,
    speed.cbs,
    speed.latency,
    speed.whole,
)

run_sections({section.__name__: section for section in SECTIONS}, peers.__doc__)
