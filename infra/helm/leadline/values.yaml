image:
  # Required: where you pushed the image, or one built on it.
  repository: ''
  # By default, the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Secrets that you create, each holding a URL with its password.
database:
  # postgresql://USER:PASSWORD@HOST/DATABASE?sslmode=verify-full
  secretName: ''
  key: url
redis:
  # rediss://:PASSWORD@HOST:PORT
  secretName: ''
  key: url
# A Secret with the key that webhooks are encrypted with, such as `openssl rand -hex 32` prints. Without a name, the chart
# makes one once. Name your own if the chart is rendered by `helm template`, as Argo CD does, which cannot see that it exists.
secretKey:
  secretName: ''
  key: key
# A Secret with the certificates of private CAs, in PEM, to trust beside the public ones.
caBundle:
  secretName: ''
  key: ca.crt
# A Secret whose keys, such as LEADLINE_FEED_FRED_API_KEY, become variables of the ingestion service alone.
feedSecretName: ''

# Variables for every service, such as `LEADLINE_LOG_LEVEL: debug`. docs/running.md lists them.
env: {}
# '::' where pods have only IPv6.
bindAddress: 0.0.0.0
# A service takes at most 25 seconds to stop, and the API first serves for 5 more.
terminationGracePeriodSeconds: 35
# An existing one. Leadline never calls the Kubernetes API, and no token is mounted.
serviceAccountName: ''
podAnnotations: {}
# /tmp, which holds the applied workspace.
scratchSize: 2Gi

# Each also takes `nodeSelector`, `tolerations`, `affinity` and `image`.
# `threads` is the number of tasks that a pod works on at once. Request as many CPUs.
services:
  api:
    replicas: 2
    threads: 1
    resources:
      requests: { cpu: 250m, memory: 256Mi }
      limits: { memory: 1Gi }
  ingestion:
    replicas: 1
    threads: 2
    resources:
      requests: { cpu: 500m, memory: 512Mi }
      limits: { memory: 4Gi }
  features:
    replicas: 1
    threads: 2
    resources:
      requests: { cpu: 1, memory: 512Mi }
      limits: { memory: 2Gi }
  hmm-trainer:
    replicas: 1
    threads: 2
    autoscaling: { min: 1, max: 8 }
    resources:
      requests: { cpu: 2, memory: 512Mi }
      limits: { memory: 2Gi }
  ann-trainer:
    replicas: 1
    threads: 4
    autoscaling: { min: 1, max: 8 }
    resources:
      requests: { cpu: 4, memory: 1Gi }
      limits: { memory: 4Gi }
  ann-trainer-cuda:
    enabled: false
    # Required when enabled: the image of the Dockerfile's `cuda` target.
    image: { repository: '' }
    replicas: 1
    threads: 2
    autoscaling: { min: 0, max: 2 }
    resources:
      requests: { cpu: 2, memory: 4Gi }
      limits: { memory: 12Gi, nvidia.com/gpu: 1 }
    # Asking for a GPU is enough to place the pod. A pool grows from zero only for labels on its node template, so select
    # by one of those, and never by one that is set on running nodes, such as nvidia.com/gpu.present.
    nodeSelector: {}
    tolerations:
      - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
  publisher:
    replicas: 2
    threads: 2
    resources:
      requests: { cpu: 500m, memory: 512Mi }
      limits: { memory: 2Gi }

migrations:
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 512Mi }

# Scales the trainers between their `autoscaling` bounds, in place of `replicas`. Needs KEDA.
keda:
  enabled: false
  pollingSeconds: 10
  # How long a pool stays up after its queue has emptied.
  cooldownSeconds: 300

ingress:
  enabled: false
  className: ''
  host: ''
  # Keys travel in a header, so leave this empty only if TLS ends in front of the Ingress.
  tlsSecretName: ''
  annotations: {}

monitoring:
  # A ServiceMonitor and a PrometheusRule. Needs the Prometheus Operator.
  enabled: false
  interval: 30s
  # What your Prometheus selects them by.
  labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels: { grafana_dashboard: '1' }

# All else is denied, apart from DNS.
networkPolicy:
  enabled: true
  # Who may reach the API, which needs a key. Empty is anyone.
  apiFrom: []
  # Who may read metrics, which need none: Prometheus and KEDA.
  monitorFrom:
    - namespaceSelector:
        matchExpressions:
          - { key: kubernetes.io/metadata.name, operator: In, values: [monitoring, keda] }
  # For every pod: PostgreSQL and Redis. Add `to` with their addresses.
  storeEgress:
    - ports: [{ port: 5432 }, { port: 6379 }, { port: 6380 }]
  # For ingestion and the publisher: feeds and webhooks. Link-local addresses hold clouds' credentials.
  outsideEgress:
    - to:
        - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
      ports: [{ port: 443 }, { port: 80 }]

# One PostgreSQL and one Redis inside the release, with no TLS, replica or backup. See values-evaluation.yaml.
evaluation:
  enabled: false
  postgresImage: postgres:17-bookworm
  redisImage: redis:7.4-bookworm
  storage: 8Gi
