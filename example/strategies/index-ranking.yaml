# yaml-language-server: $schema=../schemas/strategy.json
description: Rank the indices by their return over the next 21 days
decide: { every: day, from: 2008-01-01 }
refit: { every: year }
assets: { feed: markets }
features:
  percent: 100 * returns(asset)
network:
  target: { type: rank, horizon: 21 }
  inputs: [percent]
  scale: { by: none }
  type: lstm
  hidden: [8, 8]
  steps: 21
  shared: true
  head: coral
  thresholdWeights: top
  epochs: 8
  batchSize: 288
  seeds: 3
search:
  enabled: false
  network:
    - { head: [coral, ordinal, listwise] }
    - { hidden: [[8], [8, 8]] }
signal:
  type: ranking
evaluate:
  variants: 3 # an LSTM for each index, this shared one, and the search
study: ordinal-ranking
