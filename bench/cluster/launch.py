"""Starts the programs, keeps their best times, and compares their answers."""

import math
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field, replace

from cluster.programs import FOLDER, SERIAL, Builder, Failure, Program, Size, Version

# Sums differ in their order, and in where multiplications and additions are fused.
TOLERANCE = 1e-9
SECONDS_ALLOWED = 120
# narabi inspects in the first step, and may move iterations in the second.
FIRST_STEPS = 2
SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    # Shared memory, which Open MPI chooses anyway on one node, but without the slow search for networks.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
}


@dataclass(frozen=True)
class Entrant:
    version: Version
    ranks: int
    settings: tuple[tuple[str, str], ...] = ()  # Variables for the run.


@dataclass(frozen=True)
class Outcome:
    steps: int
    checksum: float
    seconds: float
    megabytes: float
    # Only some programs time their first steps, and only NARABI_MESSAGES counts the traffic.
    first_steps: float = math.nan
    steady_step: float = math.nan
    messages: float = math.nan
    bytes_sent: float = math.nan

    def agrees_with(self, other: "Outcome") -> bool:
        return self.steps == other.steps and math.isclose(self.checksum, other.checksum, rel_tol=TOLERANCE)


MISSING = Outcome(0, math.nan, math.nan, math.nan)


def outcome_in(text: str, megabytes: float) -> Outcome:
    values = {words[0]: words[1] for line in text.splitlines() if len(words := line.split()) == 2}
    steps, seconds, first = int(values["steps"]), float(values["seconds"]), float(values.get("first", "nan"))
    steady = (seconds - first) / (steps - FIRST_STEPS) if steps > FIRST_STEPS else math.nan
    outcome = Outcome(steps, float(values["checksum"]), seconds, megabytes, first, steady)
    if traffic := re.search(r"narabi: (\d+) messages, (\d+) bytes", text):
        return replace(outcome, messages=int(traffic[1]), bytes_sent=int(traffic[2]))
    return outcome


def best_of(turns: list[Outcome]) -> Outcome:
    return replace(
        min(turns, key=lambda turn: turn.seconds),
        first_steps=min(turn.first_steps for turn in turns),
        steady_step=min(turn.steady_step for turn in turns),
    )


def launcher(entrant: Entrant) -> list[str]:
    ranks = ["-np", str(entrant.ranks)]
    if entrant.version.is_simulated:
        return ["smpirun", *ranks, "-platform", str(FOLDER / "platform.xml"), "--log=root.thres:error"]
    if entrant.version == SERIAL:
        # The core to which mpirun binds rank 0.
        return ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    if entrant.ranks > len(os.sched_getaffinity(0)):
        return ["mpirun", *ranks, "--oversubscribe", "--bind-to", "none"]
    return ["mpirun", *ranks, "--use-hwthread-cpus", "--map-by", "core", "--bind-to", "core"]


def run(command: list[str], builder: Builder, settings: dict[str, str] | None = None) -> tuple[str, float]:
    """The output, and the peak resident megabytes of the largest process that the command started."""
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(
            ["timeout", "--foreground", "--kill-after=5", str(SECONDS_ALLOWED), *command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=builder.folder,
            env=SETTINGS | dict(os.environ) | {"OMP_NUM_THREADS": "1"} | (settings or {}),
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if process.returncode:
        raise Failure(f"{' '.join(command)} ended with status {process.returncode}\n{text[:2000]}")
    return text, usage.ru_maxrss * 1024 / 1e6


@dataclass
class Contest:
    builder: Builder
    faults: list[str] = field(default_factory=list)
    answers: dict[tuple[Program, Size], Outcome] = field(default_factory=dict)

    def once(self, program: Program, size: Size, entrant: Entrant) -> Outcome:
        executable = self.builder.executable(program, entrant.version)
        command = [*launcher(entrant), str(executable), str(size.side), str(size.steps), *program.variant.split()]
        text, megabytes = run(command, self.builder, dict(entrant.settings))
        try:
            return outcome_in(text, megabytes)
        except (KeyError, ValueError) as error:
            raise Failure(f"{' '.join(command)} printed no result\n{text[:2000]}") from error

    def checked(self, program: Program, size: Size, entrant: Entrant) -> Outcome:
        outcome = self.once(program, size, entrant)
        if (program, size) not in self.answers:
            is_serial = entrant.version == SERIAL
            self.answers[program, size] = outcome if is_serial else self.once(program, size, Entrant(SERIAL, 1))
        expected = self.answers[program, size]
        if not outcome.agrees_with(expected):
            raise Failure(
                f"wrong answer: {outcome.checksum} after {outcome.steps} steps, "
                f"where the serial program gives {expected.checksum} after {expected.steps}"
            )
        return outcome

    def best(self, program: Program, size: Size, entrants: list[Entrant], rounds: int) -> dict[Entrant, Outcome]:
        """The entrants take turns. One that fails or gives a wrong answer is left out."""
        outcomes: dict[Entrant, list[Outcome]] = {entrant: [] for entrant in entrants}
        for _ in range(rounds):
            for entrant in list(outcomes):
                try:
                    outcomes[entrant].append(self.checked(program, size, entrant))
                except Failure as failure:
                    del outcomes[entrant]
                    where = f"{program.name} {size.side}, {entrant.version.name} on {entrant.ranks}"
                    settings = "".join(f", {name}={value}" for name, value in entrant.settings)
                    self.faults.append(f"{where}{settings}: {failure}")
        return {entrant: best_of(turns) for entrant, turns in outcomes.items()}
