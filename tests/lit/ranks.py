"""ranks.py NARABI FILES... [--tolerance=T] [--messages=N] [--inspections=N] [--quick] [--library] [FLAGS...]

Checks a cluster program against gfortran's.
It runs under Open MPI on 1, 2, 3, 4 and 7 ranks, with and without the shared window, and under MPICH on 3.
--quick runs only the last.
--library compares with narabi at -O0, which only calls HPF_LIBRARY, since gfortran lacks the module.
With --fp=reproducible all runs must print the same, as must a build without --mpi, at each width of vector.
--messages is what the runtime must count on 4 ranks, as "MESSAGES,COLLECTIVES".
--inspections is how often it inspects.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from compare import output_of, require_agreement

OPEN_MPI = ["mpirun.openmpi", "--oversubscribe", "--mca", "mpi_yield_when_idle", "1"]
RUNS = {
    "openmpi": [(OPEN_MPI, ranks, "off" if ranks == 3 else "on") for ranks in (1, 2, 3, 4, 7)],
    "mpich": [(["mpirun.mpich"], 3, "on")],
}
ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "NARABI_MESSAGES": "1"}


def run(command, folder, **variables):
    result = subprocess.run(
        ["timeout", "300", *command],
        cwd=folder,
        env=os.environ | ENVIRONMENT | variables,
        capture_output=True,
        encoding="latin-1",
        check=False,
    )
    if result.returncode != 0 or "narabi: warning" in result.stderr:
        sys.exit(f"{result.stdout}{result.stderr}{' '.join(command)} ended with status {result.returncode}")
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False, add_help=False)
    parser.add_argument("narabi")
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--tolerance", type=float)
    parser.add_argument("--messages")
    parser.add_argument("--inspections")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--library", action="store_true")
    options, flags = parser.parse_known_args()
    sources = [str(source.resolve()) for source in options.sources]
    build = ["-O2", *sources, *(flag for flag in flags if not flag.startswith("--")), "-o", "program"]

    with tempfile.TemporaryDirectory() as folder:
        output_of([options.narabi, *build, "-O0"] if options.library else ["gfortran", *build], folder)
        expected = output_of(["./program"], folder)
        if not expected:
            sys.exit("the program prints nothing, so there is nothing to compare")
        own = [flag for flag in flags if flag.startswith("--")]
        alone = None
        if "--fp=reproducible" in own:
            run([options.narabi, *own, *build], folder, NARABI_DEBUG="1", XDG_CACHE_HOME=f"{folder}/cache")
            alone = output_of(["./program"], folder, OMP_NUM_THREADS="3")
            require_agreement(alone, output_of(["./program"], folder, NARABI_VECTOR_LEVEL="1"), "without vectors")
        for mpi, runs in list(RUNS.items())[1 if options.quick else 0:]:
            variables = {"NARABI_MPICC": f"mpicc.{mpi}", "NARABI_DEBUG": "1", "XDG_CACHE_HOME": f"{folder}/cache"}
            run([options.narabi, "--mpi", *own, *build], folder, **variables)
            for launcher, ranks, window in runs:
                result = run([*launcher, "-n", str(ranks), "./program"], folder, NARABI_SHARED_WINDOW=window)
                require_agreement(expected, result.stdout, f"{mpi} on {ranks} ranks", options.tolerance)
                require_agreement(alone or result.stdout, result.stdout, f"{mpi} on {ranks} ranks against threads")
                counts = ",".join(re.search(r"(\d+) messages, \d+ bytes, (\d+) coll", result.stderr).groups())
                if ranks == 4 and options.messages not in (None, counts):
                    sys.exit(f"messages and collectives: expected {options.messages}, counted {counts}")
                if ranks > 1 and options.inspections and f"narabi: {options.inspections} insp" not in result.stderr:
                    sys.exit(f"expected {options.inspections} inspections on {ranks} ranks:\n{result.stderr}")


if __name__ == "__main__":
    main()
