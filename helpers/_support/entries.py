"""Check what a race is given, and fit all its models on one set of rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from helpers._support import inputs
from helpers._support.fitting import fit_encoding, fit_last_step, last_step, scores_of
from helpers._support.labels import as_labels
from helpers._support.rows import as_groups, as_weights, for_train_and_test, take_rows


@dataclass
class Sample:
    """Rows of a table, with their 0/1 labels and, if there are any, their weights and groups."""

    X: Any
    y: np.ndarray
    weights: np.ndarray | None
    groups: np.ndarray | None

    def take(self, rows: np.ndarray) -> Sample:
        return Sample(*(take_rows(part, rows) for part in vars(self).values()))

    def has_both_classes(self) -> bool:
        return bool(np.bincount(self.y, self.weights, minlength=2).all())


def training_and_test(data: tuple, positive: Any, weights: Any, groups: Any) -> list[Sample]:
    """`data` is X_train, y_train, X_test and y_test."""
    X_train, y_train, X_test, y_test = data
    weights = for_train_and_test(weights, X_train, X_test, "weights")
    groups = for_train_and_test(groups, X_train, X_test, "groups")
    samples = []
    for k, (X, y, name) in enumerate([(X_train, y_train, "X_train"), (X_test, y_test, "X_test")]):
        X, labels = inputs.as_table(X), as_labels(y, positive)
        inputs.check_same_rows(X, y, name)
        weight, group = as_weights(weights[k], X, labels), as_groups(groups[k], X)
        samples.append(Sample(X, labels, weight, group))
    inputs.check_same_classes(y_train, y_test)
    train, test = (sample.groups for sample in samples)
    if train is not None and test is not None and (shared := set(train) & set(test)):
        raise ValueError(
            f"{len(shared):,} groups have rows in both the training and the test set. "
            "Split with split(X, y, groups=...)."
        )
    return samples


def check_models(models: Any) -> None:
    if not isinstance(models, dict) or not models:
        raise ValueError('models must be a dict of named models, such as {"logit": model}.')
    for model in models.values():
        inputs.check_classifier(model)


def fit_and_score(models: dict, sample: Sample, tables: list, keep_models: bool) -> tuple:
    """Fit a copy of each model, and score some tables. Equal first steps are fitted once."""
    first_steps: dict[str, tuple] = {}
    fitted, scores = {}, {}
    for name, model in models.items():
        rest = model = clone(model)
        X, scored = sample.X, tables
        with inputs.short_errors(f"The {name}"):
            if type(model) is Pipeline and len(model) > 1 and hasattr(model[0], "fit_transform"):
                if (key := _identity(model[0], name)) not in first_steps:
                    X = model[0].fit_transform(X, sample.y)
                    first_steps[key] = model[0], X, [model[0].transform(t) for t in tables]
                step, X, scored = first_steps[key]
                model.steps[0], rest = (model.steps[0][0], step), model[1:]
            encoded = fit_encoding(rest, _own_copy(X), sample.y)
            fit_last_step(last_step(rest), encoded, sample.y, sample.weights, sample.groups)
            scores[name] = [scores_of(rest, _own_copy(table)) for table in scored]
        fitted[name] = model if keep_models else None
    return fitted, scores


def _identity(step: Any, model_name: str) -> str:
    try:
        return joblib.hash(step)
    except Exception:  # a step that cannot be pickled, such as a lambda, is not shared
        return f"only for {model_name}"


def _own_copy(X: Any) -> Any:
    """A step may change its input. Trees also read a table faster column by column."""
    return X.copy(order="F") if isinstance(X, np.ndarray) else X.copy()
