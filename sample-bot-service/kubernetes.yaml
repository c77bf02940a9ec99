# The sample's fleets in one pod, which hands them to the next in a deploy. It needs a Secret:
#   kubectl create secret generic sample-bots --from-literal=fleet-secret=... --from-literal=shepherd-password=...
apiVersion: v1
kind: Service
metadata:
  name: sample-bots
spec:
  clusterIP: None
  # So that a pod whose bots are not ready can still be scraped.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: sample-bots
  ports:
    - name: management
      port: 8081
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sample-bots
spec:
  # Further replicas would stand by. To split the fleets among them, declare a LockRegistry and set ASOBI_SHARD_COUNT.
  replicas: 1
  # The old pod stops only once the new one is ready, so that the bots keep their seats.
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels:
      app.kubernetes.io/name: sample-bots
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sample-bots
    spec:
      # Longer than the time that Spring is given to shut down.
      terminationGracePeriodSeconds: 330
      automountServiceAccountToken: false
      # A Service named asobi would otherwise set ASOBI_PORT and others, which Spring reads as properties.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: bots
          image: sample-bot-service:0.1.0
          env:
            - name: ASOBI_URL
              value: http://asobi:8084
            # Bots finish their matches within this.
            - name: SPRING_LIFECYCLE_TIMEOUTPERSHUTDOWNPHASE
              value: 5m
            - name: FLEET_SECRET
              valueFrom:
                secretKeyRef: { name: sample-bots, key: fleet-secret }
            - name: SHEPHERD_PASSWORD
              valueFrom:
                secretKeyRef: { name: sample-bots, key: shepherd-password }
            - name: ASOBI_OPS_SECRET
              valueFrom:
                secretKeyRef: { name: sample-bots, key: ops-secret, optional: true }
            # Only Actuator faces the cluster. The page and the admin routes stay on loopback, for kubectl port-forward.
            - name: MANAGEMENT_SERVER_ADDRESS
              value: 0.0.0.0
            - name: MANAGEMENT_SERVER_PORT
              value: "8081"
          ports:
            - name: management
              containerPort: 8081
          startupProbe:
            httpGet: { path: /actuator/health/liveness, port: management }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /actuator/health/liveness, port: management }
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /actuator/health/readiness, port: management }
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: {}
