package resource

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"paddock/internal/xmlfile"
)

// tree writes files into a new folder, and keeps the machine's own paths and caches out of the test.
func tree(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for _, name := range append([]string{"AMENT_PREFIX_PATH", "GZ_FUEL_CACHE_PATH", "IGN_FUEL_CACHE_PATH", "XDG_CACHE_HOME"}, pathVariables...) {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", filepath.Join(folder, "home"))
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestURIsResolveAsInGazeboAndROS(t *testing.T) {
	const fuel = "home/.gz/fuel/fuel.gazebosim.org/openrobotics/models/"
	want := map[string]string{
		"model://chair/m.dae":          "src/clone/models/chair/m.dae",
		"model://given/m.dae":          "given/given/m.dae",
		"model://classic/m.dae":        "env/classic/m.dae",
		"package://site/meshes/a.stl":  "src/clone/meshes/a.stl",
		"package://sibling/b.stl":      "src/other/b.stl",
		"package://built/c.stl":        "install/share/built/c.stl",
		"file://models/chair/m.dae":    "src/clone/models/chair/m.dae",
		"file://$(find sibling)/b.stl": "src/other/b.stl",
		`..\meshes\a.stl`:              "src/clone/meshes/a.stl",
		"two%20words.stl":              "src/clone/worlds/two words.stl",

		"https://fuel.gazebosim.org/1.0/OpenRobotics/models/Coke Can/tip/files/m.obj":        fuel + "coke can/12/m.obj",
		"https://fuel.ignitionrobotics.org/1.0/openrobotics/models/Coke%20Can/3/files/m.obj": fuel + "coke can/3/m.obj",
	}
	files := map[string]string{
		"src/clone/package.xml": "<package><name>site</name></package>", "src/other/package.xml": "<package><name>sibling</name></package>",
		"src/clone/worlds/w.sdf": "<sdf/>",
	}
	for _, path := range want {
		files[path] = "x"
	}
	folder := tree(t, files)
	t.Setenv("GAZEBO_MODEL_PATH", filepath.Join(folder, "env"))
	t.Setenv("AMENT_PREFIX_PATH", filepath.Join(folder, "install"))
	r, world := New(Options{Paths: []string{filepath.Join(folder, "given")}}), filepath.Join(folder, "src/clone/worlds/w.sdf")
	if _, err := r.ReadXML(world); err != nil {
		t.Fatal(err)
	}
	for uri, path := range want {
		if got, err := r.Find(uri, world); got != filepath.Join(folder, path) {
			t.Errorf("%s: got %q, %v", uri, got, err)
		}
	}
	var missing Missing
	for _, uri := range []string{"model://absent", "model://absent", "https://fuel.gazebosim.org/1.0/A/models/Depot", "https://fuel.gazebosim.org/1.0/../models/.."} {
		_, err := r.Find(uri, world)
		if err := missing.Note(err); err != nil {
			t.Fatal(err)
		}
	}
	for _, text := range []string{"3 of the files", filepath.Join(folder, "given", "absent"), `Fuel model "Depot"`, "simcore map fetch"} {
		if !strings.Contains(missing.Error(), strings.ReplaceAll(text, `\`, `\\`)) {
			t.Errorf("the error lacks %q: %v", text, missing)
		}
	}
	if missing[2].Fuel != nil {
		t.Error("a URL that would climb out of the cache counts as a model")
	}
}

func TestXacroIsNeededOnlyIfItMatters(t *testing.T) {
	for text, want := range map[string]bool{
		`<robot xmlns:xacro="x"><link name="$(find a)"/></robot>`:                                        false,
		`<sdf><xacro:arg name="a"/><world><xacro:if value="$(arg a)"><plugin/></xacro:if></world></sdf>`: false,
		`<sdf><xacro:arg name="a"/><world><xacro:if value="$(arg a)"><model/></xacro:if></world></sdf>`:  true,
		`<sdf><model><xacro:if value="1"><plugin/></xacro:if></model></sdf>`:                             true,
		`<sdf><xacro:arg name="a"/><model><topic>$(arg a)</topic></model></sdf>`:                         true,
		`<robot><xacro:include filename="a"/></robot>`:                                                   true,
	} {
		if root, err := xmlfile.Parse("", []byte(text)); err != nil || NeedsXacro(root) != want {
			t.Errorf("%s: want %v (%v)", text, want, err)
		}
	}
}

func TestXacroGetsItsArgumentsOrIsAskedFor(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	folder := tree(t, map[string]string{
		"p/package.xml": "<package><name>p</name></package>", "p/my robot.urdf.xacro": "<robot/>",
		"bin/xacro": "#!/bin/sh\n" + `[ "$2" != fail:=1 ] || { echo no such macro >&2; exit 2; }; echo "<robot a='$2' b='$3' at='$AMENT_PREFIX_PATH/share/p/m.stl'/>"`,
	})
	file := filepath.Join(folder, "p/my robot.urdf.xacro")
	t.Setenv("PATH", folder)
	if _, err := New(Options{}).ReadXML(file); err == nil || !strings.Contains(err.Error(), "`xacro my robot.urdf.xacro > my robot.urdf`") {
		t.Errorf("with no xacro: %v", err)
	}
	t.Setenv("PATH", filepath.Join(folder, "bin"))
	var args XacroArgs
	if err := args.Set("pose:=1 2 3; $(x)  b:=a,b"); err != nil || args.Set("--inorder:=1") == nil {
		t.Fatal(err)
	}
	root, err := New(Options{XacroArgs: args}).ReadXML(file)
	if got := []string{root.Attr("a"), root.Attr("b"), root.Attr("at")}; !slices.Equal(got, []string{"pose:=1 2 3; $(x)", "b:=a,b", filepath.Join(folder, "p/m.stl")}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := New(Options{XacroArgs: []string{"fail:=1"}}).ReadXML(file); err == nil || !strings.Contains(err.Error(), "no such macro") {
		t.Errorf("when xacro fails: %v", err)
	}
}
