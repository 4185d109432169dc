"""The model race: intervals, refactoring, and keeping the test set out of every choice."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

import helpers
from helpers.checks import common
from helpers.checks.feedback import Answer, close
from helpers.decisions import break_even, flag, mistake_costs
from helpers.evaluation import Race

GRID = np.arange(1, 100) / 100  # the thresholds that the script of exercise 7.2 tries
BUILT_IN = "has the script's costs built in. Use the arguments."
OTHER_FOLDS = StratifiedKFold(3, shuffle=True, random_state=helpers.SEED)


def exercise_1(gaps: pd.DataFrame, verdicts: Answer) -> None:
    verdicts.require(len(verdicts.listed()) == len(gaps), f"should list {len(gaps)} words.")
    for i, (word, row) in enumerate(zip(verdicts.listed(), gaps.itertuples(), strict=True)):
        verdict = Answer(f"verdicts[{i}]", word)
        common.judge_interval(verdict, row.low, row.high, lower_is_better=row.measure == "cost")


def grid_threshold(p: np.ndarray, y: Any, fn_cost: float, fp_cost: float) -> float:
    return min(GRID, key=lambda cut: helpers.outcomes(flag(p, cut), y, fn_cost, fp_cost)["cost"])


def other_model() -> Any:
    """A logit with a strong penalty. It exposes a function that ignores its argument `model`."""
    return helpers.make_logit().set_params(logisticregression__C=0.003)


@cache
def other_data() -> tuple[tuple, dict[str, np.ndarray]]:
    """Other rows than the notebook's, which expose any reliance on those, and their scores."""
    X, X_test, y, y_test = helpers.split(*(part.head(1200) for part in helpers.load_customers()))
    logit = other_model().fit(X, y)
    return (X, y, X_test, y_test), {
        "out of fold": common.out_of_fold(logit, X, y, OTHER_FOLDS),
        "usual folds": common.out_of_fold(logit, X, y),
        "plain logit": common.out_of_fold(helpers.make_logit(), X, y, OTHER_FOLDS),
        "fitted": common.scores(logit, X),
        "test": common.scores(logit, X_test),
    }


def judge_evaluation(
    result: Answer, choose: Callable, costs: tuple, mistakes: dict[str, float], also: list[float]
) -> None:
    """`choose` finds the right threshold. `mistakes` and `also` are further thresholds."""
    (_, y, _, y_test), p = other_data()
    mistakes = {
        common.PEEKED: choose(p["test"], y_test, *costs),
        common.IN_SAMPLE: choose(p["fitted"], y, *costs),
        "comes from `FOLDS`. Use the argument `cv`.": choose(p["usual folds"], y, *costs),
        "comes from a plain logit. Use the argument `model`.": choose(p["plain logit"], y, *costs),
        **mistakes,
    }
    hint = "Does the function use all of its arguments, and no variable from outside?"
    threshold, best = result.entry("threshold"), choose(p["out of fold"], y, *costs)
    threshold.expect(best, hint, mistakes, also=also)

    flagged = flag(p["test"], threshold.number())
    mistakes = {
        common.ACCURACY: np.mean(flag(p["test"], 0.5) == y_test),
        common.FROM_DECISIONS: roc_auc_score(y_test, flagged),
        "comes from the training rows.": roc_auc_score(y, p["out of fold"]),
    }
    result.entry("test_auc").expect(roc_auc_score(y_test, p["test"]), hint, mistakes)

    def cost(scores: np.ndarray, labels: pd.Series, cut: float) -> float:
        return helpers.outcomes(flag(scores, cut), labels, *costs)["cost"]

    mistakes = {
        "is the cost on the training rows.": cost(p["out of fold"], y, best),
        "uses the threshold 0.5, as `predict` does.": cost(p["test"], y_test, 0.5),
    }
    theirs = cost(p["test"], y_test, threshold.number())
    unrounded = [cost(p["test"], y_test, best)] if close(threshold.number(), best, 0.001) else []
    result.entry("cost").expect(theirs, hint, mistakes, also=unrounded)


