"""Reference scores for the specs: JSON in, JSON out."""
import json
import sys

import numpy as np
from scipy.stats import spearmanr
from sklearn import metrics
from sklearn.calibration import calibration_curve
from statsmodels.api import OLS


def scores(case):
    p, y, x = (np.array(case[name], float) for name in ("probabilities", "outcomes", "values"))
    frequency, mean_probability = calibration_curve(y, p, n_bins=8)
    newey_west = OLS(x, np.ones(len(x))).fit(cov_type="HAC", cov_kwds={"maxlags": case["width"] - 1, "use_correction": False})
    wealth = np.cumprod([1, *(1 + x)])
    return [
        metrics.roc_auc_score(y, p),
        metrics.brier_score_loss(y, p),
        metrics.accuracy_score(y, p > 0.5),
        metrics.balanced_accuracy_score(y, p > 0.5),
        metrics.mean_squared_error(x, p),
        spearmanr(p, x).statistic,
        np.sqrt(252) * x.mean() / x.std(),
        (1 - wealth / np.maximum.accumulate(wealth)).max(),
        len(x) * newey_west.bse[0] ** 2,
        *frequency,
        *mean_probability,
    ]


json.dump([scores(case) for case in json.load(sys.stdin)], sys.stdout)
