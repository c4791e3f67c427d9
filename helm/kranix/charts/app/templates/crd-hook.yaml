{{ include "kranix.crdHook" . }}
