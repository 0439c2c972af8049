"""Builds one generated program in several ways, runs each build, and compares it with gfortran's."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from checksums import (
    Agreement,
    Checksums,
    close_if_finite,
    disagreements,
    parse,
    same_bits,
    same_but_for_rounding,
)
from programs import Program
from support import support_source

TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Build:
    command: tuple[str, ...]
    agreement: Agreement
    thread_counts: tuple[int, ...] = (1,)


@dataclass(frozen=True)
class Failure:
    build: str
    case: int | None  # None if the whole program failed to build.
    message: str


def execute(command: list[str], folder: Path, **variables: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, "", "timed out")


def known_builds(narabi: str) -> dict[str, Build]:
    """All but the last two test narabi. Those test the generator: its programs must be valid and stable."""
    builds = {}
    for force in ((), ("--force",)):
        suffix = "-forced" if force else ""
        builds["strict" + suffix] = Build((narabi, "-O2", "--fp=strict", *force), same_bits, (3,))
        builds["reorder" + suffix] = Build((narabi, "-O2", *force), same_but_for_rounding, (1, 2, 3))
    checks = ("-fcheck=bounds,do,mem,pointer", "-ftrapv", "-finit-real=snan", "-finit-integer=-77777")
    builds["checked"] = Build(("gfortran", "-O0", *checks), same_bits)
    reordering = ("-march=native", "-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math")
    builds["reassociated"] = Build(("gfortran", "-O3", *reordering), close_if_finite)
    return builds


class Workshop:
    """A folder with the support routines and a private cache."""

    def __init__(self, folder: Path, builds: dict[str, Build]) -> None:
        self.folder, self.builds = folder, builds
        self.environment = {"NARABI_DEBUG": "1", "XDG_CACHE_HOME": str(folder / "cache")}
        (folder / "support.f90").write_text(support_source())
        subprocess.run(["gfortran", "-O2", "-fwrapv", "-c", "support.f90"], cwd=folder, check=True)
        intrinsic_modules = execute(["gfortran", "-print-file-name=finclude"], folder).stdout.strip()
        strict = ("-ffp-contract=off", "-nostdinc", "-fintrinsic-modules-path", intrinsic_modules)
        self.reference = Build(("gfortran", "-O2", *strict), same_bits)

    def run(self, program: Program, name: str, build: Build) -> tuple[list[Checksums], list[Failure]]:
        """The checksums for each thread count."""
        command = [*build.command, "-w", program.file_name, "support.o", "-o", name]
        built = execute(command, self.folder, **self.environment)
        if built.returncode != 0:
            return [], [Failure(name, None, "build failed: " + built.stderr.strip()[-600:])]
        runs, failures = [], []
        for threads in build.thread_counts:
            # More threads than cores would spin against each other.
            ran = execute(
                [f"./{name}"],
                self.folder,
                OMP_NUM_THREADS=str(threads),
                OMP_WAIT_POLICY="passive",
                **self.environment,
            )
            runs.append(parse(ran.stdout))
            if ran.returncode != 0:
                last = list(runs[-1])[-1].case if runs[-1] else None
                failures.append(Failure(name, last, f"status {ran.returncode}: {ran.stderr.strip()[:300]}"))
        return runs, failures

    def check(self, program: Program, names: list[str]) -> list[Failure]:
        (self.folder / program.file_name).write_text(program.text)
        references, failures = self.run(program, "reference", self.reference)
        if failures:
            return failures
        for name in names:
            build = self.builds[name]
            runs, found = self.run(program, name, build)
            for threads, run in zip(build.thread_counts, runs):
                differences = disagreements(program.cases, references[0], run, build.agreement)
                for case, text in disagreements(program.cases, runs[0], run, same_bits).items():
                    differences.setdefault(
                        case, f"{threads} threads against {build.thread_counts[0]}: {text}"
                    )
                found += [Failure(name, case, text) for case, text in differences.items()]
            failures += {failure.case: failure for failure in reversed(found)}.values()
        return failures

    def transformed_cases(self, program: Program, narabi: str) -> set[int]:
        """The cases in whose loop under test narabi does something, when cost is no object."""
        command = [narabi, "explain", "--json", "--force", "-O2", "-w", program.file_name]
        explained = execute(command, self.folder, **self.environment)
        if explained.returncode != 0:
            return set()
        decisions = json.loads(explained.stdout)["decisions"]
        lines = {decision["line"] for decision in decisions if decision["transformed"]}
        return {case for case, span in program.loop_lines().items() if lines.intersection(span)}
