# yaml-language-server: $schema=../schemas/strategy.json
description: Is the US economy in recession?
decide: { every: month, from: 1977-01-01 }
optional: [CMRMTSPL]
features:
  payrolls: logdiff(PAYEMS)
  output: logdiff(INDPRO)
  income: logdiff(W875RX1)
  sales: logdiff(CMRMTSPL)
regime:
  inputs: [payrolls, output, income, sales]
  scale: { by: median, clip: 4 }
  combine: mean
  states: [recession, expansion]
  covariance: tied
signal:
  type: regime
  state: recession
  enter: [{ above: 0.9, for: 2 }, { above: 0.95 }]
  exit: [{ below: 0.1, for: 2 }, { below: 0.05 }]
evaluate:
  reference: USREC
  baselines:
    payrolls fell: diff(PAYEMS, 3) < 0
  variants: 3 # four raw inputs, their clipped mean, and a dynamic factor
study: chauvet-piger
