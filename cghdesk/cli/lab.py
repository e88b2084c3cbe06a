"""`cghdesk lab`: the laboratory's database."""

import argparse
import sys
from pathlib import Path

from cghdesk.cli.terminal import FAILED, SUCCESS, add_lab_option, printable, progress_bar, say
from cghdesk.model.errors import InputError, LaboratoryError
from cghdesk.model.laboratory import Match
from cghdesk.model.presets import DEFAULT_PRESET, PRESETS
from cghdesk.model.words import counted
from cghdesk.workflow.laboratory import exchange, finding
from cghdesk.workflow.laboratory.adding import OldCallFacts, add_files
from cghdesk.workflow.laboratory.link import current_laboratory, own_address, parse_address, using_laboratory
from cghdesk.workflow.reporting.safe_text import bare_cell

SEARCH_COLUMNS = (
    "identifier", "sample", "genome", "chrom", "start", "end", "type", "copy_number", "classification", "inheritance",
    "comment", "kind", "date", "stage", "project",
)  # fmt: skip
_KB = 1000
_USUAL_ROWS = 1000


def lab_command(parser: argparse.ArgumentParser, words: list[str]) -> int:
    parser.description = "Use the laboratory's database of cases."
    steps = parser.add_subparsers(required=True, metavar="STEP")
    parsers = {}
    for name, step in {
        "add": _add,
        "search": _search,
        "erase": _erase,
        "status": _status,
        "use": _use,
        "move": _move,
    }.items():
        parsers[name] = steps.add_parser(name, help=step.__doc__, description=step.__doc__)
        parsers[name].set_defaults(step=step, lab=None)
        if name != "use":
            add_lab_option(parsers[name])
    add = parsers["add"].add_argument
    add("files", nargs="+", type=Path, metavar="PROJECT|CALLS", help="projects, their folders, tables, BED or VCF")
    add("--genome", default="", metavar="NAME", help="the build of old calls, where their file names none")
    add("--preset", choices=PRESETS, default=DEFAULT_PRESET, help="the kind of sample of old calls (%(default)s)")
    add("--resolution", type=_positive, default=0, metavar="KB", help="the smallest change that their arrays showed")
    add = parsers["search"].add_argument
    add("text", metavar="REGION|GENE|IDENTIFIER")
    add("--genome", default="", metavar="NAME", help="default: every build")
    add("--most", type=_positive, default=_USUAL_ROWS, metavar="N", help="rows for each build (%(default)s)")
    parsers["erase"].add_argument("identifier", help="or a patient's ID, or a sample's name")
    parsers["erase"].add_argument("--all", action="store_true", help="needed where several cases have it")
    parsers["use"].add_argument("address", nargs="?", metavar="FILE|URL", help="default: the file in the user folder")
    parsers["move"].add_argument("address", metavar="URL|FILE")
    options = parser.parse_args(words)
    with using_laboratory(options.lab):
        return int(options.step(options))


def _positive(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 10**9):
        raise argparse.ArgumentTypeError("it must be a whole number above 0")
    return int(text)


def _add(options: argparse.Namespace) -> int:
    """Add whole projects, or old calls."""
    facts = OldCallFacts(build=options.genome, kind=PRESETS[options.preset].kind, resolution=options.resolution * _KB)
    with progress_bar() as progress:
        additions = add_files(options.files, facts, progress)
    for line in [*additions.failures, *additions.notices, additions.text]:
        say(line)
    return FAILED if additions.failures else SUCCESS


def _row(match: Match) -> list[object]:
    case = match.case
    call = match.call
    of_call: list[object] = [""] * 8
    if call:
        copies = "" if call.copies is None else call.copies
        of_call = [call.chrom, call.start + 1, call.end, call.direction, copies]
        of_call += [call.classification, call.inheritance, call.comment]
    return [case.identifier, case.name, case.build, *of_call, case.kind, case.date, case.stage, case.project]


def _search(options: argparse.Namespace) -> int:
    """Print the calls that touch a region or a gene, or those of one case."""
    if not current_laboratory().outbox.is_empty:
        exchange.synchronise(current_laboratory())
    matches = finding.search_cases(options.text, options.genome, options.most)
    for row in [SEARCH_COLUMNS, *map(_row, matches.listed)]:
        line = "\t".join(bare_cell(printable(str(cell))) for cell in row)
        sys.stdout.buffer.write(f"{line}\n".encode())
    more = f", of which the gravest {len(matches.listed):,} are listed" if matches.total > len(matches.listed) else ""
    say(f"Found {matches.total:,}{more}.")
    return SUCCESS


def _erase(options: argparse.Namespace) -> int:
    """Erase a case, with its calls and comments."""
    exchange.synchronise(current_laboratory())
    cases = finding.cases_called(options.identifier)
    if not cases:
        raise InputError(f"No case is called '{options.identifier}'.")
    if len(cases) > 1 and not options.all:
        for case in cases:
            say(" ".join([case.label, case.date, case.project or "(old calls)"]))
        raise InputError(f"{len(cases)} cases are called so. Add --all to erase them all, or choose one in the window.")
    finding.erase_cases(cases)
    say(f"Erased {counted(len(cases), 'case')}. No project was changed.")
    return SUCCESS


def _status(options: argparse.Namespace) -> int:
    """Store what waits on this computer, and count the cases."""
    laboratory = current_laboratory()
    status = exchange.synchronise(laboratory)
    if problem := status.problem or status.refusal:
        raise LaboratoryError(f"{problem} Waiting on this computer: {counted(status.waiting, 'case')}.")
    say(f"{laboratory.address} holds {counted(finding.count_cases(), 'case')}.")
    return SUCCESS


def _use(options: argparse.Namespace) -> int:
    """Use this database from now on, in the window too."""
    exchange.join_laboratory(parse_address(options.address) if options.address else own_address())
    return _status(options)


def _move(options: argparse.Namespace) -> int:
    """Copy the present database to a server, and use that from now on."""
    old = current_laboratory().address
    with progress_bar() as progress:
        cases = exchange.move_laboratory(parse_address(options.address), progress)
    say(f"Copied {counted(cases, 'case')} to {current_laboratory().address}, which is now in use. {old} is as it was.")
    return SUCCESS
