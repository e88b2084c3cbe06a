"""Checks an installed cghdesk from outside the checkout: `analyze` finds a planted loss, and the demo runs to its end.

python packaging/check_install.py                build the wheel, and install it in a clean environment
python packaging/check_install.py REQUIREMENT    install this instead, such as git+file:///path/to/checkout
python packaging/check_install.py --program P    check the program P as it is, such as dist/cghdesk/cghdesk
python packaging/check_install.py --lowest       install the wheel with each dependency at its lower bound,
                                                 and also run the tests of the main job against it
"""

import argparse
import csv
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEMO_SAMPLES = 20
DEMO_TIMEOUT_SECONDS = 240

# Between them, these put every dependency to work.
LOWER_BOUND_TESTS = (
    "tests/pinned",  # the same calls as with the newest libraries
    "tests/test_cli.py",
    "tests/test_api.py",
    "tests/engine/test_disk_cache.py",  # it rests on numba's internals
    "tests/formats",  # every reader and export, with workbooks
    # These take long, and try no library in a way that the others do not.
    "--ignore=tests/storage/test_kill.py",
    "--ignore=tests/formats/readers/test_damage.py",
    "--ignore=tests/formats/readers/test_geo.py",
    "--ignore=tests/formats/readers/test_never_quietly_wrong.py",
    "--ignore=tests/formats/readers/test_guesses.py",
    "tests/genome",  # downloads
    "tests/storage",
    "tests/laboratory/test_schema.py",
    "tests/laboratory/test_counts.py",
    "tests/gui/test_job.py",  # the window, from import to export
    "tests/gui/test_review.py",  # the text of the PDF
)


def lowest_versions() -> list[str]:
    """The dependencies in pyproject.toml, each pinned to its lower bound."""
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    if unbounded := [dependency for dependency in dependencies if ">=" not in dependency]:
        sys.exit(f"pyproject.toml gives no lower bound for {', '.join(unbounded)}.")
    return [dependency.replace(">=", "==") for dependency in dependencies]


def build_wheel(folder: Path) -> str:
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
    return str(next(folder.glob("*.whl")))


def create_environment(folder: Path) -> Path:
    """Returns the folder that holds its programs."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def pip_install(scripts: Path, requirements: Sequence[str]) -> None:
    subprocess.run([scripts / "python", "-m", "pip", "install", "-q", "--no-compile", *requirements], check=True)


def check_analyze(program: Path, folder: Path) -> None:
    noise = random.Random(1)
    rows = (
        f"{chrom}\t{place}\t{noise.gauss(-1 if chrom == 7 and 20e6 <= place < 24e6 else 0, 0.1):.3f}\n"
        for chrom in range(1, 23)
        for place in range(100_000, 45_000_000, 100_000)
    )
    (folder / "table.tsv").write_text("chrom\tposition\tsimulated\n" + "".join(rows))
    subprocess.run([program, "analyze", "table.tsv", "--out", "out", "--genome", "hg19"], cwd=folder, check=True)
    with (folder / "out" / "calls.tsv").open(encoding="utf-8") as file:
        calls = [(call["type"], call["bands"]) for call in csv.DictReader(file, delimiter="\t")]
    if calls != [("loss", "7p21.1p15.3")]:
        sys.exit(f"analyze called {calls}, not the planted loss.")


def check_laboratory(program: Path, folder: Path) -> None:
    """The database is made by migrations, which are read from files."""
    lab = ["--lab", "lab.sqlite"]
    subprocess.run([program, "lab", "add", "out", *lab], cwd=folder, check=True)
    found = subprocess.run([program, "lab", "search", "7p21.1", *lab], cwd=folder, check=True, stdout=subprocess.PIPE)
    if b"\tloss\t" not in found.stdout:
        sys.exit("The laboratory's database does not have the planted loss.")


def check_report(program: Path, folder: Path) -> None:
    """It needs Qt, and the fonts among the resources."""
    command = [program, "export", "out/analysis.cghdesk", "--out", "reports", "--format", "pdf"]
    subprocess.run(command, cwd=folder, check=True)
    report = (folder / "reports" / "simulated.pdf").read_bytes()
    if b"DejaVu" not in report or not report.rstrip().endswith(b"%%EOF"):
        sys.exit("The report is not a whole PDF in the product's font.")


def count_results(home: Path) -> int:
    for project in home.glob("drafts/*.cghdesk"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"{project.as_uri()}?mode=ro", uri=True)) as database:
            return database.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


def check_demo(program: Path, folder: Path, home: Path) -> None:
    with subprocess.Popen([program, "--demo"], cwd=folder) as window:
        deadline = time.monotonic() + DEMO_TIMEOUT_SECONDS
        while (count := count_results(home)) < DEMO_SAMPLES and window.poll() is None and time.monotonic() < deadline:
            time.sleep(0.5)
        window.terminate()
    log = (home / "cghdesk.log").read_text("utf-8")
    if count < DEMO_SAMPLES or log or (os.name != "nt" and window.returncode):
        sys.exit(f"The demo analysed {count} of {DEMO_SAMPLES} samples and exited with {window.returncode}.\n{log}")


def check_program(program: Path, folder: Path) -> None:
    check_analyze(program, folder)
    check_laboratory(program, folder)
    check_report(program, folder)
    check_demo(program, folder, folder / "home")
    print("The installed program analyses a table, reports it, adds it to a laboratory, and runs the demo.", flush=True)


def check_requirement(requirement: str, folder: Path) -> None:
    scripts = create_environment(folder / "venv")
    pip_install(scripts, [requirement])
    check_program(scripts / "cghdesk", folder)


def check_lower_bounds(folder: Path) -> None:
    pins = lowest_versions()
    wheel = build_wheel(folder)
    scripts = create_environment(folder / "venv")
    pip_install(scripts, [wheel, *pins])
    check_program(scripts / "cghdesk", folder)
    # Only now, so that no test tool could stand in for a dependency that pyproject.toml lacks.
    pip_install(scripts, [f"{wheel}[dev]", *pins])
    run_tests(scripts, folder)
    print(f"It works at the lower bounds: {' '.join(pins)}")


def run_tests(scripts: Path, folder: Path) -> None:
    """Runs a copy of the tests, for in the checkout they would import its source and not the wheel."""
    copy = folder / "checkout"
    shutil.copytree(ROOT / "tests", copy / "tests", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", copy)
    (folder / "shared").symlink_to(ROOT.parent / "shared", target_is_directory=True)
    # The usual cache of kernels belongs to another version of numba.
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "kernels")}
    command = [scripts / "python", "-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4", *LOWER_BOUND_TESTS]
    if subprocess.run(command, cwd=copy, env=environment).returncode:
        sys.exit("Tests fail at the lower bounds of the dependencies.")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("requirement", nargs="?")
    choice.add_argument("--program", type=Path)
    choice.add_argument("--lowest", action="store_true")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        os.environ["CGHDESK_HOME"] = str(folder / "home")
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        for variable in ("PYTHONPATH", "NUMBA_CACHE_DIR"):
            os.environ.pop(variable, None)
        if arguments.program:
            check_program(arguments.program.resolve(), folder)
        elif arguments.lowest:
            check_lower_bounds(folder)
        else:
            check_requirement(arguments.requirement or build_wheel(folder), folder)


if __name__ == "__main__":
    main()
