# yaml-language-server: $schema=../schemas/strategy.json
description: Minimise risk when GDP growth looks set to be below its mean, and otherwise maximise return
decide: { every: quarter, from: 2002-01-01 }
assets: { feed: markets }
features:
  growth: logdiff(GDPC1)
  # The study's centred difference reads the next quarter, so this one is a quarter older.
  acceleration: diff(growth, 2) / 2
  slow: growth <= expanding_mean(growth)
  inflation: logdiff(CPIAUCSL, 3)
  bills: TB3MS
regime:
  inputs: [acceleration]
  emission: categorical
  bins: 4
  states: 7
network:
  target: { type: next, of: slow }
  inputs: [regime, inflation, slow]
  bins: { inflation: 4 }
  hidden: [11]
  epochs: 200
  patience: 20
  seeds: 5
search:
  enabled: false
  regimeTest: sequential
  regime:
    - { accelerate: [false, true], start: [estimated] }
  network:
    - { hidden: [[3], [5], [7], [9], [11], [13], [15]] }
signal:
  type: allocation
  riskFree: bills
  window: 756
  excessReturnFloor: 0.02
  volatilityCap: 0.12
  costBasisPoints: 10
evaluate:
  variants: 3 # this model, its search, and gdp-nowcast
study: gdp-portfolio
