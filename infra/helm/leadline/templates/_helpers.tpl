{{/* Templates that take a list take the root and a component's name. */}}

{{/* Short enough for the longest component, and for what Kubernetes adds to a StatefulSet's name. */}}
{{- define "leadline.name" -}}
{{- $name := contains "leadline" .Release.Name | ternary .Release.Name (printf "%s-leadline" .Release.Name) -}}
{{- $name | trunc 40 | trimSuffix "-" -}}
{{- end -}}

{{- define "leadline.release" -}}
app.kubernetes.io/name: leadline
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "leadline.selector" -}}
{{ include "leadline.release" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* It ends with the labels, so that a caller can add to them. */}}
{{- define "leadline.metadata" -}}
{{- $root := first . -}}
name: {{ include "leadline.name" $root }}-{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "leadline.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end -}}

{{/* The restricted Pod Security level. Takes the root and a user id. */}}
{{- define "leadline.pod" -}}
{{- $values := (first .).Values -}}
automountServiceAccountToken: false
# Their variables would share our LEADLINE_ prefix.
enableServiceLinks: false
{{- with $values.serviceAccountName }}
serviceAccountName: {{ . | quote }}
{{- end }}
{{- with $values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
{{- end -}}

{{- define "leadline.confinement" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end -}}

{{- define "leadline.volumes" -}}
volumes:
  - name: scratch
    emptyDir: { sizeLimit: {{ .Values.scratchSize | quote }} }
  {{- with .Values.caBundle }}
  {{- if .secretName }}
  - name: ca
    secret:
      secretName: {{ .secretName | quote }}
      items: [{ key: {{ .key | quote }}, path: ca.crt }]
  {{- end }}
  {{- end }}
{{- end -}}

{{/* Takes the root and a service's values. It ends with the variables, so that a caller can add to them. */}}
{{- define "leadline.container" -}}
{{- $root := first . -}}
{{- $values := $root.Values -}}
{{- $image := merge (dict) ((last .).image | default dict) $values.image -}}
{{- $env := deepCopy $values.env -}}
name: leadline
image: "{{ required "Set image.repository to where you pushed the image" $image.repository }}:{{ $image.tag | default $root.Chart.AppVersion }}"
imagePullPolicy: {{ $image.pullPolicy }}
command: [leadline]
resources: {{ toJson (last .).resources }}
{{ include "leadline.confinement" . }}
volumeMounts:
  - { name: scratch, mountPath: /tmp }
  {{- if $values.caBundle.secretName }}
  {{- $_ := set $env "NODE_EXTRA_CA_CERTS" "/etc/leadline/ca.crt" }}
  - { name: ca, mountPath: /etc/leadline, readOnly: true }
  {{- end }}
env:
  {{- range $store := list "database" "redis" }}
  {{- $secret := get $values $store }}
  {{- if $values.evaluation.enabled }}
  {{- if $secret.secretName }}{{ fail (printf "%s.secretName is set, but evaluation.enabled brings its own servers" $store) }}{{ end }}
  {{- $secret = dict "secretName" (printf "%s-evaluation" (include "leadline.name" $root)) "key" $store }}
  {{- $_ := set $env "LEADLINE_ALLOW_PLAINTEXT" "true" }}
  {{- end }}
  - name: LEADLINE_{{ upper $store }}_URL
    valueFrom:
      secretKeyRef:
        name: {{ required (printf "Set %s.secretName to a Secret that holds its URL, or use values-evaluation.yaml" $store) $secret.secretName | quote }}
        key: {{ $secret.key | quote }}
  {{- end }}
  {{- range $name, $value := $env }}
  - { name: {{ quote $name }}, value: {{ quote $value }} }
  {{- end }}
{{- end -}}

{{/* One more variable, for the pods that store or send webhooks. */}}
{{- define "leadline.secretKey" -}}
- name: LEADLINE_SECRET_KEY
  valueFrom:
    secretKeyRef:
      name: {{ .Values.secretKey.secretName | default (printf "%s-secret-key" (include "leadline.name" .)) | quote }}
      key: {{ .Values.secretKey.key | quote }}
{{- end -}}
