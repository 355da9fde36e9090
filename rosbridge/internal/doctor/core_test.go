package doctor

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"paddock/internal/coreapi"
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
			e.checkPace(t.Context(), coreapi.Client{URL: core.URL}, coreapi.Status{Time: 10, Speed: 1.0, RealTimeFactor: 0.5})
			if len(e.Report) != notes {
				t.Errorf("got %+v, want %d notes", e.Report, notes)
			}
		})
	}
}
