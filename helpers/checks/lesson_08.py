"""Permutation importance: what shuffling measures, and what it does not."""

from copy import deepcopy
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from helpers import (
    FOLDS,
    SEED,
    importance_table,
    load_default,
    load_oregon,
    make_forest,
    make_logit,
    make_tree,
    split,
)
from helpers.checks.common import FROM_DECISIONS, scores
from helpers.checks.feedback import Answer
from helpers.decisions import flag

WORK = ["employment", "employer", "weekly_hours"]


def exercise_1(importance: Answer, claim: Answer) -> None:
    intact, shuffled = 0.86, np.array([0.80, 0.83, 0.77, 0.82])
    lost = intact - shuffled.mean()
    mistakes = {
        "is the AUC that is left, not the AUC lost.": shuffled.mean(),
        "has the wrong sign. Take before minus after.": -lost,
        "adds the losses up. Average them.": lost * len(shuffled),
    }
    importance.expect(lost, "Compare each shuffle with the intact AUC.", mistakes)
    objections = {
        "A": "is about cause and effect. Shuffling changes a table, not anyone's life.",
        "B": "is about a new model, which could rely on other columns. That needs a refit.",
        "D": "gives a direction, but a loss of AUC does not say which way the scores move.",
    }
    claim.choose("C", objections)


@cache
def shuffling_case() -> tuple[Any, pd.DataFrame, pd.Series]:
    """A tree, and invented rows on which the usual mistakes lie far apart and luck is small."""
    rng, n = np.random.default_rng(SEED), 20_000
    X = pd.DataFrame({"job": rng.choice(["none", "some", "full"], n, p=[0.2, 0.3, 0.5])})
    X["children"] = rng.integers(3, size=n)
    risk = (
        X["job"].map({"none": 0.52, "some": 0.2, "full": 0.01}) * (0.3 + 0.7 * X["children"]) / 1.2
    )
    y = (rng.random(n) < risk).astype(int)
    return make_tree(max_depth=4).fit(X, y), X, y


def exercise_2(auc_lost: Answer) -> None:
    tree, X, y = shuffling_case()

    def measures(table: pd.DataFrame) -> np.ndarray:
        p = scores(tree, table)
        decisions = flag(p, 0.5)
        return np.array([roc_auc_score(y, p), np.mean(decisions == y), roc_auc_score(y, decisions)])

    before, rng = measures(X), np.random.default_rng(SEED)
    for column in X:
        result = auc_lost.call(f"tree, X, y, {column!r}", tree, X, y, column)
        table = X.copy()
        auc_lost.value(model := deepcopy(tree), table, y.copy(), column)
        advice = "Shuffle a copy, and re-run the cell that makes `X_valid`."
        auc_lost.require(table.equals(X), f"changes the table that it is given. {advice}")
        unchanged = np.array_equal(scores(model, X), scores(tree, X))
        auc_lost.require(unchanged, "refits the model. Shuffling spoils only its input.")

        shuffles = (X.assign(**{column: rng.permutation(X[column])}) for _ in range(5))
        lost, accuracy, decisions = before - np.mean([measures(one) for one in shuffles], axis=0)
        mistakes = {
            "is the AUC that is left, not the AUC lost.": before[0] - lost,
            "has the wrong sign. Take before minus after.": -lost,
            "is the accuracy lost. Use `roc_auc_score`, on probabilities.": accuracy,
            FROM_DECISIONS: decisions,
            "loses everything, as if all the columns or the labels were shuffled.": before[0] - 0.5,
            "loses nothing. Does pandas put the shuffled values back in order?": 0,
        }
        hint = "Shuffle only that column, and compute both AUCs from probabilities."
        result.expect(lost, hint, mistakes, within=0.025)  # five SDs of one shuffle


@cache
def losses_of_work() -> tuple[float, float, float]:
    X, _, y, _ = split(*load_oregon())
    fit, valid = next(FOLDS.split(X, y))
    X_valid, y_valid = X.iloc[valid], y.iloc[valid]
    forest = make_forest(n_estimators=100).fit(X.iloc[fit], y.iloc[fit])
    without = make_forest(n_estimators=100).fit(X.iloc[fit].drop(columns=WORK), y.iloc[fit])
    intact, left = (roc_auc_score(y_valid, scores(model, X_valid)) for model in (forest, without))
    groups = {"work": WORK, **{column: [column] for column in WORK}}
    lost = importance_table(forest, X_valid, y_valid, groups=groups, n_repeats=20)["mean"]
    return lost["work"], lost[WORK].sum(), intact - left


def exercise_3(shuffled: Answer, refitted: Answer) -> None:
    together, apart, without = losses_of_work()
    mistakes = {
        "looks like a sum of three separate shuffles. Shuffle the columns together.": apart,
        "looks like the loss from a refit.": without,
    }
    hint = "Average 20 shuffles of the validation rows."
    shuffled.expect(together, hint, mistakes, within=0.011)  # room for other shuffles
    mistakes = {
        "looks like the loss from shuffling. Fit a new forest without the columns.": together,
        "has the wrong sign. Take before minus after.": -without,
    }
    refitted.expect(without, "Compare two forests' validation AUCs.", mistakes, within=0.007)


def exercise_4(raw_gap: Answer, model_gap: Answer) -> None:
    X, _, y, _ = split(*load_default())
    logit = make_logit().fit(X, y)

    def gap(values: Any) -> float:
        means = pd.Series(values, X.index).groupby(X["student"]).mean()
        return means["Yes"] - means["No"]

    sign = "has the wrong sign. Take students minus the others."
    raw_gap.expect(gap(y), "Compare two default rates in the training rows.", {sign: -gap(y)})
    yes, no = (scores(logit, X.assign(student=answer)).mean() for answer in ("Yes", "No"))
    two_groups = "compares two groups of people. Change the answer for the same people instead."
    mistakes = {two_groups: gap(scores(logit, X)), sign: no - yes}
    model_gap.expect(yes - no, 'Score everyone as "Yes", then everyone as "No".', mistakes)
