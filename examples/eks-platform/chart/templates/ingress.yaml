apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations: {{ toJson .Values.annotations }}
spec:
  ingressClassName: alb
  defaultBackend: {service: {name: web, port: {number: 80}}}
