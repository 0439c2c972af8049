"""Loops, control flow and scalars. A production maps a scope to lines; a line may start with a label."""

from collections.abc import Callable
from dataclasses import replace

from array_statements import array_statement
from cases import WORK_BOUND, Case, Role
from expressions import assignment, condition, expression, fitted, input_element, rare_condition
from folds import fold, triangular_recurrence
from scopes import MAX_ITERATIONS, Axis, Scope
from values import INTEGER, LONG, Subscript, plus

Production = Callable[[Scope], list[str]]


def store(scope: Scope) -> list[str]:
    return [assignment(scope)]


def simple(scope: Scope) -> list[str]:
    return fold(scope) if scope.case.chance(0.5) else store(scope)


def if_construct(scope: Scope) -> list[str]:
    case, inner = scope.case, scope.conditional()
    test, body = condition(scope), statement(inner)
    if len(body) == 1 and not body[0].startswith(("if", "where", "forall")) and case.chance(0.6):
        return [f"if ({test}) {body[0]}"]
    lines = [f"if ({test}) then", *body]
    if case.chance(0.2):
        lines += [f"else if ({condition(scope)}) then", *simple(inner)]
    if case.chance(0.4):
        lines += ["else", *simple(inner)]
    return [*lines, "end if"]


def both_branches_store(scope: Scope) -> list[str]:
    case = scope.case
    at = [axis.index for axis in scope.axes]
    target = case.variable(case.type, Role.WORK, WORK_BOUND, at).at(at)
    first, second = (f"{target} = {fitted(case, expression(scope, case.type), WORK_BOUND)}" for _ in range(2))
    return [f"if ({condition(scope)}) then", first, "else", second, "end if"]


def select_case(scope: Scope) -> list[str]:
    lines = [f"select case ({input_element(scope, INTEGER, 3)})"]
    for selector in scope.case.random.sample(["(:-2)", "(-1, 1)", "(0)", "(2:3)", "default"], 3):
        lines += [f"case {selector}", *simple(scope.conditional())]
    return [*lines, "end select"]


def branch_by_goto(scope: Scope) -> list[str]:
    case, inner = scope.case, scope.conditional()
    first, second, end = case.label(), case.label(), case.label()
    form = case.pick(["skip", "skip", "else", "arithmetic"])
    if form == "skip":
        return [f"if ({condition(scope)}) goto {end}", *simple(inner), f"{end} continue"]
    if form == "else":
        head = [f"if ({condition(scope)}) goto {second}"]
    else:
        head = [f"if ({input_element(scope, INTEGER, 1)}) {first}, {second}, {end}", f"{first} continue"]
    return [*head, *simple(inner), f"goto {end}", f"{second} continue", *simple(inner), f"{end} continue"]


def temporary(scope: Scope) -> list[str]:
    """A scalar that is private, assigned only sometimes, or read before it is assigned."""
    case = scope.case
    value = expression(scope, case.type)
    role = Role.WORK if value.bound <= WORK_BOUND else Role.SEALED
    scalar = case.variable(case.type, role, max(value.bound, WORK_BOUND))
    definition = f"{scalar.at()} = {value}"
    uses = block(replace(scope, temporaries=(*scope.temporaries, scalar)))
    form = case.weighted({"private": 65, "sometimes": 20, "wrap-around": 15})
    if form == "sometimes":
        definition = f"if ({condition(scope)}) {definition}"
        return [definition] + (uses if case.chance(0.4) else [])
    return [definition, *uses] if form == "private" else [*uses, definition]


def counted(scope: Scope) -> tuple[str, Scope]:
    """A statement that advances a new counter, and a scope whose subscripts may use it."""
    case = scope.case
    start, step = case.pick([0, 0, 1, 5]), case.pick([1, 1, 1, 2, -1])
    name = case.integer("k", start).name
    low, high = sorted((start, start + step * scope.iterations))
    advance = f"{name} = " + (f"{name} + {case.run_time(step)}" if case.chance(0.15) else plus(name, step))
    return advance, replace(scope, counters=(Axis(Subscript(name, low, high), step),))


def induction(scope: Scope) -> list[str]:
    advance, inner = counted(scope)
    return scope.case.pick([[advance, *(body := simple(inner))], [*body, advance]])


def compaction(scope: Scope) -> list[str]:
    case = scope.case
    advance, inner = counted(scope)
    stores = [assignment(scope, at=[inner.counters[0].index]) for _ in range(case.pick([1, 1, 2]))]
    test = condition(scope)
    if case.chance(0.15):  # Stores every time, and keeps the value only sometimes.
        return [*stores, f"if ({test}) {advance}"]
    return [f"if ({test}) then", *case.pick([[advance, *stores], [*stores, advance]]), "end if"]


