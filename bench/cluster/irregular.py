"""The sections on irregular programs and transposes: their speed, the inspector's cost, and each optimisation."""

from cluster import programs
from cluster.launch import FIRST_STEPS, MISSING, Entrant, Outcome
from cluster.programs import IRREGULAR, Size
from cluster.sections import Sections, cell, over_all, ratio
from tables import print_table

AS_FAST_AS_BY_HAND = [programs.CG, programs.SCATTERED_CG, programs.MESH, programs.DISORDERED_MESH, programs.TRANSPOSE]

# The second size has ten times the elements of the first.
TENFOLD = (Size(100_000, 40), Size(1_000_000, 10))
INSPECTED = {
    programs.CG: TENFOLD,
    programs.SCATTERED_CG: TENFOLD,
    programs.MESH: TENFOLD,
    programs.DISORDERED_MESH: TENFOLD,
    programs.POISSON_LISTS: (Size(65, 40), Size(140, 10)),
}
PASSES_TARGET = 5
# How far a cost may grow beyond linear, or beyond flat, and still count as that.
SLACK = 1.25

WEAKLY_SCALED = [programs.CG, programs.SCATTERED_CG, programs.MESH, programs.DISORDERED_MESH]
SIZE_FOR_EACH_RANK = Size(4000, 6)
SIMULATED_RANKS = [2, 4, 16, 64]

OPTIMISED = {
    programs.FFT: Size(32, 40),
    programs.POISSON: Size(32, 100),
    programs.POISSON_LISTS: Size(32, 100),
    programs.DISORDERED_MESH: Size(20_000, 100),
}
OPTIMISATIONS = ["fusion", "reuse", "placement"]


def inspection(outcome: Outcome) -> float:
    """The seconds by which the first steps are longer than steady ones."""
    return outcome.first_steps - FIRST_STEPS * outcome.steady_step


def passes(outcome: Outcome) -> float:
    return ratio(inspection(outcome), outcome.steady_step)


class Irregular(Sections):
    PROGRAMS = IRREGULAR

    def irregular(self) -> None:
        serial, by_hand, hpf = Entrant(programs.SERIAL, 1), Entrant(programs.BY_HAND, 2), Entrant(programs.HPF, 2)
        self.contest.builder.prepare(self.chosen(IRREGULAR), [programs.HPF, programs.BY_HAND, programs.SERIAL])
        rows = []
        for program in self.chosen(IRREGULAR):
            gains = []
            for size in self.sizes(program.small, program.large):
                [alone] = self.outcomes(program, size, [serial], 1)
                entrants = [hpf, by_hand] if program.has_rival else [hpf]
                ours, theirs, *_ = *self.outcomes(program, size, entrants, self.options.rounds), MISSING
                gains.append(ratio(theirs.steady_step, ours.steady_step))
                steps = [cell(1e6 * outcome.steady_step, 1) for outcome in (alone, theirs, ours)]
                whole = ratio(theirs.seconds, ours.seconds)
                rows.append([f"{program.name} {size.side}", *steps, cell(gains[-1]), str(size.steps), cell(whole)])
            if program in AS_FAST_AS_BY_HAND:
                self.at_least(f"{program.name}: speed-up over hand-written MPI, worst", 1, over_all(min, gains))
        header = ["program", "serial", "by hand", "narabi", "speed-up", "steps", "speed-up with the first"]
        print_table("Microseconds for a steady step on 2 ranks, and the speed-up over hand-written MPI", header, rows)

    def inspector(self) -> None:
        self.contest.builder.prepare(self.chosen(INSPECTED), [programs.HPF, programs.SERIAL])
        rows, costs, growths = [], [], []
        for program in self.chosen(INSPECTED):
            seconds = []
            for size in self.sizes(*INSPECTED[program]):
                [outcome] = self.outcomes(program, size, [Entrant(programs.HPF, 2)], self.options.rounds)
                seconds.append(inspection(outcome))
                costs.append(passes(outcome))
                times = [cell(1000 * step, 3) for step in (outcome.first_steps, outcome.steady_step)]
                rows.append([f"{program.name} {size.side}", *times, cell(costs[-1], 1), ""])
            if len(seconds) > 1:
                growths.append(ratio(seconds[1], seconds[0]))
                rows[-1][-1] = cell(growths[-1], 1)
        header = ["program", "first steps, ms", "steady step, ms", "passes", "growth"]
        print_table("The inspector on 2 ranks", header, rows)
        if costs:
            self.at_most("the inspector's cost in executor passes, worst", PASSES_TARGET, over_all(max, costs))
        if growths:
            self.at_most("its growth at ten times the size, worst", 10 * SLACK, over_all(max, growths))

    def inspector_simulated(self) -> None:
        counts = self.options.ranks or SIMULATED_RANKS
        [each] = self.sizes(SIZE_FOR_EACH_RANK)
        self.contest.builder.prepare(self.chosen(WEAKLY_SCALED), [programs.SIMULATED_HPF, programs.SERIAL])
        rows = []
        for program in self.chosen(WEAKLY_SCALED):
            outcomes = []
            for ranks in counts:
                size, entrant = Size(each.side * ranks, each.steps), Entrant(programs.SIMULATED_HPF, ranks)
                outcomes += self.outcomes(program, size, [entrant], min(self.options.rounds, 2))
            rows.append([program.name, *(f"{cell(1e6 * inspection(o), 0)} ({cell(passes(o), 1)})" for o in outcomes)])
            growth = ratio(inspection(outcomes[-1]), inspection(outcomes[0]))
            self.at_most(f"{program.name}: the inspector on {counts[-1]} ranks over {counts[0]}", SLACK, growth)
        title = f"The inspector's microseconds (and passes) on simulated ranks, with {each.side:,} nodes for each"
        print_table(title, ["ranks", *map(str, counts)], rows)

    def optimisations(self) -> None:
        def entrant(without: str, window: str) -> Entrant:
            settings = {"NARABI_MESSAGES": "1", "NARABI_RUN_WITHOUT": without, "NARABI_SHARED_WINDOW": window}
            return Entrant(programs.HPF, 2, tuple(settings.items()))

        self.contest.builder.prepare(self.chosen(OPTIMISED), [programs.HPF, programs.SERIAL])
        choices = ["", *OPTIMISATIONS]
        entrants = [entrant(without, window) for without in choices for window in ("on", "off")]
        rows = []
        for program in self.chosen(OPTIMISED):
            [size] = self.sizes(OPTIMISED[program])
            outcomes = self.outcomes(program, size, entrants, self.options.rounds)
            for without, in_window, by_mpi in zip(choices, outcomes[::2], outcomes[1::2]):
                name = f"  without {without}" if without else f"{program.name} {size.side}, {size.steps} steps"
                traffic = [cell(in_window.messages, 0), cell(in_window.bytes_sent, 0)]
                rows.append([name, *traffic, cell(1000 * in_window.seconds, 1), cell(1000 * by_mpi.seconds, 1)])
        header = ["program", "messages", "bytes", "ms, shared window", "ms, MPI messages"]
        print_table("Each optimisation on and off, on 2 ranks", header, rows)
