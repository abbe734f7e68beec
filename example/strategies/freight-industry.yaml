# yaml-language-server: $schema=../schemas/strategy.json
description: Do the industry's own volume indices show a freight recession?
decide: { every: month, from: 2005-06-01 }
features:
  tonnage: logdiff(TRUCKD11, 3)
  services: logdiff(TSIFRGHT, 3)
regime:
  inputs: [tonnage, services]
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
    tonnage fell: tonnage < 0
  watch: PCU484484
  variants: 9 # as for freight-recession, and two covariances and one start more
study: freight-turning-points
