"""Checks an installed cghdesk from outside the checkout: `analyze` finds a planted loss, and the demo runs to its end.

python packaging/check_install.py                build the wheel, and install it in a clean environment
python packaging/check_install.py REQUIREMENT    install this instead, such as git+file:///path/to/checkout
python packaging/check_install.py --program P    check the program P as it is, such as dist/cghdesk/cghdesk
"""

import csv
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEMO_SAMPLES, PATIENCE = 11, 240  # seconds


def install(folder: Path, requirement: str) -> Path:
    if not requirement:
        subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
        requirement = str(next(folder.glob("*.whl")))
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([scripts / "python", "-m", "pip", "install", "-q", "--no-compile", requirement], check=True)
    return scripts / "cghdesk"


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


def analysed(home: Path) -> int:
    for project in home.glob("drafts/*.cghdesk"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"{project.as_uri()}?mode=ro", uri=True)) as database:
            return database.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


def check_demo(program: Path, folder: Path, home: Path) -> None:
    with subprocess.Popen([program, "--demo"], cwd=folder) as window:
        deadline = time.monotonic() + PATIENCE
        while (count := analysed(home)) < DEMO_SAMPLES and window.poll() is None and time.monotonic() < deadline:
            time.sleep(0.5)
        window.terminate()
    log = (home / "cghdesk.log").read_text("utf-8")
    if count < DEMO_SAMPLES or log or (os.name != "nt" and window.returncode):
        sys.exit(f"The demo analysed {count} of {DEMO_SAMPLES} samples and exited with {window.returncode}.\n{log}")


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        program = (
            Path(arguments[1]).resolve() if arguments[:1] == ["--program"] else install(folder, "".join(arguments))
        )
        os.environ["CGHDESK_HOME"] = str(folder / "home")
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        for variable in ("PYTHONPATH", "NUMBA_CACHE_DIR"):
            os.environ.pop(variable, None)
        check_analyze(program, folder)
        check_demo(program, folder, folder / "home")
    print("The installed program analyses a table and runs the demo.")


if __name__ == "__main__":
    main(sys.argv[1:])
