"""compare.py NARABI FILE [--tolerance=T] [--quick] [FLAGS...]: checks a program's output against gfortran's.

The program is built in both floating-point modes, with and without --force, and run on 1, 2 and 3 threads.
Under --fp=strict it must print exactly what it does under gfortran without contraction or vector math. Under
--fp=reorder its real numbers may differ by the relative tolerance, but not between numbers of threads.
--quick leaves out --force.
"""

import argparse
import difflib
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

REAL = re.compile(r"([-+]?(?:\d+\.\d*|\.\d+))(?:[eEdD]([-+]?\d+)|([-+]\d{3,4}))?")
THREAD_COUNTS = (1, 2, 3)


def output_of(command, folder, **variables):
    result = subprocess.run(
        command, cwd=folder, env=os.environ | variables, stdout=subprocess.PIPE, encoding="latin-1", check=False
    )
    if result.returncode != 0:
        sys.exit(f"{result.stdout}{' '.join(command)} {variables} ended with status {result.returncode}")
    return result.stdout


def split_reals(line):
    """The line's words other than real numbers, and those numbers."""
    values = [float(f"{digits}e{exponent or wide or 0}") for digits, exponent, wide in REAL.findall(line)]
    return REAL.sub(" # ", line).split(), values


def lines_agree(expected, actual, tolerance):
    (expected_words, expected_values), (actual_words, actual_values) = split_reals(expected), split_reals(actual)
    return expected_words == actual_words and all(
        math.isclose(a, b, rel_tol=tolerance) for a, b in zip(expected_values, actual_values)
    )


def require_agreement(expected, actual, what, tolerance=None):
    if expected == actual:
        return
    left, right = expected.splitlines(), actual.splitlines()
    if tolerance is not None and len(left) == len(right):
        right = [a if lines_agree(a, b, tolerance) else b for a, b in zip(left, right)]
        if left == right:
            return
    difference = list(difflib.unified_diff(left, right, "expected", "actual", n=1, lineterm=""))
    sys.exit("\n".join([f"output differs: {what}", *difference[:60]]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False, add_help=False)
    parser.add_argument("narabi")
    parser.add_argument("source", type=Path)
    parser.add_argument("--tolerance", type=float, default=1e-5)
    parser.add_argument("--quick", action="store_true")
    options, flags = parser.parse_known_args()
    build = ["-O2", str(options.source.resolve()), *flags, "-o", "program"]

    with tempfile.TemporaryDirectory() as folder:
        modules = output_of(["gfortran", "-print-file-name=finclude"], folder).strip()
        output_of(["gfortran", *build, "-ffp-contract=off", "-nostdinc", "-fintrinsic-modules-path", modules], folder)
        expected = output_of(["./program"], folder)
        if not expected:
            sys.exit("the program prints nothing, so there is nothing to compare")

        for mode, tolerance in (("--fp=strict", None), ("--fp=reorder", options.tolerance)):
            for own in ([mode], [mode, "--force"])[: 1 if options.quick else 2]:
                output_of([options.narabi, *own, *build], folder, NARABI_DEBUG="1", XDG_CACHE_HOME=f"{folder}/cache")
                alone, *others = (output_of(["./program"], folder, OMP_NUM_THREADS=str(n)) for n in THREAD_COUNTS)
                require_agreement(expected, alone, f"{' '.join(own)} against gfortran", tolerance)
                for threads, actual in zip(THREAD_COUNTS[1:], others):
                    require_agreement(alone, actual, f"{' '.join(own)} on {threads} threads against 1")


if __name__ == "__main__":
    main()
