"""Mapped arrays, the directives that map them, and the procedures that declare them."""

from dataclasses import dataclass, field

from cases import Case
from values import DOUBLE, INTEGER, LONG, REALS, plus

MODULUS = 97  # Between statements every value is a whole number smaller than this, so nothing rounds.
HPF = "!HPF$ "

Bounds = tuple[int, int]


class MappedCase(Case):
    def __init__(self, seed: int, number: int) -> None:
        super().__init__(seed, number)
        self.type = self.pick([INTEGER, LONG, REALS[0], DOUBLE, DOUBLE])
        self.size = self.pick([2, 3, 5, 6, 8, 9, 10, 11, 13, 16])
        self.rank = self.pick([1, 1, 2, 2, 2, 3])
        if self.rank == 1 and self.chance(0.3):
            self.size = self.pick([29, 64, 601])
        self.module: list[str] = []
        self.routines: list["Routine"] = []

    def bounds(self, rank: int) -> list[Bounds]:
        size = self.size if rank <= self.rank else min(self.size, 7)
        lowers = [self.pick([1, 1, 1, 1, 0, 0, -3, 4]) for _ in range(rank)]
        return [(lower, lower + size - 1 + self.pick([0, 0, 1, 2])) for lower in lowers]


@dataclass(eq=False)
class Array:
    name: str
    bounds: list[Bounds]
    storage: str
    formats: str = ""  # If it is distributed directly.

    @property
    def rank(self) -> int:
        return len(self.bounds)

    def at(self, subscripts: list[str]) -> str:
        return f"{self.name}({','.join(subscripts)})"


def shape(bounds: list[Bounds]) -> str:
    return ",".join(f"{lower}:{upper}" for lower, upper in bounds)


def distribution(case: MappedCase, name: str, bounds: list[Bounds]) -> tuple[str, list[str]]:
    """The formats, and the directives."""
    spread = case.random.sample(range(len(bounds)), min(len(bounds), case.pick([1, 1, 1, 2, 2, 3])))
    grid = [case.pick([1, 2, 2, 3, 4]) for _ in spread]
    formats = ["*"] * len(bounds)
    for d, ranks in zip(sorted(spread), grid):
        least = (bounds[d][1] - bounds[d][0]) // ranks + 1
        formats[d] = f"BLOCK({least + case.pick([0, 1, 3])})" if case.chance(0.2) else "BLOCK"
    directive = f"{HPF}DISTRIBUTE {name}({','.join(formats)})"
    if case.chance(0.75):
        return ",".join(formats), [directive]
    onto = case.fresh("p")
    return ",".join(formats), [
        f"{HPF}PROCESSORS {onto}({','.join(map(str, grid))})",
        f"{directive} ONTO {onto}",
    ]


def template_alignment(case: MappedCase, array: Array) -> list[str]:
    """To a new template that just holds the array."""
    kept = case.random.sample(range(array.rank), case.random.randint(1, array.rank))
    source = ["*"] * array.rank
    axes: list[tuple[str, Bounds]] = []
    use_colons = case.chance(0.25)
    for d in sorted(kept) if use_colons else kept:
        stride, offset = case.pick([1, 1, 1, 2, 3, -1, -2]), case.pick([0, 0, 1, -2, 5])
        first, last = (stride * end + offset for end in array.bounds[d])
        source[d] = ":" if use_colons else "ijk"[d]
        affine = plus({1: "", -1: "-"}.get(stride, f"{stride}*") + source[d], offset)
        extent = (min(first, last) - case.pick([0, 0, 4]), max(first, last) + case.pick([0, 0, 7]))
        axes.append((f"{first}:{last}:{stride}" if use_colons else affine, extent))
    if case.chance(0.3):
        axes.insert(case.random.randint(0, len(axes)), (case.pick(["*", "1", "4"]), (1, 5)))
    name, bounds = case.fresh("t"), [extent for _, extent in axes]
    return [
        f"{HPF}TEMPLATE {name}({shape(bounds)})",
        f"{HPF}ALIGN {array.at(source)} WITH {name}({','.join(text for text, _ in axes)})",
        *distribution(case, name, bounds)[1],
    ]


