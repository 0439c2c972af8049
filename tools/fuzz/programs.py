"""Assembles cases into one source file. A case's text depends only on the seed and its own number."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cases import Case
from statements import case_body
from storage import Layout
from support import DATA_SETS

LOOP_START, LOOP_END = "! The loop under test.", "! Its end."
OPENS = re.compile(r"module |program |subroutine |do |type \w|select |contains|case |else|.* then$")
CLOSES = re.compile(r"end\b|contains|case |else")


@dataclass
class Program:
    file_name: str
    text: str
    cases: dict[int, Case]

    def loop_lines(self) -> dict[int, range]:
        """For each case, the numbers of the lines under test."""
        lines = [line.strip() for line in self.text.splitlines()]
        starts, ends = (
            [n for n, line in enumerate(lines, 1) if line == mark] for mark in (LOOP_START, LOOP_END)
        )
        return {number: range(start, end) for number, start, end in zip(self.cases, starts, ends)}


def case_module(case: Case) -> list[str]:
    loop = case_body(case)
    layout = Layout(case)
    body, driver = layout.body, layout.driver
    return [
        f"module case{case.number}",
        "implicit none",
        "private",
        f"public :: run{case.number}",
        "integer, external :: opaque",
        *layout.module,
        "contains",
        f"subroutine body{case.number}({', '.join(layout.dummies)})",
        *body.declarations,
        *case.declarations,
        *case.statement_functions,
        *body.before,
        LOOP_START,
        *loop,
        LOOP_END,
        *body.after,
        "end subroutine",
        f"subroutine run{case.number}",
        *driver.declarations,
        f"call begin_case({case.number}, {int(case.needs_finite)})",
        *driver.before,
        f"call body{case.number}({', '.join(layout.actuals)})",
        *driver.after,
        "end subroutine",
        "end module",
    ]


def main_program(numbers: list[int]) -> list[str]:
    return [
        "program fuzz",
        *(f"use case{number}" for number in numbers),
        f"do iset = 1, {len(DATA_SETS)}",
        "call choose_data(iset)",
        *(f"call run{number}" for number in numbers),
        "end do",
        "end program",
    ]


def opens_block(text: str) -> bool:
    if text.startswith(("where (", "forall (")):
        return not re.search(r"\) [a-z]\d+\b", text)  # The statement forms go on with a variable.
    return bool(OPENS.match(text))


def indented(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each line's label, and its text indented by its depth."""
    open_blocks: list[str] = []  # For a labelled DO its label, otherwise "".
    for line in lines:
        label, text = line.split(" ", 1) if line[0].isdigit() else ("", line)
        if CLOSES.match(text):
            open_blocks.pop()
        while label and open_blocks[-1] == label:
            open_blocks.pop()
        yield label, "  " * len(open_blocks) + text
        if opens_block(text):
            open_blocks.append(match[1] if (match := re.match(r"do (\d+) ", text)) else "")


def pieces(text: str, width: int) -> list[str]:
    return re.findall(f".{{1,{width}}}", text)


def free_form(label: str, text: str) -> str:
    return "&\n&".join(pieces(f"{label} {text}" if label else text, 108))


def fixed_form(label: str, text: str) -> str:
    return f"{label:>5} " + "\n     &".join(pieces(text, 66))


def generate(seed: int, numbers: Iterable[int]) -> Program:
    cases = {number: Case(seed, number) for number in numbers}
    lines = [line for case in cases.values() for line in case_module(case)] + main_program(list(cases))
    form, file_name = (fixed_form, "loops.f") if seed % 3 == 0 else (free_form, "loops.f90")
    return Program(file_name, "".join(form(label, text) + "\n" for label, text in indented(lines)), cases)
