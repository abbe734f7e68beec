{{- with .Values.monitoring }}
{{- if .enabled }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "leadline.metadata" (list $ "monitor") | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "leadline.release" $ | nindent 4 }}
  ports:
    - { name: monitor, port: 9464, targetPort: monitor }
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "leadline.metadata" (list $ "monitor") | nindent 2 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "leadline.selector" (list $ "monitor") | nindent 6 }}
  endpoints:
    - { port: monitor, path: /metrics, interval: {{ .interval }} }
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "leadline.metadata" (list $ "alerts") | nindent 2 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- /* Each release alerts on its own namespace. */}}
  {{- $.Files.Get "files/alerts.yaml" | replace "job=\"leadline\"" (printf "job=\"leadline\", namespace=%q" $.Release.Namespace) | nindent 2 }}
{{- end }}
{{- if .dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "leadline.metadata" (list $ "dashboard") | nindent 2 }}
    {{- with .dashboard.labels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  leadline.json: {{ $.Files.Get "files/dashboard.json" | toJson }}
{{- end }}
{{- end }}
