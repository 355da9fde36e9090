package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

// namespaceVariable holds the name of the test that a process was started to run.
const namespaceVariable = "PADDOCK_TEST_NAMESPACE"

// InNamespace runs the calling test or subtest again, alone, in a process with a private
// network that has only loopback, and a private /dev/shm. It returns true in that process.
// In the first process it passes on the result and returns false:
//
//	if !testenv.InNamespace(t) {
//		return
//	}
//
// Every socket and command of the test is then inside, so fixed ports and multicast are
// safe, also in parallel tests. Code before the call runs in both processes.
func InNamespace(t *testing.T) bool {
	t.Helper()
	if insideNamespace(t) {
		if err := SetUpNamespace(); err != nil {
			Missing(t, "needs a network namespace: %v", err)
		}
		return true
	}
	// Inside, the go command could not download the modules that these need.
	Binary(t, "simcore")
	Binary(t, "rosbridge")
	parts := strings.Split(t.Name(), "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	args := []string{"-test.v", "-test.run=" + strings.Join(parts, "/")}
	if deadline, ok := t.Deadline(); ok {
		// End first, so that the stacks of a stuck test are shown.
		args = append(args, "-test.timeout="+(time.Until(deadline)*9/10).String())
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), namespaceVariable+"="+t.Name(), builtSetting())
	var output strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
	if err := StartInNamespace(cmd); err != nil {
		Missing(t, "needs a network namespace (Linux, as root or with user namespaces allowed): %v", err)
	}
	err = cmd.Wait()
	switch {
	case !cmd.ProcessState.Success():
		t.Fatalf("in its namespace: %v\n%s", err, &output)
	case strings.Contains(output.String(), "--- SKIP: "+t.Name()+" "):
		t.Skipf("in its namespace:\n%s", &output)
	case !strings.Contains(output.String(), "--- PASS: "+t.Name()+" "):
		t.Fatalf("the test did not run in its namespace:\n%s", &output)
	}
	t.Logf("in its namespace:\n%s", &output)
	return false
}

func insideNamespace(t testing.TB) bool {
	name := os.Getenv(namespaceVariable)
	return name != "" && strings.HasPrefix(t.Name()+"/", name+"/")
}

// DropUDP loses the given percentage of UDP datagrams, at random, until the test ends.
// It works only after InNamespace has returned true.
func DropUDP(t testing.TB, percent int) {
	t.Helper()
	if !insideNamespace(t) {
		t.Fatal("DropUDP would change the machine's own network: call InNamespace first")
	}
	nft := Program(t, "nft", "nftables")
	// On input, because a drop on output is reported to the sender.
	rules := fmt.Sprintf(`table ip loss {
		chain input {
			type filter hook input priority 0
			meta l4proto udp numgen random mod 1000 < %d drop
		}
	}`, min(percent*10, 999))
	cmd := exec.Command(nft, "-f", "-")
	cmd.Stdin = strings.NewReader(rules + "\n")
	if output, err := cmd.CombinedOutput(); err != nil {
		Missing(t, "needs a kernel with nftables: %v\n%s", err, output)
	}
	t.Cleanup(func() { _ = exec.Command(nft, "delete", "table", "ip", "loss").Run() })
}
