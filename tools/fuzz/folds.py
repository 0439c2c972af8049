"""Reductions and recurrences: a place that holds the state, crossed with a way to update it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from cases import WORK_BOUND, Case, Role, Variable
from expressions import (
    condition,
    decisive,
    expression,
    fitted,
    input_element,
    ordered_type,
    rare_condition,
    value_of,
)
from scopes import Scope, subscripts
from values import DOUBLE, INTEGER, INTEGERS, LOGICALS, LONG, NUMERIC_WEIGHTS, Expr, Subscript, Type


@dataclass
class State:
    variable: Variable
    new: str
    old: str
    kept: list[str]  # Statements that copy each step of a scalar to an array.


def lagged(scope: Scope, distance: int) -> list[Subscript]:
    """The element that was written some iterations of one loop ago, most often of the innermost."""
    carrier = scope.axes[0] if scope.case.chance(0.7) else scope.case.pick(scope.axes)
    return [axis.earlier(distance) if axis is carrier else axis.index for axis in scope.axes]


def state(scope: Scope, type_: Type, bound: int, role: Role = Role.ACCUMULATOR) -> State:
    case = scope.case
    here = [axis.index for axis in scope.axes]
    place = case.weighted({"scalar": 40, "scan": 14, "array": 30, "outer": 8 * len(here), "anywhere": 6})
    if place == "array":
        new, old = here, lagged(scope, case.pick([1, 1, 1, 1, 1, 2, 3, 8, -1]))
    elif place == "outer":
        new = old = here[1:] or [Subscript("2", 2, 2)]
    elif place == "anywhere":
        new = subscripts(replace(scope, axes=scope.axes[:1]))
        old = new if case.chance(0.6) else subscripts(replace(scope, axes=scope.axes[:1]))
    else:
        new = old = []
    variable = case.variable(type_, role, bound, new)
    kept = []
    if place == "scan":
        at = subscripts(scope)
        kept = [f"{case.variable(type_, Role.SEALED, bound, at).at(at)} = {variable.at()}"]
    return State(variable, variable.at(new), variable.at(old), kept)


def with_steps(case: Case, held: State, update: list[str]) -> list[str]:
    return update + held.kept if case.chance(0.75) else held.kept + update


def increment(scope: Scope, growth: int = 1) -> tuple[Expr, int]:
    """A term that can be added on every iteration, and a bound on the total."""
    case, type_ = scope.case, scope.case.type
    steps = growth * scope.iterations
    if (type_.limit - growth * WORK_BOUND) // steps < 4:
        type_ = DOUBLE if type_.floating else LONG
    term = fitted(case, expression(scope, type_), (type_.limit - growth * WORK_BOUND) // steps)
    return term, growth * WORK_BOUND + steps * term.bound


def unit(scope: Scope, type_: Type, nonzero: bool = False) -> str:
    """A coefficient of magnitude at most 1."""
    case = scope.case
    case.needs_finite |= type_.category == "complex"
    if case.chance(0.25):
        scalar = case.variable(type_, Role.SEALED, 1)
        scalar.spread = case.pick([-1, 1])
        return scalar.at()
    factors = [
        input_element(scope, type_, 1, nonzero or case.chance(0.7)) for _ in range(case.pick([1, 1, 2]))
    ]
    return "*".join(factor.text for factor in factors)


def summation(scope: Scope) -> list[str]:
    case = scope.case
    term, bound = increment(scope, 2)
    type_ = case.weighted(NUMERIC_WEIGHTS) if case.chance(0.1) else term.type
    if type_.limit < bound:
        type_ = term.type
    if term.type.floating and not type_.floating:  # Truncates at every step.
        case.fragile = case.needs_finite = True
    held = state(scope, type_, bound)
    forms = ["{old} + {term}"] * 4 + ["{term} + {old}", "{old} - {term}", "{term} + {old} + {term}"]
    forms += ["{term} - {old}", "({old} + {term})"]
    update = [f"{held.new} = " + case.pick(forms).format(old=held.old, term=term.term)]
    if case.chance(0.1):
        update = [
            f"if ({condition(scope)}) then",
            update[0],
            "else",
            f"{held.new} = {held.old} - {term.term}",
        ]
        update.append("end if")
    return with_steps(case, held, update)


def product(scope: Scope) -> list[str]:
    case = scope.case
    held = state(scope, case.type, WORK_BOUND)
    held.variable.spread = held.variable.spread or 1
    factor = unit(scope, case.type, nonzero=True)
    return with_steps(
        case, held, [f"{held.new} = " + case.pick([f"{held.old}*{factor}", f"{factor}*{held.old}"])]
    )


def first_order(scope: Scope) -> list[str]:
    case = scope.case
    term, bound = increment(scope)
    held = state(scope, term.type, bound)
    form = case.pick(
        ["{a}*{x} + {b}", "{b} - {a}*{x}", "{a}*({b} - {x})", "{x}*{a} + {b}", "({x} + {b})*{a}"]
    )
    value = form.format(a=unit(scope, term.type), x=held.old, b=term.term)
    if term.type.category == "real" and case.chance(0.2):
        value = f"({term} - {held.old})/({unit(scope, term.type, nonzero=True)})"
        # On rough data the divisors are just below 1, and the values grow by up to e^80.
        case.fragile = case.needs_finite = True
        held.variable.role = Role.SEALED
    return with_steps(case, held, [f"{held.new} = {value}"])


def higher_order(scope: Scope) -> list[str]:
    """Coefficients either have magnitudes that sum to 1, or give a periodic impulse response."""
    case = scope.case
    term, bound = increment(scope, 4)
    type_ = term.type
    if case.chance(0.3):
        newest, older, newer = (case.variable(type_, Role.SEALED, bound).at() for _ in range(3))
        return [f"{newest} = {newer} - {older} + {term.term}", f"{older} = {newer}", f"{newer} = {newest}"]
    here = [axis.index for axis in scope.axes]
    array = case.variable(type_, Role.SEALED, bound, here)
    if scope.straight and case.chance(0.6):
        form = case.pick(["{1} - {2}", "-{1} - {2}", "{1} - {2} + {3}"])
        history = form.format(*(array.at([scope.axes[0].earlier(lag)]) for lag in range(4)))
    else:
        weight = input_element(scope, ordered_type(case), 1)
        near, far = array.at(lagged(scope, 1)), array.at(lagged(scope, case.pick([1, 2, 2, 3])))
        history = f"{weight}*{near} + (1 - abs({weight}))*{far}"
    return [f"{array.at(here)} = {history} + {term.term}"]


def candidate(scope: Scope) -> Expr:
    """A value to search, with many ties or with few."""
    case, type_ = scope.case, ordered_type(scope.case)
    if case.chance(0.4):
        return expression(scope, type_, 1)
    value = input_element(scope, type_, case.pick([3, 100, 5000, 100_000]))
    return replace(value, text=f"abs({value})") if case.chance(0.3) else value


def running_extremum(scope: Scope) -> list[str]:
    case = scope.case
    value = candidate(scope)
    role = Role.WORK if value.bound <= WORK_BOUND else Role.ACCUMULATOR
    held = state(scope, value.type, max(value.bound, WORK_BOUND), role)
    if held.new == held.old and case.chance(0.5):
        relation = case.pick(["<", ">", "<=", ">="])
        test = case.pick([f"{value} {relation} {held.old}", f"{held.old} {relation} {value}"])
        test = f".not. ({test})" if case.chance(0.1) else test
        return with_steps(case, held, [f"if ({test}) {held.new} = {value}"])
    case.needs_finite |= value.type.floating
    operands = case.pick([f"{held.old}, {value}", f"{value}, {held.old}"])
    return with_steps(case, held, [f"{held.new} = {case.pick(['max', 'min'])}({operands})"])


def located_extremum(scope: Scope) -> list[str]:
    case = scope.case
    relation = case.pick(["<", ">", "<=", ">="])
    if case.chance(0.3):  # Only the place is kept, and the best value is read through it.
        index = scope.axes[0].index
        array = case.variable(ordered_type(case), Role.INPUT, case.pick([3, 100]), [index])
        place = case.integer("k", case.pick([index.low, index.high])).name
        best = array.at([replace(index, text=place)])
        return [f"if ({array.at([index])} {relation} {best}) {place} = {index.text}"]
    value = decisive(case, candidate(scope))
    best = case.variable(value.type, Role.ACCUMULATOR, max(value.bound, WORK_BOUND)).at()
    updates = [f"{best} = {value}"] + [f"{case.integer('k', 0).name} = {a.index.text}" for a in scope.axes]
    if case.chance(0.2):
        payload = expression(scope, case.type, 1)
        updates.append(f"{case.variable(case.type, Role.SEALED, payload.bound).at()} = {payload}")
    if case.chance(0.1):  # Counts the improvements, which no reordering keeps.
        count = case.integer("k", 0).name
        updates.append(f"{count} = {count} + 1")
    case.random.shuffle(updates)
    return [f"if ({value} {relation} {best}) then", *updates, "end if"]


def logical_fold(scope: Scope) -> list[str]:
    case = scope.case
    held = state(scope, case.pick(LOGICALS), 1, Role.SEALED)
    rare = rare_condition(scope)
    forms = [f"{held.old} .or. {rare}", f"{held.old} .and. .not. {rare}"]
    if case.chance(0.35):
        forms = [f"{held.old} {case.pick(['.eqv.', '.neqv.'])} {condition(scope)}"]
    if case.chance(0.2):
        return [f"if ({rare}) {held.new} = {case.pick(['.true.', '.false.'])}"]
    return with_steps(case, held, [f"{held.new} = {case.pick(forms)}"])


def bitwise_fold(scope: Scope) -> list[str]:
    case = scope.case
    type_ = case.pick(INTEGERS + [INTEGER] * 3)
    value = input_element(scope, type_, 1_000_000).text
    function = case.pick(["ieor", "ior", "iand"])
    if function != "ieor":  # Rare bits, so that the result does not saturate at once.
        value = f"merge({value}, {type_.literal(0 if function == 'ior' else -1)}, {rare_condition(scope)})"
    held = state(scope, type_, 9, Role.SEALED)
    return with_steps(case, held, [f"{held.new} = {function}({held.old}, {value})"])


def counting(scope: Scope) -> list[str]:
    count = scope.case.integer("k", 0, scope.case.pick([INTEGER, LONG])).name
    return [f"if ({condition(scope)}) {count} = {count} + 1"]


def compensated_sum(scope: Scope) -> list[str]:
    """Kahan's summation, whose correction is zero in algebra but must survive."""
    case = scope.case
    term, bound = increment(scope, 2)
    total, error, corrected, following = (case.variable(term.type, Role.SEALED, bound).at() for _ in range(4))
    case.fragile |= term.type.floating
    return [
        f"{corrected} = {term} - {error}",
        f"{following} = {total} + {corrected}",
        f"{error} = ({following} - {total}) - {corrected}",
        f"{total} = {following}",
    ]


