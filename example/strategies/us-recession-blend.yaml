# yaml-language-server: $schema=../schemas/strategy.json
description: Do the regime model and the logit agree that the US economy is in recession?
decide: { every: month, from: 1978-01-01 }
signal:
  type: regime
  # Another strategy's decisions are series, named STRATEGY.FIGURE.
  from: min("us-recession.recession", "us-recession-nowcast.recession")
  target: { type: value, of: USREC, ahead: -1 }
  state: recession
  otherwise: expansion
  enter: [{ above: 0.8 }, { above: 0.5, for: 2 }]
  exit: [{ below: 0.2, for: 2 }]
evaluate:
  reference: USREC
  baselines:
    payrolls fell: diff(PAYEMS, 3) < 0
  variants: 10 # the blends that were tried on the years before 2000
