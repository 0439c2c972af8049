"""Runs the builds in turn on each kernel and size, keeps the best times, and compares the answers."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from catalogue import Kernel

SECONDS_PER_TURN = 0.0015
FROM_MEMORY = 20_000_000
# Beyond this the harness remakes its data for every turn.
LARGEST_KEPT = 50_000_000
TOLERANCES = {"real": 2e-2, "real(8)": 1e-7, "complex(8)": 1e-7}


@dataclass(frozen=True)
class Point:
    kernel: Kernel
    size: int
    cores: int


@dataclass
class Results:
    nanoseconds: dict[Point, dict[str, float]] = field(default_factory=dict)  # For each call, by compiler.
    mismatches: list[str] = field(default_factory=list)


class Harness:
    """One build, waiting for requests. It is stopped between them, so its idle threads cannot spin."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process

    def ask(self, request: str) -> list[float]:
        assert self.process.stdin and self.process.stdout
        self.process.send_signal(signal.SIGCONT)
        print(request, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            raise RuntimeError(f"{self.process.args!r} ended with status {self.process.wait()} on: {request}")
        self.process.send_signal(signal.SIGSTOP)
        return [float(number) for number in answer.split()]


@contextmanager
def started(program: Path, cores: int) -> Iterator[Harness]:
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    with subprocess.Popen(
        [program],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": str(cores)},
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    ) as process:
        try:
            yield Harness(process)
        finally:
            process.kill()


def same_answers(kernel: Kernel, expected: list[float], actual: list[float]) -> bool:
    outputs = [argument for argument in kernel.arguments if argument.is_output]
    for number, output in enumerate(outputs):
        weighted, magnitude = expected[2 * number], expected[2 * number + 1]
        if not abs(actual[2 * number] - weighted) <= TOLERANCES.get(output.type, 0) * max(magnitude, 1):
            return False
    return True


def measure(programs: dict[str, Path], points: list[Point], rounds: int, results: Results) -> None:
    """The points share a number of cores. The first program's answers are the reference."""
    if not points or not programs:
        return
    with ExitStack() as stack:
        harnesses = {
            name: stack.enter_context(started(path, points[0].cores)) for name, path in programs.items()
        }
        for point in points:
            request = point.kernel.request(point.size, SECONDS_PER_TURN)
            times = results.nanoseconds.setdefault(point, {})
            answers = {}
            turns = (
                rounds if point.size < FROM_MEMORY else 1 if point.size > LARGEST_KEPT else (rounds + 1) // 2
            )
            for _ in range(turns):
                for name, harness in harnesses.items():
                    time, *answers[name] = harness.ask(request)
                    times[name] = min(time, times.get(name, time))
            reference, expected = next(iter(answers.items()))
            results.mismatches += [
                f"{point.kernel.name} at {point.size:,}: {name} gives {actual}, {reference} gives {expected}"
                for name, actual in answers.items()
                if not same_answers(point.kernel, expected, actual)
            ]
