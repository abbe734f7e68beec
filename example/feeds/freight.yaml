# yaml-language-server: $schema=../schemas/feed.json
description: Capesize rates, the FFA curve and fleet statistics
source: file
path: data/freight/*.csv
simulated: true # remove this when the files hold real data
series:
  CS_SPOT: { description: Capesize spot rate in USD a day }
  CS_FFA_0M: { description: Current-month Capesize FFA in USD a day }
  CS_FFA_1M: { description: Next-month Capesize FFA in USD a day }
  CS_FFA_2M: { description: Second-month Capesize FFA in USD a day }
  CS_FFA_0Q: { description: Current-quarter Capesize FFA in USD a day }
  CS_FFA_1Q: { description: Next-quarter Capesize FFA in USD a day }
  CS_FFA_2Q: { description: Second-quarter Capesize FFA in USD a day }
  CS_FFA_3Q: { description: Third-quarter Capesize FFA in USD a day }
  CS_FFA_1Y: { description: Next-year Capesize FFA in USD a day }
  CS_FFA_2Y: { description: Second-year Capesize FFA in USD a day }
  CS_FFA_3Y: { description: Third-year Capesize FFA in USD a day }
  CS_FLEET: { description: Capesize fleet in million DWT }
  CS_ORDERBOOK: { description: Capesize ships on order }
  CS_SALES: { description: Second-hand Capesize ships sold }
  STEEL: { description: World steel output in thousand tonnes }
