{{- if .Values.evaluation.enabled }}
{{- $name := include "leadline.name" . }}
{{- $secret := printf "%s-evaluation" $name }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace $secret }}
{{- $password := dig "data" "password" "" $kept | b64dec | default (randAlphaNum 32) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "leadline.metadata" (list . "evaluation") | nindent 2 }}
  annotations:
    {{- /* The database's volume outlives the release, so its password must too. */}}
    helm.sh/resource-policy: keep
data:
  password: {{ b64enc $password }}
  database: {{ printf "postgresql://leadline:%s@%s-postgres/leadline" $password $name | b64enc }}
  redis: {{ printf "redis://:%s@%s-redis:6379" $password $name | b64enc }}
{{- range $server, $port := dict "postgres" 5432 "redis" 6379 }}
{{- $component := list $ $server }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "leadline.metadata" $component | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "leadline.selector" $component | nindent 4 }}
  ports: [{ port: {{ $port }} }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "leadline.metadata" $component | nindent 2 }}
spec:
  serviceName: {{ $name }}-{{ $server }}
  selector:
    matchLabels:
      {{- include "leadline.selector" $component | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "leadline.selector" $component | nindent 8 }}
    spec:
      {{- include "leadline.pod" (list $ 999) | nindent 6 }}
      volumes:
        - { name: scratch, emptyDir: {} }
      containers:
        - name: {{ $server }}
          image: {{ get $.Values.evaluation (printf "%sImage" $server) | quote }}
          {{- include "leadline.confinement" $ | nindent 10 }}
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          readinessProbe:
            tcpSocket: { port: {{ $port }} }
            periodSeconds: 5
          {{- $fromSecret := dict "secretKeyRef" (dict "name" $secret "key" "password") | toJson }}
          {{- if eq $server "redis" }}
          args: [redis-server, --appendonly, 'yes', --maxmemory-policy, noeviction, --requirepass, $(PASSWORD)]
          env:
            - { name: PASSWORD, valueFrom: {{ $fromSecret }} }
          volumeMounts:
            - { name: scratch, mountPath: /data }
          {{- else }}
          env:
            - { name: POSTGRES_USER, value: leadline }
            - { name: POSTGRES_PASSWORD, valueFrom: {{ $fromSecret }} }
            - { name: PGDATA, value: /var/lib/postgresql/data/leadline }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: scratch, mountPath: /var/run/postgresql }
            - { name: scratch, mountPath: /tmp }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: {{ quote $.Values.evaluation.storage }} }
          {{- end }}
{{- end }}
{{- end }}
