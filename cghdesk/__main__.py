"""The program's entry point."""

import gc
import os
import sys

INTERRUPTED = 130


def main() -> int:
    # Samples run side by side. Threads inside each would only compete, and make sums depend on their number.
    # It must be said before numpy is loaded.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        gc.disable()  # importing makes many objects and no garbage, and searching them would slow the start
        from cghdesk import cli

        gc.freeze()
        gc.enable()
        return cli.main()
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
