# The sample's load profile, split over three pods. It needs Kubernetes 1.29 or later, the Secret of kubernetes.yaml, and
# a time by which every pod will have started:
#   kubectl create configmap sample-load --from-literal=start-at=2030-01-31T12:00:00Z
#   kubectl apply -f sample-bot-service/load-job.yaml
# Build the image as the README says first. When the pods have ended, merge their reports wherever the volume is mounted,
# with --asobi.load.merge=/reports.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: sample-load-reports
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: sample-load
spec:
  completionMode: Indexed
  # Change these two and ASOBI_SHARD_COUNT together.
  completions: 3
  parallelism: 3
  # A shard that exits with a breach must neither run again nor end the others.
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # A Service named asobi would otherwise set ASOBI_PORT and others, which Spring reads as properties.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: bots
          image: sample-bot-service:0.1.0
          env:
            - name: SPRING_PROFILES_ACTIVE
              value: load
            - name: ASOBI_URL
              value: http://asobi:8084
            - name: ASOBI_SHARD_COUNT
              value: "3"
            - name: ASOBI_SHARD_INDEX
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
            - name: ASOBI_LOAD_STARTAT
              valueFrom:
                configMapKeyRef: { name: sample-load, key: start-at }
            - name: ASOBI_LOAD_REPORT
              value: /reports
            - name: FLEET_SECRET
              valueFrom:
                secretKeyRef: { name: sample-bots, key: fleet-secret }
            - name: SHEPHERD_PASSWORD
              valueFrom:
                secretKeyRef: { name: sample-bots, key: shepherd-password }
            - name: ASOBI_OPS_SECRET
              valueFrom:
                secretKeyRef: { name: sample-bots, key: ops-secret, optional: true }
          # No CPU limit, since a pod that is throttled measures its own pauses.
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: reports, mountPath: /reports }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: reports
          persistentVolumeClaim:
            claimName: sample-load-reports
        - name: tmp
          emptyDir: {}
