"""Lab B: refactor the race into two functions, and shuffle a column."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import helpers
from helpers.checks.common import scores
from helpers.checks.feedback import Answer
from helpers.checks.lesson_07 import (
    BUILT_IN,
    OTHER_FOLDS,
    judge_evaluation,
    other_data,
    other_model,
)

SCORES = np.array([0.04, 0.12, 0.22, 0.3, 0.44, 0.52, 0.66, 0.74, 0.9])
LABELS = pd.Series([0, 1, 0, 0, 0, 0, 1, 0, 1])


def exercise_1(cost_threshold: Answer) -> None:
    for costs in [(3, 2), (9, 1), (1, 2)]:
        right = helpers.cost_threshold(SCORES, LABELS, *costs)
        mistakes = {
            "is a score. The script takes a midpoint between two.": SCORES[right <= SCORES][0],
            "is theory's threshold. Search the cuts.": helpers.break_even(*costs),
        }
        if costs == (9, 1):
            mistakes[BUILT_IN] = helpers.cost_threshold(SCORES, LABELS, 3, 1)
            mistakes["has the two costs swapped."] = helpers.cost_threshold(SCORES, LABELS, 1, 9)
        case = f"{SCORES.tolist()}, {LABELS.tolist()}, {costs[0]}, {costs[1]}"
        hint = "Use all four arguments, and no variable of the script."
        cost_threshold.call(case, SCORES, LABELS, *costs).expect(right, hint, mistakes)
    mostly_poor = 1 - LABELS
    case = f"{SCORES.tolist()}, {mostly_poor.tolist()}, 9, 1"
    result = cost_threshold.call(case, SCORES, mostly_poor, 9, 1)
    result.require(
        result.number() <= SCORES[0], "never helps everyone. Keep the script's cut at 0."
    )


def exercise_2(evaluate: Answer) -> None:
    (data, p), costs = other_data(), (3, 2)
    result = evaluate.call("another model, other data", other_model(), *data, OTHER_FOLDS, *costs)
    mistakes = {BUILT_IN: helpers.cost_threshold(p["out of fold"], data[1], 3, 1)}
    judge_evaluation(result, helpers.cost_threshold, costs, mistakes, also=[])


def exercise_3(script: pd.DataFrame, refactored: Answer) -> None:
    table = refactored.value
    refactored.require(table is not script, "is the script's own table. Build it with `evaluate`.")
    refactored.require(isinstance(table, pd.DataFrame), "should be a DataFrame.")
    for kind, names, given in [
        ("row", script.index, table.index),
        ("column", script.columns, table.columns),
    ]:
        for name in names:
            refactored.require(name in given, f'has no {kind} named "{name}".')
    for (model, column), number in script.stack().items():
        same = np.isclose(table.loc[model, column], number, rtol=0, atol=1e-6)
        refactored.require(
            same,
            f'differs from the script in row "{model}", column "{column}". '
            "Use the script's folds and costs, and do not round.",
        )


def exercise_4(
    forest: Any, X: pd.DataFrame, y: pd.Series, job_loss: Answer, region_loss: Answer
) -> None:
    columns = {column: [column] for column in ["head_job_type", "region"]}
    lost = helpers.importance_table(forest, X, y, groups=columns)["mean"]
    intact = roc_auc_score(y, scores(forest, X))
    hint = "Shuffle only that column, in a copy of `X_valid`."
    after = "is the AUC after the shuffle. Give the AUC that is lost."
    mistakes = {
        after: intact - lost["head_job_type"],
        "has the wrong sign. Take before minus after.": -lost["head_job_type"],
        "is near zero. Was the column moved? Assigning a Series puts its rows back in order.": 0,
    }
    # One shuffle of the job varies with an SD near 0.01, so any seed lands within this margin.
    job_loss.expect(lost["head_job_type"], hint, mistakes, within=0.05)
    mistakes = {
        after: intact - lost["region"],
        "is as large as the job's. Is the job still shuffled?": lost["head_job_type"],
    }
    region_loss.expect(lost["region"], hint, mistakes, within=0.03)
