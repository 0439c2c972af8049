"""Random expressions. Each stays within the range in which its type is exact, so nothing overflows."""

import math
from collections.abc import Callable
from dataclasses import replace

from cases import WORK_BOUND, Case, Role, Variable
from scopes import Scope, subscripts
from values import DOUBLE, LOGICALS, NUMERIC_WEIGHTS, Expr, Precedence, Subscript, Type

RELATIONS = ["<", "<=", ">", ">=", "==", "/=", ".lt.", ".gt."]


def value_of(variable: Variable, at: list[Subscript]) -> Expr:
    rounded = variable.type.floating and variable.role != Role.INPUT
    return Expr(variable.at(at), variable.type, variable.bound, rounded)


def constant(type_: Type, value: int) -> Expr:
    signed = value < 0 and type_.category != "complex"
    return Expr(
        type_.literal(value), type_, abs(value), False, Precedence.SUM if signed else Precedence.PRIMARY
    )


def decisive(case: Case, value: Expr) -> Expr:
    """Notes that the value feeds a comparison or a truncation, which magnifies its last bits."""
    case.fragile |= value.rounded
    return value


def ordered_type(case: Case) -> Type:
    return DOUBLE if case.type.category == "complex" else case.type


def fitted(case: Case, value: Expr, bound: int) -> Expr:
    """The value, folded back within the bound if it could exceed it."""
    if value.bound <= bound:
        return value
    decisive(case, value)
    type_ = value.type
    if type_.category == "complex":
        half = replace(type_, category="real").literal(bound // 2)
        text = f"cmplx(mod(real({value}), {half}), mod(aimag({value}), {half}), {type_.kind})"
    elif type_.floating and case.chance(0.5):
        case.needs_finite = True
        text = f"max({type_.literal(-bound)}, min({type_.literal(bound)}, {value}))"
    else:
        text = f"mod({value}, {type_.literal(bound)})"
    return Expr(text, type_, bound, value.rounded)


def converted(case: Case, value: Expr, type_: Type) -> Expr:
    if value.type == type_:
        return value
    value = fitted(case, value, type_.limit)
    if type_.category == "integer":
        case.needs_finite |= value.type.floating
        return Expr(f"int({decisive(case, value)}, {type_.kind})", type_, value.bound)
    function = "real" if type_.category == "real" else "cmplx"
    return Expr(f"{function}({value}, kind={type_.kind})", type_, value.bound, value.rounded)


def input_element(scope: Scope, type_: Type, spread: int, nonzero: bool = False) -> Expr:
    at = subscripts(scope)
    variable = scope.case.variable(type_, Role.INPUT, min(spread, type_.limit), at)
    variable.nonzero = nonzero
    return value_of(variable, at)


def element(scope: Scope, type_: Type) -> Expr:
    """A reference that varies with the loop, and inside an array expression has its shape."""
    case = scope.case
    at = subscripts(scope)
    variable = None
    if not scope.inputs_only and case.chance(case.hazard):
        variable = case.reusable(type_, [Role.WORK, Role.ACCUMULATOR], at)
    if not variable and case.chance(0.4):
        variable = case.reusable(type_, [Role.INPUT], at)
    return value_of(variable or case.variable(type_, Role.INPUT, case.pick([1, 3, 3, 9]), at), at)


def leaf(scope: Scope, type_: Type) -> Expr:
    case = scope.case
    if scope.temporaries and case.chance(0.4):
        return converted(case, value_of(case.pick(scope.temporaries), []), type_)
    if not scope.inputs_only and case.chance(case.hazard / 2):
        if scalar := case.reusable(type_, [Role.WORK, Role.ACCUMULATOR], []):
            return value_of(scalar, [])
    form = case.weighted({"element": 70, "constant": 10, "invariant": 10, "index": 4, "other type": 6})
    if form == "constant":
        return constant(type_, case.pick([-2, -1, 1, 2, 3]))
    if form == "invariant":
        return value_of(case.variable(type_, Role.INPUT, 3), [])
    if form == "index" and scope.axes:
        index = case.pick(scope.axes + scope.counters).index
        whole = Expr(f"int({index.text})", Type("integer", 4, 2**31 - 1), max(-index.low, index.high))
        return converted(case, whole, type_)
    if form == "other type":
        return converted(case, element(scope, case.weighted(NUMERIC_WEIGHTS)), type_)
    return element(scope, type_)


def add(case: Case, left: Expr, right: Expr) -> Expr:
    type_ = left.type
    left, right = (fitted(case, side, type_.limit // 2) for side in (left, right))
    text = f"{left} {case.pick('++-')} {right.term}"
    return Expr(text, type_, left.bound + right.bound, type_.floating, Precedence.SUM)


def multiply(case: Case, left: Expr, right: Expr) -> Expr:
    type_ = left.type
    case.needs_finite |= type_.category == "complex"
    if left.bound * right.bound > type_.limit:
        left, right = (fitted(case, side, math.isqrt(type_.limit)) for side in (left, right))
    return Expr(
        f"{left.term}*{right.factor}", type_, left.bound * right.bound, type_.floating, Precedence.PRODUCT
    )


def extremum(case: Case, left: Expr, right: Expr) -> Expr:
    if left.type.category == "complex":
        return add(case, replace(left, text=f"conjg({left})", precedence=Precedence.PRIMARY), right)
    case.needs_finite |= left.type.floating
    text = f"{case.pick(['max', 'min'])}({left}, {right})"
    return Expr(text, left.type, max(left.bound, right.bound), left.rounded or right.rounded)


def statement_function(case: Case, left: Expr, right: Expr) -> Expr:
    name, first, second = case.fresh("f"), case.fresh("p"), case.fresh("p")
    formal = [
        Expr(p, actual.type, actual.bound, actual.rounded) for p, actual in ((first, left), (second, right))
    ]
    body = case.pick([add, multiply, extremum])(case, formal[0], formal[1])
    case.declarations.append(f"{left.type} :: {name}, {first}, {second}")
    case.statement_functions.append(f"{name}({first}, {second}) = {body}")
    return replace(body, text=f"{name}({left}, {right})", precedence=Precedence.PRIMARY)


def unary(case: Case, value: Expr) -> Expr:
    type_ = value.type
    if type_.category == "complex" or case.chance(0.2):
        return replace(value, text=f"-{value.factor}", precedence=Precedence.SUM)
    if type_.floating and case.allows_inexact:
        case.exact = False
        case.fragile = True  # Vector math libraries differ by more than the tolerance allows for.
        form = case.pick(["sqrt(abs({}))", "sin({})", "exp(-abs({}))", "(({})/3)", "atan({})"])
        return Expr(form.format(value), type_, max(value.bound, 2), True)
    if value.bound**2 <= type_.limit and case.chance(0.3) and type_.kind >= 4:
        return Expr(f"{value.factor}**2", type_, value.bound**2, type_.floating, Precedence.PRODUCT)
    if not type_.floating and case.chance(0.5):
        form = case.pick(["({}/{})", "mod({}, {})", "modulo({}, {})", "iand({}, {})"])
        return Expr(form.format(value.factor, type_.literal(3)), type_, max(value.bound, 3))
    return replace(value, text=f"abs({value})", precedence=Precedence.PRIMARY)


def expression(scope: Scope, type_: Type, depth: int = 2) -> Expr:
    """Inside an array expression it has that shape."""
    case = scope.case
    if depth <= 0 or case.chance(0.25):
        return element(scope, type_) if scope.shape else leaf(scope, type_)
    left = expression(scope, type_, depth - 1)
    if case.chance(0.4 if case.allows_inexact else 0.12):
        return unary(case, left)
    right = leaf(scope, type_) if case.chance(0.6) else expression(scope, type_, depth - 1)
    if case.chance(0.06):
        text = f"merge({left}, {right}, {condition(scope, 0)})"
        return Expr(text, type_, max(left.bound, right.bound), left.rounded or right.rounded)
    combiners: dict[Callable[[Case, Expr, Expr], Expr], float] = {add: 45, multiply: 40, extremum: 8}
    if not scope.shape and not scope.inputs_only:
        combiners[statement_function] = 5
    return case.weighted(combiners)(case, left, right)


def rare_condition(scope: Scope) -> str:
    """True for about one element of the whole run, or for none."""
    type_ = ordered_type(scope.case)
    value = input_element(scope, type_, scope.iterations // 2 + 2)
    return f"{value} > {type_.literal(value.bound - 1)}"


def condition(scope: Scope, depth: int = 1) -> str:
    case = scope.case
    if depth > 0 and case.chance(0.2):
        return f"({condition(scope, 0)} {case.pick(['.and.', '.or.', '.and. .not.'])} {condition(scope, 0)})"
    form = case.weighted({"relation": 75, "flag": 12, "rare": 8, "index": 5})
    if form == "flag":
        return input_element(scope, case.pick(LOGICALS), 1).text
    if form == "rare":
        return rare_condition(scope)
    if form == "index" and scope.axes and not scope.shape:
        index = case.pick(scope.axes).index
        return case.pick(
            [f"mod(int({index.text}), 3) == 0", f"{index.text} > {(index.low + index.high) // 2}"]
        )
    type_ = ordered_type(case)
    left = decisive(case, expression(scope, type_, depth))
    right = decisive(case, leaf(scope, type_)) if case.chance(0.4) else constant(type_, case.pick([0, 0, 1]))
    return f"{left} {case.pick(RELATIONS)} {right}"


def assignment(scope: Scope, injective: bool = False, at: list[Subscript] | None = None) -> str:
    """Stores a random expression in a new array, or at the case's hazard in one that is in use."""
    case = scope.case
    at = subscripts(scope, injective) if at is None else at
    if scope.inputs_only or (case.hazard == 0 and case.chance(0.7)):
        value = expression(scope, case.type)
        return f"{case.variable(case.type, Role.SEALED, value.bound, at).at(at)} = {value}"
    target = case.reusable(case.type, [Role.WORK, Role.ACCUMULATOR], at) if case.chance(case.hazard) else None
    target = target or case.variable(case.type, Role.WORK, WORK_BOUND, at)
    value = expression(scope, case.type)
    if case.chance(0.3):
        value = add(case, value_of(target, at), value)
    return f"{target.at(at)} = {fitted(case, value, WORK_BOUND)}"
