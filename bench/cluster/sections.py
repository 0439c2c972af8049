"""What all sections of the benchmark share: the options, the runs and the targets."""

import argparse
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from cluster.launch import MISSING, Contest, Entrant, Outcome
from cluster.programs import Program, Size
from tables import Row, verdict

SomeProgram = TypeVar("SomeProgram", bound=Program)


def cell(value: float, places: int = 2) -> str:
    return "-" if math.isnan(value) else f"{value:.{places}f}"


def over_all(summary: Callable[[list[float]], float], values: list[float]) -> float:
    """A failed run spoils the summary, so that it cannot help to meet a target."""
    return math.nan if not values or any(map(math.isnan, values)) else summary(values)


def ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom > 0 else math.nan


@dataclass
class Sections:
    PROGRAMS: ClassVar[Sequence[Program]]

    options: argparse.Namespace
    contest: Contest
    targets: list[Row]

    def chosen(self, candidates: Iterable[SomeProgram]) -> list[SomeProgram]:
        return [program for program in candidates if program.name in self.options.programs]

    def sizes(self, *usual: Size) -> list[Size]:
        return [Size(*self.options.size)] if self.options.size else list(usual)

    def outcomes(self, program: Program, size: Size, entrants: list[Entrant], rounds: int) -> list[Outcome]:
        best = self.contest.best(program, size, entrants, rounds)
        return [best.get(entrant, MISSING) for entrant in entrants]

    def at_least(self, what: str, target: float, reached: float) -> None:
        self.targets.append([what, f">= {target:.2f}", cell(reached, 3), verdict(reached >= target)])

    def at_most(self, what: str, target: float, reached: float) -> None:
        self.targets.append([what, f"<= {target:.2f}", cell(reached, 3), verdict(reached <= target)])
