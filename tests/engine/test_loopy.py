import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.engine.loopy import SCHEDULES, contradictions, state, wiring
from tests.oracle import BINARY, chain, enumerate_beliefs, from_reference, joint_table, queries
from tests.shared import shared, shared_names

every_schedule = pytest.mark.parametrize("schedule", SCHEDULES)


class Textbook:
    """The equations one message at a time, in plain probabilities."""

    def __init__(self, network, evidence):
        self.network = network
        self.evidence = {node.name: np.ones(len(node.states)) for node in network}
        for name, finding in evidence.items():
            hard = isinstance(finding, str)
            self.evidence[name] *= [s == finding for s in network[name].states] if hard else finding
        self.messages = {}
        for child in network:
            for parent in child.parents:
                size = len(network[parent].states)
                self.messages[parent, child.name] = np.full(size, 1 / size)
                self.messages[child.name, parent] = np.full(size, 1 / size)

    def compute(self, name, receiver=None):
        node = self.network[name]
        operands = [node.table, range(node.table.ndim), self.evidence[name], [0]]
        axis = 0
        for (sender, to), message in self.messages.items():
            along = node.parents.index(sender) + 1 if sender in node.parents else 0
            if to == name and sender == receiver:
                axis = along
            elif to == name:
                operands += [message, [along]]
        weights = np.einsum(*operands, [axis])
        return weights / weights.sum()

    def damped(self, arc, damping):
        new = self.compute(*arc)
        mixed = np.where(new == 0, 0, damping * self.messages[arc] + (1 - damping) * new)
        return mixed / mixed.sum()

    def beliefs(self):
        return np.concatenate([[], *map(self.compute, self.network.names)])


possible_queries = queries().filter(lambda query: joint_table(*query).sum() > 0)


@pytest.mark.parametrize("path", shared_names("reference/loopy_traces/*.json"))
def test_every_step_matches_loopybayesnet(path):
    trace = json.loads(shared(path).read_text())
    if "tables" in trace:
        network = from_reference(trace)
    else:
        network = bnx.load(shared(f"networks/{trace['network']}.bif.gz"))
    loopy = bnx.LoopyBP(network, trace["evidence"])
    for expected in trace["steps"]:
        beliefs = loopy.beliefs()
        for name, values in expected.items():
            found = [beliefs[name][state] for state in trace["states"][name]]
            np.testing.assert_allclose(found, values, atol=2e-6, rtol=0)
        loopy.step()


@pytest.mark.parametrize("arithmetic", ["entries", "matrices", "logs"])
@settings(max_examples=60)
@given(query=possible_queries, damping=st.sampled_from([0, 0.4]))
def test_synchronous_steps_follow_the_equations(arithmetic, query, damping):
    textbook = Textbook(*query)
    with pytest.MonkeyPatch.context() as patch:
        if arithmetic == "matrices":
            patch.setattr(wiring, "DENSE_ENTRIES", 4)
        if arithmetic == "logs":
            patch.setattr(state, "_attempt", lambda _: None)
        loopy = bnx.LoopyBP(*query, damping=damping)
        for _ in range(4):
            np.testing.assert_allclose(loopy.beliefs().flat, textbook.beliefs(), atol=1e-12)
            textbook.messages = {arc: textbook.damped(arc, damping) for arc in textbook.messages}
            loopy.step()


@pytest.mark.parametrize("schedule", ["sequential", "residual"])
@settings(max_examples=40)
@given(query=possible_queries, damping=st.sampled_from([0, 0.4]))
def test_each_message_uses_the_latest_news(schedule, query, damping):
    textbook = Textbook(*query)
    loopy = bnx.LoopyBP(*query, damping=damping, schedule=schedule)
    for _ in range(2 * len(textbook.messages)):
        wanted = {a: abs(textbook.compute(*a) - old).max() for a, old in textbook.messages.items()}
        message = loopy.send()
        arc = message.sender, message.receiver
        if schedule == "residual":
            assert wanted[arc] == pytest.approx(max(wanted.values()), abs=1e-12)
        textbook.messages[arc] = textbook.damped(arc, damping)
        read = loopy.pi_message if message.kind == "pi" else loopy.lambda_message
        np.testing.assert_allclose(np.asarray(read(*arc)), textbook.messages[arc], atol=1e-12)
        assert dict(message.values) == dict(read(*arc))
    np.testing.assert_allclose(loopy.beliefs().flat, textbook.beliefs(), atol=1e-12)


