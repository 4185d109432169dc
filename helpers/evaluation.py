"""Judge classifiers by one protocol, in which the test set never chooses anything (lesson 07)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers._support.entries import check_models, fit_and_score, training_and_test
from helpers._support.folds import as_folds
from helpers._support.inputs import check_costs
from helpers._support.labels import negative_and_positive
from helpers._support.ranking import auc
from helpers._support.rows import take_rows
from helpers._support.workers import in_processes
from helpers.decisions import cost_threshold, flag, outcomes


@dataclass(repr=False)
class Race:
    """What `race` found. Every table of scores has a column per model."""

    table: pd.DataFrame  # a row per model, with the numbers of `evaluate`
    fitted: dict[str, Any]  # each model fitted on all training rows, with y as 0 or 1
    out_of_fold: pd.DataFrame  # the training rows' scores, from models that did not see them
    test_scores: pd.DataFrame
    y_test: np.ndarray
    fn_cost: float
    fp_cost: float
    test_weights: np.ndarray | None
    test_groups: np.ndarray | None

    @property
    def flagged(self) -> pd.DataFrame:
        """Each model's decision on each test row."""
        return flag(self.test_scores, self.table["threshold"])


def evaluate(
    model: Any,
    X_train: Any,
    y_train: ArrayLike,
    X_test: Any,
    y_test: ArrayLike,
    cv: Any,
    *,
    fn_cost: float = 3,
    fp_cost: float = 1,
    **options: Any,
) -> dict[str, float]:
    """Cross-validate a classifier, choose its threshold out-of-fold, and test it once.

    Parameters
    ----------
    model : any classifier with `predict_proba`. It is copied, and left unchanged.
    X_train, y_train, X_test, y_test : the two parts of the data.
    cv : the folds, such as `FOLDS`.
    fn_cost, fp_cost : the cost of a miss and of a false alarm.
    **options : `positive`, `weights`, `groups` and `n_jobs`, as in `race`.

    Returns
    -------
    A dict. `train_auc` is the final model's AUC on its own training rows. `cv_auc` and
    `cv_auc_sd` are the mean and the SD (as `np.std`) of the folds' AUCs. `test_auc`, `recall`,
    `precision` and `cost` come from the test rows, the last three at `threshold`.

    Examples
    --------
    >>> from helpers import FOLDS, load_default, make_logit, split
    >>> X_train, X_test, y_train, y_test = split(*load_default())
    >>> round(evaluate(make_logit(), X_train, y_train, X_test, y_test, FOLDS)["cv_auc"], 2)
    0.95
    """
    data = X_train, y_train, X_test, y_test
    result = race({"model": model}, *data, cv, fn_cost=fn_cost, fp_cost=fp_cost, **options)
    return result.table.to_dict("index")["model"]


def race(
    models: dict[str, Any],
    X_train: Any,
    y_train: ArrayLike,
    X_test: Any,
    y_test: ArrayLike,
    cv: Any,
    *,
    fn_cost: float = 3,
    fp_cost: float = 1,
    positive: Any = None,
    weights: Any = None,
    groups: Any = None,
    n_jobs: int = -1,
) -> Race:
    """`evaluate` several models on the same folds, and keep their scores and fits.

    Parameters
    ----------
    models : a dict of named classifiers.
    X_train, y_train, X_test, y_test, cv, fn_cost, fp_cost : as in `evaluate`.
    positive : the class to find. Not needed for 0/1, True/False or yes/no.
    weights : survey weights, as one Series for all the rows. They count in fits and in scores.
    groups : each row's household or person, as one Series. A group stays in one fold.
    n_jobs : how many cores to use. The default is all.

    Returns
    -------
    A `Race`, with `table`, `fitted`, `out_of_fold`, `test_scores` and `flagged`.

    Examples
    --------
    >>> from helpers import FOLDS, load_default, make_logit, make_tree, split
    >>> X_train, X_test, y_train, y_test = split(*load_default())
    >>> models = {"logit": make_logit(), "stump": make_tree(max_depth=1)}
    >>> race(models, X_train, y_train, X_test, y_test, FOLDS).table["cv_auc"].idxmax()
    'logit'
    """
    check_costs(fn_cost, fp_cost)
    check_models(models)
    train, test = training_and_test((X_train, y_train, X_test, y_test), positive, weights, groups)
    folds = as_folds(cv, train.X, train.y, train.groups)
    held_out = [train.take(rows) for _, rows in folds]
    if not all(part.has_both_classes() for part in held_out):
        cure = "Use StratifiedKFold." if groups is None else "Too few groups hold each class."
        raise ValueError(f"A fold holds only one class, so it has no AUC. {cure}")

    jobs = [
        partial(fit_and_score, models, train.take(rows), [part.X], keep_models=False)
        for (rows, _), part in zip(folds, held_out, strict=True)
    ]
    # The final fits are one job each. They come last, and fill the cores that finish early.
    for name, model in models.items():
        jobs.append(partial(fit_and_score, {name: model}, train, [train.X, test.X], True))
    done = in_processes(jobs, "Fitting the models", n_jobs)
    by_fold, finals = done[: len(folds)], done[len(folds) :]

    table, fitted, out_of_fold, test_scores = {}, {}, {}, {}
    for name, (kept, final_scores) in zip(models, finals, strict=True):
        fitted[name] = kept[name]
        fitted[name].labels_ = negative_and_positive(y_train, positive)
        train_scores, test_scores[name] = final_scores[name]
        out_of_fold[name] = p = np.empty(len(train.y))
        for (_, rows), (_, scores) in zip(folds, by_fold, strict=True):
            [p[rows]] = scores[name]
        aucs = [auc(p[rows], train.y[rows], take_rows(train.weights, rows)) for _, rows in folds]

        # The threshold is fixed before any test label is used.
        threshold = cost_threshold(p, train.y, fn_cost, fp_cost, weights=train.weights)
        flagged = flag(test_scores[name], threshold)
        on_test = outcomes(flagged, test.y, fn_cost, fp_cost, weights=test.weights)
        table[name] = {
            "train_auc": auc(train_scores, train.y, train.weights),
            "cv_auc": np.mean(aucs),
            "cv_auc_sd": np.std(aucs),
            "test_auc": auc(test_scores[name], test.y, test.weights),
            "threshold": threshold,
            **{key: on_test[key] for key in ("recall", "precision", "cost")},
        }

    return Race(
        table=pd.DataFrame.from_dict(table, orient="index"),
        fitted=fitted,
        out_of_fold=pd.DataFrame(out_of_fold, index=getattr(train.X, "index", None)),
        test_scores=pd.DataFrame(test_scores, index=getattr(test.X, "index", None)),
        y_test=test.y,
        fn_cost=fn_cost,
        fp_cost=fp_cost,
        test_weights=test.weights,
        test_groups=test.groups,
    )
