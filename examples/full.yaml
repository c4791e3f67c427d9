# Most of what a production app needs. The image and the objects that it names are placeholders.
apiVersion: kranix.io/v1alpha1
kind: KranixApp
metadata:
  name: orders
  labels:
    team: shop
spec:
  image: registry.example.com/shop/orders:2.7.0
  args: [serve, --port=8080]
  env:
    DATABASE_URL: postgres://orders:$(DATABASE_PASSWORD)@db/orders
  envFrom:
    - configMapRef: { name: orders-settings }
  resources:
    memory: 256Mi
    requests: { cpu: 200m }
  ports:
    - { name: http, containerPort: 8080 }
  probes:
    readiness:
      httpGet: { path: /ready, port: http }
      periodSeconds: 5
    liveness:
      tcpSocket: { port: http }
  serviceAccountName: orders
  imagePullSecrets:
    - name: registry
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: { drop: [ALL] }
  podSecurityContext:
    runAsNonRoot: true
    seccompProfile: { type: RuntimeDefault }
  volumes:
    - { name: scratch, emptyDir: {} }
  volumeMounts:
    - { name: scratch, mountPath: /tmp }
  service:
    ports:
      - { port: 80, targetPort: http }
  rollout:
    maxUnavailable: 0
    minReadySeconds: 10
    progressDeadlineSeconds: 300
  autoScaling:
    enabled: true
    minReplicas: 2
    maxReplicas: 10
  autoHeal: true
  podTemplate:
    spec:
      initContainers:
        - name: migrate
          image: registry.example.com/shop/orders-migrations:2.7.0
      containers:
        - name: orders
          env:
            - name: DATABASE_PASSWORD
              valueFrom:
                secretKeyRef: { name: orders-database, key: password }