@every_schedule
@settings(max_examples=30)
@given(query=possible_queries, head_start=st.integers(0, 5))
def test_a_round_of_single_messages_is_a_step(schedule, query, head_start):
    stepped = bnx.LoopyBP(*query, damping=0.2, schedule=schedule)
    sent = stepped.copy()
    messages = 2 * len(query[0].structure.arcs)
    for _ in range(min(head_start, messages - 1)):
        stepped.send()
    midway = stepped.copy()
    stepped.step()
    midway.step()
    for _ in range(max(messages, 1)):
        sent.send()
    assert stepped.steps == sent.steps == midway.steps == 1
    np.testing.assert_allclose(sent.beliefs().flat, stepped.beliefs().flat, rtol=1e-13)
    np.testing.assert_array_equal(midway.beliefs().flat, stepped.beliefs().flat)


@every_schedule
@settings(max_examples=80)
@given(query=queries(polytree=True), damping=st.sampled_from([0, 0, 0.3]))
def test_settled_beliefs_are_exact_on_polytrees(schedule, query, damping):
    expected, _ = enumerate_beliefs(*query)
    options = {"method": "loopy", "schedule": schedule, "damping": damping, "tolerance": 1e-11}
    if expected is None:
        with pytest.raises(bnx.ImpossibleEvidence):
            bnx.infer(*query, **options)
        return
    beliefs = bnx.infer(*query, **options)
    assert beliefs.log_evidence is None
    np.testing.assert_allclose(beliefs.flat, expected, atol=1e-9)


def teaching(name):
    data = json.loads(shared(f"reference/teaching/{name}.json").read_text())
    return from_reference(data), data


@pytest.mark.parametrize("name", ["converges_wrong", "oscillates"])
def test_damping_matches_the_reference(name):
    network, data = teaching(name)
    loopy = bnx.LoopyBP(network, data["evidence"], damping=0.5)
    outcome = loopy.run(tolerance=1e-6)
    assert outcome.status == "converged"
    textbook, changes = Textbook(network, data["evidence"]), []
    for _ in range(outcome.steps):
        before = np.concatenate([textbook.beliefs(), *textbook.messages.values()])
        textbook.messages = {arc: textbook.damped(arc, 0.5) for arc in textbook.messages}
        after = np.concatenate([textbook.beliefs(), *textbook.messages.values()])
        changes.append(abs(after - before).max())
    assert outcome.change == pytest.approx(changes[-1])
    assert changes[-1] < 1e-6 <= min(changes[:-1])
    loopy.run(tolerance=1e-10)
    for node, expected in data["damped_0.5"]["beliefs"].items():
        np.testing.assert_allclose(np.asarray(loopy.beliefs()[node]), expected, atol=2e-6)


def test_the_reference_oscillation_has_period_four():
    network, data = teaching("oscillates")
    outcome = bnx.LoopyBP(network, data["evidence"]).run()
    assert (outcome.status, outcome.period) == ("oscillating", 4)


def rare_causes(prior=0.02):
    """Two rare causes of three ringing alarms: each message overturns the one before."""
    causes = [bnx.Node(name, BINARY, [1 - p, p]) for name, p in [("a", prior), ("b", prior * 1.2)]]
    silent = np.array([[0.9999, 0.1], [0.1, 0.01]])
    alarms = [bnx.Node(f"alarm{i}", BINARY, [silent, 1 - silent], ["a", "b"]) for i in range(4)]
    return bnx.Network(causes + alarms), {alarm.name: "yes" for alarm in alarms}


def test_unsettled_beliefs_are_never_an_answer():
    network, evidence = rare_causes()
    loopy = bnx.LoopyBP(network, evidence)
    outcome = loopy.run()
    assert outcome.status == "oscillating"
    before = loopy.beliefs().flat
    for _ in range(outcome.period):
        loopy.step()
    np.testing.assert_allclose(loopy.beliefs().flat, before, atol=1e-5)
    with pytest.raises(bnx.NotConverged, match=f"oscillating with period {outcome.period}"):
        bnx.infer(network, evidence, method="loopy")
    with pytest.raises(bnx.NotConverged, match="not settled after 3 steps"):
        bnx.infer(network, evidence, method="loopy", max_steps=3)
    assert bnx.LoopyBP(network, evidence, damping=0.5).run().status == "converged"


