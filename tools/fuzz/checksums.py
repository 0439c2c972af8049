"""Reads what a generated program prints, and says which cases of two runs disagree."""

from collections.abc import Callable
from dataclasses import dataclass

from cases import Case
from support import DATA_SETS


@dataclass(frozen=True)
class Key:
    data_set: str
    case: int
    variable: str


@dataclass(frozen=True)
class Checksum:
    category: str
    hash: str
    count: int
    weighted: float
    magnitude: float


Checksums = dict[Key, Checksum]
Agreement = Callable[[Case, Key, Checksum, Checksum], bool]


def parse(output: str) -> Checksums:
    checksums = {}
    for line in output.splitlines():
        data_set, case, variable, category, hash_, count, weighted, magnitude = line.split()
        key = Key(DATA_SETS[int(data_set) - 1], int(case), variable)
        checksums[key] = Checksum(category, hash_, int(count), float(weighted), float(magnitude))
    return checksums


def same_bits(case: Case, key: Key, expected: Checksum, actual: Checksum) -> bool:
    return expected.hash == actual.hash


def same_but_for_rounding(case: Case, key: Key, expected: Checksum, actual: Checksum) -> bool:
    if expected.hash == actual.hash:
        return True
    if case.exact and key.data_set != "rough":
        return False
    if case.fragile:
        return True
    if expected.category not in ("real", "complex"):
        return False
    floating = [variable for variable in case.variables if variable.type.floating]
    epsilon = 2 / min(2**53, *(variable.type.limit for variable in floating))
    # A serial sum's own error can grow at every step; cancellation leaves errors on the scale of the bound.
    scale = (case.most_iterations + 64) * expected.magnitude
    scale += 64 * expected.count * max(variable.bound for variable in floating)
    return abs(expected.weighted - actual.weighted) <= epsilon * scale


def close_if_finite(case: Case, key: Key, expected: Checksum, actual: Checksum) -> bool:
    return key.data_set == "special" or same_but_for_rounding(case, key, expected, actual)


def disagreements(
    cases: dict[int, Case], expected: Checksums, actual: Checksums, agree: Agreement
) -> dict[int, str]:
    """For each case that differs, its first difference. What a crash left unprinted is not counted."""
    found: dict[int, str] = {}
    for key, checksum in actual.items():
        wanted = expected.get(key)
        if wanted and not agree(cases[key.case], key, wanted, checksum):
            sums = f"weighted sum {checksum.weighted!r}, not {wanted.weighted!r}"
            found.setdefault(key.case, f"{key.variable} differs on {key.data_set} data ({sums})")
    return found
