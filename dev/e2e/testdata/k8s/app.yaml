# An app as people keep it.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: web:1.0
          envFrom:
            - configMapRef: {name: settings}
          resources:
            limits: {cpu: 0.5, memory: 1024Mi}
---
# Source: an empty template
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Service
    metadata:
      name: web
    spec:
      type: LoadBalancer
      selector: {app: web}
      ports:
        - port: 443
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
      HOME_PAGE: ${HOME}/index.html
