# yaml-language-server: $schema=../schemas/strategy.json
description: Half the capital in the FFA trend, and half in the GDP allocation
decide: { every: week, from: 2010-01-01 }
assets: [ffa-trend.wealth, gdp-allocation.wealth]
features:
  bills: TB3MS
signal:
  type: holdings
  from: 0.5
  band: 0.05
  riskFree: bills
  capital: 100000000
