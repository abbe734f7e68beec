# yaml-language-server: $schema=../schemas/feed.json
description: US macro and trucking series, by FRED id
source: file
path: data/macro/*.csv
# schedule: { cron: '30 12 * * 1-5', timeZone: America/New_York } # for `leadline serve` to fetch by itself
whenMissing: >-
  Download each from https://fred.stlouisfed.org/series/ID as CSV into data/macro,
  or set FRED_API_KEY and change the source in feeds/macro.yaml to fred.
# A lag is the time from a period's end to its release. It applies where a file has no vintage dates.
# Series that have no file yet are listed too, so that a download from FRED only needs saving in data/macro.
series:
  GDPC1: { lag: 30d, description: Real GDP }
  W875RX1: { lag: 30d, description: Real personal income less transfers }
  CMRMTSPL: { lag: 60d, description: Real manufacturing and trade sales }
  PAYEMS: { lag: 7d, description: Nonfarm payrolls }
  UNRATE: { lag: 7d, description: Unemployment rate in percent }
  AWHMAN: { lag: 7d, description: Weekly hours in manufacturing }
  CPIAUCSL: { lag: 14d, description: Consumer price index }
  INDPRO: { lag: 17d, description: Industrial production }
  IPMANSICS: { lag: 17d, description: Manufacturing output }
  HOUST: { lag: 19d, description: Housing starts }
  RSAFS: { lag: 17d, description: Nominal retail sales }
  BOPTIMP: { lag: 38d, description: Imports of goods and services }
  TB3MS: { lag: 4d, revised: false, description: Three-month Treasury bill rate in percent }

  CLAIMS: { lag: 7d, fileOnly: true, description: Monthly mean of initial jobless claims (FRED's ICSA) }
  HTRUCKSSAAR: { lag: 30d, description: Heavy truck sales }
  IPG33612N: { lag: 17d, description: Heavy truck output (not seasonally adjusted) }
  CES4348400001: { lag: 7d, description: Trucking employment }
  PCU484484: { lag: 14d, description: Trucking producer prices }
  TRUCKD11: { lag: 45d, description: Truck tonnage index }
  TSIFRGHT: { lag: 45d, description: Freight transportation services index }

  # References for scoring. Turning points are dated long after the event.
  USREC: { lag: 730d, revised: false, description: US recession months (NBER) }
  FREIGHTREC: { lag: 730d, fileOnly: true, description: Freight recession months (model-labelled from 2015) }
  RECPROUSM156N: { lag: 62d, description: Smoothed recession probability in percent (Chauvet and Piger) }
