package doctor

import (
	"path"
	"regexp"
	"strings"
	"testing"

	"paddock/rosbridge/internal/ros"
)

func TestTheRuleInARemedyJoinsTheTopics(t *testing.T) {
	for _, test := range []struct {
		topic  string // as the bridge knows it
		rules  []string
		stacks string
	}{
		{"scan", nil, "/a/scan"},
		{"scan", []string{"__ns:=/a"}, "/scan"},
		{"imu/data", nil, "/imu"},
		{"/tf", []string{"__ns:=/a"}, "/a/tf"},
		{"/tf", []string{"__ns:=/a", "/tf:=tf"}, "/tf"}, // as the launch files do in a namespace
	} {
		resolve := func(name string, rules ...string) string {
			names, err := ros.NewNames("node", rules)
			if err != nil {
				t.Fatal(err)
			}
			return names.Resolve(name)
		}
		bridges, stacks := resolve(test.topic, test.rules...), test.stacks
		remedy := renaming(path.Dir(resolve("node", test.rules...)), bridges, stacks)
		switch advice := regexp.MustCompile(`(--)?remap (\S+:=\S+)`).FindStringSubmatch(remedy); {
		case advice == nil:
		case advice[1] == "--":
			bridges = resolve(test.topic, append(test.rules, advice[2])...)
		default:
			stacks = resolve(stacks, advice[2])
		}
		if strings.Contains(remedy, "--namespace /,") {
			t.Errorf("%q undoes the namespace", remedy)
		}
		if bridges != stacks {
			t.Errorf("after %q, the bridge has %s and the stack %s", remedy, bridges, stacks)
		}
	}
}

func TestANamespaceIsAdvisedOnlyWhereItJoinsACamerasTopics(t *testing.T) {
	for topics, want := range map[[3]string]string{
		{"/", "/camera/color/image_raw", "/a/camera/color/image_raw"}:  "--namespace /a,",
		{"/b", "/b/gps/fix", "/a/gps/fix"}:                             "--namespace /a,",
		{"/a", "/a/camera/color/image_raw", "/camera/color/image_raw"}: "start the stack in the namespace /a",
		{"/", "/camera/color/image_raw", "/camera/image_raw"}:          "remap it in the stack",
		{"/", "/camera/color/image_raw", "/image_raw"}:                 "remap it in the stack",
	} {
		if remedy := renaming(topics[0], topics[1], topics[2]); !strings.Contains(remedy, want) {
			t.Errorf("%v: got %q, want %q", topics, remedy, want)
		}
	}
}
