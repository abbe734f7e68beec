#!/bin/sh
# Needs LEADLINE_SERVER and LEADLINE_KEY. Saves the last 1,000 signals as CSV, and prints the latest ones.
set -e
auth="Authorization: Bearer $LEADLINE_KEY"
curl -fsS -H "$auth" "$LEADLINE_SERVER/v1/signals?format=csv&limit=1000" -o signals.csv
curl -fsS -H "$auth" "$LEADLINE_SERVER/v1/signals/latest"
