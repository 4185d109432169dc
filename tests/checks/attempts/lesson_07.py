MISTAKES = [
    (
        "7.2",
        "    out_of_fold =",
        "    model = make_logit()\n    out_of_fold =",
        "Use the argument `model`",
    ),
    (
        "7.3",
        "    out_of_fold =",
        "    model = make_logit()\n    out_of_fold =",
        "Use the argument `model`",
    ),
    ("7.1", '"tie"', '"better"', "claims more"),
    ("7.1", '"worse"', '"better"', "direction wrong"),
    (
        "7.2",
        "return min(",
        "return helpers.cost_threshold(p, y, fn_cost, fp_cost) # ",
        "hundredths",
    ),
    ("7.2", "return fn_cost * (", "fn_cost, fp_cost = 5, 1; return fn_cost * (", "costs built in"),
    (
        "7.2",
        '    return {\n        "threshold": threshold',
        '    return {"threshold": cost_threshold(p_test, y_test, fn_cost, fp_cost)',
        "on the test set",
    ),
    ("7.2", "cv=cv", "cv=FOLDS", "Use the argument `cv`"),
    ("7.3", '["threshold", "cost"]', '["threshold"]', "is incomplete"),
    ("7.3", "def repaired(", "repaired = tidy_evaluate\ndef unused(", "on the test set"),
    (
        "7.3",
        "cost_threshold(out_of_fold",
        "cost_threshold(model.fit(X_train, y_train).predict_proba(X_train)[:, 1]",
        "was fitted on",
    ),
    (
        "7.3",
        "roc_auc_score(y_train, out_of_fold)",
        "roc_auc_score(y_test, p_test)",
        "is the test AUC",
    ),
    ("7.3", "cv=cv", "cv=FOLDS", "Use the argument `cv`"),
    ("7.4", 'else "tie"', 'else "better"', "claims more"),
    (
        "7.4",
        "rng.choice(gap, size=len(gap))",
        '(rng.choice(loss["boosting"], len(gap)) - rng.choice(loss["logit"], len(gap)))',
        "same resampled customers",
    ),
    ("7.4", "[0.025, 0.975]", "[0.05, 0.95]", "too narrow for a 95%"),
    ("7.4", "[0.025, 0.975]", "[0.975, 0.025]", "lower end first"),
]
OTHER_METHODS = [
    ("7.1", '["better", "tie", "better", "worse"]', '"better, tie, better, worse"'),
    ("7.3", "def repaired(", "repaired = helpers.evaluate\ndef unused("),
    (
        "7.3",
        "helpers.cost_threshold(out_of_fold, y_train)",
        "cost_threshold(out_of_fold, y_train, 3, 1)",
    ),
    ("7.4", "default_rng(42)", "default_rng(1)"),
]
