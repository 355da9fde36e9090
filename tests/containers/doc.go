// Package containers tests "rosbridge run", the isolation of robots, the Compose file and the
// Kubernetes manifests. Only the tests that PADDOCK_DOCKER=1 turns on need a Docker daemon.
package containers
