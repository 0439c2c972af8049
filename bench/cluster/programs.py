"""The programs, their sizes, and the ways to build them."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from compilers import NARABI

FOLDER = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Size:
    side: int
    steps: int


@dataclass(frozen=True)
class Program:
    name: str
    small: Size  # In the second-level caches of two cores.
    large: Size  # Several times the last-level cache.
    huge: Size  # For peak memory: about 600 MB, beside which MPI's own memory is slight.
    simulated: Size


PROGRAMS = [
    Program("jacobi", Size(128, 6000), Size(3000, 6), Size(6100, 1), Size(2048, 20)),
    Program("heat3d", Size(30, 3000), Size(200, 4), Size(334, 1), Size(256, 3)),
    Program("sor", Size(128, 700), Size(3500, 2), Size(8600, 1), Size(2048, 4)),
    Program("shallow", Size(64, 3000), Size(1100, 6), Size(2400, 1), Size(1024, 10)),
    Program("matvec", Size(256, 10000), Size(4000, 12), Size(8600, 1), Size(2048, 20)),
]

# A program for each way of saving communication that NARABI_WITHOUT can turn off.
SAVINGS = {
    "split": Program("norms", *[Size(2048, 10)] * 4),
    "partial-sums": Program("rows", *[Size(2048, 10)] * 4),
    "run-ahead": Program("sor", *[Size(1024, 100)] * 4),
    "overlap": Program("jacobi", *[Size(2048, 10)] * 4),
}


@dataclass(frozen=True)
class Version:
    name: str
    command: tuple[str, ...]
    is_simulated: bool = False
    without: str = ""

    @property
    def is_by_hand(self) -> bool:
        return self.command[0].endswith("mpif90")


SERIAL = Version("serial", ("gfortran",))
BY_HAND = Version("by-hand", ("mpif90",))
HPF = Version("narabi", ("narabi", "--mpi"))
REPRODUCIBLE = Version("reproducible", (*HPF.command, "--fp=reproducible"))
SIMULATED_BY_HAND = Version("simulated-by-hand", ("smpif90",), is_simulated=True)
SIMULATED_HPF = Version("simulated-narabi", HPF.command, is_simulated=True)


class Failure(Exception):
    """A build or a run that did not succeed."""


class Builder:
    """Builds each executable at its first use."""

    def __init__(self, folder: Path, narabi: Path) -> None:
        self.folder, self.narabi = folder, narabi
        self.built: set[Path] = set()
        # smpif90 writes beside its sources, so it gets copies.
        shutil.copytree(FOLDER / "mpi", folder / "mpi", dirs_exist_ok=True)

    def compile(self, command: list[str | Path], output: Path, settings: dict[str, str]) -> Path:
        if output not in self.built:
            words = [*map(str, command), *NARABI.flags, "-o", str(output)]
            try:
                subprocess.run(words, cwd=self.folder, env=os.environ | settings, check=True)
            except (OSError, subprocess.CalledProcessError) as error:
                raise Failure(f"cannot build {output.name}: {error}") from error
            self.built.add(output)
        return output

    def executable(self, program: Program, version: Version) -> Path:
        compiler, *flags = version.command
        if version.is_by_hand:
            inputs = [self.folder / "mpi/slabs.f90", self.folder / f"mpi/{program.name}.f90"]
        else:
            inputs = [FOLDER / f"hpf/{program.name}.f90"]
        if version.is_simulated:
            clock: list[str | Path] = ["smpicc", "-c", FOLDER / "simulated_clock.c"]
            inputs.append(self.compile(clock, self.folder / "simulated_clock.o", {}))
        return self.compile(
            [self.narabi if compiler == "narabi" else compiler, *flags, *inputs],
            self.folder / f"{program.name}.{version.name}",
            {"NARABI_WITHOUT": version.without} | ({"NARABI_MPICC": "smpicc"} if version.is_simulated else {}),
        )

    def prepare(self, programs: list[Program], versions: list[Version]) -> None:
        """Builds on all cores, to save time. What fails is tried again, and reported, at its first use."""
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            # One task for each version, since the hand-written programs all write the same module file.
            for version in versions:
                pool.submit(self.build_all, programs, version)

    def build_all(self, programs: list[Program], version: Version) -> None:
        for program in programs:
            self.executable(program, version)
