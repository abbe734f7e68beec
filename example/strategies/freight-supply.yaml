# yaml-language-server: $schema=../schemas/strategy.json
description: Are carriers cutting trucks and drivers?
decide: { every: month, from: 1995-06-01 }
features:
  trucks: logdiff(HTRUCKSSAAR, 3)
  drivers: logdiff(CES4348400001, 3)
regime:
  inputs: [trucks, drivers]
  # Without the clip, April 2020 takes a state for itself and the model finds nothing else.
  scale: { by: median, clip: 3 }
  states: [recession, expansion]
  covariance: tied
signal:
  type: regime
  state: recession
  enter: [{ above: 0.9, for: 2 }, { above: 0.95 }]
  exit: [{ below: 0.1, for: 2 }, { below: 0.05 }]
evaluate:
  reference: FREIGHTREC
  baselines:
    employment fell: drivers < 0
  watch: PCU484484
  variants: 6 # four sets of inputs, no clip, and Student-t emissions
study: freight-turning-points
