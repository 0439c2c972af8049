"""Array syntax, single elements, input and output, and calls, on mapped arrays."""

import math

from mapped_arrays import Array, MappedCase, Routine
from mapped_nests import (
    NESTS,
    element,
    indices_over,
    nest,
    operands,
    own_element,
    show,
    stencil,
    subscript,
    sweep,
    wrapped,
)

LOCAL_STORAGE = ["local", "local", "automatic", "allocatable", "saved"]
GLOBAL_STORAGE = ["common", "module", "module allocatable"]


def extents_of(array: Array) -> list[int]:
    return [upper - lower + 1 for lower, upper in array.bounds]


def section(routine: Routine, array: Array, extents: list[int]) -> str | None:
    """Of the given shape, if the array has one."""
    case = routine.case
    if extents == extents_of(array) and case.chance(0.7):
        return array.name
    if len(extents) > array.rank:
        return None
    chosen = dict(zip(sorted(case.random.sample(range(array.rank), len(extents))), extents))
    subscripts = []
    for d, (lower, upper) in enumerate(array.bounds):
        span = chosen.get(d, 1) - 1
        if span > upper - lower:
            return None
        stride = 2 if 2 * span <= upper - lower and case.chance(0.3) else 1
        first = case.random.randint(lower, upper - stride * span)
        last = routine.number(first + stride * span)
        forwards = f"{first}:{last}" + ":2" * (stride - 1)
        triplet = f"{last}:{first}:-{stride}" if case.chance(0.12) else forwards
        subscripts.append(triplet if d in chosen else last)
    return array.at(subscripts)


