package ros1

import (
	"strings"
	"testing"

	"paddock/rosbridge/internal/ros"
)

// configure takes variables, as NAME=value, among the arguments.
func configure(line string) (Config, ros.Args, error) {
	words, args, _ := ros.SplitArgs(strings.Fields(line))
	variables := map[string]string{}
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		variables[name] = value
	}
	return Configure(func(name string) string { return variables[name] }, args)
}

func TestWhereTheNodeListens(t *testing.T) {
	const remote = "ROS_MASTER_URI=http://192.0.2.1:11311 "
	for line, want := range map[string]string{
		"":                                    "127.0.0.1 127.0.0.1:0",
		"ROS_IP=192.0.2.7":                    "192.0.2.7 :0",
		"ROS_IP=::1":                          "::1 [::1]:0",
		remote + "ROS_HOSTNAME=localhost":     "localhost 127.0.0.1:0",
		remote + "ROS_IP=127.0.0.2":           "127.0.0.2 127.0.0.2:0",
		remote + "ROS_IP=192.0.2.7":           "192.0.2.7 :0",
		remote + "ROS_IP=::1 ROS_HOSTNAME=a":  "a :0",
		remote + "ROS_HOSTNAME=a __ip:=::1":   "::1 [::1]:0",
		remote + "__master:=http://[::1]:123": "127.0.0.1 127.0.0.1:0",
	} {
		config, _, err := configure(line)
		if got := config.Host + " " + config.listenAddress(); err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", line, got, err, want)
		}
	}
}

func TestNamesAndParameters(t *testing.T) {
	for line, want := range map[string]string{
		"ROS_NAMESPACE=a/b/":                 "/a/b/scan",
		"ROS_NAMESPACE=/":                    "/scan",
		"ROS_NAMESPACE=a __ns:=b":            "/b/scan",
		"ROS_NAMESPACE=a scan:=~laser":       "/a/node/laser",
		"__log:=/a-b/c.log _rate:=2.5 a:=/b": "/scan",
	} {
		_, rest, err := configure(line)
		check(t, err)
		names, err := ros.NewNames("node", rest.Remaps)
		if got := names.Resolve("scan"); err != nil || got != want {
			t.Errorf("%s: got %s and %v, want %s", line, got, err, want)
		}
	}
	if _, rest, _ := configure("_use_sim_time:=false"); rest.Parameters["use_sim_time"] != "false" {
		t.Errorf("the parameters are %v", rest.Parameters)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for _, line := range []string{"ROS_MASTER_URI=11311", "ROS_MASTER_URI=http://", "ROS_MASTER_URI=http://a:b", "ROS_IP=0.0.0.0", "ROS_IP=http://a", "ROS_NAMESPACE=1a", "__master:=a"} {
		name := line[:strings.IndexAny(line, ":=")]
		if _, _, err := configure(line); err == nil || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
