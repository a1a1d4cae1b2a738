"""The joint table of a few nodes, with its most probable row."""

from math import exp, prod

from ....engine.errors import TooLarge
from ....engine.exact import JunctionTree
from ....engine.text.figures import percent
from ....engine.text.tables import Working
from ....engine.textbook.elimination import joint_title
from ....session.answer import Answer

MOST_ROWS = 1_000_000


def joint_working(answer: Answer) -> Working:
    inquiry, names = answer.inquiry, answer.scene.view.joint
    if not names or answer.impossible:
        return []
    if prod(len(answer.network[name].states) for name in names) > MOST_ROWS:
        raise TooLarge(f"A joint table here has up to {MOST_ROWS:,} rows.")
    try:
        joint = JunctionTree(answer.network, inquiry.memory_limit).joint_table(
            names, inquiry.evidence
        )
    except TooLarge as error:
        return [error.cause]
    title, best = (
        joint_title([*map(answer.label, names)], answer.findings),
        int(joint.logs.argmax()),
    )
    table = joint.written(title, answer.label, "exact", lambda log: percent(exp(log)))
    *states, chance = table.row(best)
    words = f"Most probable together (marginal MAP): {', '.join(states)}, at {chance}."
    return [table._replace(marked=best), words]