def any_section(routine: Routine, array: Array) -> tuple[str, list[int]]:
    case, extents = routine.case, extents_of(array)
    if case.chance(0.65):
        extents = [max(1, extent - case.pick([0, 1, 2, 2, extent // 2])) for extent in extents]
        if len(extents) > 1 and case.chance(0.25):
            del extents[case.random.randrange(len(extents))]
    text = section(routine, array, extents)
    return (text, extents) if text else (array.name, extents_of(array))


def conformable(routine: Routine, extents: list[int], fallback: str) -> str:
    case = routine.case
    source, dim = case.pick(routine.arrays), case.random.randint(1, len(extents))
    if len(extents) == 2 and case.chance(0.2) and (text := section(routine, source, extents[::-1])):
        return f"transpose({text})"
    if case.chance(0.4) and (text := section(routine, source, [*extents[: dim - 1], 2, *extents[dim - 1 :]])):
        return f"{case.pick(['sum', 'maxval'])}({text}, dim={dim})"
    text = section(routine, source, extents) or fallback
    if case.chance(0.25):
        shift = case.pick(["1", "-1", "2", "-5", "step"])
        form = case.pick(["cshift({}, {}, {})", "eoshift({}, {}, dim={})", "eoshift({}, {}, s, {})"])
        return form.format(text, shift, dim)
    return text


def array_value(routine: Routine, extents: list[int], fallback: str) -> str:
    terms = [conformable(routine, extents, fallback) for _ in range(routine.case.pick([1, 2, 3]))]
    return wrapped(routine, " - ".join(terms) + routine.case.pick(["", " + s", " + 11"]))


def assignment(routine: Routine, array: Array) -> list[str]:
    target, extents = any_section(routine, array)
    return [f"{target} = {array_value(routine, extents, target)}"]


def where(routine: Routine, array: Array) -> list[str]:
    target, extents = any_section(routine, array)
    mask = f"where ({conformable(routine, extents, target)} > 5)"
    first, second = (f"{target} = {array_value(routine, extents, target)}" for _ in range(2))
    return routine.case.pick(
        [[f"{mask} {first}"], [mask, first, second, "end where"], [mask, first, "elsewhere", second, "end where"]]
    )


def forall(routine: Routine, array: Array) -> list[str]:
    case, indices = routine.case, indices_over(routine, array)
    header = [f"{index.name}={index.low}:{routine.number(index.high)}" for index in indices]
    header += [f"{element(routine, case.pick(routine.arrays), indices)} < 30"] * case.chance(0.3)
    first, second = (
        f"{own_element(array, indices)} = {wrapped(routine, operands(routine, indices, routine.arrays))}"
        for _ in range(2)
    )
    start = f"forall ({', '.join(header)})"
    return [f"{start} {first}"] if case.chance(0.7) else [start, first, second, "end forall"]


def planes(routine: Routine, array: Array) -> list[str]:
    """A loop of assignments to sections, which may overlap one another."""
    case = routine.case
    index = case.pick(indices_over(routine, array))
    along = "ijk".index(index.name)
    spans = [max(0, extent - case.pick([1, 2, 3])) for extent in extents_of(array)]

    def plane() -> str:
        firsts = [case.random.randint(lower, upper - span) for (lower, upper), span in zip(array.bounds, spans)]
        subscripts = [f"{first}:{routine.number(first + span)}" for first, span in zip(firsts, spans)]
        subscripts[along] = subscript(routine, array.bounds[along], index)
        return array.at(subscripts)

    other = section(routine, case.pick(routine.arrays), [span + 1 for d, span in enumerate(spans) if d != along])
    terms = [other or "s", element(routine, array, [index]), *[f"sum({plane()})"] * (array.rank > 1)]
    store = f"{plane()} = {wrapped(routine, f'{plane()} - {case.pick(terms)}')}"
    return nest(routine, [index], [f"where ({plane()} > 0) " * (array.rank > 1 and case.chance(0.2)) + store])


def repeated(routine: Routine, array: Array) -> list[str]:
    """A loop that steps through no dimension, around one statement."""
    body = routine.case.pick([assignment, where, forall, stencil, sweep])(routine, array)
    return ["do m = 1, 2", *body, "end do"]


def reduction_intrinsic(routine: Routine, array: Array) -> list[str]:
    text, extents = any_section(routine, array)
    other = conformable(routine, extents, text)
    forms = ["sum({0})", "maxval({0} - {1})", "minval({0})", "count({0} > {1})", "sum({0}, mask={1} > 0)"]
    forms += ["merge(1, 0, any({0} > 90))", "sum(maxloc({0}))", "sum({0}) + maxval({1})"]
    value = routine.case.pick(forms + ["dot_product({0}, {1})"] * (len(extents) == 1)).format(text, other)
    return routine.case.pick([[show(value)], [f"t = {value}", show("t"), f"s = {wrapped(routine, 't')}"]])


def neighbouring_reductions(routine: Routine, array: Array) -> list[str]:
    """Each may or may not read the results of those before it."""
    case, lines = routine.case, ["t = 1", "place = 2", "total = 3"]
    for _ in range(case.pick([2, 3, 4])):
        text, _ = any_section(routine, case.pick([array, *routine.arrays]))
        earlier = f"modulo(int({case.pick(['t', 'place', 'total', 's'])}), 7)"
        value = case.pick(["sum({0})", "maxval({0}) + {1}", "count({0} > {1})", "minval({0})"]).format(text, earlier)
        lines.append(f"{case.pick(['t', 'place', 'total'])} = {case.pick([value, value, value, earlier])}")
    return [*lines, show("t", "place", "total")]


def convergence(routine: Routine, array: Array) -> list[str]:
    """Sweeps, with a test that some ranks can settle alone."""
    case, indices = routine.case, indices_over(routine, array)
    place, value = own_element(array, indices), operands(routine, indices, [array])
    store, bound = f"{place} = {wrapped(routine, value)}", case.pick([5, 60, 90, 95, 400, 3000])
    change = case.pick(["t = t + abs({})", "t = max(t, abs({}))", "t = min(t, {})"]).format(place)
    body = case.pick(
        [
            ["t = 0", *nest(routine, indices, [store, change])],
            [*nest(routine, indices, [store]), f"t = maxval({any_section(routine, array)[0]})"],
        ]
    )
    body += [f"if (m == {case.pick([1, 2, 9])}) {show('t')}"] * case.chance(0.4)
    test = f"t {case.pick(['<', '<=', '>', '>=', '==', '/='])} {case.pick([bound, bound, -bound, 's'])}"
    counted = ["do m = 1, 4", *body, f"if ({test}) exit", "end do"]
    open_ended = ["m = 0", f"do while (m == 0 .or. (m < 4 .and. {test}))", *body, "m = m + 1", "end do"]
    return ["t = 0", *case.pick([counted, open_ended]), case.pick([show("m"), show("m", "t")])]


def contiguous_section(routine: Routine, array: Array) -> tuple[str, list[int]]:
    """Whole in its first dimensions."""
    case, cut = routine.case, routine.case.random.randrange(array.rank)
    first = case.random.randint(*array.bounds[cut])
    last = case.random.randint(first, array.bounds[cut][1])
    rest = [str(case.random.randint(*bounds)) for bounds in array.bounds[cut + 1 :]]
    if cut > 0 and case.chance(0.5):
        return array.at([":"] * cut + [str(first), *rest]), extents_of(array)[:cut]
    return array.at([":"] * cut + [f"{first}:{last}", *rest]), [*extents_of(array)[:cut], last - first + 1]


def single_elements(routine: Routine, array: Array) -> list[str]:
    place, value, label = element(routine, array, []), operands(routine, [], routine.arrays), routine.case.label()
    store = f"{place} = {wrapped(routine, value)}"
    return routine.case.pick(
        [
            [store],
            [f"s = {wrapped(routine, value)}"],
            [f"if ({value} > 0) {store}"],
            [f"if ({value} > 30) then", store, f"else if ({place} > 0) then", f"s = {place}", "end if"],
            [f"do while ({place} < 50)", f"{place} = {place} + 31", "end do"],
            [f"{label} {place} = {place} - 40", f"if ({place} > -30) go to {label}", f"{place} = {place} + 50"],
        ]
    )


def input_output(routine: Routine, array: Array) -> list[str]:
    case, indices = routine.case, indices_over(routine, array)
    text, extents = any_section(routine, array)
    loop = own_element(array, indices)
    for index in indices:
        loop = f"({loop}, {index.name}={index.low},{index.high})"
    source = section(routine, case.pick(routine.arrays), extents) or text
    pair = case.pick([(source, text), (loop, loop)])
    form = "(30f6.0)" if case.type.floating else "(30i6)"
    return case.pick(
        [
            [f"print '{form}', {case.pick([text, loop, element(routine, array, [])])}"],
            ["rewind 10", f"write (10) {pair[0]}", *statements(routine, 1, False), "rewind 10", f"read (10) {pair[1]}"],
        ]
    )


def call(routine: Routine, array: Array) -> list[str]:
    case = routine.case
    callee = Routine(case, case.fresh(f"sub{case.number}x"), routine.depth + 1, case.chance(0.4))
    passed = list(dict.fromkeys([array, *case.random.choices(routine.arrays, k=case.pick([0, 1, 2]))]))
    actuals = []
    for actual in passed:
        part = case.pick([any_section, contiguous_section])
        text, extents = part(routine, actual) if case.chance(0.45) else (actual.name, extents_of(actual))
        storage = case.pick(["explicit", "constant"] + ["assumed-shape"] * 2 * (not callee.is_external))
        if "assumed-shape" not in (storage, actual.storage) and case.chance(0.15):
            # Sequence association: the rest of the array, as a vector.
            text = actual.at([str(lower) for lower, _ in actual.bounds[:-1]] + [str(actual.bounds[-1][0] + 1)])
            extents = [math.prod(extents_of(actual)[:-1]) * (extents_of(actual)[-1] - 1)]
            text, extents = (text, extents) if extents[0] else (actual.name, extents_of(actual))
        lowers = [lower for lower, _ in actual.bounds] if case.chance(0.7) else [1] * 3
        dummy = Array(case.fresh("d"), [(low, low + n - 1) for low, n in zip(lowers, extents)], storage)
        callee.declare(dummy, actual.formats if dummy.rank == actual.rank else "")
        callee.dummies.append(dummy.name)
        actuals.append(text)
    # What is passed may not also be reached by its global name.
    for other in routine.arrays:
        if other.storage == "common" and other not in passed:
            callee.declare(Array(other.name, other.bounds, "common"), other.formats)
        elif other.storage.startswith("module") and other not in passed and not callee.is_external:
            callee.arrays.append(other)
    fill_routine(callee, case.pick([0, 0, 1]), case.pick([1, 2]))
    line = f"call {callee.name}(n, s, {', '.join(actuals)})"
    return ["do m = 1, 2", line, "end do"] if case.chance(0.2) else [line]


STATEMENTS = {
    assignment: 10,
    where: 4,
    forall: 4,
    planes: 6,
    repeated: 5,
    reduction_intrinsic: 4,
    neighbouring_reductions: 4,
    convergence: 7,
    single_elements: 5,
}


def statements(routine: Routine, count: int, outside: bool = True) -> list[str]:
    """With `outside`, they may call procedures and use the scratch file."""
    weights = NESTS | STATEMENTS
    if outside:
        weights |= {input_output: 3}
        # An external procedure sees no interfaces, so it calls nothing.
        weights |= {call: 12} if routine.depth < 2 and not routine.is_external else {}
    case = routine.case
    return [line for _ in range(count) for line in case.weighted(weights)(routine, case.pick(routine.arrays))]


def whole_loops(array: Array, body: str) -> list[str]:
    headers = [f"do {name} = {lower}, {upper}" for name, (lower, upper) in zip("ijk", array.bounds)]
    return [*reversed(headers), body, *["end do"] * array.rank]


def pattern(case: MappedCase, array: Array) -> str:
    return " + ".join(f"{case.random.randint(3, 60)}*{name}" for name in "ijk"[: array.rank])


def checksum(case: MappedCase, array: Array) -> list[str]:
    update = f"total = total + int({array.at([*'ijk'[: array.rank]])}, 8)*({pattern(case, array)} + 999)"
    return ["total = 0", *whole_loops(array, update), f"print *, '{array.name}', total"]


def fill_routine(routine: Routine, own_arrays: int, count: int) -> None:
    """Gives it arrays of its own, and a time loop in which a stale copy would show."""
    case, own = routine.case, []
    for _ in range(own_arrays):
        rank = case.rank if case.chance(0.7) else case.random.randint(1, min(3, case.rank + 1))
        like = [other.bounds for other in routine.arrays if other.rank == rank]
        bounds = case.pick(like) if like and case.chance(0.6) else case.bounds(rank)
        storage = case.pick(LOCAL_STORAGE + GLOBAL_STORAGE * (routine.depth == 0))
        own.append(routine.declare(Array(case.fresh("a"), bounds, storage)))
    for array in own:
        value = f"modulo({pattern(case, array)} + i*i, 131) - 40"
        routine.body += whole_loops(array, f"{array.at([*'ijk'[: array.rank]])} = {value}")
    body = statements(routine, count)
    routine.body += ["do step = 1, 3", *body, "end do"] if routine.depth == 0 else body
    routine.body += [line for array in own for line in checksum(case, array)]
    routine.body += [f"deallocate({array.name})" for array in own if "allocatable" in array.storage]
    case.routines.append(routine)
