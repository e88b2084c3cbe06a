"""How often an abnormal or broken array is normal, and a normal one is not: `python -m tests.benchmarks.sweep`.

Each seed gives a normal array, simulated or real, and the same array with a change or a fault.
"""

import os

# As in the program itself. Idle BLAS threads spin, which makes several jobs four times as slow.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
