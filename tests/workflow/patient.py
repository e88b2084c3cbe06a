from tests.projects import FEMALE, array, change, reported, take


class Patient:
    """One sample on a workbench."""

    def __init__(self, bench, probes=None, settings=FEMALE):
        self.workbench = bench
        (self.key,) = take(bench, {"a": probes or array()}, settings)

    @property
    def sample(self):
        return self.workbench.samples[self.key]

    @property
    def findings(self):
        return self.sample.findings

    @property
    def case(self):
        return self.workbench.cases.case(self.sample)

    def do(self, step, *arguments, **options):
        getattr(self.workbench.review, step)(self.key, *arguments, **options)
        return reported(self.workbench, self.key)

    def rerun(self, changes):
        change(self.workbench, [self.key], changes)
        return reported(self.workbench, self.key)
