"""CPU milliseconds of scikit-learn's ridge and logit on each case, with each solver that suits it."""

import json
import sys
import time

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge


def fastest(fit, count):
    passes = []
    for _ in range(5):
        start = time.process_time()
        for _ in range(count):
            fit()
        passes.append(1000 * (time.process_time() - start) / count)
    return min(passes)


def measure(case):
    inputs = np.ascontiguousarray(np.transpose(case["columns"]))
    targets, outcomes = np.array(case["targets"]), np.array(case["outcomes"])
    penalty, count = case["l2"] * len(inputs), case["count"]
    logits = [LogisticRegression(C=1 / (2 * penalty), solver=name, tol=1e-8) for name in ("lbfgs", "newton-cholesky")]
    return {
        "ridge": fastest(lambda: Ridge(alpha=penalty).fit(inputs, targets), count),
        "logit": min(fastest(lambda: logit.fit(inputs, outcomes), count) for logit in logits),
    }


json.dump([measure(case) for case in json.load(sys.stdin)], sys.stdout)
