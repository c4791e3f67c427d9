apiVersion: kranix.io/v1alpha1
kind: KranixApp
metadata:
  name: hello
spec:
  image: kranix/hello:v1
  replicas: 2
  ports:
    - containerPort: 8080
  rollout:
    healthCheckPath: /healthz
  autoHeal: true
