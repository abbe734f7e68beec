# A whole Leadline on one small node, to try it out.
evaluation:
  enabled: true
services:
  api: &small
    replicas: 1
    threads: 1
    resources:
      requests: { cpu: 100m, memory: 256Mi }
  ingestion: *small
  features: *small
  hmm-trainer: *small
  ann-trainer: *small
  publisher: *small
