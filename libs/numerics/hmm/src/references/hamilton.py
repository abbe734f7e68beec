"""Hamilton's 135 quarters of GNP growth, as statsmodels ships them, with its fit of his model and the fit's CPU time."""
import ast
import json
import pathlib
import sys
import time

import numpy as np
from statsmodels.tsa import regime_switching
from statsmodels.tsa.regime_switching.markov_autoregression import MarkovAutoregression

# The module that holds the series imports pytest, so it is parsed and not imported.
source = pathlib.Path(regime_switching.__file__).parent / "tests" / "test_markov_autoregression.py"
assignments = (node for node in ast.parse(source.read_text()).body if isinstance(node, ast.Assign))
growth = next(ast.literal_eval(node.value) for node in assignments if node.targets[0].id == "rgnp")

seconds = []
for _ in range(json.load(sys.stdin)["repeats"]):
    began = time.process_time()
    fit = MarkovAutoregression(np.array(growth), k_regimes=2, order=4, switching_ar=False).fit(cov_type="none")
    seconds.append(time.process_time() - began)

stay, enter, low, high, variance, *coefficients = fit.params
json.dump(
    {
        "growth": growth,
        "milliseconds": 1000 * min(seconds),
        "logLikelihood": fit.llf,
        "model": {
            "kind": "autoregression",
            "transitions": [[stay, 1 - stay], [enter, 1 - enter]],
            "initial": [enter / (enter + 1 - stay), (1 - stay) / (enter + 1 - stay)],
            "means": [low, high],
            "coefficients": coefficients,
            "variance": variance,
        },
        "filtered": fit.filtered_marginal_probabilities.ravel().tolist(),
        "smoothed": fit.smoothed_marginal_probabilities.ravel().tolist(),
    },
    sys.stdout,
)
