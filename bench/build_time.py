"""How long narabi takes to build, beside gfortran: file by file and then a link, as make would."""

import random
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from catalogue import KERNEL_SOURCES
from compilers import HARNESS_LINK_FLAGS, Builder

GENERATED_LINES = 20_000
LINES_PER_FILE = 1_000

# Pieces of a typical numerical routine. About a third of the lines are in loops.
PASSAGES = [
    ["do i = 2, n - 1", "  v(i) = u(i) + {c} * (u(i-1) - 2 * u(i) + u(i+1))", "end do"],
    ["s = 0", "do i = 1, n", "  s = s + u(i) * v(i) * {c}", "end do", "total = total + s"],
    ["do i = 2, n", "  u(i) = v(i) - {c} * u(i-1)", "end do"],
    ["do j = 1, n", "  do i = 1, n", "    grid(i, j) = grid(i, j) * {c} + u(i) * v(j)", "  end do", "end do"],
    ["total = total + {c} * maxval(abs(u))"],
    [
        "if (total > {k}) then",
        "  total = total * {c}",
        "else if (total < -{k}) then",
        "  total = {c}",
        "end if",
    ],
    [
        "s = sqrt(abs(total) + {c})",
        "t = s / (1 + s * s)",
        "total = total + t * {c} - s / {k}",
        "calls = calls + 1",
    ],
    ["if (verbose) then", "  write (*, '(a, i6, es12.4)') 'step {k}', calls, total", "end if"],
    [
        "select case (mod(calls, 3))",
        "case (0)",
        "  t = {c}",
        "case default",
        "  t = total / {k}",
        "end select",
        "u(1) = u(1) + t",
    ],
]
PASSAGE_WEIGHTS = [3, 2, 1, 1, 1, 3, 4, 2, 2]


@dataclass(frozen=True)
class BuildTime:
    subject: str
    gfortran: float
    narabi: float
    relink: float


def routine(name: str, choices: random.Random) -> list[str]:
    lines = [
        "integer, intent(in) :: n",
        "real(8), intent(inout) :: u(n), v(n), grid(n, n)",
        "real(8) :: s, t",
        "integer :: i, j",
    ]
    for passage in choices.choices(PASSAGES, PASSAGE_WEIGHTS, k=10):
        lines += [
            line.format(c=f"0.{choices.randint(1, 49):02}d0", k=choices.randint(2, 999)) for line in passage
        ]
    return [f"subroutine {name}(n, u, v, grid)", *("  " + line for line in lines), "end subroutine"]


def write_large_program(folder: Path) -> list[Path]:
    """Returns the files in the order in which they must be compiled."""
    choices = random.Random(0)
    files = {
        "state": [
            "module state",
            "real(8) :: total = 0",
            "integer :: calls = 0",
            "logical :: verbose = .false.",
            "end module",
        ]
    }
    uses: list[str] = []
    calls: list[str] = []
    while sum(map(len, files.values())) + len(calls) < GENERATED_LINES:
        part = f"part{len(files)}"
        lines = files[part] = [f"module {part}", "use state", "implicit none", "contains"]
        uses.append(f"use {part}")
        while len(lines) < LINES_PER_FILE:
            calls.append(f"call step{len(calls)}(n, u, v, grid)")
            lines += routine(f"step{len(calls) - 1}", choices)
        lines.append("end module")
    files["main"] = [
        "program main",
        *uses,
        "real(8), allocatable :: u(:), v(:), grid(:, :)",
        "n = 100 + command_argument_count()",
        "allocate (u(n), v(n), source=1d0)",
        "allocate (grid(n, n), source=0d0)",
        *calls,
        "print *, total",
        "end program",
    ]
    for name, lines in files.items():
        (folder / f"{name}.f90").write_text("\n".join(lines) + "\n")
    return [folder / f"{name}.f90" for name in files]


def seconds_to_run(commands: list[list[str]], folder: str, environment: dict[str, str]) -> float:
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, cwd=folder, env=environment, check=True)
    return time.perf_counter() - start


def time_builds(subject: str, builder: Builder, sources: list[Path], link_extras: list[str]) -> BuildTime:
    times = []
    for program in ("gfortran", str(builder.narabi)):
        compiles = [[program, "-O3", "-c", str(source)] for source in sources]
        link = [program, "-O3", *(f"{source.stem}.o" for source in sources), *link_extras, "-o", "program"]
        environment = builder.with_empty_cache()
        with tempfile.TemporaryDirectory(dir=builder.folder) as folder:
            times.append(seconds_to_run([*compiles, link], folder, environment))
            relink = seconds_to_run([link], folder, environment)
    return BuildTime(subject, times[0], times[1], relink)


def measure_builds(builder: Builder) -> list[BuildTime]:
    folder = builder.folder / "large"
    folder.mkdir(exist_ok=True)
    return [
        time_builds("the kernels", builder, KERNEL_SOURCES, [str(builder.harness), *HARNESS_LINK_FLAGS]),
        time_builds(f"{GENERATED_LINES:,} lines", builder, write_large_program(folder), []),
    ]
