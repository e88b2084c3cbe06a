"""Runs the sections of a benchmark that the command line names, and prints their rows as Markdown tables."""

import argparse
import inspect


def run_sections(sections, description):
    """A section is a generator of rows, its header first. Its docstring is the table's caption."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(sections)}; all by default")
    chosen = parser.parse_args().sections or list(sections)
    if unknown := [name for name in chosen if name not in sections]:
        parser.error(f"there is no section '{unknown[0]}'")
    for name in chosen:
        print_table(name, inspect.getdoc(sections[name]), sections[name]())


def print_table(name, caption, rows):
    print(f"\n{name}: {caption}\n")
    for number, row in enumerate(rows):
        print("| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
        print("|---" * len(row) + "|\n" if number == 0 else "", end="", flush=True)


def share(cases):
    """The share of the cases that are true, with its counts. Empty where there are none."""
    cases = list(cases)
    return f"{sum(cases) / len(cases):.1%} ({sum(cases)} of {len(cases)})" if cases else ""
