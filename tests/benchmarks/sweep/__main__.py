import argparse
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks import sweep
from tests.benchmarks.sweep.draws import draw
from tests.benchmarks.sweep.outcomes import judge, outcome_of, verdict_of
from tests.benchmarks.sweep.report import TABLES
from tests.benchmarks.tables import print_table


def show(seed):
    drawn = draw(seed)
    result = drawn.analyse()
    outcome = judge(drawn, result)
    print(drawn)
    _show_result("As a normal array", drawn.normal_result)
    _show_result("As drawn", result)
    for change, planted in zip(drawn.changes, outcome.changes, strict=True):
        rows = drawn.array.design.within(change)
        print(f"{change}, {rows.stop - rows.start} probes: {planted}")


def _show_result(title, result):
    print(f"{title}: {verdict_of(result)}")
    if result is None:
        return
    summary = result.summary
    print(f"  QC {summary.qc}, DLRS {summary.dlrs:.2f}, flags {[flag.label for flag in summary.flags]}")
    print(f"  {summary.pairing}\n  {summary.sensitivity}")
    for name, findings in (("call", summary.calls), ("possible", summary.possible)):
        for call in findings:
            print(f"  {name}: {call.type} {call.locus}, {call.probes} probes at {call.log2:+.2f}, z {call.z:.1f}")


def run(seeds, jobs, listed):
    if jobs == 1:
        outcomes = list(map(outcome_of, seeds))
    else:
        with ProcessPoolExecutor(jobs) as pool:
            outcomes = list(pool.map(outcome_of, seeds, chunksize=10))
    for table in TABLES:
        print_table(table.__name__.replace("_", " "), table.__doc__, table(outcomes))
    failures = {
        "False normals": [outcome for outcome in outcomes if outcome.is_false_normal],
        "Other untouched changes": [outcome for outcome in outcomes if outcome.missed and not outcome.is_false_normal],
    }
    for title, failed in failures.items():
        print(f"\n{title}: {len(failed)}", *(outcome.line for outcome in failed[:listed]), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=sweep.__doc__)
    parser.add_argument("--arrays", type=int, default=4000, help="abnormal or broken ones, each beside a normal one")
    parser.add_argument("--seed", type=int, default=0, help="of the first draw; the others follow in order")
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--list", type=int, default=30, metavar="N", help="failures to list, of each sort")
    parser.add_argument("--show", type=int, metavar="SEED", help="print one draw and its results instead")
    arguments = parser.parse_args()
    if arguments.show is None:
        run(range(arguments.seed, arguments.seed + arguments.arrays), arguments.jobs, arguments.list)
    else:
        show(arguments.show)
