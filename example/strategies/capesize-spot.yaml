# yaml-language-server: $schema=../schemas/strategy.json
description: Where will the Capesize index be in five index days?
decide: { every: day, from: 2013-01-01 }
refit: { every: year }
features:
  day: logdiff(CS_SPOT)
  week: logdiff(CS_SPOT, 5)
  month: logdiff(CS_SPOT, 20)
  thisMonthBasis: log(CS_FFA_0M / CS_SPOT)
  nextMonthBasis: log(CS_FFA_1M / CS_SPOT)
  nextQuarterBasis: log(CS_FFA_1Q / CS_SPOT)
  season: 6.283185 * day_of_year(CS_SPOT) / 365.25
  seasonSine: sin(season)
  seasonCosine: cos(season)
targets:
  spot: { type: value, of: CS_SPOT, ahead: 5, learn: logChange }
models:
  ridge:
    type: linear
    target: spot
    inputs: [day, week, month, thisMonthBasis, nextMonthBasis, nextQuarterBasis, seasonSine, seasonCosine]
    scale: { by: mean, clip: 4 }
    l2: 0.02
# The index cannot be traded. This is for timing a fixture.
signal: { type: estimate, unit: USD a day }
evaluate:
  variants: 4 # the versions that were tried with these years in view
