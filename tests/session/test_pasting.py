from itertools import permutations, product

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.scene import Scene
from tests.session.visits import Visit

PARENTS = ["Power", "Pump", "Valve"]
PLANT = bnx.Network(
    [
        *(bnx.Node(name, ["on", "off"], [1, 1]) for name in PARENTS),
        bnx.Node("Flow", ["yes", "no"], np.ones([2] * 4), PARENTS),
        bnx.Node("Noise", ["yes", "no"], np.ones((2, 2)), ["Pump"]),
    ]
)


def pasted(text, node="Noise", row=0, column=0):
    page = Visit(Scene(PLANT))
    page.act("edit", "paste", node=node, text=text, row=row, column=column)
    (answer,) = page.posts
    return answer.get("refusal") or dict(answer["placed"])


@pytest.mark.parametrize("order", [*permutations(range(3))])
def test_labels_are_matched_by_their_headings(order):
    lines = [[*(PARENTS[at].lower() for at in order), "no", "yes"]]
    for row, given in enumerate(product(["on", "off"], repeat=3)):
        lines.append([*(given[at] for at in order), f"{10 - row}/10", f"{row}0%"])
    found = pasted("\n".join(map("\t".join, lines)), "Flow")
    assert found == {row: [row / 10, (10 - row) / 10] for row in range(8)}


@pytest.mark.parametrize(
    "text",
    [
        ".99\t.01\r\n.2\t.8\r\n",
        "0.99,0.01\n0.2,0.8",
        "0,99;0,01\n0,2;0,8",
        "0,99 0,01\n0,2 0,8",
        "99 % 1 %\n20 % 80 %",
        "P(no)\tP(Noise = yes | Pump)\n.01\t.99\n.8\t.2",
        "yes\tno\noff\t.2\t.8\non\t.99\t.01",
        "Pump,yes,no\nOn,0.99,0.01\nOff,0.2,0.8",
    ],
)
def test_the_same_table_however_it_is_written(text):
    assert pasted(text) == {0: [0.99, 0.01], 1: [0.2, 0.8]}


def test_one_column_and_merged_labels():
    assert pasted("0,3\n0,4", column=1) == {0: [None, 0.3], 1: [None, 0.4]}
    assert pasted("Pump\tP(no)\noff\t.4") == {1: [None, 0.4]}
    merged = "off\ton\ton\t.1\t.9\n\t\toff\t.2\t.8\n\toff\ton\t.3\t.7"
    assert pasted(merged, "Flow") == {4: [0.1, 0.9], 5: [0.2, 0.8], 6: [0.3, 0.7]}


@pytest.mark.parametrize(
    ("text", "node", "words"),
    [
        (".1\n\n.3", "Flow", "Line 2 has an empty cell"),
        (".1\t.9\n\t.8", "Noise", "Line 2 has an empty cell"),
        ("on\t.1\t.9\non\t.2\t.8", "Noise", "Line 2 repeats the row for on"),
        ("A\tB\tC\tyes\tno\non\ton\ton\t1\t0", "Flow", "must be this node's parents"),
        ("a\tb\n.1\t.9", "Noise", "Headings must be"),
        ("maybe\t.1\t.9", "Noise", "no state of Pump"),
        (".1 .9\n.2 .8\n.3 .7", "Noise", "do not fit"),
    ],
)
def test_what_could_land_in_the_wrong_row_is_refused(text, node, words):
    assert words in pasted(text, node)