def test_a_swing_that_dies_down_slowly_is_not_an_oscillation():
    outcomes = [
        bnx.LoopyBP(*rare_causes(), damping=d).run(5000) for d in np.linspace(0.02, 0.4, 12)
    ]
    for outcome, damping in zip(outcomes, np.linspace(0.02, 0.4, 12), strict=True):
        if outcome.status == "oscillating":
            loopy = bnx.LoopyBP(*rare_causes(), damping=damping)
            for _ in range(outcome.steps + 3000):
                loopy.step()
            assert loopy.convergence().change > 1e-3
    assert "converged" in {outcome.status for outcome in outcomes}


def test_new_evidence_keeps_messages_but_none_of_the_old_zeros():
    network = chain(4).with_node(
        bnx.Node("other", BINARY, [0.2, 0.8]), bnx.Node("below", BINARY, np.eye(2), ["other"])
    )
    loopy = bnx.LoopyBP(network, {"x0": "yes"})
    loopy.run()
    loopy.set_evidence({"x3": "no"})
    assert dict(loopy.pi_message("x1", "x2")) == {"no": 0.5, "yes": 0.5}
    assert loopy.pi_message("other", "below")["yes"] == pytest.approx(0.8)
    assert loopy.convergence().status == "step limit"
    loopy.run()
    assert loopy.beliefs()["x0"]["no"] == 1
    loopy.reset()
    assert (loopy.steps, loopy.pi_message("other", "below")["yes"]) == (0, 0.5)


def test_bad_evidence_leaves_the_propagation_as_it_was():
    loopy = bnx.LoopyBP(chain(3), {"x0": "yes"})
    loopy.run()
    with pytest.raises(bnx.UnknownName):
        loopy.set_evidence({"x0": "maybe"})
    assert loopy.beliefs()["x2"]["yes"] == 1


def test_a_contradiction_that_only_the_whole_loop_shows_is_caught():
    differ = [np.eye(2), 1 - np.eye(2)]
    nodes = [bnx.Node(name, BINARY, [1, 1]) for name in "abc"]
    nodes += [bnx.Node(pair, BINARY, differ, list(pair)) for pair in ("ab", "bc", "ac")]
    with pytest.raises(bnx.ImpossibleEvidence):
        bnx.infer(bnx.Network(nodes), dict.fromkeys(["ab", "bc", "ac"], "yes"), method="loopy")


@every_schedule
def test_messages_name_a_contradiction_too_large_for_the_exact_check(schedule, monkeypatch):
    monkeypatch.setattr(contradictions, "EXACT_CHECK_BYTES", 0)
    loopy = bnx.LoopyBP(chain(9), {"x0": "yes", "x2": "yes", "x8": "no"}, 0.5, schedule)
    with pytest.raises(bnx.ImpossibleEvidence) as caught:
        loopy.run()
    assert set(caught.value.findings) in ({"x0", "x8"}, {"x2", "x8"})
    loopy.set_evidence({"x8": "no"})
    assert loopy.run().status == "converged"
    assert loopy.beliefs()["x0"]["no"] == 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: bnx.LoopyBP(chain(2), damping=1), "damping"),
        (lambda: bnx.LoopyBP(chain(2), damping=np.nan), "damping"),
        (lambda: bnx.LoopyBP(chain(2), schedule="residuals"), "'residual'"),
        (lambda: bnx.LoopyBP(chain(2)).run(max_steps=-1), "max_steps"),
        (lambda: bnx.LoopyBP(chain(2)).run(tolerance="small"), "tolerance"),
        (lambda: bnx.LoopyBP(chain(2)).pi_message("x1", "x0"), "no arc from 'x1' to 'x0'"),
        (lambda: bnx.infer(chain(2), method="guess"), "'exact'"),
    ],
)
def test_bad_settings_are_named(call, words):
    with pytest.raises(bnx.BNExplorerError, match=words):
        call()


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.sampled_from([0.3, 0.5, 0.9]))
def test_damping_is_right_on_trees_with_likelihood_ratios_too_large_for_a_float(seed, damping):
    random = np.random.default_rng(seed)
    network = chain(int(random.integers(2, 6)), prior=(0.3, 0.7))
    powers = random.choice([160, 200, 300]) * np.array([1.0, -1.0])
    evidence = {"x0": [*10**powers], network.names[-1]: [*10**-powers]}
    found = bnx.infer(network, evidence, method="loopy", damping=damping, max_steps=20_000)
    for name in network.names:
        assert found[name]["yes"] == pytest.approx(0.7, abs=1e-3)
