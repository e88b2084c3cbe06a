import threading

import pytest

from cghdesk.model.errors import Cancelled
from cghdesk.workflow.pool import ordered_map


def test_cancelling_does_not_wait_for_a_step_that_has_no_cancel_point():
    may_end = threading.Event()
    ended = []

    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        list(ordered_map(lambda _: ended.append(may_end.wait(60)), range(5), 2, cancel))
    assert not ended
    may_end.set()
