# Each controller's other values are in charts/<name>/values.yaml, and go under its name here.
app:
  enabled: true
