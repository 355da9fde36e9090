package fleet

import (
	"testing"
	"time"

	"paddock/internal/testenv"
)

func TestPaddockDeliversEveryScan(t *testing.T) {
	const robots = 3
	s, err := newScene(t.Context(), t.TempDir(), testenv.Binary(t, "simcore"), Options{Robots: robots})
	if err != nil {
		t.Fatal(err)
	}
	r, err := measurePaddock(t.Context(), s, 500*time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	if due := robots * scanNumber(r.simulated.Seconds()); r.scans != due || due < robots*leastPeriods {
		t.Errorf("%d scans came in %v, and %d were due", r.scans, r.simulated, due)
	}
}
