"""Prints the measurements, and each target beside what was reached."""

import statistics
from collections.abc import Callable, Iterable

from build_time import BuildTime
from catalogue import Kernel, most_similar_stream
from compilers import BASELINE, GFORTRAN_O2, NARABI, NARABI_O2, OPENMP, PEERS
from timing import FROM_MEMORY, Point, Results

IN_CACHE = (1_000, 10_000)
WIDE_SET = ("reduction", "recurrence")
SPEED_TARGETS = {"livermore11": 3, "livermore5": 4.5, "livermore6": 4, "livermore24": 4}
WIDE_SET_TARGET = 3
BANDWIDTH_TARGET = 0.8
BUILD_RATIO_TARGET, RELINK_TARGET = 3, 1
ALLOWED_SLOWDOWN, ALLOWED_NANOSECONDS = 1.05, 1

Row = list[str]


def print_table(title: str, header: Row, rows: list[Row]) -> None:
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    print(f"\n{title}")
    for row in [header, *rows]:
        print(
            "  ".join([row[0].ljust(widths[0]), *(c.rjust(w) for c, w in zip(row[1:], widths[1:]))]).rstrip()
        )


def size_name(size: int) -> str:
    return str(size) if size < 10_000 else f"{size:.2g}".replace("e+0", "e")


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


class Report:
    def __init__(self, results: Results, streams: list[Kernel]) -> None:
        self.streams = streams
        self.all_times = results.nanoseconds
        self.times = {point: times for point, times in self.all_times.items() if point.kernel not in streams}

    def best_peer(self, point: Point) -> str | None:
        times = self.times[point]
        peers = [peer.name for peer in PEERS if peer.name in times]
        return min(peers, key=times.__getitem__) if peers else None

    def ratio(self, point: Point, dividend: str | None, divisor: str) -> float | None:
        times = self.times[point]
        return times[dividend] / times[divisor] if dividend in times and divisor in times else None

    def speed_up(self, point: Point) -> float | None:
        return self.ratio(point, self.best_peer(point), NARABI.name)

    def speed_up_at_o2(self, point: Point) -> float | None:
        return self.ratio(point, GFORTRAN_O2.name, NARABI_O2.name)

    def values(self, measure: Callable[[Point], float | None], points: Iterable[Point]) -> list[float]:
        return [value for point in points if (value := measure(point)) is not None]

    def gigabytes_per_second(self, point: Point, compiler: str) -> float:
        kernel = point.kernel
        return kernel.bytes_per_element * kernel.elements(point.size) / self.all_times[point][compiler]

    def stream_point(self, point: Point) -> Point:
        return Point(most_similar_stream(point.kernel, self.streams), FROM_MEMORY, 2)

    def bandwidth_share(self, point: Point) -> float | None:
        stream = self.stream_point(point)
        if point.size < FROM_MEMORY or point.cores != 2 or NARABI.name not in self.times[point]:
            return None
        return self.gigabytes_per_second(point, NARABI.name) / self.gigabytes_per_second(stream, OPENMP.name)

    def print_times(self) -> None:
        names = list(dict.fromkeys(name for times in self.times.values() for name in times))
        rows = [
            [point.kernel.name, str(point.cores), size_name(point.size)]
            + [
                f"{times[name] / point.kernel.elements(point.size):.3f}" if name in times else ""
                for name in names
            ]
            for point, times in self.times.items()
        ]
        print_table("Nanoseconds for each element", ["kernel", "cores", "size", *names], rows)

    def print_grid(self, title: str, cores: int, measure: Callable[[Point], float | None]) -> None:
        """A row for each kernel and a column for each size. Livermore 6 has sizes of its own."""
        cells = {p: value for p in self.times if p.cores == cores and (value := measure(p)) is not None}
        by_order = {p: value for p, value in cells.items() if p.kernel.name == "livermore6"}
        cells = {p: value for p, value in cells.items() if p not in by_order}
        sizes = sorted({point.size for point in cells})
        rows = [
            [kernel.name]
            + [f"{cells[p]:.2f}" if (p := Point(kernel, size, cores)) in cells else "" for size in sizes]
            for kernel in dict.fromkeys(point.kernel for point in cells)
        ]
        wide = [
            [v for p, v in cells.items() if p.size == size and p.kernel.group in WIDE_SET] for size in sizes
        ]
        if any(len(column) > 1 for column in wide):
            rows.append(
                ["wide set, geometric mean"]
                + [f"{statistics.geometric_mean(c):.2f}" if c else "" for c in wide]
            )
        print_table(title, ["elements", *map(size_name, sizes)], rows)
        if by_order:
            print_table(
                title,
                ["order", *(str(p.kernel.order(p.size)) for p in by_order)],
                [["livermore6", *(f"{value:.2f}" for value in by_order.values())]],
            )

    def print_bandwidth(self) -> None:
        rows = [
            [
                point.kernel.name,
                size_name(point.size),
                f"{self.gigabytes_per_second(point, NARABI.name):.1f}",
                f"{self.gigabytes_per_second(self.stream_point(point), OPENMP.name):.1f}",
                f"{share:.0%}",
            ]
            for point in self.times
            if (share := self.bandwidth_share(point)) is not None
        ]
        print_table("From memory on two cores, GB/s", ["kernel", "size", "narabi", "stream", "share"], rows)

    def slower_points(self) -> list[tuple[float, Point]]:
        slower = []
        for point, times in self.times.items():
            if ratio := self.ratio(point, NARABI.name, BASELINE.name):
                if (
                    ratio > ALLOWED_SLOWDOWN
                    and times[NARABI.name] - times[BASELINE.name] > ALLOWED_NANOSECONDS
                ):
                    slower.append((ratio, point))
        return sorted(slower, key=lambda entry: -entry[0])

    def print_worst_cases(self) -> None:
        rows = [
            [
                point.kernel.name,
                str(point.cores),
                size_name(point.size),
                f"{ratio - 1:+.0%}",
                *(f"{self.times[point][name]:.1f}" for name in (NARABI.name, BASELINE.name)),
            ]
            for ratio, point in self.slower_points()[:12]
        ]
        header = ["kernel", "cores", "size", "time", "narabi ns", "gfortran ns"]
        print_table("Worst cases against gfortran -O3", header, rows)

    def mean_row(self, what: str, points: list[Point], target: float) -> list[Row]:
        values, at_o2 = self.values(self.speed_up, points), self.values(self.speed_up_at_o2, points)
        if not values:
            return []
        mean = statistics.geometric_mean(values)
        plain = f"{statistics.geometric_mean(at_o2):.2f}x" if at_o2 else ""
        return [[what, f"{target}x", f"{mean:.2f}x", verdict(mean >= target), plain]]

    def speed_rows(self) -> list[Row]:
        one_core = [point for point in self.times if point.cores == 1]
        rows = []
        for name, target in SPEED_TARGETS.items():
            for point in one_core:
                if point.kernel.name == name and (point.kernel.square or point.size in IN_CACHE):
                    rows += self.mean_row(
                        f"{name}, one core, n = {point.kernel.order(point.size)}", [point], target
                    )
        for size in IN_CACHE:
            wide = [point for point in one_core if point.size == size and point.kernel.group in WIDE_SET]
            rows += self.mean_row(
                f"{len(wide)} scans and reductions, one core, n = {size}", wide, WIDE_SET_TARGET
            )
        wide = [point for point in self.times if point.size == FROM_MEMORY and point.kernel.group in WIDE_SET]
        if shares := self.values(self.bandwidth_share, wide):
            mean = statistics.geometric_mean(shares)
            rows.append(
                [
                    f"{len(shares)} from memory, two cores, share of bandwidth",
                    f"{BANDWIDTH_TARGET:.0%}",
                    f"{mean:.0%}",
                    verdict(mean >= BANDWIDTH_TARGET),
                    "",
                ]
            )
        if compared := self.values(lambda point: self.ratio(point, NARABI.name, BASELINE.name), self.times):
            slower = len(self.slower_points())
            rows.append(
                [
                    "slower than gfortran -O3 by over 5% and 1 ns",
                    "0",
                    f"{slower} of {len(compared)}",
                    verdict(slower == 0),
                    "",
                ]
            )
        return rows