def jump(scope: Scope, action: str, leaves_loop: bool) -> list[str]:
    return [f"if ({rare_condition(scope) if leaves_loop else condition(scope)}) {action}"]


def loop_control(scope: Scope, loops_to_come: int) -> tuple[str, Scope]:
    case = scope.case
    name = case.integer("ijl"[len(scope.axes) % 3], -7, LONG if case.chance(0.08) else INTEGER).name
    outer = scope.axes[0].index if scope.axes else None
    if outer and outer.extent * scope.iterations <= MAX_ITERATIONS and case.chance(0.45):
        step, trips, low, high = 1, outer.extent, outer.low, outer.high
        bounds = case.pick([f"{low}, {plus(outer.text, case.pick([0, -1]))}", f"{outer.text}, {high}"])
    else:
        step = case.weighted({1: 68, -1: 16, 2: 7, 3: 3, -2: 6})
        trips, low = scope.trip_count(loops_to_come), case.pick([1, 1, 1, 2, 0, -3])
        high = low + abs(step) * (trips - 1)
        slack = case.random.randrange(abs(step))  # The last value need not be the limit.
        first, limit = (low, high + slack) if step > 0 else (high, low - slack)
        bounds = ", ".join(
            [
                case.run_time(first) if case.chance(0.2 if step > 0 else 0.9) else str(first),
                case.run_time(limit) if case.chance(0.9 if step > 0 else 0.2) else str(limit),
            ]
        )
        if case.chance(0.1):
            bounds += f", {case.run_time(step)}"
        elif step != 1:
            bounds += f", {step}"
    axis = Axis(Subscript(name, low, max(low, high)), step)
    inner = replace(
        scope.repeated(trips), axes=(axis, *scope.axes), straight=scope.straight and not scope.axes
    )
    return f"{name} = {bounds}", inner


def loop(scope: Scope, depth: int, shared_label: str = "") -> list[str]:
    """A nest. With a shared label, the enclosing DO ends on this one's terminal statement."""
    case = scope.case
    control, inner = loop_control(scope, depth - 1)
    label = shared_label or (case.label() if case.chance(0.25) else "")
    head = f"do {label} {control}" if label else f"do {control}"
    if depth > 1 and label and case.chance(0.6):
        return [head, *loop(inner, depth - 1, label)]

    after: list[str] = []
    if depth > 1:
        parts = [loop(inner, depth - 1)] + ([simple(inner)] if case.chance(0.35) else [])
    elif case.chance(0.12):
        inner = inner.conditional()
        actions = {"cycle": False, "exit": True, f"goto {(beyond := case.label())}": True}
        if label:
            actions[f"goto {label}"] = False
        if shared_label:  # Nothing can stand between this loop's end and the next one's.
            del actions[f"goto {beyond}"]
        action = case.pick(list(actions))
        parts = [jump(inner, action, actions[action]), block(inner)]
        after = [f"{beyond} continue"] if action == f"goto {beyond}" else []
    else:
        parts = [block(inner)]
    case.random.shuffle(parts)
    return [
        head,
        *(line for part in parts for line in part),
        f"{label} continue" if label else "end do",
        *after,
    ]


STATEMENTS: dict[Production, float] = {
    store: 24,
    fold: 36,
    if_construct: 10,
    both_branches_store: 3,
    select_case: 2,
    branch_by_goto: 3,
    temporary: 10,
    induction: 4,
    compaction: 6,
}
MAX_VARIABLES = 16


def statement(scope: Scope) -> list[str]:
    case = scope.case
    if len(case.variables) > MAX_VARIABLES:
        return simple(scope)
    if scope.iterations < 300 and len(scope.axes) == 1 and case.chance(0.2):
        return array_statement(scope)
    return case.weighted(STATEMENTS)(scope)


def block(scope: Scope) -> list[str]:
    parts = [statement(scope) for _ in range(scope.case.weighted({1: 60, 2: 28, 3: 12}))]
    scope.case.random.shuffle(parts)  # A part may name what an earlier-made part writes, in either order.
    return [line for part in parts for line in part]


def case_body(case: Case) -> list[str]:
    scope = Scope(case)
    form = case.weighted({"loop": 76, "array": 22, "triangular": 2})
    if form == "loop":
        return loop(scope, case.weighted({1: 72, 2: 22, 3: 6}))
    return array_statement(scope) if form == "array" else triangular_recurrence(scope)
