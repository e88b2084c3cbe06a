"""Works on a project without end, and prints each change once it is finished. test_kill.py kills it."""

import sys
from itertools import count
from pathlib import Path

from cghdesk.model.review import Assessment
from cghdesk.workflow.workbench import Workbench
from tests.projects import array, change, take


def main(folder):
    bench = Workbench.open(folder / "lab.cghdesk")

    def finished(*words):
        print(*words, flush=True)

    for number in count(len(bench.samples) + 1):
        (key,) = take(bench, {f"s{number}": array(seed=number, probes=6000)})
        finished("imported", key)
        change(bench, [key], {"calling.min_probes": 4})
        finished("analysed", key)
        bench.review.assess(key, bench.samples[key].findings[0], Assessment(comment="seen"))
        finished("edited", key)
        bench.save_copy(folder / "copies" / "copy.cghdesk")
        finished("saved", key)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
