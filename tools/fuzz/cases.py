"""One test case: its variables, its random choices, and what may be expected of its results."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

from values import INTEGER, NUMERIC_WEIGHTS, Subscript, Type

T = TypeVar("T")

WORK_BOUND = 50
MAX_ELEMENTS = 200_000


class Role(Enum):
    INPUT = auto()  # Never written.
    WORK = auto()  # Any statement may read it, or write it within WORK_BOUND. May share storage.
    ACCUMULATOR = auto()  # One fold makes it grow. Others may read it, or reset it within WORK_BOUND.
    SEALED = auto()  # Only the production that made it may name it.


ARRAY_STORAGE = {
    "explicit": 25,
    "assumed-size": 10,
    "assumed-shape": 15,
    "allocatable": 10,
    "pointer": 9,
    "equivalence": 4,
    "common": 6,
    "module": 7,
    "local": 5,
    "component": 5,
    "element-component": 4,
}
SCALAR_STORAGE = {"local": 65, "explicit": 20, "module": 6, "common": 5, "component": 4}


@dataclass(eq=False)
class Variable:
    name: str
    type: Type
    role: Role
    storage: str
    bound: int  # Holds at all times.
    spread: int  # Initial values lie within it. For a scalar, the initial value itself.
    nonzero: bool = False
    ranges: list[tuple[int, int]] = field(default_factory=list)  # Of the subscripts so far.

    @property
    def size(self) -> int:
        return element_count(self.ranges)

    def widened(self, subscripts: Sequence[Subscript]) -> list[tuple[int, int]]:
        return [(min(low, s.low), max(high, s.high)) for (low, high), s in zip(self.ranges, subscripts)]

    def at(self, subscripts: Sequence[Subscript] = ()) -> str:
        """A reference. The declared bounds grow to include it."""
        if subscripts:
            self.ranges = self.widened(subscripts)
        index = f"({', '.join(s.text for s in subscripts)})" if subscripts else ""
        if self.storage == "component":
            return f"{self.name}%field{index}"
        if self.storage == "element-component":
            return f"{self.name}{index}%field"
        return self.name + index


def element_count(ranges: Sequence[tuple[int, int]]) -> int:
    return math.prod(high - low + 1 for low, high in ranges)


class Case:
    def __init__(self, seed: int, number: int) -> None:
        self.number = number
        self.random = random.Random(f"{seed}:{number}")
        self.type = self.weighted(NUMERIC_WEIGHTS)
        # How often a reference reuses what the loop writes, and how often a subscript is unusual.
        self.hazard = self.pick([0, 0, 0, 0.1, 0.4])
        self.oddity = self.pick([0, 0.1, 0.1, 0.5])
        self.allows_inexact = self.chance(0.1)
        self.array_storage = self.weighted(ARRAY_STORAGE) if self.chance(0.7) else None

        self.variables: list[Variable] = []
        self.declarations: list[str] = []
        self.statement_functions: list[str] = []
        self.serial = 0
        self.most_iterations = 1

        self.exact = True  # On whole-number data no operation rounds.
        self.fragile = False  # A change in the last bits of a value can change a result grossly.
        self.needs_finite = False  # Fortran leaves its results open for NaN and infinities.

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def fresh(self, prefix: str) -> str:
        self.serial += 1
        return f"{prefix}{self.serial}"

    def label(self) -> str:
        return self.fresh("") + "0"

    def variable(self, type_: Type, role: Role, bound: int, like: Sequence[Subscript] = ()) -> Variable:
        """A new scalar, or an array that the subscripts fit."""
        if like:
            storage = self.array_storage or self.weighted(ARRAY_STORAGE)
            spread = bound if role == Role.INPUT else min(bound, 9)
        else:
            storage = self.weighted(SCALAR_STORAGE)
            spread = self.random.randint(-min(bound, 9), min(bound, 9))
        prefix = {Role.INPUT: "ac", Role.WORK: "wt", Role.ACCUMULATOR: "xs", Role.SEALED: "yr"}[role]
        variable = Variable(self.fresh(prefix[0 if like else 1]), type_, role, storage, bound, spread)
        variable.ranges = [(s.low, s.high) for s in like]
        self.variables.append(variable)
        return variable

    def integer(self, prefix: str, value: int, type_: Type = INTEGER, role: Role = Role.SEALED) -> Variable:
        """A plainly named integer whose first value the compiler cannot see."""
        storage = self.pick(["local", "local", "explicit"])
        variable = Variable(self.fresh(prefix), type_, role, storage, abs(value), value)
        self.variables.append(variable)
        return variable

    def run_time(self, value: int) -> str:
        return self.integer("n", value, role=Role.INPUT).name

    def reusable(self, type_: Type, roles: Sequence[Role], like: Sequence[Subscript]) -> Variable | None:
        fitting = [
            v
            for v in self.variables
            if v.type == type_ and v.role in roles and len(v.ranges) == len(like)
            if element_count(v.widened(like)) <= MAX_ELEMENTS
        ]
        return self.pick(fitting) if fitting else None
