package scenario

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// homes says where in a file each struct's keys stand, as a pattern for [filepath.Match].
var homes = map[string]string{
	"worldfile.document": "world", "worldfile.mapKeys": "world/map", "worldfile.zoneKeys": "world/zones/*",
	"worldfile.poseKeys": "world/places/*", "worldfile.doorKeys": "world/doors/*", "worldfile.actorKeys": "world/people/*",
	"worldfile.modelKeys": "world/models/*", "worldfile.bodyKeys": "world/models/*/body",
	"worldfile.pointKeys": "world/models/*/body/polygon/*", "worldfile.lidarKeys": "world/models/*/lidars/*",

	"worldfile.lanesKeys": "world/lanes", "worldfile.nodeKeys": "world/lanes/nodes/*", "worldfile.edgeKeys": "world/lanes/edges/*",
	"scenario.TrafficExpectations": "scenario/expect",

	"worldfile.levelKeys": "world/levels/*", "worldfile.liftKeys": "world/lifts/*", "worldfile.loadKeys": "world/shelves/*",

	"worldfile.panelKeys": "world/tags/*", "worldfile.tagKeys": "world/tags/*", "worldfile.reflectorKeys": "world/reflectors/*",
	"worldfile.markerKeys": "world/markers/*", "worldfile.glassKeys": "world/glass/*", "worldfile.dockKeys": "world/docks/*", "geom.Datum": "world/datum",

	"sensor.Camera": "world/models/*/sensors/*", "sensor.RigKeys": "world/models/*/sensors/*", "sensor.Battery": "world/models/*/sensors/*",
	"sensor.bumper": "world/models/*/sensors/*", "sensor.dockDetector": "world/models/*/sensors/*",

	"worldfile.descriptionKeys": "world/models/*", "model.Topics": "world/models/*/topics",

	"model.Drive": "world/models/*/drive", "model.Lidar": "world/models/*/lidars/*", "model.Mount": "world/models/*/lidars/*/mount",
	"model.Sensor": "world/models/*/sensors/*", "sensor.rangeSpec": "world/models/*/sensors/*",
	"model.IMU": "world/models/*/imu", "model.Odometry": "world/models/*/odometry",

	"scenario.document": "scenario", "scenario.robotKeys": "scenario/robots/*", "scenario.placeKeys": "scenario/robots/*/goals/*",
	"scenario.goalKeys":     "scenario/robots/*/goals/*",
	"scenario.Expectations": "scenario/expect", "scenario.eventKeys": "scenario/events/*",
}

// pathsOf lists where all of a document's values stand.
func pathsOf(value any, path string) []string {
	paths := []string{path}
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			paths = append(paths, pathsOf(child, filepath.Join(path, key))...)
		}
	case []any:
		for _, child := range value {
			paths = append(paths, pathsOf(child, filepath.Join(path, "item"))...)
		}
	}
	return paths
}

// eachKey visits the YAML keys that a package's source declares.
func eachKey(t *testing.T, name string, visit func(structName, key string)) {
	sources, err := filepath.Glob(filepath.Join("../..", name, "*.go"))
	must(t, err)
	for _, source := range slices.DeleteFunc(sources, func(s string) bool { return strings.HasSuffix(s, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.SkipObjectResolution)
		must(t, err)
		var structName string
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				structName = filepath.Base(name) + "." + node.Name.Name
			case *ast.FuncDecl:
				structName = "a struct in " + node.Name.Name
			case *ast.Field:
				if node.Tag == nil {
					continue
				}
				if key, _, _ := strings.Cut(reflect.StructTag(strings.Trim(node.Tag.Value, "`")).Get("yaml"), ","); key != "" && key != "-" {
					visit(structName, key)
				}
			}
		}
	}
}

func TestTheFixturesHaveEveryKeyOfBothFormats(t *testing.T) {
	var paths []string
	for kind, pattern := range map[string]string{"world": "../../format/worldfile/testdata/*.yaml", "scenario": "testdata/*.yaml"} {
		files, err := filepath.Glob(pattern)
		must(t, err)
		for _, file := range files {
			text, err := os.ReadFile(file)
			must(t, err)
			var document any
			must(t, yaml.Unmarshal(text, &document))
			paths = append(paths, pathsOf(document, kind)...)
		}
	}
	found := map[string]bool{}
	for _, name := range []string{"format/worldfile", "sim/geom", "sim/model", "sim/sensor", "run/scenario"} {
		eachKey(t, name, func(structName, key string) {
			found[structName] = true
			if !slices.ContainsFunc(paths, func(path string) bool {
				matches, _ := filepath.Match(filepath.Join(homes[structName], key), path) // no pattern here is malformed
				return matches
			}) {
				t.Errorf("no fixture has the key %q of %s at %q: add one that does", key, structName, homes[structName])
			}
		})
	}
	if len(found) != len(homes) {
		t.Errorf("the source has keys in %v, which is not what homes lists", found)
	}
}
