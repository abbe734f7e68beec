# yaml-language-server: $schema=../schemas/strategy.json
description: Long or short the next-quarter Capesize FFA
decide: { every: day, from: 2009-01-01 }
refit: { every: quarter }
features:
  price: CS_FFA_1Q
  spot: CS_SPOT
  basis: price - spot
  fleet: logdiff(CS_FLEET, 12)
  orderbook: CS_ORDERBOOK
  sales: rolling_mean(CS_SALES, 3)
  steel: logdiff(STEEL, 12)
network:
  target: { type: settlement, price: CS_FFA_1Q, spot: CS_SPOT, contract: quarter+1 }
  inputs: [price, spot, basis, fleet, orderbook, sales, steel]
  scale: { by: mean, clip: 4 }
  select: { withTarget: 0.2, withEachOther: 0.8 }
  type: modular
  topology: 2
  hidden: [4, 4]
  epochs: 100
  patience: 10
  batchSize: 64
  seeds: 5
search:
  enabled: false
  network:
    - { inputs: combinations }
    - { topology: [1, 2, 3, 4] }
    - { hidden: [[4], [4, 4], [4, 4, 4], [4, 4, 4, 4]] }
signal:
  type: position
  flatWithin: 0
  costBasisPoints: 10
  quotes: [CS_FFA_0Q, CS_FFA_1Q] # so that a lot can be sold once its quarter is running
evaluate:
  variants: 4 # two sets of settings, a log target, and the search
study: ffa
