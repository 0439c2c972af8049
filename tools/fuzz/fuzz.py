#!/usr/bin/env python3
"""Compares narabi with gfortran on seeded random loop programs."""

import argparse
import shlex
import sys
import tempfile
from pathlib import Path

from programs import generate
from support import support_source
from trials import Failure, Workshop, known_builds

NARABI_BUILDS = "strict,reorder,strict-forced,reorder-forced"


def number_list(text: str) -> list[int]:
    """Reads "3", "1-20" or "1,4-6"."""
    ranges = [[int(end) for end in part.split("-")] for part in text.split(",")]
    return [number for ends in ranges for number in range(ends[0], ends[-1] + 1)]


def parse_options() -> argparse.Namespace:
    root = Path(__file__).resolve().parents[2]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--seeds", type=number_list, default="1", help="one program each: 3, 1-20 or 1,4-6")
    parser.add_argument("--cases", type=number_list, default="1-40", help="the loops of each program")
    parser.add_argument(
        "--builds",
        default=NARABI_BUILDS,
        help="also checked and reassociated, which test the generator with gfortran alone",
    )
    parser.add_argument("--narabi", type=Path, default=root / "build/bin/narabi", help="the compiler to test")
    parser.add_argument("--failures", type=Path, default=root / "build/fuzz-failures", help="for reproducers")
    parser.add_argument(
        "--min-transformed",
        type=float,
        default=0,
        help="fail unless narabi transforms this fraction of the loops",
    )
    parser.add_argument("--print", action="store_true", help="only print the programs")
    options = parser.parse_args()
    options.builds = options.builds.split(",")
    if unknown := set(options.builds) - set(known_builds("")):
        parser.error(f"unknown build: {', '.join(sorted(unknown))}")
    return options


def culprit(workshop: Workshop, seed: int, cases: list[int], build: str) -> list[int]:
    """Bisects a program that fails to build down to the fewest cases that still do."""
    middle = len(cases) // 2
    for half in (cases[:middle], cases[middle:]) if middle else ():
        failures = workshop.check(generate(seed, half), [build] if build in workshop.builds else [])
        if any(failure.case is None for failure in failures):
            return culprit(workshop, seed, half, build)
    return cases


def save_reproducer(workshop: Workshop, seed: int, cases: list[int], failure: Failure, root: Path) -> Path:
    program = generate(seed, cases)
    folder = root / f"seed{seed}-case{cases[0]}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / program.file_name).write_text(program.text)
    (folder / "support.f90").write_text(support_source())
    script = [
        "#!/bin/sh -e",
        'cd "$(dirname "$0")"',
        "export NARABI_DEBUG=1",
        "gfortran -O2 -fwrapv -c support.f90",
    ]
    build = workshop.builds.get(failure.build, workshop.reference)
    for name, command in (("expected", workshop.reference.command), ("actual", build.command)):
        script.append(shlex.join([*command, "-w", program.file_name, "support.o", "-o", name]))
        script.append(f"./{name} > {name}.txt")
    (folder / f"{failure.build}.sh").write_text("\n".join([*script, "diff expected.txt actual.txt\n"]))
    return folder


def main() -> int:
    options = parse_options()
    if options.print:
        print(*(generate(seed, options.cases).text for seed in options.seeds), sep="\n", end="")
        return 0
    narabi = str(options.narabi.resolve())
    failed = transformed = 0
    with tempfile.TemporaryDirectory(prefix="narabi-fuzz") as folder:
        workshop = Workshop(Path(folder), known_builds(narabi))
        for seed in options.seeds:
            program = generate(seed, options.cases)
            failures = workshop.check(program, options.builds)
            if options.min_transformed:
                transformed += len(workshop.transformed_cases(program, narabi))
            for failure in failures:
                cases = (
                    [failure.case] if failure.case else culprit(workshop, seed, options.cases, failure.build)
                )
                saved = save_reproducer(workshop, seed, cases, failure, options.failures)
                print(
                    f"seed {seed} case {cases[0]} {failure.build}: {failure.message}\n  see {saved}",
                    flush=True,
                )
            failed += len(failures)
    total = len(options.seeds) * len(options.cases)
    print(
        f"{total} loops, {failed} failures"
        + (f", {transformed} transformed" if options.min_transformed else "")
    )
    return int(failed > 0 or transformed < options.min_transformed * total)


if __name__ == "__main__":
    sys.exit(main())
