{{- range $name, $service := .Values.services }}
{{- $isCuda := eq $name "ann-trainer-cuda" }}
{{- if and $.Values.keda.enabled $service.autoscaling (or (not $isCuda) $service.enabled) }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "leadline.metadata" (list $ $name) | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "leadline.name" $ }}-{{ $name }}
  minReplicaCount: {{ $service.autoscaling.min }}
  maxReplicaCount: {{ $service.autoscaling.max }}
  pollingInterval: {{ $.Values.keda.pollingSeconds }}
  cooldownPeriod: {{ $.Values.keda.cooldownSeconds }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: { stabilizationWindowSeconds: {{ $.Values.keda.cooldownSeconds }} }
  triggers:
    {{- /* The count includes active tasks, so a pool is never scaled to zero in the middle of one. */}}
    - type: metrics-api
      metadata:
        url: http://{{ include "leadline.name" $ }}-api.{{ $.Release.Namespace }}.svc:9464/queues
        valueLocation: {{ $name }}
        targetValue: {{ ternary 1 $service.threads $isCuda | quote }}
{{- end }}
{{- end }}
