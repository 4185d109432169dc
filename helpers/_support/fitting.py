"""Fit and score any scikit-learn model, with survey weights and with groups kept whole."""

from __future__ import annotations

from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from helpers._support.folds import hold_out
from helpers._support.forest import QuickForest, mean_votes
from helpers._support.rows import take_rows
from helpers._support.workers import in_threads, share_rows, thread_pools


# Only a plain Pipeline is taken apart. A subclass may fit in its own way, as samplers do.
def last_step(model: Any) -> Any:
    return last_step(model[-1]) if type(model) is Pipeline else model


def encode(model: Any, X: Any) -> Any:
    """X as the last step of a fitted model sees it."""
    if type(model) is not Pipeline:
        return X
    return encode(model[-1], model[:-1].transform(X) if len(model) > 1 else X)


def fit_encoding(model: Any, X: Any, y: Any) -> Any:
    """Fit every step of a model but the last, and return what the last step is to see."""
    if type(model) is not Pipeline:
        return X
    return fit_encoding(model[-1], model[:-1].fit_transform(X, y) if len(model) > 1 else X, y)


def with_mean_one(weights: np.ndarray) -> np.ndarray:
    """Rounded, so that weights in any unit give the very same numbers, and so the same splits."""
    return (weights / weights.mean()).astype(np.float32).astype(float)


def fit_last_step(step: Any, X: Any, y: Any, weights: Any = None, groups: Any = None) -> None:
    if weights is not None:
        if not has_fit_parameter(step, "sample_weight"):
            raise ValueError(f"{type(step).__name__} takes no sample_weight, so no weights")
        weights = with_mean_one(weights)
    if groups is not None and _stops_early(step, len(y)):
        _stop_on_whole_groups(step, X, np.asarray(y), weights, groups)
    else:
        step.fit(X, y, **({} if weights is None else {"sample_weight": weights}))


def _stops_early(step: Any, n_rows: int) -> bool:
    if not isinstance(step, HistGradientBoostingClassifier):
        return False
    return n_rows > 10_000 if step.early_stopping == "auto" else step.early_stopping


def _stop_on_whole_groups(model: Any, X: Any, y: np.ndarray, weights: Any, groups: Any) -> None:
    """Early stopping by scikit-learn's rule. Its own held-back rows would split the groups."""
    fit, held = hold_out(y, groups, model.validation_fraction or 0.1)
    X_fit, X_held, settings = take_rows(X, fit), take_rows(X, held), model.get_params()
    losses, steps = [np.inf], 0
    model.set_params(early_stopping=False, warm_start=True)
    while (wanted := min(np.argmin(losses) + model.n_iter_no_change, settings["max_iter"])) > steps:
        model.set_params(max_iter=int(wanted)).fit(X_fit, y[fit], take_rows(weights, fit))
        for p in islice(model.staged_predict_proba(X_held), steps, None):
            of_truth = p[y[held, None] == model.classes_].clip(min=1e-15)
            losses.append(-np.average(np.log(of_truth), weights=take_rows(weights, held)))
        steps = int(wanted)
    model.set_params(**settings)


def scores_of(model: Any, X: Any, n_jobs: int = 1) -> np.ndarray:
    """`predict_proba(X)[:, 1]`. A forest or boosting shares the rows among `n_jobs` cores."""
    step, X = last_step(model), encode(model, X)
    if type(step) in (RandomForestClassifier, QuickForest):
        return mean_votes(step, X, n_jobs)[:, 1]
    if type(step) is HistGradientBoostingClassifier and isinstance(X, np.ndarray):
        parts = share_rows(X, n_jobs)
        return np.concatenate(in_threads([partial(_boosted, step, p) for p in parts], len(parts)))
    return step.predict_proba(X)[:, 1]


def _boosted(model: Any, X: np.ndarray) -> np.ndarray:
    with thread_pools().select(user_api="openmp").limit(limits=1):  # holds for this thread alone
        return model.predict_proba(np.asfortranarray(X))[:, 1]  # twice as fast column by column
