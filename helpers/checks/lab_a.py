"""Lab A: prune a tree of the Default data, by error rate and by cost."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_predict, train_test_split

import helpers
from helpers import FOLDS, choose_subtrees, make_tree, outcomes
from helpers.checks.common import scores
from helpers.checks.feedback import Answer
from helpers.checks.lesson_04 import MINIMUM_AGAIN

# Invented, so that each wrong rule picks a tree of its own.
OTHER_TABLE = pd.DataFrame(
    {
        "alpha": [0.2, 0.05, 0.02, 0.009, 0.006, 0.002, 0.0],
        "leaves": [1, 4, 7, 11, 15, 24, 50],
        "train_error": [0.40, 0.22, 0.19, 0.17, 0.15, 0.13, 0.05],
        "cv_error": [0.400, 0.225, 0.209, 0.204, 0.200, 0.208, 0.260],
        "cv_se": [0.020, 0.030, 0.010, 0.010, 0.010, 0.010, 0.005],
    }
)


@cache
def customers() -> list:
    X, y = helpers.load_default()
    return train_test_split(X, y, test_size=0.3, stratify=y, random_state=helpers.SEED)


def exercise_1(fitted_errors: Answer, cv_errors: Answer, no_model_errors: Answer) -> None:
    X, _, y, y_test = customers()
    fitted = np.sum(make_tree().fit(X, y).predict(X) != y)
    held_out = np.sum(cross_val_predict(make_tree(), X, y, cv=FOLDS) != y)
    other_folds = np.sum(cross_val_predict(make_tree(), X, y, cv=5) != y)
    right_ones, share = "counts the right predictions.", "is a share. Give a count."
    fitted_errors.expect(fitted, "Fit and predict the same rows.", {right_ones: len(y) - fitted})
    mistakes = {
        "scores the rows that the tree was fitted on. Use `cross_val_predict`.": fitted,
        "comes from other folds. Pass `cv=FOLDS`.": other_folds,
        right_ones: len(y) - held_out,
        share: held_out / len(y),
    }
    cv_errors.expect(held_out, "Cross-validate a tree with no settings.", mistakes)
    mistakes = {
        "counts test customers. Use the training ones.": y_test.sum(),
        right_ones: len(y) - y.sum(),
        share: y.mean(),
    }
    no_model_errors.expect(y.sum(), "About whom is that rule wrong?", mistakes)


def exercise_2(one_se_leaves: Answer) -> None:
    wider = OTHER_TABLE.assign(cv_se=3 * OTHER_TABLE["cv_se"])
    for case, table in {"another table": OTHER_TABLE, "a table with larger SEs": wider}.items():
        best, simple = (row for _, row in choose_subtrees(table).iterrows())
        under = table[table["cv_error"] <= best["cv_error"] + best["cv_se"]]
        by_own_se = table[table["cv_error"] <= best["cv_error"] + table["cv_se"]]
        mistakes = {
            MINIMUM_AGAIN: best["leaves"],
            "is the largest tree under the ceiling.": under["leaves"].max(),
            "adds each row's own SE. Use that of the minimum's row.": by_own_se["leaves"].min(),
            "is the penalty. Return the number of leaves.": simple["alpha"],
        }
        hint = "Use only the argument `table`, and no variable from outside."
        one_se_leaves.call(case, table).expect(simple["leaves"], hint, mistakes)


@cache
def mistakes_on_the_test_set() -> dict[str, dict]:
    X, X_test, y, y_test = customers()
    alphas = choose_subtrees(helpers.pruning_table(make_tree(), X, y, FOLDS))["alpha"]
    return {
        rule: outcomes(make_tree(ccp_alpha=alpha).fit(X, y).predict(X_test), y_test)
        for rule, alpha in alphas.items()
    }


def exercise_3(missed: Answer, false_alarms: Answer) -> None:
    simple, best = (mistakes_on_the_test_set()[rule] for rule in ("one SE", "minimum"))
    for answer, kind, other in [
        (missed, "missed", "false_alarms"),
        (false_alarms, "false_alarms", "missed"),
    ]:
        mistakes = {
            "counts the other kind of mistake.": simple[other],
            "belongs to the minimum's tree. Use the one-SE row.": best[kind],
        }
        answer.expect(
            simple[kind], "Fit on the training rows, and predict the test rows.", mistakes
        )


def exercise_4(tree: Any, threshold: Answer, cost: Answer) -> None:
    _, X_test, _, y_test = customers()
    right = helpers.break_even(9, 1)
    mistakes = {
        "has the two costs swapped.": helpers.break_even(1, 9),
        "is the ratio of the costs. Solve 9p = 1 − p.": 1 / 9,
        "suits equal costs only.": 0.5,
    }
    threshold.expect(right, "Solve 9p = 1 − p.", mistakes)

    def total(cut: float, fn_cost: float, fp_cost: float) -> float:
        return outcomes(helpers.flag(scores(tree, X_test), cut), y_test, fn_cost, fp_cost)["cost"]

    mistakes = {
        "uses the threshold 0.5, as `predict` does.": total(0.5, 9, 1),
        "counts the mistakes. A miss costs 9.": total(right, 1, 1),
        "has the two costs swapped.": total(right, 1, 9),
    }
    cost.expect(total(right, 9, 1), "Count each kind of mistake on the test set.", mistakes)