def array_alignment(case: MappedCase, array: Array, target: Array) -> list[str]:
    unused = case.random.sample(range(array.rank), array.rank) if case.chance(0.3) else [*range(array.rank)]
    source, subscripts = ["*"] * array.rank, []
    for lower, upper in target.bounds:
        fitting = [d for d in unused if array.bounds[d][1] - array.bounds[d][0] <= upper - lower]
        if not fitting:
            subscripts.append(case.pick(["*", str(upper)]))
            continue
        d = fitting[0]
        unused.remove(d)
        source[d], own = "ijk"[d], array.bounds[d][0]
        subscripts.append(
            plus("-" + source[d], upper + own) if case.chance(0.15) else plus(source[d], lower - own)
        )
    return [f"{HPF}ALIGN {array.at(source)} WITH {target.at(subscripts)}"]


def mapping(case: MappedCase, array: Array, targets: list[Array], formats: str = "") -> list[str]:
    """Directives for `array`, often with the `formats` of its actual argument or of an earlier array."""
    alike = [other.formats for other in targets if other.formats and other.rank == array.rank]
    formats = formats or (case.pick(alike) if alike else "")
    if formats and case.chance(0.5):
        array.formats = formats
        return [f"{HPF}DISTRIBUTE {array.name}({formats})"]
    if case.chance(0.15):
        return []
    if targets and case.chance(0.35):
        return array_alignment(case, array, case.pick(targets))
    if case.chance(0.35):
        return template_alignment(case, array)
    array.formats, directives = distribution(case, array.name, array.bounds)
    return directives


@dataclass(eq=False)
class Routine:
    """A procedure. `n` is the case's size, `s` and `t` have its type, and `step` counts time."""

    case: MappedCase
    name: str
    depth: int
    is_external: bool = False
    dummies: list[str] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)
    directives: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)

    def number(self, value: int) -> str:
        """Often in a form that the compiler cannot fold."""
        return plus("n", value - self.case.size) if self.case.chance(0.5) else str(value)

    def run_time_shape(self, bounds: list[Bounds]) -> str:
        return ",".join(f"{lower}:{plus('n', upper - self.case.size)}" for lower, upper in bounds)

    def declare(self, array: Array, formats: str = "") -> Array:
        case, storage = self.case, array.storage
        if "allocatable" in storage:
            extents = ",".join(":" * array.rank)
            self.body.append(f"allocate({array.name}({self.run_time_shape(array.bounds)}))")
        elif storage == "assumed-shape":
            extents = ",".join(f"{lower}:" for lower, _ in array.bounds)
        elif storage in ("automatic", "explicit"):
            extents = self.run_time_shape(array.bounds)
        else:
            extents = shape(array.bounds)
        attributes = ", allocatable" if "allocatable" in storage else ", save" if storage == "saved" else ""
        lines = [f"{case.type}{attributes} :: {array.name}({extents})"]
        if storage == "common":
            lines.append(f"common /c{case.number}{array.name}/ {array.name}")
        in_module = storage.startswith("module")
        targets = [other for other in self.arrays if other.storage.startswith("module") or not in_module]
        directives = mapping(case, array, targets, formats)
        (case.module if in_module else self.declarations).extend(lines)
        (case.module if in_module else self.directives).extend(directives)
        self.arrays.append(array)
        return array

    def lines(self) -> list[str]:
        return [
            f"subroutine {self.name}({', '.join(['n', 's', *self.dummies])})",
            "implicit none",
            "integer :: n, i, j, k, m, step, place",
            f"{self.case.type} :: s, t",
            "integer(8) :: total",
            *self.declarations,
            *self.directives,
            "step = 1",
            *self.body,
            "end subroutine",
        ]
