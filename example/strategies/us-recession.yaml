description: Is the US economy in recession?
decide: { every: month, from: 1977-01-01 }
refit: { every: year }
optional: [CMRMTSPL]
features:
  payrolls: logdiff(PAYEMS)
  output: logdiff(INDPRO)
  income: logdiff(W875RX1)
  sales: logdiff(CMRMTSPL)
regime:
  inputs: [payrolls, output, income, sales]
  scale: { by: median, clip: 4 }
  states: [recession, expansion]
  # Chosen on decisions before 2000. The drift keeps slower trend growth from looking like a recession.
  factor: { drift: 0.03, autoregressiveNoise: false }
signal:
  type: regime
  state: recession
  enter: [{ above: 0.9, for: 2 }, { above: 0.95 }]
  exit: [{ below: 0.1, for: 2 }, { below: 0.05 }]
evaluate:
  reference: USREC
  baselines:
    payrolls fell: diff(PAYEMS, 3) < 0
  variants: 3 # four raw inputs, their clipped mean, and this factor
study: chauvet-piger
