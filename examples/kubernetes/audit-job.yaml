apiVersion: batch/v1
kind: Job
metadata:
  name: bundlevet-audit
spec:
  completionMode: Indexed
  # The indexes run from 0 to 3, and shard 0/4 is another name for 4/4.
  completions: 4
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: audit
        image: registry.example.com/bundlevet:latest
        args:
        - audit
        - registry.example.com/catalog:latest
        - --shard=$(INDEX)/4
        - --fail-on=never
        - --format=json=/results/shard-$(INDEX).json
        env:
        - name: INDEX
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
        resources:
          requests:
            cpu: "2"
          limits:
            memory: 1536Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
        volumeMounts:
        - name: results
          mountPath: /results
        - name: scratch
          mountPath: /tmp
      volumes:
      - name: results
        persistentVolumeClaim:
          claimName: audit-results
      - name: scratch
        emptyDir: {}
