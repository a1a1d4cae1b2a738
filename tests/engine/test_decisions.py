import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import bnexplorer as bnx
from tests.oracle import BINARY, COPY, chain, joint_table, random_evidence, random_network, star

OIL = bnx.sample_model("oil_wildcatter")


@st.composite
def problems(draw):
    """Synthetic: a random network in which some nodes have become decisions."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    network = random_network(random, draw(st.integers(2, 7)), draw(st.sampled_from([0, 0.4])))
    nodes = [
        bnx.Decision(it.name, it.states, it.parents) if random.random() < 0.35 else it
        for it in network
    ]
    for number in range(random.integers(1, 4)):
        parents = random.permutation(network.names)[: random.integers(4)].tolist()
        table = random.integers(-9, 10, [len(network[it].states) for it in parents])
        nodes.append(bnx.Utility(f"u{number}", table, parents, weight=random.choice([1, -2, 0.5])))
    model = bnx.DecisionNetwork(nodes)
    free = [n for n in network if not {*model.decisions} & ancestors(network, n.name)]
    return model, {
        k: it for k, it in random_evidence(random, free).items() if random.random() < 0.6
    }


def ancestors(network, name):
    return {network.names[it] for it in network.structure.ancestors([network.index(name)])}


def whole_tables(model, evidence):
    """The names of the axes, P(chance nodes, findings | decisions), and the total utility."""
    own = [node for node in model.graph if node.name not in model.utilities]
    names, chance = [node.name for node in own], joint_table(bnx.Network(own), evidence)
    chance = chance * np.prod([len(model[name].states) for name in model.decisions])
    gains = np.zeros(chance.shape)
    for node in map(model.__getitem__, model.utilities):
        axes, every = [*map(names.index, node.parents)], range(len(names))
        gains += np.einsum(node.weight * node.table, axes, np.ones(chance.shape), every, every)
    return names, chance, gains


def rolled_back(model, evidence, also=()):
    """The whole decision tree, from its leaves up. `also` is a decision and a node that it sees."""
    names, chance, gains = whole_tables(model, evidence)
    sequence = []
    for name in model.decisions:
        sequence += [*model[name].parents, *also[1:] * (also[:1] == (name,)), name]
    sequence = [*dict.fromkeys(sequence + names)]

    def value(table):
        table = table.transpose([*map(names.index, sequence)])
        for name in reversed(sequence):
            is_open = name in model.decisions and name not in evidence
            table = table.max(-1) if is_open else table.sum(-1)
        return table

    return value(chance * gains) / value(chance) if chance.any() else None


@given(problems(), st.data())
def test_against_the_whole_decision_tree(problem, data):
    model, evidence = problem
    expected = rolled_back(model, evidence)
    if expected is None:
        with pytest.raises(bnx.ImpossibleEvidence):
            bnx.decide(model, evidence)
        return
    best = bnx.decide(model, evidence)
    assert best.expected_utility == pytest.approx(expected, abs=1e-9)
    followed = joint_table(best.network, evidence)
    gained = (followed * whole_tables(model, evidence)[2]).sum() / followed.sum()
    assert gained == pytest.approx(expected, abs=1e-9)
    assume(model.decisions)
    decision = data.draw(st.sampled_from(model.decisions))
    for option, worth in best.options(decision).items():
        assert worth == pytest.approx(rolled_back(model, evidence | {decision: option}), abs=1e-9)
    for node in best.network:
        if not {*model.decisions} & ancestors(model.graph, node.name):
            gain = rolled_back(model, evidence, (decision, node.name)) - expected
            found = bnx.value_of_information(model, node.name, decision, evidence)
            assert found == pytest.approx(gain, abs=1e-9)


def test_memory_matters_against_every_strategy():
    """Only the first decision has an arc from the clue, and only the second can use it."""
    model = bnx.DecisionNetwork(
        [
            bnx.Node("coin", BINARY, [0.4, 0.6]),
            bnx.Node("clue", BINARY, [[0.9, 0.2], [0.1, 0.8]], ["coin"]),
            bnx.Decision("wait", BINARY, ["clue"]),
            bnx.Decision("guess", BINARY, ["wait"]),
            bnx.Utility("right", COPY, ["coin", "guess"]),
            bnx.Utility("cost", [0, -5], ["wait"]),
        ]
    )
    _, chance, gains = whole_tables(model, {})
    worths = [
        sum(
            (chance * gains)[:, clue, waits[clue], guesses[2 * clue + waits[clue]]].sum()
            for clue in (0, 1)
        )
        for waits in product((0, 1), repeat=2)
        for guesses in product((0, 1), repeat=4)
    ]
    best = bnx.decide(model)
    assert best.expected_utility == pytest.approx(max(worths)) == pytest.approx(0.84)
    assert (best.policy["guess"].parents, best.policy["wait"].parents) == (("clue",), ())


def test_the_textbook_figures():
    best = bnx.decide(OIL)
    assert best.options("test") == pytest.approx({"yes": 22.5, "no": 20})
    assert bnx.value_of_information(OIL, "oil", "drill") == pytest.approx(55 - 22.5)
    assert bnx.decide(OIL, {"test": bnx.RuledOut("yes")}).expected_utility == pytest.approx(20)
    assert bnx.decide(OIL, do={"oil": "wet"}).expected_utility == 50
    assert bnx.decide(bnx.sample_model("umbrella")).expected_utility == pytest.approx(77)


def test_ties_and_unordered_decisions_are_told():
    nodes = [bnx.Decision("b", BINARY), bnx.Decision("a", BINARY)]
    model = bnx.DecisionNetwork([*nodes, bnx.Utility("u", [0.1 + 0.2, 0.3], ["a"])])
    best = bnx.decide(model)
    assert (model.decisions, model.unordered) == (("b", "a"), (("b", "a"),))
    assert best.always_best("a") == BINARY and best.policy["a"].table.tolist() == [1, 0]


def test_thousands_of_findings_do_not_underflow():
    bet = [bnx.Decision("bet", BINARY), bnx.Utility("win", [[0, -1], [0, 1]], ["hub", "bet"])]
    evidence = {f"c{i}": BINARY[i % 2] for i in range(2000)}
    best = bnx.decide(bnx.DecisionNetwork([*star(2000), *bet]), evidence)
    assert best.options("bet") == pytest.approx({"no": 0, "yes": 0.4})


def test_a_policy_too_large_is_refused_at_once():
    seen = [f"c{i}" for i in range(45)]
    bet = [bnx.Decision("bet", BINARY, seen), bnx.Utility("win", COPY, ["hub", "bet"])]
    tracemalloc.start()
    with pytest.raises(bnx.TooLarge, match="policy of 'bet', which depends on 45 nodes"):
        bnx.decide(bnx.DecisionNetwork([*star(45), *bet]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bnx.decide(OIL, {"result": "open"}), "follows from the decision “Seismic test”"),
        (lambda: bnx.decide(OIL, {"test": "no", "result": "open"}), "cannot all be true"),
        (lambda: bnx.decide(OIL, {"test": [0.2, 0.8]}), "Take one option"),
        (lambda: bnx.decide(OIL, {"fee": "expected"}), "is a utility"),
        (lambda: bnx.decide(OIL).options("oil"), "no decision 'oil'"),
        (lambda: bnx.value_of_information(OIL, "result", "test"), "follows from 'test'"),
        (lambda: bnx.decide(chain(2)), "call infer"),
        (lambda: bnx.Utility("u", [np.nan]), "finite"),
        (lambda: OIL.with_node(bnx.Utility("fee", [1, 2, 3], ["test"])), r"need \(2,\)"),
        (lambda: OIL.with_node(bnx.Decision("drill", BINARY, ["fee"])), "cannot be a parent"),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(bnx.BNExplorerError, match=message):
        call()


@pytest.mark.parametrize(
    ("name", "advice"), [("oil_wildcatter", "decide"), ("rainy_days", "track")]
)
@pytest.mark.parametrize(
    "call",
    [
        bnx.infer,
        bnx.JunctionTree,
        bnx.LoopyBP,
        bnx.to_networkx,
        bnx.to_pyagrum,
        bnx.to_pgmpy,
        bnx.NaiveBayes.from_network,
        lambda it: bnx.infer(it, method="weighting"),
        lambda it: bnx.simulate(it, 1),
        lambda it: bnx.score(it, {it.names[0]: [None]}),
        lambda it: bnx.judge(it, {it.names[0]: [None]}, it.names[0]),
        lambda it: bnx.cross_validate({it.names[0]: [None]}, it.names[0], it),
        lambda it: bnx.eliminate(it, it.names[0]),
        lambda it: bnx.d_separated(it, *it.names[:2]),
        lambda it: bnx.markov_blanket(it, it.names[0]),
        lambda it: bnx.mutual_information(it, it.names[0]),
        lambda it: bnx.finding_effects(it, it.names[0], {}),
        lambda it: bnx.edits.add_node(it, "new"),
        lambda it: bnx.edits.add_state(it, it.names[0], "new"),
        lambda it: bnx.edits.rename_node(it, it.names[0], "new"),
    ],
)
def test_whatever_takes_a_plain_network_says_what_to_call(name, advice, call):
    with pytest.raises(bnx.InvalidArgument, match=f"Call {advice}"):
        call(bnx.sample_model(name))
