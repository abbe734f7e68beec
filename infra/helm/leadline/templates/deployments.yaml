{{- range $name, $service := .Values.services }}
{{- $isCuda := eq $name "ann-trainer-cuda" }}
{{- if or (not $isCuda) $service.enabled }}
{{- if $isCuda }}{{ $_ := required "Set services.ann-trainer-cuda.image.repository to the CUDA image" $service.image.repository }}{{ end }}
{{- $component := list $ $name }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "leadline.metadata" $component | nindent 2 }}
spec:
  {{- if not (and $.Values.keda.enabled $service.autoscaling) }}
  replicas: {{ $service.replicas }}
  {{- end }}
  strategy:
    {{- /* There may be no spare GPU for a new pod to start on. */}}
    rollingUpdate: { maxSurge: {{ ternary 0 1 $isCuda }}, maxUnavailable: {{ ternary 1 0 $isCuda }} }
  selector:
    matchLabels:
      {{- include "leadline.selector" $component | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "leadline.selector" $component | nindent 8 }}
      {{- with $.Values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "leadline.pod" (list $ 1000) | nindent 6 }}
      terminationGracePeriodSeconds: {{ $.Values.terminationGracePeriodSeconds }}
      {{- range $key, $value := pick $service "nodeSelector" "tolerations" "affinity" }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "leadline.selector" $component | nindent 14 }}
      {{- include "leadline.volumes" $ | nindent 6 }}
      containers:
        - {{- include "leadline.container" (list $ $service) | nindent 10 }}
            - { name: LEADLINE_THREADS, value: {{ quote $service.threads }} }
            {{- if has $name (list "api" "publisher") }}
            {{- include "leadline.secretKey" $ | nindent 12 }}
            {{- end }}
            {{- if $isCuda }}
            - { name: LEADLINE_CUDA, value: gpu }
            {{- end }}
          {{- if and (eq $name "ingestion") $.Values.feedSecretName }}
          envFrom:
            - secretRef: { name: {{ quote $.Values.feedSecretName }} }
          {{- end }}
          args: [service, {{ trimSuffix "-cuda" $name }}, --host, {{ quote $.Values.bindAddress }}, --monitor-port, '9464']
          ports:
            - { name: monitor, containerPort: 9464 }
            {{- if eq $name "api" }}
            - { name: http, containerPort: 4600 }
          lifecycle:
            {{- /* Requests go on arriving until every proxy has heard that the pod is leaving. */}}
            preStop: { sleep: { seconds: 5 } }
            {{- end }}
          startupProbe:
            httpGet: { path: /livez, port: monitor }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /livez, port: monitor }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 9
          readinessProbe:
            httpGet: { path: /readyz, port: monitor }
            periodSeconds: 5
            timeoutSeconds: 3
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "leadline.metadata" $component | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "leadline.selector" $component | nindent 6 }}
{{- end }}
{{- end }}
