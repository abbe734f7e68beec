# yaml-language-server: $schema=../schemas/strategy.json
description: Was the US economy in recession last month? A logit, learnt from labels that are two years old
decide: { every: month, from: 1977-01-01 }
optional: [CLAIMS]
features:
  payrolls: logdiff(PAYEMS)
  payrolls3: logdiff(PAYEMS, 3)
  output: logdiff(INDPRO)
  output3: logdiff(INDPRO, 3)
  unemployment: diff(UNRATE, 3)
  hours: diff(AWHMAN, 3)
  claims: logdiff(CLAIMS, 3)
  housing: logdiff(rolling_mean(HOUST, 3), 3)
targets:
  lastMonth: { type: value, of: USREC, ahead: -1 }
models:
  logit:
    type: linear
    target: lastMonth
    inputs: [payrolls, payrolls3, output, output3, unemployment, hours, claims, housing]
    scale: { by: median, clip: 4 }
    l2: 0.01
signal:
  type: regime
  state: recession
  otherwise: expansion
  enter: [{ above: 0.8 }, { above: 0.5, for: 2 }]
  exit: [{ below: 0.2, for: 2 }]
evaluate:
  reference: USREC
  baselines:
    payrolls fell: diff(PAYEMS, 3) < 0
  variants: 3 # the versions that were tried with these years in view
