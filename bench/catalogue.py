"""Reads the kernels' descriptions from their Fortran sources.

A kernel is a subroutine whose first argument is its size n, under a comment such as

    !> recurrence: reads 16, writes 8, updates 8; square; a in -0.9..0.9

The first word is its group. The numbers are the bytes that it must move for each element; an update reads
and writes one place. A square kernel works on n by n elements. Data lies in -1..1 unless a range is given.
"""

import math
import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
KERNEL_SOURCES = sorted((FOLDER / "kernels").glob("*.f90"))
BANDWIDTH_SOURCE = FOLDER / "bandwidth.f90"

# The harness's name for each type, and how many such values make one.
STORAGE = {
    "real": ("r4", 1),
    "real(8)": ("r8", 1),
    "complex(8)": ("r8", 2),
    "integer": ("i4", 1),
    "integer(8)": ("i8", 1),
    "logical": ("i4", 1),
}
KERNEL = re.compile(
    r"^!> (\w+): ([^\n]*)\nsubroutine (\w+)\(n, ([^\n]*)\)\n.*?^end subroutine\n", re.M | re.S
)
DECLARATION = re.compile(r"^  (\S+), intent\((\w+)\) :: (.*)$", re.M)


@dataclass(frozen=True)
class Argument:
    type: str
    extents: tuple[str, ...]
    is_output: bool
    low: float
    high: float

    def request(self, n: int) -> str:
        storage, parts = STORAGE[self.type]
        count = parts * math.prod(n if extent == "n" else int(extent) for extent in self.extents)
        return f"{storage} {count} {self.low} {self.high} {int(self.is_output)}"


@dataclass(frozen=True)
class Kernel:
    name: str
    group: str
    square: bool
    reads: float
    writes: float
    updates: float
    arguments: tuple[Argument, ...]
    source: str

    @property
    def bytes_per_element(self) -> float:
        return self.reads + self.writes + 2 * self.updates

    def order(self, size: int) -> int:
        """The n that comes nearest to that many elements."""
        return math.isqrt(size) if self.square else size

    def elements(self, size: int) -> int:
        return self.order(size) ** 2 if self.square else size

    def request(self, size: int, seconds: float) -> str:
        n = self.order(size)
        return " ".join(
            [f"{self.name}_ {n} {seconds}", *(argument.request(n) for argument in self.arguments)]
        )


def parse_kernel(match: re.Match[str]) -> Kernel:
    group, notes, name, dummies = match.groups()
    traffic = {word: float(amount) for word, amount in re.findall(r"(reads|writes|updates) ([\d.]+)", notes)}
    ranges = {
        array: (float(low), float(high))
        for array, low, high in re.findall(r"(\w+) in (\S+?)\.\.([^;]+)", notes)
    }
    declared = {}
    for type_, intent, entities in DECLARATION.findall(match[0]):
        for dummy, shape in re.findall(r"(\w+)(?:\(([^)]*)\))?", entities):
            extents = tuple(shape.split(", ")) if shape else ()
            declared[dummy] = Argument(type_, extents, intent != "in", *ranges.get(dummy, (-1.0, 1.0)))
    return Kernel(
        name,
        group,
        "square" in notes,
        traffic["reads"],
        traffic.get("writes", 0),
        traffic.get("updates", 0),
        tuple(declared[dummy] for dummy in dummies.split(", ")),
        match[0],
    )


def read_kernels(sources: list[Path]) -> list[Kernel]:
    return [parse_kernel(match) for source in sources for match in KERNEL.finditer(source.read_text())]


def most_similar_stream(kernel: Kernel, streams: list[Kernel]) -> Kernel:
    """By the shares of reading, writing and updating, and then by the number of arrays."""

    def distance(stream: Kernel) -> tuple[float, int]:
        shares = [(k.writes / k.bytes_per_element, k.updates / k.bytes_per_element) for k in (kernel, stream)]
        arrays = [sum(bool(argument.extents) for argument in k.arguments) for k in (kernel, stream)]
        return math.dist(*shares), abs(arrays[0] - arrays[1])

    return min(streams, key=distance)
