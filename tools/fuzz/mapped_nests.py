"""Loop nests over mapped arrays, with subscripts that stay within bounds."""

from dataclasses import dataclass

from mapped_arrays import HPF, MODULUS, Array, Bounds, Routine
from values import plus


@dataclass(frozen=True)
class Index:
    name: str
    low: int
    high: int


def wrapped(routine: Routine, value: str) -> str:
    return f"mod({value}, {routine.case.type.literal(MODULUS)})"


def indices_over(routine: Routine, array: Array) -> list[Index]:
    """One for each dimension, usually with a margin that leaves room for offsets."""
    margins = [routine.case.pick([0, 1, 1, 1, 2]) for _ in array.bounds]
    return [
        Index(name, lower + margin, upper - margin) if upper - lower >= 2 * margin else Index(name, lower, upper)
        for name, (lower, upper), margin in zip("ijk", array.bounds, margins)
    ]


def subscript(routine: Routine, bounds: Bounds, index: Index | None) -> str:
    case, (lower, upper) = routine.case, bounds
    if index is None:
        return case.pick([routine.number(case.random.randint(lower, upper)), f"min({lower}+step,{upper})"])
    slope = case.pick([-1, 2, 0]) if case.chance(case.oddity) else 1
    least, greatest = sorted((slope * index.low, slope * index.high))
    offsets = sorted(range(lower - least, upper - greatest + 1), key=abs)
    if slope == 0 or not offsets:
        return plus(f"modulo({case.pick(['', '3*'])}{index.name},{upper - lower + 1})", lower)
    scaled = {1: "", -1: "-", 2: "2*"}[slope] + index.name
    offset = case.pick(offsets[: case.pick([1, 3, 3, 5])])
    return plus(f"{scaled}+n", offset - case.size) if case.chance(case.hazard) else plus(scaled, offset)


def element(routine: Routine, array: Array, indices: list[Index]) -> str:
    case = routine.case
    order: list[Index | None] = [*indices, *[None] * (array.rank - len(indices))]
    if case.chance(0.15 if len(indices) == array.rank else 0.6):
        case.random.shuffle(order)
    if case.chance(case.oddity / 3):
        order = case.random.choices([*indices, None], k=array.rank)  # Diagonals and planes.
    return array.at([subscript(routine, bounds, index) for bounds, index in zip(array.bounds, order)])


def operands(routine: Routine, indices: list[Index], arrays: list[Array]) -> str:
    case = routine.case
    terms = [element(routine, case.pick(arrays), indices) for _ in range(case.pick([1, 2, 2, 3, 4]))]
    terms += [case.pick(["s", "step", *(index.name for index in indices)])] * case.chance(0.5)
    return terms[0] + "".join(case.pick([" + ", " - ", " + 2*"]) + term for term in terms[1:])


def others(routine: Routine, array: Array) -> list[Array]:
    return [other for other in routine.arrays if other is not array] or [array]


def nest(routine: Routine, indices: list[Index], body: list[str]) -> list[str]:
    """The loops in any order and direction: strided, triangular, red-black or empty."""
    case = routine.case
    order = case.random.sample(indices, len(indices)) if case.chance(0.3) else indices
    label = case.label() if case.chance(0.15) else ""
    for position, index in enumerate(order):
        low, high, step = str(index.low), routine.number(index.high), case.pick([1] * 7 + [-1, -1, 2, -3])
        outer = case.pick([other.name for other in order[position + 1 :]] or ["step"])
        if case.chance(0.08):
            low = f"max({low},{outer})"
        elif case.chance(0.08):
            high = f"min({high},{outer}-1)"
        elif case.chance(0.08):
            low, step = f"{low}+modulo({outer}+step,2)", 2
        ends = f"{low}, {high}" if step > 0 else f"{high}, {low}"
        control = f"{index.name} = {ends}" + (f", {step}" if step != 1 else "")
        body = [f"do {label} {control}", *body] if label else [f"do {control}", *body, "end do"]
    return body + [f"{label} continue"] * bool(label)


def own_element(array: Array, indices: list[Index]) -> str:
    return array.at([index.name for index in indices])


def show(*values: str) -> str:
    return f"print *, {', '.join(f'int({value}, 8)' for value in values)}"


def stencil(routine: Routine, array: Array) -> list[str]:
    case, indices = routine.case, indices_over(routine, array)
    body = []
    for target in [array, *case.random.choices(routine.arrays, k=case.pick([0, 0, 0, 1]))]:
        place = own_element(array, indices) if target is array else element(routine, target, indices)
        value = wrapped(routine, operands(routine, indices, others(routine, target)))
        guard = f"if ({element(routine, case.pick(routine.arrays), indices)} > 9) " * case.chance(0.15)
        body += [f"t = {value}", f"{guard}{place} = t"] if case.chance(0.2) else [f"{guard}{place} = {value}"]
    return nest(routine, indices, body)


def independent(routine: Routine, array: Array) -> list[str]:
    indices = indices_over(routine, array)
    sources = [other for other in routine.arrays if other is not array]
    value = operands(routine, indices, sources) if sources else own_element(array, indices) + " + 5"
    lines = [f"t = {value}", f"{own_element(array, indices)} = {wrapped(routine, 't')}"]
    for index in indices:
        lines = [f"{HPF}INDEPENDENT, NEW(t)", f"do {index.name} = {index.low}, {index.high}", *lines, "end do"]
    return lines


