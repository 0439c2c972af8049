"""Fortran types, and expressions that carry a bound on their magnitude."""

from dataclasses import dataclass
from enum import IntEnum


@dataclass(frozen=True)
class Type:
    category: str
    kind: int
    limit: int  # Every whole number up to this magnitude is exact.

    def __str__(self) -> str:
        return f"{self.category}({self.kind})"

    @property
    def tag(self) -> str:
        return f"{self.category[0]}{self.kind}"

    @property
    def floating(self) -> bool:
        return self.category in ("real", "complex")

    def literal(self, value: int) -> str:
        suffix = "" if self.kind == 4 else f"_{self.kind}"
        if self.category == "complex":
            return f"({value}.0{suffix}, 0.0{suffix})"
        return f"{value}{'.0' if self.floating else ''}{suffix}"


INTEGERS = [Type("integer", kind, 2 ** (8 * kind - 1) - 1) for kind in (1, 2, 4, 8)]
REALS = [Type("real", kind, 2**bits) for kind, bits in ((4, 24), (8, 53), (10, 64), (16, 113))]
COMPLEXES = [Type("complex", real.kind, real.limit) for real in REALS[:2]]
LOGICALS = [Type("logical", kind, 1) for kind in (1, 4)]
INTEGER, LONG, DOUBLE, LOGICAL = INTEGERS[2], INTEGERS[3], REALS[1], LOGICALS[1]
NUMERIC_WEIGHTS = dict(zip(INTEGERS + REALS + COMPLEXES, (2, 2, 14, 7, 22, 40, 1, 1, 4, 7)))


class Precedence(IntEnum):
    PRIMARY = 0
    PRODUCT = 1
    SUM = 2


@dataclass(frozen=True)
class Expr:
    text: str
    type: Type
    bound: int  # On |x|, or for a complex number on |re| + |im|.
    rounded: bool = False  # Reordering or contraction may change its last bits.
    precedence: Precedence = Precedence.PRIMARY

    def __str__(self) -> str:
        return self.text

    @property
    def factor(self) -> str:
        return self.text if self.precedence == Precedence.PRIMARY else f"({self.text})"

    @property
    def term(self) -> str:
        return self.text if self.precedence <= Precedence.PRODUCT else f"({self.text})"


@dataclass(frozen=True)
class Subscript:
    """An integer expression or a section, with the range of the elements that it can name."""

    text: str
    low: int
    high: int

    @property
    def extent(self) -> int:
        return self.high - self.low + 1

    def shifted(self, by: int) -> "Subscript":
        return Subscript(plus(self.text, by), self.low + by, self.high + by)


def plus(text: str, constant: int) -> str:
    return text if constant == 0 else f"{text}{constant:+d}"
