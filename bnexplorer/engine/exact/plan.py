"""A join tree written out as a list of two-operand contractions, with its cost.

The inward pass sends each message towards the root. The outward pass gives a slot its
"outside": the product of all the factors that are not below it, summed down to its scope. A slot
times its outside is the joint of its variables with the evidence (Shenoy and Shafer's scheme,
which never divides).
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_letters

from ..costs import SECONDS_PER_ENTRY, SECONDS_PER_PRODUCT
from .tree import JoinTree

ROW = ascii_letters[-1]
"""The einsum letter of the axis, always the last, that runs over the rows of a batch."""

WORTH_FREEING = 4096


Contracting = tuple[int, int, str, tuple[int, ...]]
"""(left, right, spec, spent): fill the next slot with einsum(spec, left, right), then empty the
spent slots. Plain tuples, because the garbage collector need not watch those."""


@dataclass(frozen=True)
class Plan:
    """What to compute for factors of given scopes, whatever numbers they hold.

    axes, entries, per_row: for each slot its variables in the order of its axes, its size for
        one row, and whether it has a last axis of rows.
    totals, joint: as in `JoinTree`.
    marginals: for each target, the slot of its joint with the evidence.
    families: for each factor, if asked for, the slot of its scope's joint with the evidence.
    products: the number of multiplications for one row.
    """

    steps: list[Contracting]
    axes: list[tuple[int, ...]]
    entries: list[int]
    per_row: list[bool]
    totals: list[int]
    joint: int | None
    marginals: dict[int, int]
    families: dict[int, int]
    products: int

    @property
    def first_message(self) -> int:
        return len(self.axes) - len(self.steps)

    @cached_property
    def peak_bytes(self) -> int:
        """The most memory that one case needs at a time."""
        return self._peak_bytes(self.entries)

    @cached_property
    def row_bytes(self) -> int:
        """The memory that each further row of a batch adds."""
        return self._peak_bytes(self._row_entries)

    @cached_property
    def seconds(self) -> float:
        """A rough time for one case's arithmetic, good enough to choose between plans."""
        return self._traffic(self.entries) * SECONDS_PER_ENTRY + self.products * SECONDS_PER_PRODUCT

    @cached_property
    def row_seconds(self) -> float:
        """The part of that time that each row of a batch takes again."""
        return self.seconds * self._traffic(self._row_entries) / max(self._traffic(self.entries), 1)

    @cached_property
    def _row_entries(self) -> list[int]:
        return [size * per_row for size, per_row in zip(self.entries, self.per_row, strict=True)]

    def _traffic(self, entries: list[int]) -> int:
        read = sum([entries[left] + entries[right] for left, right, _, _ in self.steps])
        return read + sum(entries[self.first_message :])

    def _peak_bytes(self, entries: list[int]) -> int:
        held = peak = sum(entries[: self.first_message])
        for slot, (left, right, _, spent) in enumerate(self.steps, self.first_message):
            held += entries[slot]
            # A step may rearrange both operands and build its result in two halves.
            peak = max(peak, held + entries[left] + entries[right] + entries[slot])
            for freed in spent:
                held -= entries[freed]
        return 8 * peak


