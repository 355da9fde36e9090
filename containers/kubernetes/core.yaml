apiVersion: v1
kind: Service
metadata:
  name: core
spec:
  selector: {app.kubernetes.io/component: core}
  ports:
    - {name: http, port: 9001, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: core
spec:
  # Two cores would be two worlds, each with part of the fleet.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/component: core}
  template:
    metadata:
      labels: {app.kubernetes.io/component: core}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: core
          image: paddock-core
          imagePullPolicy: IfNotPresent
          args: [--listen=0.0.0.0, --speed=auto, --patrol]
          env:
            - name: SIM_TOKEN
              valueFrom:
                secretKeyRef: {name: token, key: SIM_TOKEN}
          ports:
            - {name: http, containerPort: 9001}
          # No limit on CPU: a throttled core slows time for every robot.
          resources:
            requests: {cpu: "1", memory: 256Mi}
            limits: {memory: 2Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            exec:
              command: [/simcore, health]
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
