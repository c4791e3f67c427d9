{{ include "kranix.configMap" . }}
