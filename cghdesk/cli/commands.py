"""Each command reads its arguments, asks the workbench, and prints."""

import argparse
import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cghdesk.cli.lab import lab_command
from cghdesk.cli.terminal import FAILED, SUCCESS, WRONG_CALL, Parser, add_lab_option, progress_bar, provide_streams, say
from cghdesk.model.errors import CghError, InputError, SettingsError
from cghdesk.model.presets import DEFAULT_PRESET, PRESETS
from cghdesk.model.samples import Sample, Status
from cghdesk.model.settings import Value
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import counted
from cghdesk.version import __version__
from cghdesk.workflow import startup
from cghdesk.workflow.compiling import Compiler, compile_kernels
from cghdesk.workflow.importing.notices import group_by_cause
from cghdesk.workflow.laboratory.exchange import fetch_settings
from cghdesk.workflow.laboratory.link import using_laboratory
from cghdesk.workflow.log import start_log
from cghdesk.workflow.pool import USUAL_JOBS
from cghdesk.workflow.reporting.exports import EXPORTS, REPORT_FORMAT
from cghdesk.workflow.runs import RunOrder, analyse_into_folder
from cghdesk.workflow.workbench import Workbench

_PRESET_HELP = f"{', '.join(PRESETS)}, or one of the laboratory's own; default: %(default)s"

_COMMANDS_HELP = """commands (each has its own --help):
  cghdesk analyze FILE... --out DIR          analyse arrays without the window
  cghdesk export PROJECT --out DIR           write a project's reviewed calls, or its reports
  cghdesk lab add|search|...                 use the laboratory's database of cases
  cghdesk panel PROJECT --out FILE           build a reference panel from a project's samples
  cghdesk settings                           list every setting for --set"""

Command = Callable[[argparse.ArgumentParser, list[str]], int]


