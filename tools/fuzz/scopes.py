"""The place where a statement is being generated, and the subscripts that are possible there."""

from dataclasses import dataclass, replace

from cases import MAX_ELEMENTS, Case, Role, Variable, element_count
from values import INTEGER, Subscript, plus

SIZES = [0, 1, 2, 3, 7, 16, 17, 33, 100]
SIZE_LANDMARKS = [256, 256, 512, 1024, 4096, 8192, 8192, 16384, 24576, 40960]
MAX_ITERATIONS = 42_000


@dataclass(frozen=True)
class Axis:
    """A loop index or a counter."""

    index: Subscript
    step: int = 1

    def earlier(self, iterations: int) -> Subscript:
        return self.index.shifted(-iterations * self.step)


@dataclass(frozen=True)
class Extent:
    text: str
    value: int


@dataclass(frozen=True)
class Scope:
    case: Case
    axes: tuple[Axis, ...] = ()  # Innermost first.
    iterations: int = 1  # A statement here runs at most this often.
    counters: tuple[Axis, ...] = ()
    temporaries: tuple[Variable, ...] = ()
    shape: tuple[Extent, ...] = ()  # Not empty inside an array expression.
    straight: bool = True  # A statement here runs exactly once for each value of one index.
    inputs_only: bool = False

    def repeated(self, times: int) -> "Scope":
        iterations = self.iterations * max(times, 1)
        self.case.most_iterations = max(self.case.most_iterations, iterations)
        return replace(self, iterations=iterations)

    def conditional(self) -> "Scope":
        return replace(self, straight=False)

    def trip_count(self, loops_to_come: int = 0) -> int:
        """Sizes gather around the lengths of strips and chunks, and leave room for inner loops."""
        case = self.case
        room = MAX_ITERATIONS // self.iterations // 8**loops_to_come
        if loops_to_come and case.chance(0.6):
            wanted = case.random.randint(2, 70)
        elif case.chance(0.25):
            wanted = case.pick(SIZES)
        else:
            wanted = case.pick(SIZE_LANDMARKS) + case.pick([-1, 0, 1, case.random.randint(-40, 40)])
        return wanted if wanted <= room else case.random.randint((room + 1) // 2, max(room, 1))

    def extent(self, loops_to_come: int = 0) -> Extent:
        value = self.trip_count(loops_to_come)
        return Extent(self.case.run_time(value) if self.case.chance(0.8) else str(value), value)


def gather(scope: Scope, position: Subscript) -> Subscript:
    case = scope.case
    spread = case.pick([2, 20, position.extent // 2 + 1])
    return Subscript(case.variable(INTEGER, Role.INPUT, spread, [position]).at([position]), -spread, spread)


def along(scope: Scope, axis: Axis, injective: bool) -> Subscript:
    case, index = scope.case, axis.index
    if not case.chance(case.oddity):
        return axis.earlier(case.pick([-2, -1, 1, 1, 3])) if case.chance(0.15 + case.hazard) else index
    form = case.pick(["scaled", "reversed", "offset"] + ([] if injective else ["gather", "gather", "fixed"]))
    if form == "scaled":
        return Subscript(f"2*{index.text}", 2 * index.low, 2 * index.high).shifted(case.pick([-1, 0, 1]))
    if form == "reversed":
        return Subscript(f"{case.run_time(index.low + index.high)}-{index.text}", index.low, index.high)
    if form == "offset":
        offset = case.pick([-300, -4, -1, 0, 1, 5, index.extent])
        return replace(index.shifted(offset), text=f"{index.text}+{case.run_time(offset)}")
    if form == "gather":
        return gather(scope, index)
    fixed = case.random.randint(index.low, index.high)
    return Subscript(case.run_time(fixed), fixed, fixed)


def linearised(case: Case, inner: Subscript, outer: Subscript, injective: bool) -> Subscript:
    overlapping = not injective and case.chance(0.25)
    stride = inner.extent - 1 if overlapping else inner.extent + case.pick([0, 0, 3])
    text = f"{inner.text}+{case.run_time(stride)}*({outer.text})"
    return Subscript(text, inner.low + stride * outer.low, inner.high + stride * outer.high)


def section(case: Case, extent: Extent) -> Subscript:
    start = case.pick([1, 1, 1, 0, 2, 3])
    stride = case.pick([2, -1, 3]) if case.chance(case.oddity) else 1
    last = start + abs(stride) * max(extent.value - 1, 0)
    end = plus(extent.text if abs(stride) == 1 else f"{stride}*{extent.text}", start - abs(stride))
    text = {1: f"{start}:{end}", -1: f"{end}:{start}:-1"}.get(stride, f"{start}:{end}:{stride}")
    return Subscript(text, start, last)


def sections(scope: Scope, injective: bool) -> list[Subscript]:
    case = scope.case
    chosen = [section(case, extent) for extent in scope.shape]
    if not injective and case.chance(case.oddity / 4):
        chosen[0] = gather(scope, chosen[0])
    if scope.axes and case.chance(0.8):
        chosen.insert(case.pick([0, len(chosen), len(chosen)]), along(scope, scope.axes[0], injective))
    return chosen


def subscripts(scope: Scope, injective: bool = False) -> list[Subscript]:
    """If injective, no two iterations or elements of an array expression name the same element."""
    case = scope.case
    if scope.shape:
        return sections(scope, injective)
    if not scope.axes:
        return []
    if scope.counters and not injective and case.chance(0.6):
        return [case.pick(scope.counters).index]
    axes = list(scope.axes)
    if case.chance(0.15):
        case.random.shuffle(axes)
    if not injective and len(axes) > 1 and case.chance(0.2):
        axes.remove(case.pick(axes))
    chosen = [along(scope, axis, injective) for axis in axes]
    if element_count([(s.low, s.high) for s in chosen]) > MAX_ELEMENTS:
        chosen = [axis.index for axis in axes]
    if len(chosen) > 1 and case.chance(case.oddity):
        chosen[:2] = [linearised(case, chosen[0], chosen[1], injective)]
    return chosen
