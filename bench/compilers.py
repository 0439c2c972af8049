"""The compilers under comparison, and their builds of the kernels."""

import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from catalogue import FOLDER, Kernel

NATIVE = "-march=native"
AUTO_PARALLEL = "-ftree-parallelize-loops=2"
HARNESS_LINK_FLAGS = ["-rdynamic", "-lstdc++", "-ldl"]


@dataclass(frozen=True)
class Compiler:
    name: str
    program: str
    flags: tuple[str, ...]

    @property
    def needs_two_cores(self) -> bool:
        return AUTO_PARALLEL in self.flags


NARABI = Compiler("narabi", "narabi", ("-O3", NATIVE))
BASELINE = Compiler("gfortran-O3", "gfortran", ("-O3", NATIVE))
PEERS = [
    BASELINE,
    Compiler("gfortran-Ofast", "gfortran", ("-Ofast", NATIVE)),
    Compiler("gfortran-O3-par", "gfortran", ("-O3", NATIVE, AUTO_PARALLEL)),
    Compiler("gfortran-Ofast-par", "gfortran", ("-Ofast", NATIVE, AUTO_PARALLEL)),
    Compiler("flang-Ofast", "flang-new-19", ("-Ofast", NATIVE)),
]
NARABI_O2 = Compiler("narabi-O2", "narabi", ("-O2",))
GFORTRAN_O2 = Compiler("gfortran-O2", "gfortran", ("-O2",))
COMPILERS = [NARABI, *PEERS, NARABI_O2, GFORTRAN_O2]
# Fast-math lets the hand-written sums keep several vectors in flight.
OPENMP = Compiler("openmp", "gfortran", ("-Ofast", NATIVE, "-fopenmp", "-funroll-loops"))


class Builder:
    def __init__(self, folder: Path, narabi: Path) -> None:
        self.folder, self.narabi = folder, narabi
        folder.mkdir(parents=True, exist_ok=True)
        source = FOLDER / "harness.cpp"
        self.harness = self.cached(
            "harness", ".o", ["clang++-19", "-std=c++20", "-O2", "-fPIC", "-c"], [source]
        )

    def program(self, compiler: Compiler) -> str:
        return str(self.narabi) if compiler.program == "narabi" else compiler.program

    def cached(self, name: str, suffix: str, command: list[str], inputs: list[Path]) -> Path:
        """The command's output, made again only if the command, its program or an input has changed."""
        program = Path(shutil.which(command[0]) or command[0])
        digest = hashlib.sha256(f"{command} {program.stat().st_mtime_ns}".encode())
        for path in inputs:
            digest.update(path.read_bytes())
        output = self.folder / f"{name}.{digest.hexdigest()[:12]}{suffix}"
        if not output.exists():
            for stale in self.folder.glob(f"{name}.*{suffix}"):
                stale.unlink()
            subprocess.run([command[0], *map(str, inputs), *command[1:], "-o", str(output)], check=True)
        return output

    def peer(self, compiler: Compiler, sources: list[Path]) -> Path:
        command = [compiler.program, *compiler.flags, *HARNESS_LINK_FLAGS]
        return self.cached(compiler.name, ".exe", command, [*sources, self.harness])

    def afresh(self, compiler: Compiler, kernels: list[Kernel]) -> Path:
        """Only the chosen kernels, and from an empty cache: narabi changes more often than they do."""
        source, output = self.folder / "chosen.f90", self.folder / f"{compiler.name}.exe"
        source.write_text("\n".join(kernel.source for kernel in kernels))
        command = [
            self.program(compiler),
            *compiler.flags,
            str(source),
            str(self.harness),
            *HARNESS_LINK_FLAGS,
        ]
        subprocess.run([*command, "-o", str(output)], check=True, env=self.with_empty_cache())
        return output

    def with_empty_cache(self) -> dict[str, str]:
        cache = self.folder / "cache"
        shutil.rmtree(cache, ignore_errors=True)
        return os.environ | {"XDG_CACHE_HOME": str(cache)}
