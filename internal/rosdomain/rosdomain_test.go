package rosdomain_test

import (
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"paddock/internal/rosdomain"
	"paddock/internal/testenv"
)

func claim(t *testing.T, preferred, want int) *rosdomain.Domain {
	t.Helper()
	domain, err := rosdomain.Claim(preferred)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(domain.Release)
	if domain.ID != want {
		t.Errorf("preferring %d gave domain %d, want %d", preferred, domain.ID, want)
	}
	return domain
}

func TestClaimSkipsHeldAndUsedDomains(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	first := claim(t, 1, 1)
	claim(t, 102, 2)
	claim(t, 101, 101)
	claim(t, 101, 3)
	first.Release()
	claim(t, 0, 1)

	// Domain 20 has only its multicast port open, and 21 only its eighth participant's.
	for _, address := range []string{"239.255.0.1:12400", "127.0.0.1:12674"} {
		conn, err := net.ListenPacket("udp4", address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
	}
	claim(t, 20, 22)
}

func TestClaimsAtOnceGetEachDomainOnce(t *testing.T) {
	if !testenv.InNamespace(t) {
		return
	}
	ids := make([]int, rosdomain.Last)
	var claims sync.WaitGroup
	for i := range ids {
		claims.Go(func() {
			if domain, err := rosdomain.Claim(7); err == nil {
				ids[i] = domain.ID
				t.Cleanup(domain.Release)
			}
		})
	}
	claims.Wait()
	slices.Sort(ids)
	for i, id := range ids {
		if id != i+1 {
			t.Fatalf("got the domains %v", ids)
		}
	}
	if _, err := rosdomain.Claim(7); err == nil || !strings.Contains(err.Error(), "none of the ROS domains 1 to 101 is free") {
		t.Errorf("with all held, got %v", err)
	}
}

func TestEnvironment(t *testing.T) {
	for open, want := range map[string]string{"": "ROS_DOMAIN_ID=9 ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST", "true": "ROS_DOMAIN_ID=9"} {
		variables := map[string]string{"ROS_DISTRO": "jazzy", "ROS_DOMAIN_ID": "011", "BRIDGE_OPEN_DISCOVERY": open}
		getenv := func(name string) string { return variables[name] }
		domain := rosdomain.Domain{ID: rosdomain.Preferred(getenv)}
		if got := strings.Join(domain.Environment(getenv), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
