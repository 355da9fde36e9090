package worldfile

import (
	"strings"
	"testing"

	"paddock/simcore/internal/sim/site"
)

func TestAFleetIsACountOrACountForEachModel(t *testing.T) {
	_, siteMap := loadFixture(t)
	prepared := site.New(siteMap)
	for text, want := range map[string]string{
		"2": "fleet_1 default fleet_2 default ", "{car: 1, omni: 0, default: 1}": "fleet_1 car fleet_2 default ", "": "",
		"-1": ":2: fleet: -1 is out of range", "1.5": ":2: fleet", "[3]": "this is a list", "{lorry: 1}": `fleet.lorry: there is no robot model "lorry"`,
		"{car: 30000, omni: 30000}": "fleet.omni: 30000 is out of range",
	} {
		var got strings.Builder
		f, err := load(t, "version: 1\nfleet: "+text)
		if err == nil {
			w, opening := f.NewWorld(prepared, 1)
			if opening != nil {
				t.Fatal(opening)
			}
			err = f.Fleet.AddTo(t.Context(), w)
			for _, r := range w.Robots() {
				got.WriteString(r.Name + " " + r.ModelName + " ")
			}
			w.Close()
		}
		if err == nil && got.String() != want || err != nil && (want == "" || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gives %q and %v, want %q", text, got.String(), err, want)
		}
	}
}
