"""A workstation that adds and amends cases until it is killed: python -m tests.laboratory.busy ADDRESS NUMBER

It prints a case's key and revision once that is in its outbox. All workstations also amend two cases in common.
"""

import sys
from itertools import count

from cghdesk.model.history import in_utc
from cghdesk.model.laboratory import Stage
from cghdesk.model.regions import Region
from cghdesk.workflow.laboratory.exchange import synchronise
from cghdesk.workflow.laboratory.link import using_laboratory
from tests.laboratories import loss, old_case

CALLS = 30


def version(key, revision):
    """Each revision has calls of its own, so that a mixture of two would show."""
    calls = [loss(Region("chr1", 10**6 * number, 10**6 * number + 500_000 + revision)) for number in range(CALLS)]
    signed_at = in_utc(f"2026-01-01T00:00:00.{revision:06}+00:00")
    facts = {"sample": key, "revision": revision, "signed_at": signed_at, "stage": Stage.AUTHORISED}
    return old_case(key, *calls, patient_id=f"P{key[-1]}", **facts)


if __name__ == "__main__":
    address, number = sys.argv[1:]
    with using_laboratory(address) as laboratory:
        for step in count(1):
            for key in (f"own {number} {step // 2}", f"shared {step % 2}"):
                revision = 100 * step + int(number)
                laboratory.outbox.put_case(version(key, revision), {})
                print(key, revision, sep="\t", flush=True)
            status = synchronise(laboratory)
            assert not (status.problem or status.refusal), status
