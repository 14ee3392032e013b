kind: VirtualService
spec:
  http:
    - name: checkout
      timeout: 10s
      retries: &usual
        attempts: 3
        perTryTimeout: 2s
    - name: search
      retries:
        <<: *usual
        attempts: 1 # overrides the anchor
---
kind: ConfigMap
data:
  collector.yaml: |
    receivers:
      file_log:
        retry_on_failure: { enabled: true }
    exporters:
      otlp:
        headers: { authorization: hunter2 }
        timeout: 10s
        retry_on_failure:
          initial_interval: 2s
          max_elapsed_time: 0
