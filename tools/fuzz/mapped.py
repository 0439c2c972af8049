#!/usr/bin/env python3
"""Compares `narabi --mpi` with gfortran on seeded random programs with HPF mappings."""

import argparse
import re
import shlex
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

from fuzz import number_list
from mapped_arrays import HPF, MappedCase, Routine
from mapped_statements import fill_routine
from programs import fixed_form, free_form, indented, pieces
from trials import execute

RUN_SECONDS = 30
CHECKED = ["gfortran", "-O0", "-fcheck=bounds,do,mem", "-ftrapv", "-finit-real=snan", "-finit-integer=-77777"]
ENVIRONMENT = {
    "NARABI_DEBUG": "1",
    "NARABI_STRIPS": "3",  # These arrays are too small to be cut into strips, or overlapped, otherwise.
    "OMP_NUM_THREADS": "2",
    "OMP_WAIT_POLICY": "passive",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
}


def case_lines(seed: int, number: int) -> list[str]:
    case = MappedCase(seed, number)
    top = Routine(case, f"body{number}", 0)
    fill_routine(top, case.pick([2, 2, 3]), case.pick([3, 4, 6]))
    return [
        f"module case{number}",
        "implicit none",
        *case.module,
        "contains",
        *(line for routine in case.routines if not routine.is_external for line in routine.lines()),
        "end module",
        *(line for routine in case.routines if routine.is_external for line in routine.lines()),
        f"subroutine run{number}",
        f"use case{number}",
        f"{case.type} :: s",
        f"print '(a)', 'case {number}'",
        "flush (6)",
        "s = 3",
        f"call {top.name}({case.size} + command_argument_count()/9, s)",
        "print *, int(s)",
        "end subroutine",
    ]


def generate(seed: int, numbers: list[int]) -> tuple[str, str]:
    """A file name and its text. The program's argument, if any, is the first case to run."""
    lines = [
        *(line for number in numbers for line in case_lines(seed, number)),
        "program fuzz",
        "character(9) :: first = '0'",
        "if (command_argument_count() > 0) call get_command_argument(1, first)",
        "read (first, *) number",
        "open (10, status='scratch', form='unformatted')",
        *(f"if (number <= {number}) call run{number}" for number in numbers),
        "end program",
    ]
    fixed, text = seed % 3 == 0, []
    for label, line in indented(lines):
        if not line.lstrip().startswith(HPF):
            text.append((fixed_form if fixed else free_form)(label, line))
        elif fixed:
            text.append("CHPF$ " + "\nCHPF$&".join(pieces(line.lstrip().removeprefix(HPF), 66)))
        else:
            text.append(line)
    return "mapped.f" if fixed else "mapped.f90", "\n".join(text) + "\n"


def by_case(output: str) -> dict[int, list[str]]:
    """The sign of a zero is not compared."""
    parts = re.split(r"^case (\d+)\n", output.replace("-0.", " 0."), flags=re.MULTILINE)
    return {int(number): text.splitlines() for number, text in zip(parts[1::2], parts[2::2])}


class Trial:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.environment = ENVIRONMENT | {"XDG_CACHE_HOME": str(folder / "cache")}

    def build(self, seed: int, cases: list[int]) -> dict[int, str]:
        """The cases that narabi fails on, or will not distribute."""
        name, text = generate(seed, cases)
        (self.folder / name).write_text(text)
        command = [str(self.options.narabi.resolve()), "--mpi", *shlex.split(self.options.flags), name]
        built = execute([*command, "-o", "actual"], self.folder, **self.environment)
        if built.returncode == 0 and "no array is distributed" not in built.stderr:
            return {}
        middle = len(cases) // 2
        found = middle and (self.build(seed, cases[:middle]) or self.build(seed, cases[middle:]))
        return found or {cases[0]: "build failed: " + built.stderr.strip()[-600:]}

    def run(self, expected: dict[int, list[str]], ranks: int, window: str) -> dict[int, str]:
        """The first difference of each case. After a crash or a hang it goes on with the next case."""
        failures, first = {}, min(expected)
        launch = ["timeout", str(RUN_SECONDS), "mpirun.openmpi", "--oversubscribe", "-n", str(ranks), "./actual"]
        while first <= max(expected):
            ran = execute([*launch, str(first)], self.folder, NARABI_SHARED_WINDOW=window, **self.environment)
            actual = by_case(ran.stdout)
            last = max(actual, default=max(expected)) if ran.returncode else max(expected)
            for case in (case for case in expected if first <= case <= last):
                for number, (wanted, got) in enumerate(zip_longest(expected[case], actual.get(case, [])), 1):
                    if wanted != got:
                        failures[case] = f"line {number} is {got!r}, not {wanted!r}"
                        break
            if ran.returncode:
                failures[last] = f"status {ran.returncode}: {ran.stderr.strip()[:300]}"
            first = last + 1
        return {case: f"{ranks} ranks, window {window}: {text}" for case, text in failures.items()}

    def check(self, seed: int) -> dict[int, str]:
        name, text = generate(seed, self.options.cases)
        (self.folder / name).write_text(text)
        serial = execute([*CHECKED, "-w", name, "-o", "expected"], self.folder)
        if serial.returncode == 0:
            serial = execute(["./expected"], self.folder)
        expected = by_case(serial.stdout)
        if serial.returncode != 0:
            return {max(expected, default=self.options.cases[0]): "invalid program: " + serial.stderr[:600]}
        failures: dict[int, str] = {}
        while self.options.ranks != [0] and expected and (refused := self.build(seed, list(expected))):
            failures |= refused
            expected = {case: lines for case, lines in expected.items() if case not in refused}
        for turn, ranks in enumerate(self.options.ranks, seed):
            if ranks and expected:
                failures = self.run(expected, ranks, ("on", "off")[turn % 2]) | failures
        return failures


def parse_options() -> argparse.Namespace:
    root = Path(__file__).resolve().parents[2]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--seeds", type=number_list, default="1", help="one program each: 3, 1-20 or 1,4-6")
    parser.add_argument("--cases", type=number_list, default="1-20", help="the cases of each program")
    parser.add_argument("--ranks", type=number_list, default="1-4,7", help="0 tests the generator alone")
    parser.add_argument("--flags", default="-O0", help="for narabi, as in --flags='-O2 --fp=strict'")
    parser.add_argument("--narabi", type=Path, default=root / "build/bin/narabi", help="the compiler to test")
    parser.add_argument("--failures", type=Path, default=root / "build/fuzz-failures", help="for reproducers")
    parser.add_argument("--print", action="store_true", help="only print the programs")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    if options.print:
        print(*(generate(seed, options.cases)[1] for seed in options.seeds), sep="\n", end="")
        return 0
    failed = 0
    with tempfile.TemporaryDirectory(prefix="narabi-fuzz") as folder:
        trial = Trial(options, Path(folder))
        for seed in options.seeds:
            for case, message in sorted(trial.check(seed).items()):
                name, text = generate(seed, [case])
                saved = options.failures / f"seed{seed}-case{case}-{name}"
                options.failures.mkdir(parents=True, exist_ok=True)
                saved.write_text(text)
                print(f"seed {seed} case {case}: {message}\n  see {saved}", flush=True)
                failed += 1
    print(f"{len(options.seeds) * len(options.cases)} cases, {failed} failures")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
