"""A daily momentum rule in vectorbt: its wealth, and its CPU time once compiled. Reads JSON, and writes JSON."""
import json
import sys
import time

import numpy as np
import pandas as pd
import vectorbt as vbt

job = json.load(sys.stdin)
prices = pd.DataFrame(np.array(job["prices"]).T)


def backtest() -> pd.Series:
    weights = np.sign(prices / prices.shift(job["lookback"]) - 1) * job["weight"]
    # A decision fills at the next close. Sales go first, so that no purchase is cut short for want of cash.
    portfolio = vbt.Portfolio.from_orders(
        prices,
        weights.shift(1),
        size_type="targetpercent",
        fees=job["costBasisPoints"] / 10_000,
        init_cash=1e8,
        cash_sharing=True,
        group_by=True,
        call_seq="auto",
    )
    return portfolio.value() / 1e8


wealth = backtest()
times = []
for _ in range(job["repeats"]):
    start = time.process_time()
    backtest()
    times.append(1000 * (time.process_time() - start))
json.dump({"wealth": wealth.tolist(), "milliseconds": min(times, default=0)}, sys.stdout)
