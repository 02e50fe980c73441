apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: widget-operator.v0.1.0
  namespace: placeholder
  annotations:
    alm-examples: |-
      [
        {
          "apiVersion": "tools.example.com/v1",
          "kind": "Widget",
          "metadata": {
            "name": "widget-sample"
          },
          "spec": {
            "size": "huge",
            "color": "Dark Blue",
            "replicas": 3
          }
        }
      ]
    capabilities: Basic Install
    categories: Developer Tools
    containerImage: registry.example.com/widget-operator:v0.1.0
    description: Runs pools of widgets.
    repository: https://git.example.com/widget-operator
    support: Example Org
spec:
  displayName: Widget Operator
  description: The Widget Operator runs and scales pools of widgets.
  version: 0.1.0
  minKubeVersion: 1.30.0
  maturity: alpha
  keywords:
  - widget
  provider:
    name: Example Org
    url: https://example.com
  maintainers:
  - name: Widget Maintainers
    email: widgets@example.com
  links:
  - name: Documentation
    url: https://docs.example.com/widget-operator
  icon:
  - base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA4IDgiPjxjaXJjbGUgY3g9IjQiIGN5PSI0IiByPSIzIi8+PC9zdmc+
    mediatype: image/svg+xml
  installModes:
  - type: OwnNamespace
    supported: true
  - type: SingleNamespace
    supported: true
  - type: MultiNamespace
    supported: false
  - type: AllNamespaces
    supported: true
  customresourcedefinitions:
    owned:
    - name: widgets.tools.example.com
      kind: Widget
      version: v1
      displayName: Widget
      description: A pool of identical widgets.
  install:
    strategy: deployment
    spec:
      permissions:
      - serviceAccountName: widget-operator-controller-manager
        rules:
        - apiGroups:
          - coordination.k8s.io
          resources:
          - leases
          verbs:
          - get
          - create
          - update
        - apiGroups:
          - ''
          resources:
          - events
          verbs:
          - create
          - patch
      clusterPermissions:
      - serviceAccountName: widget-operator-controller-manager
        rules:
        - apiGroups:
          - tools.example.com
          resources:
          - widgets
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - tools.example.com
          resources:
          - widgets/status
          verbs:
          - update
          - patch
      deployments:
      - name: widget-operator-controller-manager
        label:
          app.kubernetes.io/name: widget-operator
        spec:
          replicas: 1
          selector:
            matchLabels:
              app.kubernetes.io/name: widget-operator
          template:
            metadata:
              labels:
                app.kubernetes.io/name: widget-operator
                control-plane: controller-manager
            spec:
              serviceAccountName: widget-operator-controller-manager
              terminationGracePeriodSeconds: 10
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: RuntimeDefault
              containers:
              - name: manager
                image: registry.example.com/widget-operator:v0.1.0
                command:
                - /manager
                args:
                - --leader-elect
                - --health-probe-bind-address=:8081
                env:
                - name: LOG_LEVEL
                  value: info
                - name: POD_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.namespace
                ports:
                - name: metrics
                  containerPort: 8443
                  protocol: TCP
                - name: health
                  containerPort: 8081
                  protocol: TCP
                livenessProbe:
                  httpGet:
                    path: /healthz
                    port: 8081
                  initialDelaySeconds: 15
                  periodSeconds: 20
                readinessProbe:
                  httpGet:
                    path: /readyz
                    port: 8081
                  initialDelaySeconds: 5
                  periodSeconds: 10
                resources:
                  requests:
                    cpu: 10m
                    memory: 64Mi
                  limits:
                    cpu: 500m
                    memory: 128Mi
                securityContext:
                  allowPrivilegeEscalation: false
                  readOnlyRootFilesystem: true
                  capabilities:
                    drop:
                    - ALL
                volumeMounts:
                - name: scratch
                  mountPath: /var/cache/widgets
              volumes:
              - name: cache
                emptyDir: {}
