package containers

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// startAPIServer runs etcd and kube-apiserver on loopback, and returns their kubectl.
func startAPIServer(t *testing.T, folder string) (kubectl func(args ...string) *exec.Cmd) {
	etcd := testenv.Program(t, "etcd", "etcd from conda-forge")
	server := testenv.Program(t, "kube-apiserver", "kubernetes-server from conda-forge")
	client := testenv.Program(t, "kubectl", "kubernetes-client from conda-forge")
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	encoded, err := x509.MarshalECPrivateKey(key)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(folder, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded}), 0o600))
	token := rand.Text()
	check(t, os.WriteFile(filepath.Join(folder, "tokens.csv"), []byte(token+",admin,1,system:masters\n"), 0o600))

	for _, cmd := range []*exec.Cmd{
		exec.Command(etcd, "--data-dir=etcd"),
		exec.Command(server, strings.Fields(`--etcd-servers=http://127.0.0.1:2379 --bind-address=127.0.0.1
			--advertise-address=127.0.0.1 --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24
			--cert-dir=. --token-auth-file=tokens.csv --disable-admission-plugins=ServiceAccount --service-account-issuer=test
			--service-account-key-file=key.pem --service-account-signing-key-file=key.pem`)...),
	} {
		cmd.Dir = folder
		process := testenv.Start(t, cmd)
		t.Cleanup(func() { process.Stop(os.Kill) }) // an orderly stop takes long
	}
	kubectl = func(args ...string) *exec.Cmd {
		cmd := exec.Command(client, append([]string{
			"--kubeconfig=" + os.DevNull, "--cache-dir=cache", "--server=https://127.0.0.1:6443", "--certificate-authority=apiserver.crt",
			"--token=" + token, "--namespace=paddock", "--warnings-as-errors",
		}, args...)...)
		cmd.Dir = folder
		return cmd
	}
	eventuallySlow(t, "the API server", func() bool { return kubectl("get", "--raw=/readyz").Run() == nil })
	return kubectl
}

func TestAnAPIServerAcceptsTheManifestsAndTheirPods(t *testing.T) {
	t.Parallel()
	if !testenv.InNamespace(t) {
		return
	}
	folder := t.TempDir()
	kubectl := startAPIServer(t, folder)
	check(t, os.CopyFS(filepath.Join(folder, "manifests"), os.DirFS(filepath.Join(testenv.Root(), "containers", "kubernetes"))))
	check(t, os.WriteFile(filepath.Join(folder, "manifests", "token.env"), []byte("SIM_TOKEN=secret\n"), 0o600))
	output(t, kubectl("apply", "--validate=strict", "-k", "manifests"))
	output(t, kubectl("scale", "statefulset/robot", "--replicas=200"))

	// No controller runs here, so the test itself asks for a pod of each template.
	secret := output(t, kubectl("get", "secrets", "-o=jsonpath={.items[0].metadata.name}"))
	for _, owner := range []string{"deployment/core", "statefulset/robot"} {
		template := output(t, kubectl("get", owner, "-o=jsonpath={.spec.template}"))
		if !strings.Contains(template, secret) {
			t.Errorf("%s does not use the secret %s", owner, secret)
		}
		var pod map[string]any
		check(t, json.Unmarshal([]byte(template), &pod))
		pod["apiVersion"], pod["kind"], pod["metadata"].(map[string]any)["name"] = "v1", "Pod", filepath.Base(owner)
		manifest, err := json.Marshal(pod)
		check(t, err)
		create := kubectl("create", "-f", "-")
		create.Stdin = strings.NewReader(string(manifest))
		output(t, create)
	}
	selector := output(t, kubectl("get", "service/core", `-o=go-template={{range $key, $value := .spec.selector}}{{$key}}={{$value}},{{end}}`))
	if pods := output(t, kubectl("get", "pods", "-o=name", "-l", strings.TrimSuffix(selector, ","))); pods != "pod/core\n" {
		t.Errorf("the Service selects %q", pods)
	}
}
