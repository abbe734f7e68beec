"""Recomputes a backtest's scores from the folder that `leadline backtest NAME --export DIR` wrote."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

folder = Path(sys.argv[1])
decisions = pd.read_csv(folder / "decisions.csv", index_col="asOf")
kind = decisions["type"].iloc[0]
scores = {}


def score_probabilities(probability, outcome):
    known = outcome.notna()
    probability, outcome = probability[known], outcome[known]
    events, others = outcome.sum(), (1 - outcome).sum()
    scores["brier"] = ((probability - outcome) ** 2).mean()
    scores["auc"] = (probability.rank()[outcome == 1].sum() - events * (events + 1) / 2) / (events * others)


if kind == "regime":
    # The second argument is the state that the signal calls, which is the one that is scored.
    score_probabilities(decisions[f"probabilities.{sys.argv[2]}"], decisions["outcome"])
elif kind == "forecast":
    score_probabilities(decisions["probability"], decisions["outcome"])
elif kind == "allocation":
    features = pd.read_csv(folder / "features.csv", index_col="asOf")
    score_probabilities(decisions["probability"], features["target"])
elif kind == "estimate":
    scored = decisions.dropna(subset="outcome")
    # Pass "log" for a target that learns a log change, whose errors are measured in logs.
    scale = np.log if "log" in sys.argv[2:] else np.asarray
    scores["mse"] = ((scale(scored["value"]) - scale(scored["outcome"])) ** 2).mean()
    scores["coverage"] = scored["outcome"].between(scored["quantiles.0.1"], scored["quantiles.0.9"]).mean()
elif kind == "ranking":
    ours, actual = (
        decisions.filter(regex=rf"^{name}\.").rename(columns=lambda column: column.split(".", 1)[1])
        for name in ("scores", "outcome")
    )
    actual = actual.dropna(how="all")
    ours = ours.loc[actual.index].where(actual.notna())
    scores["rankIc"] = ours.rank(axis=1).corrwith(actual.rank(axis=1), axis=1).fillna(0).mean()
elif kind == "position":
    scores["profit"] = decisions["gain"].mean()

if (folder / "daily.csv").exists():
    daily = pd.read_csv(folder / "daily.csv", index_col="date")
    year = daily["closesPerYear"].iloc[0]
    # A position has no capital behind it, so it is scored in money, on one day of its lot.
    gains = daily["dayLotProfit" if kind == "position" else "excessReturn"]
    scores["sharpe"] = gains.mean() / gains.std(ddof=0) * np.sqrt(year)
    if kind == "position":
        scores["drawdown"] = (gains.cumsum().cummax().clip(lower=0) - gains.cumsum()).max()
    else:
        wealth = (1 + daily["return"]).cumprod()
        scores["annualReturn"] = wealth.iloc[-1] ** (year / len(daily)) - 1
        scores["volatility"] = daily["return"].std(ddof=0) * np.sqrt(year)
        scores["drawdown"] = (1 - wealth / wealth.cummax().clip(lower=1)).max()

print(json.dumps(scores, indent=2))
