#!/usr/bin/env python3
"""Measures narabi beside gfortran and Flang, and prints each target beside what was reached."""

import argparse
import fnmatch
import os
import resource
import sys
from pathlib import Path

from build_time import measure_builds
from catalogue import BANDWIDTH_SOURCE, FOLDER, KERNEL_SOURCES, Kernel, most_similar_stream, read_kernels
from compilers import BASELINE, COMPILERS, GFORTRAN_O2, NARABI_O2, OPENMP, Builder, Compiler
from tables import Report, print_report
from timing import FROM_MEMORY, Point, Results, measure

SECTIONS = ["one-core", "two-cores", "memory", "build"]
SIZES = [10, 100, 1_000, 10_000, 100_000, 1_000_000, FROM_MEMORY]
LIVERMORE_6_ORDERS = [64, 250, 1_000, 2_000]
# Filling gigabytes takes seconds, so only a few kernels run at the largest size unless it is asked for.
LARGEST_SIZE, AT_LARGEST_SIZE = 100_000_000, ["livermore5", "livermore11", "livermore24"]


def parse_options() -> argparse.Namespace:
    def words(text: str) -> list[str]:
        return text.split(",")

    names = [compiler.name for compiler in COMPILERS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--kernels", type=words, default=["*"], help="names, patterns or groups: horner,'dot*',plain"
    )
    parser.add_argument(
        "--sizes",
        type=lambda text: [int(float(size)) for size in words(text)],
        help="numbers of elements, as in 1000,2e7; for livermore6, orders",
    )
    parser.add_argument(
        "--sections", type=words, help=f"of {','.join(SECTIONS)}; --kernels alone leaves out build"
    )
    parser.add_argument("--compilers", type=words, default=names, help=f"of {','.join(names)}")
    parser.add_argument("--rounds", type=int, default=4, help="turns for each compiler at each point")
    parser.add_argument(
        "--times", action="store_true", help="print every time; the default for up to 3 kernels"
    )
    parser.add_argument("--list", action="store_true", help="list the kernels and stop")
    parser.add_argument("--narabi", type=Path, default=FOLDER.parent / "build/bin/narabi")
    parser.add_argument("--folder", type=Path, default=FOLDER.parent / "build/bench", help="keeps the builds")
    options = parser.parse_args()
    options.sections = options.sections or [s for s in SECTIONS if s != "build" or options.kernels == ["*"]]
    if unknown := (set(options.sections) - set(SECTIONS)) | (set(options.compilers) - set(names)):
        parser.error(f"unknown section or compiler: {', '.join(sorted(unknown))}")
    options.kernels = [
        kernel
        for kernel in read_kernels(KERNEL_SOURCES)
        if any(
            pattern == kernel.group or fnmatch.fnmatch(kernel.name, pattern) for pattern in options.kernels
        )
    ]
    if not options.kernels:
        parser.error("no such kernel; see --list")
    if options.sizes and not 10 <= min(options.sizes) <= max(options.sizes) <= LARGEST_SIZE:
        parser.error(f"sizes run from 10 to {LARGEST_SIZE}")
    if len(os.sched_getaffinity(0)) < 2 and {"two-cores", "memory"} & set(options.sections):
        parser.error("only one core is available; choose --sections one-core,build")
    return options


def sizes_for(kernel: Kernel, chosen: list[int] | None) -> list[int]:
    if kernel.name == "livermore6":
        return [order**2 for order in chosen or LIVERMORE_6_ORDERS if order**2 <= LARGEST_SIZE]
    return chosen or SIZES + [LARGEST_SIZE] * (kernel.name in AT_LARGEST_SIZE)


def points_of(section: str, options: argparse.Namespace) -> list[Point]:
    """Unless sizes are chosen, the largest run only in the memory section."""
    cores = 1 if section == "one-core" else 2
    return [
        Point(kernel, size, cores)
        for kernel in options.kernels
        for size in sizes_for(kernel, options.sizes)
        if (size >= FROM_MEMORY) == (section == "memory") or (section == "one-core" and options.sizes)
    ]


def takes_part(compiler: Compiler, section: str) -> bool:
    if section == "one-core":
        return not compiler.needs_two_cores
    return compiler not in (NARABI_O2, GFORTRAN_O2)


def measure_kernels(options: argparse.Namespace, builder: Builder, streams: list[Kernel]) -> Results:
    results = Results()
    programs: dict[str, Path] = {}
    compilers = sorted((c for c in COMPILERS if c.name in options.compilers), key=lambda c: c != BASELINE)
    for section in SECTIONS[:-1]:
        if section not in options.sections or not (points := points_of(section, options)):
            continue
        print(f"measuring {section}: {len(points)} points", file=sys.stderr)
        entrants = [compiler for compiler in compilers if takes_part(compiler, section)]
        for compiler in entrants:
            if compiler.name not in programs:
                programs[compiler.name] = (
                    builder.afresh(compiler, options.kernels)
                    if compiler.program == "narabi"
                    else builder.peer(compiler, KERNEL_SOURCES)
                )
        measure({c.name: programs[c.name] for c in entrants}, points, options.rounds, results)
        if section == "memory":
            needed = dict.fromkeys(most_similar_stream(point.kernel, streams) for point in points)
            measure(
                {OPENMP.name: builder.peer(OPENMP, [BANDWIDTH_SOURCE])},
                [Point(stream, FROM_MEMORY, 2) for stream in needed],
                2 * options.rounds,
                results,
            )
    return results


def main() -> int:
    # -Ofast puts array temporaries on the stack.
    _, most = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (most, most))
    options = parse_options()
    if options.list:
        print(*(f"{kernel.group:<11}{kernel.name}" for kernel in options.kernels), sep="\n")
        return 0
    builder = Builder(options.folder.resolve(), options.narabi.resolve())
    streams = read_kernels([BANDWIDTH_SOURCE])
    results = measure_kernels(options, builder, streams)
    builds = measure_builds(builder) if "build" in options.sections else []
    print_report(Report(results, streams), builds, options.times or len(options.kernels) <= 3)
    for mismatch in results.mismatches:
        print("WRONG ANSWER:", mismatch)
    return int(bool(results.mismatches))


if __name__ == "__main__":
    sys.exit(main())
