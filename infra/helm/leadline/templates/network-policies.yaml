{{- with .Values.networkPolicy }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leadline.metadata" (list $ "all") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "leadline.release" $ | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- /* A rule with no peers would admit anyone. */}}
  {{- with .monitorFrom }}
  ingress:
    - from: {{ toJson . }}
      ports: [{ port: 9464 }]
  {{- end }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- range .storeEgress }}
    - {{ toJson . }}
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leadline.metadata" (list $ "api") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "leadline.selector" (list $ "api") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 4600 }]
      {{- with .apiFrom }}
      from: {{ toJson . }}
      {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leadline.metadata" (list $ "outside") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "leadline.release" $ | nindent 6 }}
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: [ingestion, publisher] }
  policyTypes: [Egress]
  egress: {{ toJson .outsideEgress }}
{{- if $.Values.evaluation.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leadline.metadata" (list $ "evaluation") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "leadline.release" $ | nindent 6 }}
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: [postgres, redis] }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 5432 }, { port: 6379 }]
      from:
        - podSelector:
            matchLabels:
              {{- include "leadline.release" $ | nindent 14 }}
{{- end }}
{{- end }}
{{- end }}
