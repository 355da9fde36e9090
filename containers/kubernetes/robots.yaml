# A pod keeps its name when it is replaced, and so gets its own robot back.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: robot
spec:
  replicas: 10
  serviceName: robot # no such Service is needed, since nothing calls a robot
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/component: robot}
  template:
    metadata:
      labels: {app.kubernetes.io/component: robot}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: robot
          image: paddock-robot
          imagePullPolicy: IfNotPresent
          env:
            - {name: STACK, value: wander}
            - {name: BRIDGE_STACK_CLOCK, value: sim}
            - {name: SIM_HOST, value: core}
            - name: SIM_TOKEN
              valueFrom:
                secretKeyRef: {name: token, key: SIM_TOKEN}
            - name: ROBOT_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          # For wander. docs/containers.md gives what the other stacks need.
          resources:
            requests: {cpu: 30m, memory: 32Mi}
            limits: {cpu: 500m, memory: 512Mi}
          # No liveness probe: a robot that has lost the core waits for it, and keeps its state.
          readinessProbe:
            exec:
              command: [rosbridge, health]
            periodSeconds: 15
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
# Where the cluster enforces policies, nothing can call a robot.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: robot
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: robot}
  policyTypes: [Ingress]
