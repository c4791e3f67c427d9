# One replica leads and the others stand by.
replicas: 2

image:
  # Set this to where you pushed the image. The default cannot resolve, so it can never be someone else's.
  repository: kranix.invalid/kranix/app
  # Empty means the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

resources:
  requests:
    cpu: 50m
    memory: 160Mi
  # No CPU limit: a throttled leader can miss renewing its Lease.
  limits:
    memory: 512Mi

nodeSelector: {}
tolerations: []
affinity: {}

# Extra environment variables, in Kubernetes' shape. OTEL_EXPORTER_OTLP_ENDPOINT turns traces on.
env: []

crds:
  # Apply the CRDs before every install and upgrade. Turn it off if something else manages them.
  install: true

# The controller's config file.
config:
  operator:
    resync_period: 30s
    max_concurrent_reconciles: 5
    leader_election: true
    # Empty means the release's namespace.
    leader_election_namespace: ''
    lease_duration: 15s
    # Work in these namespaces only, with Roles only. Empty means all.
    namespaces: []
    # Reconcile only objects labelled kranix.io/shard with this value. Empty means unlabelled objects.
    shard: ''
  core:
    # Empty means the core inside the controller, which is the only one in this release.
    address: ''
  metrics:
    port: 8383
  health:
    port: 8081
  tenancy:
    # Resources in these namespaces may act in any other.
    admin_namespaces: [kranix-system]
  log:
    level: info
