"""The `cghdesk` command. Each command loads only what it needs."""

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from cghdesk import workflow
from cghdesk.model.errors import CghError, InputError, SettingsError
from cghdesk.model.presets import DEFAULT_PRESET, PRESETS
from cghdesk.model.samples import Status
from cghdesk.model.settings import Value
from cghdesk.version import __version__
from cghdesk.workflow.pool import USUAL_JOBS

FAILED, WRONG_CALL, INTERRUPTED = 1, 2, 130
_COMMANDS = """commands (each has its own --help):
  cghdesk analyze FILE... --out DIR          analyse arrays without the window
  cghdesk export PROJECT --out DIR           write a project's reviewed calls
  cghdesk panel PROJECT --out FILE           build a reference panel from a project's samples
  cghdesk settings                           list every setting for --set"""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Samples run side by side. Threads inside each would only compete, and make sums depend on their number.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    commands = {"analyze": _analyze, "export": _export, "panel": _panel, "settings": _settings, "warm": _warm}
    name = arguments.pop(0) if arguments and arguments[0] in commands else ""
    try:
        return commands.get(name, _window)(argparse.ArgumentParser(prog=f"cghdesk {name}".strip()), arguments)
    except CghError as error:
        _say(f"cghdesk: {error}")
        return WRONG_CALL if isinstance(error, SettingsError) else FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def _say(text: str) -> None:
    """Names come from files, so nothing in them may steer the terminal."""
    erase = "\r\033[K" if sys.stderr.isatty() else ""
    print(erase + _printable(text), file=sys.stderr)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _progress_bar(done: float, step: str) -> None:
    if sys.stderr.isatty():
        line = f"[{'#' * round(24 * done):.<24}] {done:4.0%} {_printable(step)}"
        sys.stderr.write(f"\r\033[K{line[: shutil.get_terminal_size().columns - 1]}")
        sys.stderr.flush()


