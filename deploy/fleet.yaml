# An Agones Fleet of holdthreat servers. It needs your image, and a key:
#   kubectl create secret generic holdthreat --from-file=jwt-key=public.pem
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: holdthreat
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 7878
          protocol: TCP
      # A server drains on SIGTERM within its grace period, so the cluster may evict it to scale down or upgrade a node.
      eviction:
        safe: Always
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      template:
        metadata:
          annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9090" }
        spec:
          # Longer than the drain, so that fights end before the process is killed.
          terminationGracePeriodSeconds: 200
          containers:
            - name: holdthreat
              image: registry.example/holdthreat:0.1.1
              # Only the port above is reached from outside the cluster, so the metrics have another.
              args: [serve, --host, 0.0.0.0, --agones, --drain-seconds, "180", --metrics-port, "9090"]
              env:
                - name: HOLDTHREAT_JWT_KEY
                  valueFrom:
                    secretKeyRef: { name: holdthreat, key: jwt-key }
              resources:
                requests: { cpu: 250m, memory: 64Mi }
                limits: { memory: 256Mi }
