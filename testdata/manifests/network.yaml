apiVersion: v1
kind: Service
metadata:
  name: shop
  namespace: store
  labels:
    app: shop
spec:
  selector:
    app: shop
  ports:
  - port: 80
    targetPort: http
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: shop
  namespace: store
spec:
  podSelector:
    matchLabels:
      app: shop
  ingress:
  - ports:
    - port: http
