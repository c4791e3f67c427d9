{{ include "kranix.deployment" . }}
