"""Array assignment, WHERE, FORALL, DO CONCURRENT and the reduction intrinsics."""

from collections.abc import Callable
from dataclasses import replace

from cases import Role
from expressions import (
    assignment,
    condition,
    decisive,
    element,
    expression,
    fitted,
    input_element,
    ordered_type,
    rare_condition,
)
from folds import candidate
from scopes import Axis, Scope, subscripts
from values import DOUBLE, INTEGER, LOGICAL, LONG, Subscript, Type


def array_scope(scope: Scope) -> Scope:
    for dimensions_to_come in reversed(range(scope.case.pick([1, 1, 2]))):
        extent = scope.extent(dimensions_to_come)
        scope = replace(scope.repeated(extent.value), shape=(*scope.shape, extent))
    return scope


def array_assignment(scope: Scope) -> list[str]:
    return [assignment(array_scope(scope), injective=True)]


def whole_array_assignment(scope: Scope) -> list[str]:
    case = scope.case
    extents = [max(extent.value, 1) for extent in array_scope(scope).shape]
    names = []
    for _ in range(3):
        start = case.pick([1, 1, 0, -5])
        array = case.variable(
            case.type, Role.SEALED, 9, [Subscript("", start, start + n - 1) for n in extents]
        )
        if array.storage == "assumed-size":
            array.storage = "explicit"
        names.append(array.at())
    case.needs_finite |= case.type.category == "complex"
    return [case.pick(["{0} = {1} + {2}", "{0} = {1}*{2} - {1}", "{0} = 2", "{0} = {1}"]).format(*names)]


def where(scope: Scope) -> list[str]:
    case = scope.case
    inner = array_scope(scope)

    def assignments() -> list[str]:
        return [assignment(inner, injective=True) for _ in range(case.pick([1, 1, 2]))]

    if case.chance(0.4):
        return [f"where ({condition(inner)}) {assignment(inner, injective=True)}"]
    lines = [f"where ({condition(inner)})", *assignments()]
    if case.chance(0.25):
        lines += [f"elsewhere ({condition(inner)})", *assignments()]
    if case.chance(0.5):
        lines += ["elsewhere", *assignments()]
    return [*lines, "end where"]


def concurrent_header(scope: Scope) -> tuple[str, Scope]:
    case = scope.case
    controls: list[str] = []
    for indices_to_come in reversed(range(case.pick([1, 1, 2]))):
        extent, name = scope.extent(indices_to_come), case.fresh("i")
        case.declarations.append(f"integer :: {name}")
        controls.append(case.pick([f"{name} = 1:{extent.text}"] * 3 + [f"{name} = {extent.text}:1:-1"]))
        axis = Axis(Subscript(name, 1, max(extent.value, 1)))
        scope = replace(scope.repeated(extent.value), axes=(axis, *scope.axes), straight=False)
    if case.chance(0.3):
        controls.append(condition(replace(scope, inputs_only=True)))
    return ", ".join(controls), scope


def forall(scope: Scope) -> list[str]:
    header, inner = concurrent_header(scope)
    body = [assignment(inner, injective=True) for _ in range(scope.case.pick([1, 1, 2]))]
    return [f"forall ({header}) {body[0]}"] if len(body) == 1 else [f"forall ({header})", *body, "end forall"]


def do_concurrent(scope: Scope) -> list[str]:
    header, inner = concurrent_header(scope)
    inner = replace(inner, inputs_only=True)
    body = [assignment(inner, injective=True) for _ in range(scope.case.pick([1, 2]))]
    if scope.case.chance(0.3):
        body[0] = f"if ({condition(inner)}) {body[0]}"
    return [f"do concurrent ({header})", *body, "end do"]


def reduction_call(scope: Scope) -> tuple[str, str, Type, int]:
    """The function, its leading arguments, and the type and bound of its result."""
    case, type_ = scope.case, scope.case.type
    function = case.weighted(
        {
            "sum": 25,
            "dot_product": 10,
            "product": 4,
            "maxval": 7,
            "minval": 7,
            "maxloc": 7,
            "minloc": 7,
            "findloc": 2,
            "count": 7,
            "any": 3,
            "all": 3,
            "parity": 1,
            "iparity": 1,
            "iany": 1,
            "norm2": 4,
        }
    )
    if function in ("sum", "dot_product"):
        type_ = type_ if type_.limit // scope.iterations >= 18 else LONG
        value = fitted(case, expression(scope, type_), type_.limit // scope.iterations // 9)
        if function == "sum" or len(scope.shape) > 1:
            return "sum", value.text, type_, value.bound * scope.iterations
        case.needs_finite |= type_.category == "complex"
        return (
            function,
            f"{value}, {input_element(scope, type_, 9)}",
            type_,
            9 * value.bound * scope.iterations,
        )
    if function == "product":
        case.needs_finite |= type_.category == "complex"
        return function, input_element(scope, type_, 1, nonzero=True).text, type_, 1
    if function in ("maxval", "minval"):
        value = candidate(scope)
        return function, value.text, value.type, value.bound
    if function in ("maxloc", "minloc"):
        return function, decisive(case, candidate(scope)).text, INTEGER, 0
    if function == "findloc":
        value = decisive(case, element(scope, ordered_type(case)))
        return function, f"{value}, {value.type.literal(1)}", INTEGER, 0
    if function in ("count", "parity"):
        return function, condition(scope), INTEGER if function == "count" else LOGICAL, 0
    if function in ("any", "all"):
        return function, ("" if function == "any" else ".not. ") + rare_condition(scope), LOGICAL, 0
    if function == "norm2":
        case.exact, case.needs_finite = False, True
        value = element(scope, type_ if type_.category == "real" else DOUBLE)
        return function, value.text, value.type, value.bound * scope.iterations
    return function, input_element(scope, INTEGER, 1_000_000).text, INTEGER, 0


def reduction_intrinsic(scope: Scope) -> list[str]:
    case = scope.case
    inner = array_scope(scope)
    function, arguments, type_, bound = reduction_call(inner)
    rank, locates = len(inner.shape), function.endswith("loc")
    result = replace(scope, shape=())
    if function != "dot_product" and case.chance(0.7 if locates or rank > 1 else 0.1):
        dimension = case.random.randrange(rank)
        arguments += f", dim={dimension + 1}"
        result = replace(scope, shape=tuple(e for d, e in enumerate(inner.shape) if d != dimension))
        at = subscripts(result, injective=True)
    else:
        at = [Subscript(f"1:{rank}", 1, rank)] if locates else subscripts(result)
    if function not in ("dot_product", "count", "any", "all", "parity", "norm2") and case.chance(0.3):
        arguments += f", mask={condition(inner)}"
    elif locates and case.chance(0.25):  # With MASK too, gfortran's answer depends on the -O level.
        arguments += ", back=.true."
    return [f"{case.variable(type_, Role.SEALED, bound, at).at(at)} = {function}({arguments})"]


ARRAY_STATEMENTS: dict[Callable[[Scope], list[str]], float] = {
    array_assignment: 20,
    whole_array_assignment: 5,
    where: 13,
    forall: 10,
    do_concurrent: 10,
    reduction_intrinsic: 42,
}


def array_statement(scope: Scope) -> list[str]:
    return scope.case.weighted(ARRAY_STATEMENTS)(scope)