def build_rows(builds: list[BuildTime]) -> list[Row]:
    rows = []
    for build in builds:
        ratio = build.narabi / build.gfortran
        rows.append(
            [
                f"building {build.subject}: {build.narabi:.1f} s against {build.gfortran:.1f} s",
                f"{BUILD_RATIO_TARGET}x",
                f"{ratio:.2f}x",
                verdict(ratio <= BUILD_RATIO_TARGET),
                "",
            ]
        )
        rows.append(
            [
                f"relinking {build.subject} unchanged",
                f"{RELINK_TARGET} s",
                f"{build.relink:.2f} s",
                verdict(build.relink <= RELINK_TARGET),
                "",
            ]
        )
    return rows


def print_report(report: Report, builds: list[BuildTime], with_times: bool) -> None:
    if with_times:
        report.print_times()
    report.print_grid("Speed-up over the best peer, one core", 1, report.speed_up)
    report.print_grid("Speed-up over the best peer, two cores", 2, report.speed_up)
    report.print_grid("Speed-up with plain -O2 on both sides, one core", 1, report.speed_up_at_o2)
    report.print_bandwidth()
    report.print_worst_cases()
    print_table(
        "Targets (rows over several kernels are geometric means)",
        ["what", "target", "reached", "", "at -O2"],
        report.speed_rows() + build_rows(builds),
    )
