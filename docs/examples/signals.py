"""Loads the signals that stand into pandas. Needs LEADLINE_SERVER and LEADLINE_KEY."""

import json
import os
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pandas as pd


def signals(**query):
    headers = {"Authorization": f"Bearer {os.environ['LEADLINE_KEY']}"}
    while True:
        url = f"{os.environ['LEADLINE_SERVER']}/v1/signals?{urlencode(query)}"
        with urlopen(Request(url, headers=headers)) as reply:
            page = json.load(reply)
        yield from page["signals"]
        if page["next"] is None:
            return
        query["cursor"] = page["next"]


history = list(signals(limit=1000))
corrected = {signal["corrects"] for signal in history}
frame = pd.json_normalize([s for s in history if s["id"] not in corrected and "retraction" not in s])
print(frame.sort_values(["strategy", "asOf"])[["strategy", "asOf", "validUntil", "edge", "id"]].to_string(index=False))