def write_plan(
    tree: JoinTree,
    factor_scopes: Sequence[tuple[int, ...]],
    factors_per_row: Sequence[bool],
    order: Sequence[int],
    keep: tuple[int, ...],
    targets: Collection[int],
    sizes: Sequence[int],
    factors_wanted: Collection[int] = (),
) -> Plan:
    """The inward pass, and as much of the outward pass as the marginals of `targets` need."""
    letter = _letters(tree, keep).__getitem__
    # Variables that live longest go last, where they stay together as long contiguous runs.
    rank = {variable: place for place, variable in enumerate((*order, *keep))}.__getitem__
    one = tree.one
    axes = [*factor_scopes, ()]
    labels = ["".join(map(letter, scope)) for scope in axes]
    per_row = [*factors_per_row, False]
    terms = [label + ROW * rows for label, rows in zip(labels, per_row, strict=True)]
    entries = tree.entries[: one + 1]
    steps: list[Contracting] = []

    def contract(left: int, right: int, scope: tuple[int, ...], label: str, size: int) -> int:
        rows = per_row[left] or per_row[right]
        spec = f"{terms[left]},{terms[right]}->{label}{ROW * rows}"
        terms.append(label + ROW * rows)
        steps.append((left, right, spec, ()))
        axes.append(scope)
        labels.append(label)
        per_row.append(rows)
        entries.append(size)
        return len(axes) - 1

    work = [tree.union_size(left, right) for left, right in tree.merges]
    for message, (left, right) in enumerate(tree.merges, one + 1):
        scope = tuple(sorted(tree.scopes[message], key=rank))
        contract(left, right, scope, "".join(map(letter, scope)), tree.entries[message])
    products = sum(work)
    joint = tree.joint
    if joint is not None and axes[joint] != keep:
        joint = contract(joint, one, keep, "".join(map(letter, keep)), entries[joint])

    marginals: dict[int, int] = {}
    families: dict[int, int] = {}
    if targets or factors_wanted:
        read_at = _smallest_holders(tree, targets)
        needed = {*read_at, *factors_wanted}
        for message, (left, right) in enumerate(tree.merges, one + 1):
            if left in needed or right in needed:
                needed.add(message)
        outside = dict.fromkeys(tree.totals, one)
        for message in range(one + len(tree.merges), one, -1):
            if message not in needed:
                continue
            left, right = tree.merges[message - one - 1]
            for slot, sibling in (left, right), (right, left):
                if slot not in needed:
                    continue
                if sibling == one:
                    outside[slot] = outside[message]
                else:
                    outside[slot] = contract(
                        outside[message], sibling, axes[slot], labels[slot], entries[slot]
                    )
                    products += work[message - one - 1]
                for target in read_at.get(slot, ()):
                    marginals[target] = contract(
                        slot, outside[slot], (target,), letter(target), sizes[target]
                    )
        for slot in factors_wanted:
            families[slot] = contract(slot, outside[slot], axes[slot], labels[slot], entries[slot])

    return Plan(steps, axes, entries, per_row, tree.totals, joint, marginals, families, products)


def free_when_spent(plan: Plan) -> None:
    """Mark the last use of each large message that is not a result."""
    needed_later = {plan.joint, *plan.totals, *plan.marginals.values(), *range(plan.first_message)}
    needed_later.update(plan.families.values())
    per_row, entries, steps = plan.per_row, plan.entries, plan.steps
    for number in reversed(range(len(steps))):
        for slot in steps[number][:2]:
            if (per_row[slot] or entries[slot] > WORTH_FREEING) and slot not in needed_later:
                needed_later.add(slot)
                left, right, spec, spent = steps[number]
                steps[number] = left, right, spec, (*spent, slot)


def _letters(tree: JoinTree, keep: tuple[int, ...]) -> dict[int, str]:
    """An einsum letter for each variable, such that no contraction uses one letter twice."""
    letters = dict(zip(keep, ascii_letters, strict=False))
    for (left, right), scope in zip(reversed(tree.merges), reversed(tree.scopes), strict=False):
        if summed := (tree.scopes[left] | tree.scopes[right]) - scope:
            taken = [letters[variable] for variable in scope]
            free = (letter for letter in ascii_letters if letter not in taken)
            letters.update(zip(summed, free, strict=False))
    return letters


def _smallest_holders(tree: JoinTree, targets: Collection[int]) -> dict[int, list[int]]:
    """The slots at which to read marginals, with the targets to read at each."""
    unplaced = set(targets)
    read_at = {}
    # Among equals the latest slot is nearest the root, so that less of the outward pass is needed.
    for slot in sorted(range(len(tree.scopes) - 1, -1, -1), key=tree.entries.__getitem__):
        if here := tree.scopes[slot] & unplaced:
            read_at[slot] = sorted(here)
            unplaced -= here
    return read_at
