"""Works on a project without end, and prints each change once it is finished. test_kill.py kills it."""

import sys
from itertools import count
from pathlib import Path

from cghdesk.model.review import Assessment
from cghdesk.storage.store import Project
from cghdesk.workflow import review
from cghdesk.workflow.analysis import Analyser
from tests.projects import array, take


def main(folder):
    project = Project.open(folder / "lab.cghdesk")
    analyser, reviewer = Analyser(project), review.Reviewer(project)

    def finished(*words):
        print(*words, flush=True)

    for number in count(len(project.samples) + 1):
        (key,) = take(project, {f"s{number}": array(seed=number, probes=6000)})
        finished("imported", key)
        analyser.run([(key, project.samples[key].settings | {"calling.min_probes": 4})])
        finished("analysed", key)
        reviewer.apply(key, review.assess(project.samples[key].findings[0], Assessment(comment="seen")))
        finished("edited", key)
        project._database.copy_to(folder / "copy.cghdesk")
        finished("saved", key)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