def _window(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.description, parser.epilog = "Point-and-click array-CGH analysis.", _COMMANDS
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("paths", nargs="*", type=Path, metavar="PROJECT | FILE", help="a project, or files to import")
    parser.add_argument("--demo", action="store_true", help="open simulated cases")
    parser.add_argument("--version", action="version", version=f"cghdesk {__version__}")
    options = parser.parse_args(arguments)
    if missing := [path for path in options.paths if not path.exists()]:
        parser.error(f"'{missing[0]}' is neither a command nor a file")
    try:
        from cghdesk.gui.app import run
    except ImportError as error:
        raise InputError(f"Qt cannot be loaded ({error}). The README lists the system libraries it needs.") from error
    return run(options.paths, options.demo)


def _analyze(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.description = "Analyse arrays and write their calls. Exits 0, or 1 when a sample could not be analysed."
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="array files, folders or sample sheets")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    parser.add_argument("--preset", choices=PRESETS, default=DEFAULT_PRESET, help="default: %(default)s")
    parser.add_argument("--genome", default="", metavar="NAME|FOLDER", help="default: the build that the file names")
    parser.add_argument("--set", action="append", default=[], metavar="SECTION.KEY=VALUE", help="see: cghdesk settings")
    parser.add_argument("--probe-map", type=Path, metavar="FILE", help="positions by probe name")
    parser.add_argument("--probes", action="store_true", help="also write each probe's value after each stage")
    parser.add_argument("--jobs", type=int, default=USUAL_JOBS, metavar="N", help="samples at once (%(default)s)")
    options = parser.parse_intermixed_args(arguments)
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    if options.out.exists() and not options.out.is_dir():
        parser.error(f"--out must be a folder, and {options.out} is a file")
    settings: dict[str, Value] = {"preset": options.preset}
    for assignment in options.set:
        key, equals, value = assignment.partition("=")
        if not equals:
            parser.error(f"--set takes SECTION.KEY=VALUE, not '{assignment}'")
        settings[key.strip().lower()] = value
    workflow.methods.resolve(settings)

    from cghdesk.genome.catalogue import find_genome
    from cghdesk.workflow.batch import Batch

    is_folder = os.sep in options.genome or (options.genome and Path(options.genome).is_dir())
    if is_folder and find_genome(options.genome) is None:
        parser.error(f"--genome: {options.genome} is not a genome pack, for it has no chromosomes.tsv.gz")
    batch = Batch(options.files, options.out, settings, options.genome, options.probe_map, options.probes, options.jobs)
    samples, notices = batch.run(_progress_bar)
    for sample in samples:
        flags = [flag.label for flag in sample.flags if flag.label not in sample.outcome.lower()]
        _say(f"{sample.name}: {'; '.join([sample.outcome, *flags])}. {sample.message}".strip())
    for notice in notices:
        _say(notice)
    return 0 if samples and all(sample.status is Status.ANALYSED for sample in samples) else FAILED


def _chosen(parser: argparse.ArgumentParser, names: dict[str, int], wanted: list[str]) -> list[int]:
    if unknown := [name for name in wanted if name not in names]:
        parser.error(f"the project has no sample called '{unknown[0]}'")
    return [names[name] for name in dict.fromkeys(wanted or names)]


def _export(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    from cghdesk.formats.writers import EXPORTS
    from cghdesk.storage.store import Project
    from cghdesk.workflow.exporting import export, export_probes, make_folder, paths_in

    parser.description = "Write a project's calls, as edited. Nothing is analysed again."
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the files")
    parser.add_argument("--format", action="append", choices=[*EXPORTS, "probes"], help="may be repeated; default: tsv")
    parser.add_argument("--sample", action="append", default=[], metavar="NAME", help="may be repeated; default: all")
    options = parser.parse_args(arguments)
    with closing(Project.open(options.project, read_only=True)) as project:
        keys = _chosen(parser, {sample.name: key for key, sample in project.samples.items()}, options.sample)
        names = [project.samples[key].name for key in keys]
        make_folder(options.out)
        for format in options.format or ["tsv"]:
            if format == "probes":
                make_folder(options.out / "probes")
                export_probes(project, keys, paths_in(options.out / "probes", names, ".tsv"), _progress_bar)
            else:
                stems = names if EXPORTS[format].per_sample else ["segments" if format == "seg" else "calls"]
                export(project, keys, format, paths_in(options.out, stems, EXPORTS[format].suffix), _progress_bar)
    _say(f"Wrote {len(keys)} sample{'s' * (len(keys) != 1)} to {options.out}.")
    return 0


def _panel(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    from cghdesk.storage.store import Project

    parser.description = "Build a reference panel, to use with --set recurrent.panel=FILE."
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="usually NAME.cghpanel")
    parser.add_argument("--sample", action="append", default=[], metavar="NAME", help="may be repeated; default: all")
    options = parser.parse_args(arguments)
    if options.out.resolve() == options.project.resolve():
        parser.error("--out is the project itself")
    with closing(Project.open(options.project, read_only=True)) as project:
        keys = _chosen(parser, {sample.name: key for key, sample in project.samples.items()}, options.sample)
        panel = workflow.panels.build(project, keys, workflow.analysis.Analyser(project).members(_progress_bar))
    workflow.panels.save(panel, options.out)
    _say(f"Wrote a panel of {len(panel.members)} arrays to {options.out}.")
    return 0


def _settings(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.description = "List every setting."
    parser.parse_args(arguments)
    sys.stdout.buffer.write(workflow.methods.manual_page().encode())
    return 0


def _warm(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    parser.description = "Compile the numeric kernels now. The window does this by itself on its first start."
    parser.add_argument("--only", choices=["methods", "readers"])
    only = parser.parse_args(arguments).only
    if only != "readers":
        from cghdesk.engine import warming

        warming.warm()
    if only != "methods":
        from cghdesk.formats.text import block

        block.warm()
    return 0
