#!/usr/bin/env python3
"""Links the programs in Inputs with the wrappers, and compares runs on several ranks with the serial run.

usage: check.py SUPPORT_FOLDER PROBE_LIBRARY MPI [--thorough] [--static]

Each ending is tried on one number of ranks, or with --thorough on all. --static links libgfortran's archive.
"""

import concurrent.futures
import dataclasses
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

INPUTS = pathlib.Path(__file__).resolve().parent / "Inputs"
SKIPPED = 77
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_orte_execute_quiet": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "GFORTRAN_ERROR_BACKTRACE": "0",
}


@dataclasses.dataclass
class Case:
    program: str
    arguments: tuple = ()
    stdin: str = ""
    ranks: tuple = (1, 2, 3)
    message: str = ""  # If the launcher has to end the job: all that is sure to appear, once.


def ending(*arguments, ranks=3, **more):
    return Case("endings", arguments, ranks=(1, 2, 3) if "--thorough" in sys.argv else (ranks,), **more)


CASES = [
    Case("statements", stdin="3 10 20 30 40\n"),
    Case("defined_io"),
    Case("spread"),
    Case("intrinsics", ("an argument",), stdin="no\n"),
    ending("stop"),
    ending("text", ranks=2),
    ending("exit", ranks=2),
    ending("error"),
    ending("open"),
    ending("read", ranks=2, stdin="x\n"),
    ending("internal"),
    ending("bounds", ranks=2),
    ending("format", ranks=2, message="Expected REAL"),
    ending("abort", ranks=2, message="SIGABRT"),
    ending("signal", message="SIGSEGV"),
    ending("error", "alone", ranks=2, message="ERROR STOP 5"),
    ending("memory", "alone", message="Error allocating"),
    ending("internal", "alone", ranks=2, message="Bad integer"),
]


def check_flags(support):
    symbols = subprocess.check_output(["nm", support / "libnarabi_cluster.a"], text=True)
    defined = set(re.findall(r" T __wrap_((?:_gfortran|omp)_\w+)", symbols))
    missing = defined - set(re.findall(r"--wrap=(\w+)", (support / "outside_link_flags").read_text()))
    return [f"link_flags lacks {name}" for name in sorted(missing)]


def build(folder, support, probe, mpi):
    def call(*command):
        subprocess.run(command, cwd=folder, check=True)

    flags = [flag for part in ("cluster", "outside") for flag in (support / f"{part}_link_flags").read_text().split()]
    fortran = ["-l:libgfortran.a", "-lquadmath"] if "--static" in sys.argv else ["-lgfortran"]
    call("gfortran", "-c", INPUTS / "probe.f90", INPUTS / "serial_probe.c")
    call(f"mpicc.{mpi}", "-c", support / "transport.c")
    for name in {case.program for case in CASES}:
        call("gfortran", "-c", "-w", "-fcheck=bounds", INPUTS / f"{name}.f90")
        call("gfortran", "-o", f"{name}.serial", f"{name}.o", "probe.o", "serial_probe.o", "-lgomp")
        call(f"mpicc.{mpi}", "-o", name, f"{name}.o", "probe.o", "transport.o", probe, *flags,
             "-Wl,--start-group", support / "libnarabi_cluster.a", *fortran, "-Wl,--end-group", "-lgomp",
             "-lstdc++", "-lm")


def run(command, case):
    with tempfile.TemporaryDirectory() as folder:
        result = subprocess.run(["timeout", "-k5", "60", *command, *case.arguments], input=case.stdin, cwd=folder,
                                env=ENVIRONMENT, capture_output=True, text=True)
        files = {path.name: path.read_bytes() for path in pathlib.Path(folder).iterdir()}
    return {"stdout": result.stdout, "stderr": result.stderr, "status": result.returncode, "files": files}


def check(case, folder, mpi):
    serial = run([folder / f"{case.program}.serial"], case)
    problems = []
    for ranks in case.ranks:
        got = run([f"mpirun.{mpi}", "-n", str(ranks), folder / case.program], case)
        if case.message:
            ends = got["status"] not in (0, 124) and "before" in got["stdout"]
            wrong = [] if ends and got["stderr"].count(case.message) == 1 else ["status", "stderr"]
        else:
            wrong = [part for part in serial if got[part] != serial[part]]
        for part in wrong:
            problems.append(f"{case.program} {' '.join(case.arguments)} on {ranks} ranks, {part}:\n"
                            f"{str(got[part])[:5000]}\nserially:\n{str(serial[part])[:5000]}")
    return problems


def main():
    support, probe = (pathlib.Path(path).resolve() for path in sys.argv[1:3])
    mpi = sys.argv[3]
    if not shutil.which(f"mpirun.{mpi}"):
        return SKIPPED
    problems = check_flags(support)
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        build(folder, support, probe, mpi)
        # The last cases mostly wait, so they start first.
        with concurrent.futures.ThreadPoolExecutor(3) as pool:
            for found in pool.map(lambda case: check(case, folder, mpi), reversed(CASES)):
                problems += found
    print("\n".join(problems))
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
