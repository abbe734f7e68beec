apiVersion: v1
kind: Service
metadata:
  {{- include "leadline.metadata" (list . "api") | nindent 2 }}
spec:
  selector:
    {{- include "leadline.selector" (list . "api") | nindent 4 }}
  ports:
    - { name: http, port: 4600, targetPort: http }
    - { name: monitor, port: 9464, targetPort: monitor }
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "leadline.metadata" (list $ "api") | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecretName }}
  tls:
    - { hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecretName }} }
  {{- end }}
  rules:
    - host: {{ required "Set ingress.host" .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ include "leadline.name" $ }}-api, port: { name: http } }
{{- end }}
{{- end }}
