package worldfile

import (
	"fmt"
	"strings"
	"testing"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/sdf"
	"paddock/simcore/internal/format/sdfworld"
	"paddock/simcore/internal/sim/site"
)

func TestTheVersion1GazeboWorldAlwaysMeansTheSame(t *testing.T) {
	f, err := Load("testdata/gazebo-v1.yaml", resource.Options{XacroArgs: []string{"a:=b"}})
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := sdfworld.Load(f.Map, f.MapOptions, sdf.Disk{Resolver: resource.New(f.MapResources())})
	if err != nil {
		t.Fatal(err)
	}
	loaded.People = append(loaded.People, loaded.People[0])
	loaded.People[1].Name = "twin"
	if err := f.Adopt(loaded); err != nil {
		t.Fatal(err)
	}
	w, err := f.NewWorld(site.New(loaded.Map), 1)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	tuned, err := w.Model("tuned")
	if err != nil {
		t.Fatal(err)
	}
	setup, lidar := w.Setup(), tuned.Lidars[0]
	for want, got := range map[string][]any{
		"true parked omni [headless:=true a:=b]":         {setup.ExactMounts, setup.Models[0].Name, setup.Models[0].Drive.Kind, f.MapResources().XacroArgs},
		"parked {1 2} 0.5 1 walker [{3 0} {5 0}] 0.5":    {setup.Spawns[0].Name, fmt.Sprintf("%.3g %.3g", setup.Spawns[0].Pose.Position(), setup.Spawns[0].Pose.Theta), len(setup.Things), setup.Things[0].Name, setup.Things[0].Route, setup.Things[0].Speed},
		"{0.2 [] 0.3} 0.7 0 3":                           {tuned.Body, tuned.Drive.MaxSpeed, tuned.Drive.ReverseSpeed(), tuned.Drive.Deceleration()},
		"scan laser 100 8 0.35 false 0.5":                {lidar.Name, lidar.Frame, lidar.Beams, lidar.Rate, lidar.Mount.Z, lidar.BothEdges, lidar.Noise},
		"{go wheels/odom gyro joints truth in out} mast": {tuned.Description.Topics, tuned.Description.Joints[0].Name},
	} {
		if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
			t.Errorf("got %s, want %s", text, want)
		}
	}
	if len(f.LeftOut) != 1 || !strings.Contains(f.LeftOut[0], `"twin" is left out`) {
		t.Errorf("of an actor that starts within another, it says %q", f.LeftOut)
	}
}

func TestKeysThatNeedADescriptionSaySo(t *testing.T) {
	for entry, want := range map[string]string{
		"{urdf: a.urdf}": "name that with the key file", "{topics: {odom: o}}": "only a model from a file",
		"{base: omni, file: a.urdf}": "either a base or a file", "{file: a.urdf}": "a.urdf: file does not exist",
	} {
		if _, err := load(t, "version: 1\nmodels:\n  m: "+entry); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), ":3") {
			t.Errorf("%s: got %v, want %q", entry, err, want)
		}
	}
}
