# yaml-language-server: $schema=../schemas/strategy.json
description: Follow the trend of the next-quarter Capesize FFA, at a steady risk
decide: { every: week, from: 2009-01-01 }
instruments:
  cape: { type: ffa, spot: CS_SPOT, contract: quarter+1, quotes: [CS_FFA_0Q, CS_FFA_1Q] }
assets: [cape]
signal:
  type: holdings
  from: (sign(returns(asset, 20)) + sign(returns(asset, 60))) / 2
  volatilityTarget: 0.15
  costBasisPoints: 50 # each way
  capital: 50000000
evaluate:
  variants: 14 # the rules that it was picked from, with these years in view
