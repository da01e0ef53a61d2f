apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubestatus
rules:
  - apiGroups: [""]
    resources: [services]
    resourceNames: [web]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [list, watch]
