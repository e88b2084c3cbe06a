from tests.benchmarks import peers
from tests.benchmarks.peers import accuracy, speed
from tests.benchmarks.tables import run_sections

SECTIONS = (
    accuracy.coriell,
    accuracy.wavy,
    accuracy.mosaics,
    accuracy.normals,
    accuracy.tumours,
    accuracy.breakpoints,
    accuracy.sensitivity,
    speed.cbs,
    speed.latency,
    speed.whole,
)

run_sections({section.__name__: section for section in SECTIONS}, peers.__doc__)
