# yaml-language-server: $schema=../schemas/feed.json
description: Capesize rates, next-quarter FFA quotes and fleet statistics
source: file
path: data/freight/*.csv
simulated: true # remove this when the files hold real data
series:
  CS_SPOT: { description: Capesize spot rate in USD a day }
  CS_FFA_1Q: { description: Next-quarter Capesize FFA in USD a day }
  CS_FLEET: { description: Capesize fleet in million DWT }
  CS_ORDERBOOK: { description: Capesize ships on order }
  CS_SALES: { description: Second-hand Capesize ships sold }
  STEEL: { description: World steel output in thousand tonnes }
