{{/*
A Job that applies the controller's CRDs before every install and upgrade. Helm's crds/ folder would
apply them only on the first install, and not at all for a subchart that is enabled later.
*/}}
{{- define "kranix.crdHook" -}}
{{- if .Values.crds.install }}
{{- $name := print (include "kranix.name" .) "-crds" }}
{{- /* before-hook-creation clears what a failed run left, which makes a retry safe. */}}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $beforeTheJob := merge (dict "helm.sh/hook-weight" "-1") $hook }}
{{- $rules := (.Files.Get "permissions.yaml" | fromYaml).crdHook -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kranix.labels" . | nindent 4 }}
  annotations: {{- toYaml $beforeTheJob | nindent 4 }}
{{ include "kranix.grant" (dict "root" . "name" (print (include "kranix.qualifiedName" .) ":crds") "account" $name "rules" $rules "annotations" $beforeTheJob) }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- /* Kubernetes copies a Job's name into a label, which holds 63 characters. */}}
  name: {{ $name | trunc 63 | trimSuffix "-" }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kranix.labels" . | nindent 4 }}
  annotations: {{- toYaml $hook | nindent 4 }}
spec:
  backoffLimit: 3
  # Shorter than Helm's default timeout, so that a pod that cannot start fails the Job.
  activeDeadlineSeconds: 280
  template:
    metadata:
      labels:
        {{- include "kranix.labels" . | nindent 8 }}
        app.kubernetes.io/component: crd-hook
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $name }}
      {{- include "kranix.podSpec" . | nindent 6 }}
      containers:
        - name: install-crds
          args: [--install-crds]
          {{- include "kranix.container" . | nindent 10 }}
{{- end }}
{{- end }}
