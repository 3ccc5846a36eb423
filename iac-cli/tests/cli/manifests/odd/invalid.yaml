# A cluster would refuse these, and the conversion must still keep all of them.
apiVersion: other.example.com/v1
kind: Widget
metadata: {name: widget, namespace: default}
spec: {size: 3}
topLevel: yes
---
apiVersion: example.com/v1
kind: Stack
metadata: {name: second, namespace: default}
spec:
  type: small
  self: {port: 1}
  mirror: {host: a, odd.key: 1}
  # Not in the schema.
  extra: {a: [1]}
