"""Where variables live. The driver owns the actual arguments; the body holds the loop and all the rest."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cases import Case, Role, Variable
from values import Type


@dataclass
class Procedure:
    declarations: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


class Layout:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.module: list[str] = []
        self.driver, self.body = Procedure(), Procedure()
        self.dummies: list[str] = []
        self.actuals: list[str] = []
        self.sharing: dict[tuple[str, Type], list[Variable]] = {}
        for variable in case.variables:
            PLACERS[variable.storage](self, variable)
        for (storage, _), members in self.sharing.items():
            self.pool(storage, members)

    def argument(self, dummy: str, actual: str) -> None:
        self.dummies.append(dummy)
        self.actuals.append(actual)

    def exercise(self, owner: Procedure, variable: Variable, whole: str = "", size: int = 0) -> None:
        """Gives the storage its first values, and prints its checksum at the end."""
        whole, size, tag = whole or variable.at(), size or variable.size, variable.type.tag
        if variable.ranges:
            seed = self.case.random.randrange(1, 10**6)
            arguments = f"{whole}, {size}, {seed}, {variable.spread}, {int(variable.nonzero)}"
            owner.before.append(f"call fill_{tag}({arguments})")
        else:
            test = " > 0" if variable.type.category == "logical" else ""
            owner.before.append(f"{whole} = opaque({variable.spread}){test}")
            if owner is self.body and self.case.chance(0.1):  # Some scalars are dead after the loop.
                return
            whole = f"[{whole}]"
        if variable.role != Role.INPUT:
            owner.after.append(f"call show_{tag}('{variable.name}', {whole}, {size})")

    def allocated(self, owner: Procedure, variable: Variable, name: str, shape: str) -> None:
        owner.declarations.append(f"{variable.type}, allocatable :: {name}{deferred(variable)}")
        owner.before.append(f"allocate({name}{shape})")

    def share(self, variable: Variable) -> None:
        if variable.role == Role.WORK:
            self.sharing.setdefault((variable.storage, variable.type), []).append(variable)
        else:
            self.pool(variable.storage, [variable])

    def pool(self, storage: str, members: list[Variable]) -> None:
        """Lays the arrays over one block, most of them overlapping at a small distance."""
        case, first = self.case, members[0]
        name, size = f"{first.name}_pool", 0
        links = []
        for member in members:
            start = 1 + case.pick([0, 1, 2, 5, 300, size])
            stride = case.pick([1, 1, 1, 2, -1]) if storage == "pointer" and len(member.ranges) == 1 else 1
            end = start + abs(stride) * (member.size - 1)
            size = max(size, end)
            links.append((member, start, f"{start}:{end}:{stride}" if stride > 0 else f"{end}:{start}:-1"))
        if storage == "equivalence":
            self.body.declarations.append(f"{first.type}, save :: {name}({size})")
            for member, start, _ in links:
                corner = ", ".join(str(low) for low, _ in member.ranges)
                self.body.declarations.append(f"{member.type}, save :: {member.name}{explicit(member)}")
                self.body.declarations.append(f"equivalence ({name}({start}), {member.name}({corner}))")
            self.exercise(self.body, first, name, size)
            return
        self.driver.declarations.append(f"{first.type}, save, target :: {name}({size})")
        self.exercise(self.driver, first, name, size)
        for member, _, section in links:
            for procedure in (self.driver, self.body):
                procedure.declarations.append(f"{member.type}, pointer :: {member.name}{deferred(member)}")
            bounds = explicit(member) if len(member.ranges) > 1 else f"({member.ranges[0][0]}:)"
            self.driver.before.append(f"{member.name}{bounds} => {name}({section.removesuffix(':1')})")
            self.argument(member.name, member.name)


def listed(dimensions: list[str]) -> str:
    return f"({', '.join(dimensions)})" if dimensions else ""


def explicit(variable: Variable) -> str:
    return listed([f"{low}:{high}" for low, high in variable.ranges])


def deferred(variable: Variable) -> str:
    return listed([":" for _ in variable.ranges])


def explicit_dummy(layout: Layout, variable: Variable) -> None:
    """Explicit-shape with constant or passed bounds, or assumed-size."""
    dimensions = []
    for number, (low, high) in enumerate(variable.ranges, 1):
        upper = str(high)
        if variable.storage == "assumed-size" and number == len(variable.ranges):
            upper = "*"
        elif layout.case.chance(0.7):
            upper = f"{variable.name}_{number}"
            layout.body.declarations.append(f"integer, intent(in) :: {upper}")
            layout.argument(upper, f"opaque({high})")
        dimensions.append(upper if low == 1 else f"{low}:{upper}")
    layout.body.declarations.append(f"{variable.type} :: {variable.name}{listed(dimensions)}")
    layout.driver.declarations.append(f"{variable.type}, save :: {variable.name}{explicit(variable)}")
    layout.exercise(layout.driver, variable)
    layout.argument(variable.name, variable.name)


def assumed_shape(layout: Layout, variable: Variable) -> None:
    case = layout.case
    extents = [high - low + 1 for low, high in variable.ranges]
    stride, margin = case.pick([1, 1, 1, 2, -1, -2]), case.pick([0, 0, 3])
    span = (extents[0] - 1) * abs(stride) + 1
    section = [f"1:{span}:{stride}" if stride > 0 else f"{span}:1:{stride}"] + [":"] * (len(extents) - 1)
    shape = listed([str(extent) for extent in [span + margin, *extents[1:]]])
    layout.allocated(layout.driver, variable, variable.name, shape)
    layout.exercise(layout.driver, variable, size=variable.size // extents[0] * (span + margin))
    contiguous = ", contiguous" if case.chance(0.15) else ""
    bounds = listed([f"{low}:" for low, _ in variable.ranges])
    layout.body.declarations.append(f"{variable.type}{contiguous} :: {variable.name}{bounds}")
    layout.argument(variable.name, variable.name + listed(section))


def allocatable(layout: Layout, variable: Variable) -> None:
    owner = layout.case.pick([layout.body, layout.driver])
    layout.allocated(owner, variable, variable.name, explicit(variable))
    layout.exercise(owner, variable)
    if owner is layout.driver:
        layout.body.declarations.append(owner.declarations[-1])
        layout.argument(variable.name, variable.name)


def local(layout: Layout, variable: Variable) -> None:
    saved = ", save" if variable.ranges else ""
    layout.body.declarations.append(f"{variable.type}{saved} :: {variable.name}{explicit(variable)}")
    layout.exercise(layout.body, variable)


def common(layout: Layout, variable: Variable) -> None:
    for procedure in (layout.driver, layout.body):
        procedure.declarations.append(f"{variable.type} :: {variable.name}{explicit(variable)}")
        procedure.declarations.append(f"common /block{layout.case.number}{variable.name}/ {variable.name}")
    layout.exercise(layout.driver, variable)


def module_variable(layout: Layout, variable: Variable) -> None:
    layout.module.append(f"{variable.type} :: {variable.name}{explicit(variable)}")
    layout.exercise(layout.driver, variable)


def component(layout: Layout, variable: Variable) -> None:
    """A record that holds the array, or an array of records."""
    name, outer, inner = variable.name, "", explicit(variable)
    attributes = ""
    if variable.storage == "element-component":
        outer, inner = inner, ""
    elif variable.ranges and layout.case.chance(0.6):
        attributes, inner = layout.case.pick([", allocatable", ", pointer"]), deferred(variable)
        layout.driver.before.append(f"allocate({name}%field{explicit(variable)})")
    layout.module += [
        f"type {name}_type",
        "integer :: padding",
        f"{variable.type}{attributes} :: field{inner}",
    ]
    layout.module.append("end type")
    layout.driver.declarations.append(f"type({name}_type), save :: {name}{outer}")
    layout.body.declarations.append(f"type({name}_type) :: {name}{outer}")
    layout.exercise(layout.driver, variable)
    layout.argument(name, name)
    if attributes:
        layout.driver.after.append(f"deallocate({name}%field)")


PLACERS: dict[str, Callable[[Layout, Variable], None]] = {
    "explicit": explicit_dummy,
    "assumed-size": explicit_dummy,
    "assumed-shape": assumed_shape,
    "allocatable": allocatable,
    "pointer": Layout.share,
    "equivalence": Layout.share,
    "local": local,
    "common": common,
    "module": module_variable,
    "component": component,
    "element-component": component,
}
