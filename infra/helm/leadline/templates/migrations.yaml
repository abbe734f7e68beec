apiVersion: batch/v1
kind: Job
metadata:
  {{- include "leadline.metadata" (list . "migrate") | nindent 2 }}
  annotations:
    {{- /* The evaluation database does not exist before the install. There, the first service to start migrates it. */}}
    helm.sh/hook: {{ ternary "pre-upgrade" "pre-install,pre-upgrade" .Values.evaluation.enabled }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels:
        {{- include "leadline.selector" (list . "migrate") | nindent 8 }}
    spec:
      {{- include "leadline.pod" (list . 1000) | nindent 6 }}
      restartPolicy: Never
      {{- range $key, $value := pick .Values.services.api "nodeSelector" "tolerations" }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- include "leadline.volumes" . | nindent 6 }}
      containers:
        - {{- include "leadline.container" (list . .Values.migrations) | nindent 10 }}
            {{- include "leadline.secretKey" . | nindent 12 }}
          args: [migrate]
