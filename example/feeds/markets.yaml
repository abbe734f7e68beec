# yaml-language-server: $schema=../schemas/feed.json
description: Daily closing prices, one column for each asset
source: file
path: data/markets/*.csv
simulated: true # remove this when the files hold real data
