#!/usr/bin/env python3
"""Measures HPF programs beside hand-written MPI, and prints each target beside what was reached."""

import argparse
import math
import re
import statistics
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from cluster import programs  # noqa: E402
from cluster.launch import Contest, Entrant, Outcome, run  # noqa: E402
from cluster.programs import FOLDER, PROGRAMS, Builder, Failure, Program, Size, Version  # noqa: E402
from tables import Row, print_table, verdict  # noqa: E402

SECTIONS = ["two-ranks", "one-rank", "reproducible", "memory", "shadow", "simulated", "savings"]
MEAN_TARGET, WORST_TARGET = 1.1, 0.95
ONE_RANK_TARGET, MEMORY_TARGET = 1.03, 1 / 3
REPRODUCIBLE_TARGET = 1.15
SHADOW_TARGET, SHADOW_VALUES = 1.5, 4096
SIMULATED_NODES = 256
MISSING = Outcome(0, math.nan, math.nan, math.nan)


def parse_options() -> argparse.Namespace:
    def words(text: str) -> list[str]:
        return text.split(",")

    def positive(text: str) -> int:
        if int(text) < 1:
            raise ValueError(text)
        return int(text)

    def counts(text: str) -> list[int]:
        return [positive(word) for word in words(text)]

    names, build = [program.name for program in PROGRAMS], FOLDER.parent.parent / "build"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=words, default=names, help=f"of {','.join(names)}")
    parser.add_argument(
        "--sections", type=words, default=SECTIONS[:-2], help=f"of {','.join(SECTIONS)}; by default not the last two"
    )
    parser.add_argument("--size", type=counts, metavar="SIDE,STEPS", help="in place of the usual sizes")
    parser.add_argument("--rounds", type=positive, default=3, help="turns for each version at each size")
    parser.add_argument("--ranks", type=counts, default=[4, 16, 64, 256], help="for the simulated cluster")
    parser.add_argument("--narabi", type=Path, default=build / "bin/narabi")
    parser.add_argument("--folder", type=Path, default=build / "bench/cluster", help="keeps the builds")
    options = parser.parse_args()
    if unknown := (set(options.sections) - set(SECTIONS)) | (set(options.programs) - set(names)):
        parser.error(f"unknown section or program: {', '.join(sorted(unknown))}")
    if options.size and len(options.size) != 2:
        parser.error("--size takes a side and a number of steps, as in 100,10")
    if max(options.ranks) > SIMULATED_NODES:
        parser.error(f"the simulated cluster has {SIMULATED_NODES} nodes")
    if not options.narabi.is_file():
        parser.error(f"{options.narabi} does not exist; run make, or give --narabi")
    options.programs = [program for program in PROGRAMS if program.name in options.programs]
    return options


def cell(value: float, places: int = 2) -> str:
    return "-" if math.isnan(value) else f"{value:.{places}f}"


