{{- $name := printf "%s-secret-key" (include "leadline.name" .) }}
{{- if not (or .Values.secretKey.secretName (lookup "v1" "Secret" .Release.Namespace $name)) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "leadline.metadata" (list . "secret-key") | nindent 2 }}
  annotations:
    {{- /* As a hook it is there for the migration, and outlives the release. Helm's default policy would replace it. */}}
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: '-1'
    helm.sh/hook-delete-policy: hook-failed
data:
  {{ .Values.secretKey.key | quote }}: {{ randAlphaNum 48 | b64enc }}
{{- end }}
