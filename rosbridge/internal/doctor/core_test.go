package doctor

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"paddock/internal/coreapi"
	"paddock/internal/testenv"
	simproto "paddock/proto"
	"paddock/proto/client"
)

func TestALowFactorIsOverloadOnlyIfItLasts(t *testing.T) {
	for later, notes := range map[float64]int{1000: 0, 10.1: 1} {
		t.Run(fmt.Sprint(later), func(t *testing.T) {
			t.Parallel()
			core := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprintf(w, `{"run_id": "a", "time": %v}`, later)
			}))
			defer core.Close()
			var e examination
			e.checkTime(t.Context(), coreapi.Client{URL: core.URL}, coreapi.Status{Time: 10, Speed: 1.0, RealTimeFactor: 0.5})
			if len(e.Report) != notes {
				t.Errorf("got %+v, want %d notes", e.Report, notes)
			}
		})
	}
}

func TestASlowedWorldIsExplained(t *testing.T) {
	var e examination
	e.checkTime(t.Context(), coreapi.Client{}, coreapi.Status{Speed: "auto", RealTimeFactor: 0.03, Slowed: &coreapi.Slowed{Speed: 0.03, Robot: "ada"}})
	if len(e.Report) != 1 || !strings.Contains(e.Report[0].Text, "0.03 times real time, since the stack of ada") {
		t.Errorf("got %+v", e.Report)
	}
}

func TestLockstepWithNoControllerIsExplained(t *testing.T) {
	t.Parallel()
	api := coreapi.Client{URL: "http://" + testenv.StartCore(t, "--lockstep", "--demo", "1").Address}
	explained := func() bool {
		status, err := api.Status(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var e examination
		e.checkTime(t.Context(), api, status)
		return len(e.Report) == 1 && strings.Contains(e.Report[0].Text, "time starts when the first robot joins")
	}
	if explained() {
		t.Error("time is said to stand still while a built-in robot drives")
	}
	conn, err := client.Dial(t.Context(), api.URL, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := conn.Join(t.Context(), &simproto.Join{Name: "a", IdleAfter: 1}); err != nil {
		t.Fatal(err)
	}
	if explained() {
		t.Error("an idle controller is taken for none")
	}
	conn.Close()
	testenv.Eventually(t, "the doctor to explain the parked robot", explained)
}
