"""How often an abnormal or broken array is normal, and a normal one is not: `python -m tests.benchmarks.sweep`.

Each seed gives a normal array, simulated or real, and the same array with a change or a fault.
"""
