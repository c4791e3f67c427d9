{{ include "kranix.rbac" . }}
