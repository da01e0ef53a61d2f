apiVersion: v1
kind: Service
metadata:
  name: web
  labels: {app: web}
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: {{ quote .Values.scheme }}
    owner: {{ quote .Values.owner }}
spec:
  type: LoadBalancer
  ports: [{port: 443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: {{ quote .Values.image }}}]