def over_all(summary: Callable[[list[float]], float], values: list[float]) -> float:
    """A failed run spoils the summary, so that it cannot help to meet a target."""
    return math.nan if any(map(math.isnan, values)) else summary(values)


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.contest = Contest(Builder(options.folder.resolve(), options.narabi.resolve()))
        self.targets: list[Row] = []

    def points(self, sizes: Callable[[Program], Iterable[Size]]) -> list[tuple[Program, Size]]:
        chosen = self.options.size and [Size(*self.options.size)]
        return [(program, size) for program in self.options.programs for size in chosen or sizes(program)]

    def milliseconds(self, program: Program, size: Size, entrants: list[Entrant], rounds: int) -> list[float]:
        best = self.contest.best(program, size, entrants, rounds)
        return [1000 * best.get(entrant, MISSING).seconds for entrant in entrants]

    def timed(self, entrants: list[Entrant]) -> dict[str, dict[Entrant, float]]:
        self.contest.builder.prepare(self.options.programs, [entrant.version for entrant in entrants])
        return {
            f"{program.name} {size.side}": dict(
                zip(entrants, self.milliseconds(program, size, entrants, self.options.rounds))
            )
            for program, size in self.points(lambda program: [program.small, program.large])
        }

    def at_least(self, what: str, target: float, reached: float) -> None:
        self.targets.append([what, f">= {target:.2f}", cell(reached, 3), verdict(reached >= target)])

    def at_most(self, what: str, target: float, reached: float) -> None:
        self.targets.append([what, f"<= {target:.2f}", cell(reached, 3), verdict(reached <= target)])

    @staticmethod
    def ratios(title: str, values: dict[str, dict[Entrant, float]], top: Entrant, bottom: Entrant) -> list[float]:
        ratios = [pair[top] / pair[bottom] if pair[bottom] else math.nan for pair in values.values()]
        rows = [
            [name, cell(pair[top], 1), cell(pair[bottom], 1), cell(ratio)]
            for (name, pair), ratio in zip(values.items(), ratios)
        ]
        print_table(title, ["program", top.version.name, bottom.version.name, "ratio"], rows)
        return ratios

    def two_ranks(self) -> None:
        by_hand, hpf = Entrant(programs.BY_HAND, 2), Entrant(programs.HPF, 2)
        gains = self.ratios("Milliseconds on 2 ranks", self.timed([hpf, by_hand]), by_hand, hpf)
        mean = over_all(statistics.geometric_mean, gains)
        self.at_least("speed-up over hand-written MPI, geometric mean", MEAN_TARGET, mean)
        self.at_least("speed-up over hand-written MPI, worst", WORST_TARGET, over_all(min, gains))

    def one_rank(self) -> None:
        serial, hpf = Entrant(programs.SERIAL, 1), Entrant(programs.HPF, 1)
        costs = self.ratios("Milliseconds on 1 rank", self.timed([serial, hpf]), hpf, serial)
        self.at_most("time on 1 rank over serial, worst", ONE_RANK_TARGET, over_all(max, costs))

    def reproducible(self) -> None:
        usual, fixed = Entrant(programs.HPF, 2), Entrant(programs.REPRODUCIBLE, 2)
        costs = self.ratios("Milliseconds on 2 ranks", self.timed([usual, fixed]), fixed, usual)
        self.at_most("time under --fp=reproducible over the default, worst", REPRODUCIBLE_TARGET, over_all(max, costs))

    def memory(self) -> None:
        serial, hpf = Entrant(programs.SERIAL, 1), Entrant(programs.HPF, 4)
        peaks = {}
        for program, size in self.points(lambda program: [program.huge]):
            outcomes = self.contest.best(program, size, [serial, hpf], 1)
            peaks[f"{program.name} {size.side}"] = {e: outcomes.get(e, MISSING).megabytes for e in (serial, hpf)}
        shares = self.ratios("Peak megabytes of the largest of 4 ranks", peaks, hpf, serial)
        self.at_most("memory of the largest of 4 ranks over serial, worst", MEMORY_TARGET, over_all(max, shares))

    def shadow(self) -> None:
        try:
            text, _ = run([str(FOLDER / "shadow")], self.contest.builder)
        except Failure as failure:
            self.contest.faults.append(str(failure))
            return
        print(f"\nShadow exchange inside a node\n{text}", end="")
        rows = [line.split() for line in text.splitlines() if re.match(r" *\d+ +\d", line)]
        worst = min((float(row[3]) for row in rows if int(row[0]) <= SHADOW_VALUES), default=math.nan)
        self.at_least(f"speed-up of a shadow exchange to {SHADOW_VALUES:,} values, worst", SHADOW_TARGET, worst)

    def print_curves(self, title: str, curves: list[tuple[Program, Size, dict[str, Version]]]) -> None:
        rows = []
        for program, size, versions in curves:
            [serial] = self.milliseconds(program, size, [Entrant(programs.SERIAL, 1)], self.options.rounds)
            for name, version in versions.items():
                entrants = [Entrant(version, ranks) for ranks in self.options.ranks]
                times = self.milliseconds(program, size, entrants, self.options.rounds)
                rows.append([f"{program.name} {size.side}, {name}", *(cell(serial / time, 1) for time in times)])
        print_table(title, ["ranks", *map(str, self.options.ranks)], rows)

    def simulated(self) -> None:
        versions = {"by hand": programs.SIMULATED_BY_HAND, "narabi": programs.SIMULATED_HPF}
        points = self.points(lambda program: [program.simulated])
        self.print_curves("Simulated speed-up over the serial program", [(*point, versions) for point in points])

    def savings(self) -> None:
        curves = []
        for saving, program in programs.SAVINGS.items():
            off = replace(programs.SIMULATED_HPF, name=f"simulated-without-{saving}", without=saving)
            size = Size(*self.options.size) if self.options.size else program.simulated
            curves.append((program, size, {f"{saving} on": programs.SIMULATED_HPF, f"{saving} off": off}))
        self.print_curves("Simulated speed-up, with each saving on and off", curves)


def main() -> int:
    options = parse_options()
    benchmark = Benchmark(options)
    for section in SECTIONS:
        if section in options.sections:
            getattr(benchmark, section.replace("-", "_"))()
    print_table("Targets", ["what", "target", "reached", ""], benchmark.targets)
    for fault in benchmark.contest.faults:
        print("FAILED:", fault)
    return int(bool(benchmark.contest.faults))


if __name__ == "__main__":
    sys.exit(main())
