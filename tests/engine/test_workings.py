import numpy as np
import pytest
from hypothesis import assume, given

import bnexplorer as bnx
from bnexplorer.engine.loopy.workings import Workings, normalised, with_damping
from bnexplorer.engine.model.evidence import resolve
from tests.oracle import joint_table, queries, star


@given(queries())
def test_the_terms_add_up_to_what_the_engine_believes_and_sends(query):
    network, evidence = query
    assume(joint_table(network, evidence).sum() > 0)
    loopy = bnx.LoopyBP(network, evidence, damping=0.25)
    loopy.step()
    held, beliefs = loopy.messages(), loopy.beliefs()
    loopy.step()
    sent = loopy.messages()

    def check(logs, old, new):
        np.testing.assert_allclose(
            np.exp(with_damping(old, normalised(logs), 0.25)), np.exp(new), atol=1e-12
        )

    for node in network:
        workings = Workings(held, resolve(network, evidence), node.name, shown=2)
        belief = np.exp(normalised(workings.pi + workings.lam().total))
        np.testing.assert_allclose(belief, beliefs[node.name], atol=1e-12)
        for child in workings.children:
            logs = workings.pi + workings.lam(without=child).total
            check(logs, held.pi(node.name, child), sent.pi(node.name, child))
        for parent in node.parents:
            sums = workings.lambda_sums(parent)
            totals = np.array([each.total for each in sums])
            check(totals, held.lam(node.name, parent), sent.lam(node.name, parent))
            for each in sums:
                listed = [np.exp(sum(term.factors)) for term in each.terms]
                assert sum(listed) + np.exp(each.rest) == pytest.approx(np.exp(each.total))
                assert np.exp(each.rest) <= each.others * min(listed) + 1e-12
                assert all(node.log_table[term.states] == term.factors[0] for term in each.terms)


def test_thousands_of_children_are_listed_as_a_few_and_the_rest():
    network = star(3000)
    evidence = {f"c{child}": "yes" for child in range(1000, 3000)}
    loopy = bnx.LoopyBP(network, evidence)
    loopy.step()
    product = Workings(loopy.messages(), resolve(network, evidence), "hub").lam()
    assert set(product.factors) <= set(evidence)
    assert (len(product.factors), product.others) == (6, 2994)
    assert product.total[1] - product.total[0] == pytest.approx(2000 * np.log(9))
