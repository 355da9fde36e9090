package rmwzenoh

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/titanous/json5"
	"go.yaml.in/yaml/v3"

	"paddock/internal/textfile"
	"paddock/rosbridge/internal/rmw"
)

const (
	// OverrideVariable holds settings as path=value, with semicolons between. Later ones win.
	OverrideVariable = "ZENOH_CONFIG_OVERRIDE"
	fileVariable     = "ZENOH_SESSION_CONFIG_URI"

	stockRouter      = "localhost:7447"
	maxSettingsBytes = 1 << 20
)

// Config describes a node.
type Config struct {
	Name   string // in full, such as "/a/paddock_bridge"
	Domain int
	// Routers are "host:port", and RoutersChosen says that the user has asked for these.
	Routers       []string
	RoutersChosen bool
	// Humble has no type hashes in its keys.
	Humble bool

	// CommandTopic, if set, is the full name of the topic that drives the node's robot. If another
	// robot uses the same topic, NewNode fails with a ros.TopicConflictError. If the conflict appears later, the
	// newer of the two nodes passes such an error to OnTopicConflict.
	CommandTopic    string
	OnTopicConflict func(error)

	Logger *slog.Logger // nil means slog.Default()
}

// ConfigFromEnv reads the domain, and where the router is, as a node on rmw_zenoh does. Getenv is such as os.Getenv.
func ConfigFromEnv(getenv func(string) string) (config Config, err error) {
	config.Humble = getenv("ROS_DISTRO") == "humble"
	if config.Domain, err = rmw.Domain(getenv); err != nil {
		return config, err
	}
	var s settings
	if path := getenv(fileVariable); path != "" {
		if s, err = readSettings(path); err != nil {
			return config, fmt.Errorf("%s: %w", fileVariable, err)
		}
	}
	overridden, err := s.override(getenv(OverrideVariable))
	if err != nil {
		return config, fmt.Errorf("%s: %w", OverrideVariable, err)
	}
	if config.Routers, err = s.routers(); err != nil {
		return config, fmt.Errorf("%s or %s: %w", fileVariable, OverrideVariable, err)
	}
	// Most files are copies of the stock one, and have its router without meaning to.
	config.RoutersChosen = len(config.Routers) > 0 && (overridden || !slices.Equal(config.Routers, []string{stockRouter}))
	if len(config.Routers) == 0 {
		config.Routers = []string{stockRouter}
	}
	return config, nil
}

// settings are the few of Zenoh's that concern a client.
type settings struct {
	Mode      string `json:"mode"`
	Namespace string `json:"namespace"`
	Connect   struct {
		// Endpoints is a list, or a list for each mode.
		Endpoints any `json:"endpoints"`
	} `json:"connect"`
}

func readSettings(path string) (s settings, err error) {
	decode := map[string]func([]byte, any) error{".json5": json5.Unmarshal, ".json": json5.Unmarshal, ".yaml": yaml.Unmarshal, ".yml": yaml.Unmarshal}[filepath.Ext(path)]
	if decode == nil {
		return s, fmt.Errorf("%q is not a .json5, .json or .yaml file", path)
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxSettingsBytes) {
		return s, fmt.Errorf("%q is not a plain file of up to %d MiB", path, maxSettingsBytes>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return s, err
	}
	defer file.Close()
	text, err := io.ReadAll(textfile.NewReader(file))
	if err == nil {
		err = decode(text, &s)
	}
	if err != nil {
		return s, fmt.Errorf("reading %q: %w", path, err)
	}
	return s, nil
}

// override applies a list of changes, and reports whether they name the endpoints. A stack skips a value
// that it cannot read, and then looks for another router than was meant, so that is an error here.
func (s *settings) override(list string) (namesEndpoints bool, err error) {
	targets := map[string]any{"mode": &s.Mode, "namespace": &s.Namespace, "connect": &s.Connect, "connect/endpoints": &s.Connect.Endpoints}
	for pair := range strings.SplitSeq(list, ";") {
		path, value, _ := strings.Cut(pair, "=")
		path = strings.TrimPrefix(path, "/")
		if targets[path] == nil {
			continue
		}
		if strings.HasPrefix(path, "connect") {
			namesEndpoints, s.Connect.Endpoints = true, nil
		}
		if err := json5.Unmarshal([]byte(value), targets[path]); err != nil {
			return false, fmt.Errorf(`%s is not JSON5 (%w): keep the quotes, as in 'connect/endpoints=["tcp/HOST:7447"]'`, path, err)
		}
	}
	return namesEndpoints, nil
}

// routers returns the addresses of the TCP endpoints. It fails if there are only others.
func (s *settings) routers() (addresses []string, err error) {
	if s.Namespace != "" {
		return nil, fmt.Errorf("the bridge does not support Zenoh's namespace, which is %q: use a ROS namespace or domain", s.Namespace)
	}
	endpoints := s.Connect.Endpoints
	if byMode, is := endpoints.(map[string]any); is {
		endpoints = byMode[cmp.Or(s.Mode, "peer")]
	}
	list, isList := endpoints.([]any)
	for _, endpoint := range list {
		text, _ := endpoint.(string)
		address, isTCP := strings.CutPrefix(text[:strings.IndexAny(text+"#", "?#")], "tcp/") // options follow those signs
		_, port, _ := net.SplitHostPort(address)
		if _, err := strconv.ParseUint(port, 10, 16); isTCP && err == nil {
			addresses = append(addresses, address)
		}
	}
	if len(addresses) == 0 && (len(list) > 0 || !isList && endpoints != nil) {
		return nil, fmt.Errorf(`connect/endpoints has no router that the bridge can reach: it needs a list such as ["tcp/HOST:7447"]`)
	}
	return addresses, nil
}
