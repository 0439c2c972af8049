"""The programs, their sizes, and the ways to build them."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path

from compilers import NARABI

FOLDER = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Size:
    side: int
    steps: int


@dataclass(frozen=True)
class Program:
    source: str
    small: Size  # In or near the second-level caches of two cores.
    large: Size  # Several times the last-level cache.
    _: KW_ONLY
    variant: str = ""  # The third word of its command line.
    common: str = ""  # A module in common/ that all its versions use.

    @property
    def name(self) -> str:
        return f"{self.source}-{self.variant}" if self.variant else self.source

    @property
    def has_rival(self) -> bool:
        return (FOLDER / f"mpi/{self.source}.f90").is_file()


@dataclass(frozen=True)
class RegularProgram(Program):
    huge: Size  # For peak memory: about 600 MB, beside which MPI's own memory is slight.
    simulated: Size


REGULAR = [
    RegularProgram("jacobi", Size(128, 6000), Size(3000, 6), Size(6100, 1), Size(2048, 20)),
    RegularProgram("heat3d", Size(30, 3000), Size(200, 4), Size(334, 1), Size(256, 3)),
    RegularProgram("sor", Size(128, 700), Size(3500, 2), Size(8600, 1), Size(2048, 4)),
    RegularProgram("shallow", Size(64, 3000), Size(1100, 6), Size(2400, 1), Size(1024, 10)),
    RegularProgram("matvec", Size(256, 10000), Size(4000, 12), Size(8600, 1), Size(2048, 20)),
]

CG = Program("cg", Size(6000, 1500), Size(1_000_000, 20), common="meshes")
SCATTERED_CG = replace(CG, variant="scattered")
MESH = Program("mesh", Size(10_000, 1500), Size(1_500_000, 20), common="meshes")
DISORDERED_MESH = replace(MESH, variant="disordered")
PARTICLES = Program("particles", Size(12_000, 400), Size(2_000_000, 6), common="meshes")
FFT = Program("fft", Size(32, 60), Size(128, 3), common="line_fft")
TRANSPOSE = replace(FFT, small=Size(32, 600), large=Size(128, 8), variant="transpose")
POISSON = Program("poisson", Size(32, 1000), Size(200, 10))
POISSON_LISTS = Program("poisson_lists", Size(32, 600), Size(160, 10))
IRREGULAR = [CG, SCATTERED_CG, MESH, DISORDERED_MESH, PARTICLES, FFT, TRANSPOSE, POISSON, POISSON_LISTS]

# A program for each way of saving communication that NARABI_WITHOUT can turn off.
SAVINGS = {
    "split": RegularProgram("norms", *[Size(2048, 10)] * 4),
    "partial-sums": RegularProgram("rows", *[Size(2048, 10)] * 4),
    "run-ahead": RegularProgram("sor", *[Size(1024, 100)] * 4),
    "overlap": RegularProgram("jacobi", *[Size(2048, 10)] * 4),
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
        for sources in ("mpi", "common"):
            shutil.copytree(FOLDER / sources, folder / sources, dirs_exist_ok=True)

    def compile(self, command: list[str | Path], output: Path, settings: dict[str, str]) -> Path:
        if output not in self.built:
            words = [*map(str, command), *NARABI.flags, "-o", str(output)]
            # Each version has its own folder for module files.
            modules = self.folder / "modules" / output.suffix[1:]
            modules.mkdir(parents=True, exist_ok=True)
            try:
                subprocess.run(words, cwd=modules, env=os.environ | settings, check=True)
            except (OSError, subprocess.CalledProcessError) as error:
                raise Failure(f"cannot build {output.name}: {error}") from error
            self.built.add(output)
        return output

    def executable(self, program: Program, version: Version) -> Path:
        compiler, *flags = version.command
        inputs = [self.folder / f"common/{program.common}.f90"] if program.common else []
        if version.is_by_hand:
            support = ["slabs", "ghosts"] if program.common == "meshes" else ["slabs"]
            inputs += [self.folder / f"mpi/{source}.f90" for source in [*support, program.source]]
        else:
            inputs.append(FOLDER / f"hpf/{program.source}.f90")
        if version.is_simulated:
            clock: list[str | Path] = ["smpicc", "-c", FOLDER / "simulated_clock.c"]
            inputs.append(self.compile(clock, self.folder / "simulated_clock.o", {}))
        return self.compile(
            [self.narabi if compiler == "narabi" else compiler, *flags, *inputs],
            self.folder / f"{program.source}.{version.name}",
            {"NARABI_WITHOUT": version.without} | ({"NARABI_MPICC": "smpicc"} if version.is_simulated else {}),
        )

    def prepare(self, programs: Sequence[Program], versions: list[Version]) -> None:
        """Builds on all cores, to save time. What fails is tried again, and reported, at its first use."""
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            # One task for each version, since its programs write the same module files.
            for version in versions:
                pool.submit(self.build_all, programs, version)

    def build_all(self, programs: Sequence[Program], version: Version) -> None:
        for program in programs:
            if program.has_rival or not version.is_by_hand:
                self.executable(program, version)
