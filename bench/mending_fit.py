"""Fits the scorer's weights: a conditional logit in which "none of these" scores 0, pulled towards `PRIOR`."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.mending_cases import Case, judge, summary
from mcp_client.routines.objections import objection
from mcp_client.routines.scoring import evidence

# The records are of home pages, with few buttons and fields. The pull keeps the weights fit for applications.
PRIOR = {
    "base": -10.0,
    "name": 4.0,
    "same name": 1.0,
    "role": 1.0,
    "same control": 3.0,
    "identifier": 3.0,
    "address": 1.5,
    "other address": -1.0,
    "neighbours": 2.0,
    "column": 2.0,
    "line": 2.0,
    "width": 1.0,
    "height": 1.0,
}
PULL = 3.0
STEPS = 20


@dataclass(frozen=True)
class Example:
    """`rows` has each possible candidate's evidence. `answer` is the right one's, or zeros for none."""

    rows: Any
    answer: Any


def examples_of(case: Case) -> list[Example]:
    """The page without the target, and with it."""
    possible = {
        index: [evidence(case.target, one)[name] for name in PRIOR]
        for index, one in enumerate(case.candidates)
        if not objection(case.target, one)
    }
    nothing = [0.0] * len(PRIOR)
    others = [nothing, *(row for index, row in possible.items() if index not in case.removed)]
    right = sorted((row for index, row in possible.items() if index in case.right), key=sum)[-1:]
    return [
        Example(np.array(others), np.array(nothing)),
        *(Example(np.array([*others, row]), np.array(row)) for row in right),
    ]


def fit(examples: list[Example]) -> dict[str, float]:
    """By Newton's method."""
    prior = np.array(list(PRIOR.values()))
    pull = np.diag([0 if name == "base" else PULL for name in PRIOR])
    weights = prior.copy()
    for _ in range(STEPS):
        gradient, hessian = pull @ (weights - prior), pull.copy()
        for example in examples:
            odds = np.exp(example.rows @ weights)
            chances = odds / odds.sum()
            mean = chances @ example.rows
            gradient += mean - example.answer
            hessian += (example.rows.T * chances) @ example.rows - np.outer(mean, mean)
        step = np.linalg.solve(hessian, gradient)
        weights -= step / max(1, abs(step).max() / 3)
    return dict(zip(PRIOR, weights.round(1).tolist(), strict=True))


def report_fit(sites: list[list[Case]]) -> None:
    examples = [[example for case in cases for example in examples_of(case)] for cases in sites]
    print(f"fitted on every site: {fit([example for own in examples for example in own])}")
    counts: Counter[str] = Counter()
    for cases, left_out in zip(sites, examples, strict=True):
        counts.update(judge(cases, fit([example for own in examples if own is not left_out for example in own])))
    print(f"each site with weights fitted on the others: {summary(counts)}")
