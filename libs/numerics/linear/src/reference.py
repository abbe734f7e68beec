"""scikit-learn's intercept and coefficients for each case, with its penalty put in terms of `l2`."""

import json
import sys

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge


def solve(case):
    inputs, l2 = np.transpose(case["columns"]), case["l2"]
    penalty = l2 * len(inputs)
    ridge = Ridge(alpha=penalty, solver="svd").fit(inputs, case["targets"])
    strength = 1 / (2 * penalty) if l2 else np.inf
    logit = LogisticRegression(C=strength, solver="newton-cholesky", tol=1e-14).fit(inputs, case["outcomes"])
    return {"ridge": [ridge.intercept_, *ridge.coef_], "logit": [*logit.intercept_, *logit.coef_[0]]}


json.dump([solve(case) for case in json.load(sys.stdin)], sys.stdout)