def sweep(routine: Routine, array: Array) -> list[str]:
    """In place, and perhaps with a convergence test."""
    indices = indices_over(routine, array)
    place, value = own_element(array, indices), operands(routine, indices, [array] * 5 + routine.arrays)
    if routine.case.chance(0.6):
        return nest(routine, indices, [f"{place} = {wrapped(routine, value)}"])
    change = routine.case.pick(["t + abs({})", "max(t, abs({}))"]).format(place)
    return ["t = 0", *nest(routine, indices, [f"{place} = {wrapped(routine, value)}", f"t = {change}"]), show("t")]


def matrix_vector(routine: Routine, array: Array) -> list[str]:
    case, indices = routine.case, indices_over(routine, array)
    result = case.pick(others(routine, array))
    if result is array or array.rank == 1:
        return stencil(routine, array)
    rows = case.random.sample(indices, array.rank - 1)
    summed = [index for index in indices if index not in rows]
    place = element(routine, result, rows)
    term = own_element(array, indices)
    if not case.chance(0.3):
        term = f"{term}*{element(routine, case.pick(others(routine, result)), summed)}"
    if case.chance(0.5):
        inner = ["t = 0", *nest(routine, summed, [f"t = t + {term}"]), f"{place} = {wrapped(routine, 't')}"]
        return nest(routine, rows, inner)
    # In single precision, products may add up to too much if all the rows meet in one place.
    term = term if case.type.limit > 2**24 else own_element(array, indices)
    accumulate = nest(routine, indices, [f"{place} = {place} + {term}"])
    return [*accumulate, f"{result.name} = {wrapped(routine, result.name)}"]


def reduction(routine: Routine, array: Array) -> list[str]:
    case, indices = routine.case, indices_over(routine, array)
    own, value = own_element(array, indices), operands(routine, indices, routine.arrays)
    where = " + ".join(f"{100**d}*{index.name}" for d, index in enumerate(indices))
    bodies = [
        [f"t = t + {own} + {value}"],
        [f"t = max(t, {own})", f"if ({value} > 0) place = place + 1"],
        [f"if ({own} {case.pick(['>', '>=', '<'])} t) then", f"t = {own}", f"place = {where}", "end if"],
        [f"if ({own} > 60) place = {where}"],
        [f"t = {wrapped(routine, f'2*t + {own}')}"],
        [f"t = {value}"],
    ]
    loops = nest(routine, indices, case.pick(bodies))
    final = [index.name for index in indices] * case.chance(0.2)
    start = ["t = s", "place = 0", *(f"{name} = 0" for name in final)]
    return [*start, *loops, show("t", "place", *final), f"s = {wrapped(routine, 't')}"]


def search(routine: Routine, array: Array) -> list[str]:
    indices, label = indices_over(routine, array), routine.case.label()
    test = f"{own_element(array, indices)} > {routine.case.pick([40, 80, 95])}"
    leave = routine.case.pick(["exit", "cycle", f"go to {label}"])
    loops = nest(routine, indices, [f"if ({test}) {leave}", "place = place + 1"])
    return ["place = 0", *loops, f"{label} continue", show("place")]


def scan(routine: Routine, array: Array) -> list[str]:
    indices = indices_over(routine, array)
    term = element(routine, routine.case.pick(others(routine, array)), indices)
    body = [f"t = t + {term}", f"{own_element(array, indices)} = {wrapped(routine, 't')}"]
    if routine.case.chance(0.3) or array.rank == 1:
        return ["t = s", *nest(routine, indices, body), show("t")]
    order = routine.case.random.sample(indices, array.rank)
    return nest(routine, order[1:], ["t = s", *nest(routine, order[:1], body)])


def imperfect(routine: Routine, array: Array) -> list[str]:
    """An outer loop around several statements, as in elimination or a line solver."""
    case, indices = routine.case, indices_over(routine, array)
    outer = case.pick(indices)
    inner = [index for index in indices if index is not outer]
    body = [f"t = {element(routine, case.pick(routine.arrays), [outer])}"]
    for target in (array, case.pick(routine.arrays)):
        place = own_element(array, indices) if target is array else element(routine, target, indices)
        value = wrapped(routine, f"{operands(routine, indices, routine.arrays)} + t")
        body += nest(routine, inner, [f"{place} = {value}"])
    return nest(routine, [outer], body)


def staged(routine: Routine, array: Array) -> list[str]:
    """Scalars that are set between the loops of a nest, and bounds that are read from an array."""
    case, indices = routine.case, indices_over(routine, array)
    order = case.random.sample(indices, array.rank)
    own, value = own_element(array, indices), operands(routine, indices, routine.arrays)
    body = [case.pick([f"t = t + {own}", f"{own} = {wrapped(routine, f'{value} + t')}"])]
    for position, index in enumerate(order, 1):
        outer = order[position:]
        read = element(routine, case.pick(routine.arrays), outer)
        if case.chance(0.3):
            body = [f"do {index.name} = {index.low}, min({index.high}, int({read}))", *body, "end do"]
        else:
            body = nest(routine, [index], body)
        body[:0] = case.pick([[], [f"t = {read}"], [f"t = t + {read}"], [f"place = place + int({read})"]])
    return ["t = s", "place = 0", *body, show("t", "place")]


def indirect(routine: Routine, array: Array) -> list[str]:
    """A gather or a scatter."""
    case, indices = routine.case, indices_over(routine, array)
    table, own = case.pick(routine.arrays), own_element(array, indices)
    far = table.at([plus(f"modulo(int({own}),{upper - lower + 1})", lower) for lower, upper in table.bounds])
    target = case.pick([own, far])
    return nest(routine, indices, [f"{target} = {wrapped(routine, far + ' + 7')}"])


NESTS = {
    stencil: 10,
    independent: 2,
    sweep: 10,
    matrix_vector: 6,
    reduction: 7,
    search: 2,
    scan: 3,
    imperfect: 4,
    staged: 6,
    indirect: 2,
}