def main(arguments: Sequence[str] | None = None) -> int:
    """Each command has a parser of its own, for subparsers allow neither a default command nor files among options."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    provide_streams()
    commands: dict[str, Command] = {
        "analyze": _analyze,
        "export": _export,
        "lab": lab_command,
        "panel": _panel,
        "settings": _settings,
        "warm": _warm,
    }
    name = words.pop(0) if words and words[0] in commands else ""
    start_log(with_crashes=not name)
    try:
        return commands.get(name, _window)(Parser(prog=f"cghdesk {name}".strip()), words)
    except CghError as error:
        say(f"cghdesk: {error}")
        return WRONG_CALL if isinstance(error, SettingsError) else FAILED


@contextmanager
def _needing_qt() -> Iterator[None]:
    """Goes around a late import, for only the window and the report need Qt."""
    try:
        yield
    except ImportError as error:
        raise InputError(f"Qt cannot be loaded ({error}). The README lists the system libraries it needs.") from error


def _window(parser: argparse.ArgumentParser, words: list[str]) -> int:
    parser.description = "Point-and-click analysis of array-CGH and SNP arrays."
    parser.epilog = _COMMANDS_HELP
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("paths", nargs="*", type=Path, metavar="PROJECT | FILE", help="a project, or files to import")
    parser.add_argument("--demo", action="store_true", help="open simulated cases")
    add_lab_option(parser)
    parser.add_argument("--version", action="version", version=f"cghdesk {__version__}")
    options = parser.parse_args(words)
    if any("://" in word and Path(word) in options.paths for word in words):
        parser.error("an address of the laboratory's database goes after --lab")
    if missing := [path for path in options.paths if not path.exists()]:
        parser.error(f"'{missing[0]}' is neither a command nor a file")
    gc.disable()  # the window collects its own garbage, once it has been built
    with Compiler() as compiler, using_laboratory(options.lab) as laboratory:
        with _needing_qt():
            from cghdesk.gui.app import run
        if options.lab:
            laboratory.create_if_new()
        return run(options.paths, options.demo, compiler)


def _analyze(parser: argparse.ArgumentParser, words: list[str]) -> int:
    parser.description = "Analyse arrays and write their calls. Exits 0, or 1 when a sample could not be analysed."
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="array files, folders or sample sheets")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    parser.add_argument("--preset", default=DEFAULT_PRESET, metavar="NAME", help=_PRESET_HELP)
    parser.add_argument("--genome", default="", metavar="NAME|FOLDER", help="default: the build that the file names")
    parser.add_argument("--set", action="append", default=[], metavar="SECTION.KEY=VALUE", help="see: cghdesk settings")
    parser.add_argument("--probe-map", type=Path, metavar="FILE", help="positions by probe name")
    parser.add_argument("--probes", action="store_true", help="also write each probe's value after each stage")
    parser.add_argument("--jobs", type=int, default=USUAL_JOBS, metavar="N", help="samples at once (%(default)s)")
    parser.add_argument(
        "--pedigree", type=Path, metavar="FILE.ped", help="the samples' parents, in PLINK's six columns"
    )
    add_lab_option(parser)
    options = parser.parse_intermixed_args(words)
    if options.out.exists() and not options.out.is_dir():
        parser.error(f"--out must be a folder, and {options.out} is a file")
    order = RunOrder(
        files=options.files,
        settings={"preset": options.preset} | _assignments(parser, options.set),
        genome=options.genome,
        probe_map=options.probe_map,
        pedigree=options.pedigree,
        jobs=options.jobs,
    )
    with using_laboratory(options.lab), progress_bar() as progress:
        outcome = analyse_into_folder(order, options.out, options.probes, progress)
    for line in [*map(_sample_line, outcome.samples), *_guess_lines(outcome.samples), *outcome.notices]:
        say(line)
    all_analysed = outcome.samples and all(sample.status is Status.ANALYSED for sample in outcome.samples)
    return SUCCESS if all_analysed else FAILED


def _assignments(parser: argparse.ArgumentParser, assignments: list[str]) -> dict[str, Value]:
    settings: dict[str, Value] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            parser.error(f"--set takes SECTION.KEY=VALUE, not '{assignment}'")
        settings[key.strip().lower()] = value
    return settings


def _sample_line(sample: Sample) -> str:
    """The outcome, those flags that it does not already say, and the leading finding."""
    flags = [flag.label for flag in sample.flags if flag.label not in sample.outcome.lower()]
    finding = f" {sample.headline}." if sample.verdict is Verdict.ABNORMAL else ""
    return f"{sample.name}: {'; '.join([sample.outcome, *flags])}.{finding} {sample.message}".strip()


def _guess_lines(samples: list[Sample]) -> list[str]:
    """Why samples are held for a guess, with the option that settles it."""
    held = [(sample, flag) for sample in samples for flag in sample.flags if flag.is_open_guess]
    return group_by_cause(f"{sample.name.replace(': ', ' ')}: {flag.detail}" for sample, flag in held)


def _add_sample_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sample", action="append", default=[], metavar="NAME", help="may be repeated; default: all")


def _export(parser: argparse.ArgumentParser, words: list[str]) -> int:
    parser.description = "Write a project's calls as edited, or its reports. Nothing is analysed again."
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the files")
    parser.add_argument(
        "--format", action="append", choices=[*EXPORTS, REPORT_FORMAT], help="may be repeated; default: tsv"
    )
    _add_sample_option(parser)
    parser.add_argument("--signed-only", action="store_true", help="leave out the samples that lack a signature")
    parser.add_argument("--with-names", action="store_true", help="add names and birth dates to the table of samples")
    add_lab_option(parser)
    options = parser.parse_args(words)
    formats = options.format or ["tsv"]
    with (
        using_laboratory(options.lab) as laboratory,
        Workbench.open(options.project, read_only=True) as bench,
        progress_bar() as progress,
    ):
        fetch_settings(laboratory)
        chosen = bench.keys_of(options.sample) or list(bench.samples)
        keys = bench.exports.signed_among(chosen) if options.signed_only else chosen
        tables = [name for name in formats if name != REPORT_FORMAT]
        notices = bench.exports.write_folder(keys, tables, options.out, progress, options.with_names)
        notices += bench.earlier_cases.notices_on(keys)
        notices += bench.exports.gaps_in(keys) if tables else []
        if REPORT_FORMAT in formats and keys:
            with _needing_qt():
                from cghdesk.gui.reporting.report_files import write_reports_without_screen
            notices += write_reports_without_screen(bench, keys, options.out, progress)
    if len(keys) < len(chosen):
        notices.append(
            f"Left out {counted(len(chosen) - len(keys), 'sample')} that nobody has signed off, or that await a check."
        )
    for notice in notices:
        say(notice)
    say(f"Wrote {counted(len(keys), 'sample')} to {options.out}.")
    return SUCCESS


def _panel(parser: argparse.ArgumentParser, words: list[str]) -> int:
    parser.description = "Build a reference panel, to use with --set recurrent.panel=FILE."
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="usually NAME.cghpanel")
    _add_sample_option(parser)
    options = parser.parse_args(words)
    if options.out.resolve() == options.project.resolve():
        parser.error("--out is the project itself")
    with Workbench.open(options.project, read_only=True) as bench, progress_bar() as progress:
        keys = bench.keys_of(options.sample) or list(bench.samples)
        panel = bench.panels.build_file(keys, options.out, progress)
    say(f"Wrote a panel of {len(panel.members)} arrays to {options.out}.")
    return SUCCESS


def _settings(parser: argparse.ArgumentParser, words: list[str]) -> int:
    parser.description = "List every setting."
    parser.parse_args(words)
    sys.stdout.buffer.write(startup.settings_page.settings_page().encode())
    return SUCCESS


def _warm(parser: argparse.ArgumentParser, words: list[str]) -> int:
    parser.description = "Compile the numeric kernels now. The window does this by itself on its first start."
    parser.parse_args(words)
    compile_kernels()
    return SUCCESS
