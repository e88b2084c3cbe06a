"""The program's entry point."""

import gc
import os
import sys

INTERRUPTED = 130
_NEW_OBJECTS_A_COLLECTION = 200_000  # libraries and tables bring many and no garbage, and searching them is slow


def main() -> int:
    # Samples run side by side. Threads inside each would only compete, and make sums depend on their number.
    # It must be said before numpy is loaded.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_NEW_OBJECTS_A_COLLECTION)
    try:
        from cghdesk import cli
        from cghdesk.workflow.pool import shorten_switch_interval

        shorten_switch_interval()
        return cli.main()
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        gc.freeze()  # so that Python does not search every object once more as it ends


if __name__ == "__main__":
    sys.exit(main())
