# Valid objects that use many fields. The first defines the second.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.tools.example.com}
spec:
  group: tools.example.com
  names: {kind: Gadget, listKind: GadgetList, plural: gadgets, singular: gadget, shortNames: [gd], categories: [tools]}
  scope: Namespaced
  conversion: {strategy: None}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    additionalPrinterColumns: [{name: Size, type: string, jsonPath: .spec.size, priority: 1}]
    selectableFields: [{jsonPath: .spec.size}]
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          metadata: {type: object}
          spec:
            type: object
            required: [size]
            x-kubernetes-validations:
            - {rule: self.replicas <= self.limits.most, messageExpression: "'over ' + self.size", fieldPath: .replicas, reason: FieldValueForbidden}
            - {rule: "self.size == oldSelf.size", message: size is fixed}
            properties:
              size: {type: string, enum: [small, large], description: The size of each gadget in the pool.}
              replicas: {type: integer, format: int32, minimum: 1, default: 1}
              limits:
                type: object
                default: {}
                properties:
                  most: {type: integer, default: 10, maximum: 100}
              owner: {type: string, pattern: "^[a-z]+$", maxLength: 20, nullable: true}
              budget: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              ratio: {type: number}
              tags: {type: array, maxItems: 4, x-kubernetes-list-type: set, items: {type: string, maxLength: 63}}
              ports:
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                x-kubernetes-validations: [{rule: "self.all(p, !has(p.number) || p.number > 0)"}]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, maxLength: 15}
                    number: {type: integer}
              labels: {type: object, additionalProperties: {type: string}}
              source: &reference
                type: object
                properties:
                  name: {type: string, minLength: 1}
                  since: {type: string, format: date-time}
              target: *reference
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
          status:
            type: object
            properties:
              replicas: {type: integer}
---
apiVersion: tools.example.com/v1
kind: Gadget
metadata: {name: one, labels: {app: one}, annotations: {example.com/note: text}}
spec:
  size: small
  replicas: 2
  limits: {most: 5}
  owner: team
  budget: 25%
  ratio: 0.5
  tags: [a, b]
  ports: [{name: http, number: 80}, {name: https, number: 443}]
  labels: {tier: web}
  source: {name: origin, since: "2024-01-02T03:04:05Z"}
  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: inner}, data: {a: b}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, labels: {app: shop}, finalizers: [example.com/keep]}
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 60
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}}
  selector: {matchLabels: {app: shop}, matchExpressions: [{key: tier, operator: In, values: [web]}]}
  template:
    metadata: {labels: {app: shop, tier: web}, annotations: {example.com/note: text}}
    spec:
      serviceAccountName: shop
      restartPolicy: Always
      dnsPolicy: ClusterFirst
      hostNetwork: false
      terminationGracePeriodSeconds: 10
      imagePullSecrets: [{name: pull}]
      nodeSelector: {kubernetes.io/os: linux}
      hostAliases: [{ip: 192.0.2.1, hostnames: [db.example.com]}]
      tolerations: [{key: dedicated, operator: Equal, value: shop, effect: NoExecute, tolerationSeconds: 30}]
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: shop}}}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]}]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: shop}}}}]
      securityContext: {runAsUser: 1000, fsGroup: 2000, seccompProfile: {type: RuntimeDefault}, sysctls: [{name: net.ipv4.ip_local_port_range, value: 1024 65535}]}
      initContainers: [{name: setup, image: "registry.example.com/setup:1"}]
      containers:
      - name: web
        image: registry.example.com/shop:1
        imagePullPolicy: IfNotPresent
        args: [--port=8080]
        ports: [{name: http, containerPort: 8080, protocol: TCP}, {name: metrics, containerPort: 9090}]
        envFrom: [{prefix: SHOP_, configMapRef: {name: shop}}]
        env:
        - {name: MODE, value: fast}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: shop, key: token}}}
        - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: "1", memory: 128Mi}}
        livenessProbe: {httpGet: {path: /, port: 8080, scheme: HTTP}, periodSeconds: 5, successThreshold: 1}
        readinessProbe: {tcpSocket: {port: http}}
        lifecycle: {preStop: {sleep: {seconds: 5}}}
        securityContext: {privileged: false, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
        volumeMounts: [{name: cache, mountPath: /cache, subPath: web}, {name: config, mountPath: /config, readOnly: true}]
      volumes:
      - {name: cache, emptyDir: {sizeLimit: 1Gi}}
      - {name: config, configMap: {name: shop, defaultMode: 420, items: [{key: mode, path: mode.txt}]}}
      - {name: token, projected: {sources: [{serviceAccountToken: {path: token, expirationSeconds: 3600}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  backoffLimit: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: "registry.example.com/migrate:1"}]
---
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  type: ClusterIP
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  selector: {app: shop}
  ports: [{name: http, port: 80, targetPort: http, protocol: TCP}, {name: metrics, port: 9090, targetPort: 9090, appProtocol: http}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop}
immutable: true
data: {mode: fast}
binaryData: {logo: aGVsbG8=}
---
apiVersion: v1
kind: Secret
metadata: {name: shop}
type: kubernetes.io/basic-auth
data: {username: c2hvcA==}
stringData: {note: example}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: shop}
imagePullSecrets: [{name: pull}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "shop:reader"}
rules:
- {apiGroups: [""], resources: [pods], resourceNames: [shop], verbs: [get]}
- {nonResourceURLs: [/metrics], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shop}
subjects: [{kind: ServiceAccount, name: shop, namespace: default}, {kind: Group, apiGroup: rbac.authorization.k8s.io, name: staff}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shop}
spec: {maxUnavailable: 25%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: shop}}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: shop}
value: 1000
preemptionPolicy: Never
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: shop}
spec:
  podSelector: {matchLabels: {app: shop}}
  policyTypes: [Ingress, Egress]
  ingress: [{ports: [{protocol: TCP, port: 80, endPort: 90}], from: [{namespaceSelector: {matchLabels: {team: web}}}]}]
  egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/28]}}]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: public
  tls: [{hosts: [shop.example.com], secretName: shop}]
  rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}]}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  minReplicas: 2
  maxReplicas: 5
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: shop}
webhooks:
- name: shop.tools.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  matchPolicy: Equivalent
  timeoutSeconds: 10
  objectSelector: {matchLabels: {app: shop}}
  matchConditions: [{name: named, expression: "object.metadata.name != ''"}]
  clientConfig: {service: {name: shop, namespace: default, path: /validate, port: 443}}
  rules: [{apiGroups: [tools.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [gadgets], scope: Namespaced}]
