package gazebo

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"paddock/internal/testenv"
)

// withoutCaches gives the test a home of its own.
func withoutCaches(t *testing.T) (home string) {
	testenv.Binary(t, "simcore") // Building it needs the real one.
	home = t.TempDir()
	for name, value := range map[string]string{"HOME": home, "XDG_CACHE_HOME": "", "GZ_FUEL_CACHE_PATH": "", "IGN_FUEL_CACHE_PATH": ""} {
		t.Setenv(name, value)
	}
	return home
}

func TestTheDepotNamesItsFuelModelAndTheRemedy(t *testing.T) {
	withoutCaches(t)
	output, err := simcore(t, "map", "info", testenv.Shared(t, "gazebo/nav2_minimal_tb4_sim/worlds/depot.sdf"))
	if err == nil || !strings.Contains(output, `Fuel model "Depot"`) || !strings.Contains(output, "simcore map fetch") {
		t.Errorf("got %s", output)
	}
}

func TestOnlyFetchDownloads(t *testing.T) {
	home := withoutCaches(t)
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		files := map[string]map[string]string{
			"/1.0/Us/models/Big Hall/tip/Big Hall.zip": {
				"model.config": `<model><name>Big Hall</name><sdf>hall.sdf</sdf></model>`, "meshes/pair.dae": read(t, "testdata/yard/media/pair.DAE"),
				"hall.sdf": `<sdf><model name="h"><include><uri>http://` + r.Host + `/1.0/Us/models/Crate</uri></include>
					<link name="l"><collision name="c"><geometry><mesh><uri>model://big_hall/meshes/pair.dae</uri></mesh></geometry></collision></link></model></sdf>`,
			},
			"/1.0/Us/models/Crate/tip/Crate.zip": {"model.sdf": `<sdf><model name="c"><link name="l"><collision name="c"><geometry><box/></geometry></collision></link></model></sdf>`},
			"/1.0/Us/models/Sly/tip/Sly.zip":     {"../../../escaped": "x"},
		}[r.URL.Path]
		if files == nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("X-Ign-Resource-Version", "4")
		archive := zip.NewWriter(w)
		defer archive.Close()
		for name, text := range files {
			if file, err := archive.Create(name); err == nil {
				fmt.Fprint(file, text)
			}
		}
	}))
	defer server.Close()
	worldOf := func(name string) string {
		return write(t, filepath.Join(t.TempDir(), "w.sdf"), `<sdf><world name="w"><include><uri>`+server.URL+`/1.0/Us/models/`+name+`</uri></include></world></sdf>`)
	}
	world := worldOf("Big Hall")
	if output, err := simcore(t, "map", "info", world); err == nil || requests.Load() > 0 {
		t.Fatalf("loading made %d requests: %s", requests.Load(), output)
	}
	for range 2 {
		if output, err := simcore(t, "map", "fetch", world); err != nil || requests.Load() != 2 {
			t.Fatalf("fetching made %d requests: %s", requests.Load(), output)
		}
	}
	if output, err := simcore(t, "map", "info", world); err != nil || !strings.Contains(output, "triangles  36") {
		t.Errorf("from the cache: %s", output)
	}
	if output, err := simcore(t, "map", "fetch", worldOf("Absent")); err == nil || !strings.Contains(output, "404") {
		t.Errorf("a model that the server lacks: %s", output)
	}
	_, err := simcore(t, "map", "fetch", worldOf("Sly"))
	must(t, filepath.WalkDir(home, func(path string, entry os.DirEntry, walkErr error) error {
		if err == nil || strings.HasPrefix(entry.Name(), ".download") || entry.Name() == "escaped" && !strings.Contains(path, "sly") {
			t.Errorf("an archive that climbs out gives %v, and leaves %s", err, path)
		}
		return walkErr
	}))
}
