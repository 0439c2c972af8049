"""The sections on stencils and dense arrays."""

import math
import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace

from cluster import programs
from cluster.launch import MISSING, Entrant, run
from cluster.programs import FOLDER, REGULAR, Failure, Program, RegularProgram, Size, Version
from cluster.sections import Sections, cell, over_all, ratio
from tables import print_table

MEAN_TARGET, WORST_TARGET = 1.1, 0.95
ONE_RANK_TARGET, MEMORY_TARGET = 1.03, 1 / 3
REPRODUCIBLE_TARGET = 1.15
SHADOW_TARGET, SHADOW_VALUES = 1.5, 4096
SIMULATED_RANKS = [4, 16, 64, 256]


class Regular(Sections):
    PROGRAMS = REGULAR

    def points(self, sizes: Callable[[RegularProgram], list[Size]]) -> list[tuple[Program, Size]]:
        return [(program, size) for program in self.chosen(REGULAR) for size in self.sizes(*sizes(program))]

    def milliseconds(self, program: Program, size: Size, entrants: list[Entrant], rounds: int) -> list[float]:
        return [1000 * outcome.seconds for outcome in self.outcomes(program, size, entrants, rounds)]

    def timed(self, entrants: list[Entrant]) -> dict[str, dict[Entrant, float]]:
        self.contest.builder.prepare(self.chosen(REGULAR), [entrant.version for entrant in entrants])
        return {
            f"{program.name} {size.side}": dict(
                zip(entrants, self.milliseconds(program, size, entrants, self.options.rounds))
            )
            for program, size in self.points(lambda program: [program.small, program.large])
        }

    @staticmethod
    def ratios(title: str, values: dict[str, dict[Entrant, float]], top: Entrant, bottom: Entrant) -> list[float]:
        ratios = [ratio(pair[top], pair[bottom]) for pair in values.values()]
        rows = [
            [name, cell(pair[top], 1), cell(pair[bottom], 1), cell(quotient)]
            for (name, pair), quotient in zip(values.items(), ratios)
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

    def print_curves(self, title: str, curves: Sequence[tuple[Program, Size, dict[str, Version]]]) -> None:
        rows, counts = [], self.options.ranks or SIMULATED_RANKS
        for program, size, versions in curves:
            [serial] = self.milliseconds(program, size, [Entrant(programs.SERIAL, 1)], self.options.rounds)
            for name, version in versions.items():
                entrants = [Entrant(version, ranks) for ranks in counts]
                times = self.milliseconds(program, size, entrants, self.options.rounds)
                rows.append([f"{program.name} {size.side}, {name}", *(cell(serial / time, 1) for time in times)])
        print_table(title, ["ranks", *map(str, counts)], rows)

    def simulated(self) -> None:
        versions = {"by hand": programs.SIMULATED_BY_HAND, "narabi": programs.SIMULATED_HPF}
        points = self.points(lambda program: [program.simulated])
        self.print_curves("Simulated speed-up over the serial program", [(*point, versions) for point in points])

    def savings(self) -> None:
        curves = []
        for saving, program in programs.SAVINGS.items():
            off = replace(programs.SIMULATED_HPF, name=f"simulated-without-{saving}", without=saving)
            [size] = self.sizes(program.simulated)
            curves.append((program, size, {f"{saving} on": programs.SIMULATED_HPF, f"{saving} off": off}))
        self.print_curves("Simulated speed-up, with each saving on and off", curves)
