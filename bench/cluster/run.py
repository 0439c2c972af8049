#!/usr/bin/env python3
"""Measures HPF programs beside hand-written MPI, and prints each target beside what was reached."""

import argparse
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from cluster.irregular import Irregular  # noqa: E402
from cluster.launch import Contest  # noqa: E402
from cluster.programs import FOLDER, IRREGULAR, REGULAR, Builder  # noqa: E402
from cluster.regular import Regular  # noqa: E402
from cluster.sections import Sections  # noqa: E402
from tables import Row, print_table  # noqa: E402

SECTIONS: dict[str, type[Sections]] = {
    **dict.fromkeys(["two-ranks", "one-rank", "reproducible", "memory", "shadow", "simulated", "savings"], Regular),
    **dict.fromkeys(["irregular", "inspector", "inspector-simulated", "optimisations"], Irregular),
}
ON_REQUEST = ["simulated", "savings", "inspector-simulated"]
SIMULATED_NODES = 256


def parse_options() -> argparse.Namespace:
    def words(text: str) -> list[str]:
        return text.split(",")

    def positive(text: str) -> int:
        if int(text) < 1:
            raise ValueError(text)
        return int(text)

    def counts(text: str) -> list[int]:
        return [positive(word) for word in words(text)]

    names, build = [program.name for program in [*REGULAR, *IRREGULAR]], FOLDER.parent.parent / "build"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=words, default=names, help=f"of {','.join(names)}")
    usual = [section for section in SECTIONS if section not in ON_REQUEST]
    about = f"of {','.join(SECTIONS)}; by default not {','.join(ON_REQUEST)}"
    parser.add_argument("--sections", type=words, default=usual, help=about)
    parser.add_argument("--size", type=counts, metavar="SIDE,STEPS", help="in place of the usual sizes")
    parser.add_argument("--rounds", type=positive, default=3, help="turns for each version at each size")
    parser.add_argument("--ranks", type=counts, help="for the simulated cluster")
    parser.add_argument("--narabi", type=Path, default=build / "bin/narabi")
    parser.add_argument("--folder", type=Path, default=build / "bench/cluster", help="keeps the builds")
    options = parser.parse_args()
    if unknown := (set(options.sections) - set(SECTIONS)) | (set(options.programs) - set(names)):
        parser.error(f"unknown section or program: {', '.join(sorted(unknown))}")
    if options.size and len(options.size) != 2:
        parser.error("--size takes a side and a number of steps, as in 100,10")
    if options.ranks and max(options.ranks) > SIMULATED_NODES:
        parser.error(f"the simulated cluster has {SIMULATED_NODES} nodes")
    if not options.narabi.is_file():
        parser.error(f"{options.narabi} does not exist; run make, or give --narabi")
    return options


def main() -> int:
    options = parse_options()
    contest = Contest(Builder(options.folder.resolve(), options.narabi.resolve()))
    targets: list[Row] = []
    for section, family in SECTIONS.items():
        if section in options.sections:
            sections = family(options, contest, targets)
            if sections.chosen(family.PROGRAMS):
                getattr(sections, section.replace("-", "_"))()
    print_table("Targets", ["what", "target", "reached", ""], targets)
    for fault in contest.faults:
        print("FAILED:", fault)
    return int(bool(contest.faults))


if __name__ == "__main__":
    sys.exit(main())
