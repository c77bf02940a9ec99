# The sample's fleets, split over three pods. Needs Kubernetes 1.28 or later, for the pod-index label, and a Secret:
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
kind: StatefulSet
metadata:
  name: sample-bots
spec:
  serviceName: sample-bots
  # Change ASOBI_SHARD_COUNT with it, and scale to 0 first: pods that disagree on the count run some bots twice.
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: sample-bots
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sample-bots
    spec:
      automountServiceAccountToken: false
      # A Service named asobi would otherwise set ASOBI_PORT and others, which Spring reads as properties.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        # Or each mount would open the stored tokens to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: bots
          image: sample-bot-service:0.1.0
          env:
            - name: ASOBI_URL
              value: http://asobi:8084
            - name: ASOBI_SHARD_COUNT
              value: "3"
            - name: ASOBI_SHARD_INDEX
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
            - name: ASOBI_TOKENSTORE_DIRECTORY
              value: /var/lib/bots/tokens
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
            - { name: tokens, mountPath: /var/lib/bots }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: tokens
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
