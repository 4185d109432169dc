"""The usual scikit-learn way to each helper's answer. Tests and the benchmark compare with it."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix, precision_score, recall_score, roc_auc_score
from sklearn.model_selection import cross_val_predict, cross_validate

from helpers import cost_threshold, make_forest


def usual_forest() -> Any:
    """The course's forest, as scikit-learn's own class on all cores."""
    settings = make_forest(n_jobs=-1)[-1].get_params()
    return make_forest().set_params(randomforestclassifier=RandomForestClassifier(**settings))


def usual_evaluate(
    model: Any, X_train: Any, y_train: Any, X_test: Any, y_test: Any, cv: Any
) -> dict[str, float]:
    folds = cross_validate(
        model, X_train, y_train, cv=cv, scoring="roc_auc", return_train_score=True
    )
    out_of_fold = cross_val_predict(model, X_train, y_train, cv=cv, method="predict_proba")[:, 1]
    threshold = cost_threshold(out_of_fold, y_train)
    fitted = clone(model).fit(X_train, y_train)
    p = fitted.predict_proba(X_test)[:, 1]
    (_, false_alarms), (missed, _) = confusion_matrix(y_test, p >= threshold)
    return {
        "train_auc": roc_auc_score(y_train, fitted.predict_proba(X_train)[:, 1]),
        "cv_auc": folds["test_score"].mean(),
        "cv_auc_sd": folds["test_score"].std(),
        "test_auc": roc_auc_score(y_test, p),
        "threshold": threshold,
        "recall": recall_score(y_test, p >= threshold),
        "precision": precision_score(y_test, p >= threshold),
        "cost": 3 * missed + false_alarms,
    }


def cost_at(threshold: float, p: np.ndarray, y: np.ndarray) -> int:
    flagged = p >= threshold
    return 3 * np.sum(~flagged & (y == 1)) + np.sum(flagged & (y == 0))


def usual_threshold(p: np.ndarray, y: np.ndarray) -> float:
    return min(np.linspace(0, 1, 101), key=lambda threshold: cost_at(threshold, p, y))