def exercise_2(cost_threshold: Answer, evaluate: Answer) -> None:
    p, y = np.array([0.053, 0.2, 0.314, 0.457, 0.622, 0.871]), pd.Series([0, 0, 1, 0, 0, 1])
    changed = "differs from the script. A refactor keeps the behaviour:"
    for costs in [(5, 1), (3, 2)]:
        exact, last = (
            helpers.cost_threshold(p, y, *costs),
            p[flag(p, grid_threshold(p, y, *costs))][0],
        )
        strict = grid_threshold(p - 1e-9, y, *costs)
        mistakes = {
            f"{changed} it tries whole hundredths only.": exact,
            f"{changed} of equally cheap thresholds, it takes the first.": GRID[flag(last, GRID)][
                -1
            ],
            f"{changed} a score equal to the threshold is flagged.": strict,
            BUILT_IN: grid_threshold(p, y, 5, 1),
        }
        result = cost_threshold.call(
            f"{p.tolist()}, {y.tolist()}, {str(costs)[1:-1]}", p, y, *costs
        )
        hint = "Keep the script's thresholds and its `>=`, and use only the arguments."
        result.expect(grid_threshold(p, y, *costs), hint, mistakes)

    data, scores = other_data()
    p, y, costs = scores["out of fold"], data[1], (3, 2)
    result = evaluate.call("another model, other data", other_model(), *data, OTHER_FOLDS, *costs)
    mistakes = {
        f"{changed} it tries whole hundredths only.": helpers.cost_threshold(p, y, *costs),
        BUILT_IN: grid_threshold(p, y, 5, 1),
    }
    judge_evaluation(result, grid_threshold, costs, mistakes, also=[])


def exercise_3(tainted: Answer, repaired: Answer) -> None:
    named = tainted.words(["cost", "cv_auc", "test_auc", "threshold"])
    tainted.require(not named & {"cv_auc", "test_auc"}, "holds an AUC. Does the leak reach it?")
    tainted.require(named, "is empty. Shuffle the test labels: what moves that should not?")
    tainted.require("threshold" in named, "names a symptom. What was chosen with the test labels?")
    tainted.require("cost" in named, "is incomplete. What is computed from the leaky choice?")

    data, scores = other_data()
    (X, y, _, y_test), p, costs = data, scores["out of fold"], (3, 1)
    result = repaired.call("another model, other data", other_model(), *data, OTHER_FOLDS)
    mistakes = {"is theory's, not one from held-out predictions.": break_even(*costs)}
    from_exercise_2 = [grid_threshold(p, y, *costs)]
    judge_evaluation(result, helpers.cost_threshold, costs, mistakes, also=from_exercise_2)

    by_fold = [roc_auc_score(y.iloc[rows], p[rows]) for _, rows in OTHER_FOLDS.split(X, y)]
    mistakes = {
        "is the test AUC. Score the out-of-fold predictions.": roc_auc_score(
            y_test, scores["test"]
        ),
        common.FITTED_ROWS: roc_auc_score(y, scores["fitted"]),
    }
    hint = "Score the out-of-fold predictions against the training labels."
    result.entry("cv_auc").expect(roc_auc_score(y, p), hint, mistakes, also=[np.mean(by_fold)])


def exercise_4(result: Race, difference: Answer, interval: Answer, verdict: Answer) -> None:
    y = result.y_test
    loss = pd.DataFrame(
        {name: mistake_costs(result.flagged[name], y, 3, 1) for name in result.flagged}
    )
    gap = loss["boosting"] - loss["logit"]
    mistakes = {
        "has the wrong sign. Take boosting minus the logit.": -gap.sum(),
        "is a mean for one customer. Give the total.": gap.mean(),
    }
    difference.expect(gap.sum(), "Compare the total test costs.", mistakes)

    # The bootstrap's SD of a sum is known, so no one's draws are preferred to another's.
    sd, unpaired_sd = (np.sqrt(len(y) * variance) for variance in (gap.var(), loss.var().sum()))
    right, unpaired = (gap.sum() + np.array([-1.96, 1.96]) * s for s in (sd, unpaired_sd))
    low, high = interval.numbers(2)
    interval.require(low <= high, "should give its lower end first.")
    width = high - low
    too_wide = (
        "is far too wide, as an unpaired one is. Score both models on the same resampled customers."
    )
    interval.require(width < (np.ptp(right) + np.ptp(unpaired)) / 2, too_wide)
    interval.require(width > sd, "is far too narrow. Resample with replacement, and take sums.")
    hint = "Take the 2.5% and 97.5% quantiles of at least 2,000 resampled differences."
    # A 95% interval is 3.92 SDs wide and a 90% one 3.29, each give or take 0.08.
    interval.require(width > 3.55 * sd, f"is too narrow for a 95% interval. {hint}")
    mistakes = {"has the wrong sign. Take boosting minus the logit.": -right[::-1]}
    interval.expect(right, hint, mistakes, within=0.3 * sd)
    common.judge_interval(verdict, low, high, lower_is_better=True)