def nonlinear(scope: Scope) -> list[str]:
    """Near misses: the state is used twice, or decides its own update."""
    case, type_ = scope.case, ordered_type(scope.case)
    term = fitted(case, expression(scope, type_, 1), 9)
    held = state(scope, type_, WORK_BOUND, Role.WORK)
    case.fragile |= type_.floating
    case.needs_finite |= type_.floating
    limit = type_.literal(math.isqrt(WORK_BOUND))
    value = case.pick(
        [
            f"mod({held.old} + {term.term}, {type_.literal(WORK_BOUND)})",
            f"mod({held.old}, {limit})*mod({held.old} + {term.term}, {limit})",
            f"merge({held.old} - {limit}, {held.old} + abs({term}), {held.old} > 0)",
            f"min(max({held.old} + {term.term}, -{limit}), {type_.literal(WORK_BOUND)})",
        ]
    )
    return with_steps(case, held, [f"{held.new} = {value}"])


def triangular_recurrence(scope: Scope) -> list[str]:
    """Each element sums all earlier ones. It can double at each step, so the order is small."""
    case = scope.case
    type_ = case.pick([DOUBLE, LONG])
    order = case.random.randint(1, 45)
    outer, inner = case.integer("i", 0).name, case.integer("j", 0).name
    row, column = Subscript(outer, 1, order), Subscript(inner, 1, order)
    array = case.variable(type_, Role.SEALED, 9 * 2**order, [row])
    matrix = case.variable(type_, Role.INPUT, 1, [row, column])
    coefficient = value_of(matrix, case.pick([[row, column], [column, row]]))
    earlier = array.at([case.pick([column, replace(row, text=f"{outer}-{inner}")])])
    return [
        f"do {outer} = 2, {case.run_time(order)}",
        f"do {inner} = 1, {outer}-1",
        f"{array.at([row])} = {array.at([row])} {case.pick('+-')} {coefficient}*{earlier}",
        "end do",
        "end do",
    ]


FOLDS: dict[Callable[[Scope], list[str]], float] = {
    summation: 26,
    product: 5,
    first_order: 18,
    higher_order: 9,
    running_extremum: 12,
    located_extremum: 11,
    logical_fold: 5,
    bitwise_fold: 4,
    counting: 3,
    compensated_sum: 1,
    nonlinear: 4,
}


def fold(scope: Scope) -> list[str]:
    return scope.case.weighted(FOLDS)(scope)
