# yaml-language-server: $schema=../schemas/strategy.json
description: Will this quarter's GDP growth be at or below its long-run mean?
decide: { every: quarter, from: 1985-01-01 }
features:
  growth: logdiff(GDPC1)
  slow: growth <= expanding_mean(growth)
  payrolls: logdiff(PAYEMS, 3)
  output: logdiff(INDPRO, 3)
network:
  target: { type: next, of: slow }
  inputs: [growth, payrolls, output]
  scale: { by: median, clip: 3 }
  # No hidden layer: a logit, trained to convergence on the whole window.
  hidden: []
  l2: 0.005
  validation: 0
  epochs: 300
  batchSize: 512
  learningRate: 0.05
  seeds: 1
signal:
  type: forecast
  event: GDP growth at or below its mean
evaluate:
  variants: 3 # this logit, and gdp-allocation's model with and without its search
