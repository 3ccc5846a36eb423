# The shop's front end.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  namespace: shop
data:
  debug: "no" # Never in production.
  start.sh: | # Run by the container.
    #!/bin/sh
    # This line is data.
    exec nginx -g "daemon off;" ${FLAGS}
  # After a block.
  colour: "a #fff"
---
apiVersion: v1
kind: Secret
metadata: {name: web, namespace: shop}
stringData:
  password: hunter2
---
# Two replicas survive a node's loss.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: &labels
    app: web
spec:
  replicas: 2
  selector:
    matchLabels: *labels
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
  template:
    metadata:
      labels: *labels
    spec:
      hostNetwork: false
      nodeSelector: {}
      automountServiceAccountToken: no
      containers:
        # The only container.
        - name: nginx
          image: nginx:1.29 # Pinned.
          args:
            - --port=8080
            # Quiet, please.
            - --quiet
          ports:
            - {name: http, containerPort: 8080}
          env: [{name: FLAGS, value: ""}]
          envFrom: []
          volumeMounts: [{name: scripts, mountPath: /scripts, readOnly: false}]
          resources:
            limits: {cpu: 0.5, memory: 1.5Gi}
            requests: {cpu: 100m, memory: 64Mi}
      volumes:
        - name: scripts
          configMap: {name: web, defaultMode: 0755}
        - name: scratch
          emptyDir: {}
# The end of the deployment.
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
spec:
  selector:
    app: web
  ports:
    - port: 80
      targetPort: http
