"""Reference answers for the specs: JSON in, JSON out."""
import json
import sys

import numpy as np


def optima(case):
    import cvxpy as cp

    problem = case["problem"]
    excess = np.array(problem["moments"]["means"]) - problem["riskFree"]
    values, vectors = np.linalg.eigh(problem["moments"]["covariance"])
    weights = cp.Variable(len(excess))
    volatility = cp.norm((vectors * np.sqrt(values.clip(0))).T @ weights)
    cash = 1 - cp.sum(weights)
    bounds = [
        weights >= problem["bounds"]["min"],
        weights <= problem["bounds"]["max"],
        cash >= problem["cash"]["min"],
        cash <= problem["cash"]["max"],
    ]

    def solve(objective, *goal):
        value = cp.Problem(objective, [*bounds, *goal]).solve(solver=cp.CLARABEL)
        return value if np.isfinite(value) else None

    least_risk, most_return = cp.Minimize(volatility), cp.Maximize(excess @ weights)
    at_floor = solve(least_risk, excess @ weights >= case["excessReturnFloor"])
    at_cap = solve(most_return, volatility <= case["volatilityCap"])
    return {
        "atFloor": {"excess": solve(most_return)} if at_floor is None else {"volatility": at_floor},
        "atCap": {"volatility": solve(least_risk)} if at_cap is None else {"excess": at_cap},
    }


def moments(case):
    from sklearn.covariance import ledoit_wolf, shrunk_covariance

    returns = np.reshape(case["returns"], (-1, case["assets"]))
    sample = np.atleast_2d(np.cov(returns.T, bias=True))
    shrunk = ledoit_wolf(returns)[0] if case["shrinkage"] == "ledoit-wolf" else shrunk_covariance(sample, case["shrinkage"])
    return (252 * np.concatenate([returns.mean(axis=0), shrunk.ravel()])).tolist()


request = json.load(sys.stdin)
answer = {"optima": optima, "moments": moments}[request["job"]]
json.dump([answer(case) for case in request["cases"]], sys.stdout)
