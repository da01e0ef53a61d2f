apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-controller
spec:
  type: LoadBalancer
  ports:
    - port: 443
