package rmwzenoh

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSettingsSayWhereTheRouterIs(t *testing.T) {
	const stock = "// A copy of the stock file.\r\n{ mode: 'peer', connect: { timeout_ms: {peer: -1}, endpoints: [\r\n\"tcp/localhost:7447\", /* more */ ], }, }"
	for _, test := range []struct{ name, file, override, want string }{
		{want: "[localhost:7447] false"},
		{name: "a.json5", file: stock, want: "[localhost:7447] false"},
		{name: "a.json5", file: "{}", override: "scouting/multicast/enabled=true;", want: "[localhost:7447] false"},
		{name: "a.json5", file: stock, override: `connect/endpoints=["tcp/localhost:7447"]`, want: "[localhost:7447] true"},
		{name: "a.json5", file: "\ufeff{connect: {endpoints: ['tcp/a:1']}}", want: "[a:1] true"},
		{name: "a.json", file: `{"connect": {"endpoints": ["udp/a:1", "tcp/[::1]:2#iface=lo", "tcp/b:3?prio=1-7"]}}`, want: "[[::1]:2 b:3] true"},
		{name: "a.yaml", file: "mode: client\nconnect: {endpoints: {peer: [tcp/a:1], client: [tcp/b:2]}}", want: "[b:2] true"},
		{override: `connect/endpoints=['tcp/a:1'];mode="client";connect={endpoints: {client: ["tcp/b:2"]}}`, want: "[b:2] true"},
		{override: `connect/endpoints=[tcp/a:1]`, want: "keep the quotes"},
		{override: `connect/endpoints="tcp/a:1"`, want: "needs a list"},
		{override: `connect/endpoints=["tls/a:1", "tcp/a"]`, want: "no router that the bridge can reach"},
		{override: `namespace="a"`, want: "Zenoh's namespace"},
		{name: "a.json5", file: "{connect:", want: "a.json5"},
		{name: "a.toml", file: "", want: "not a .json5"},
	} {
		env := map[string]string{OverrideVariable: test.override}
		if test.name != "" {
			env[fileVariable] = filepath.Join(t.TempDir(), test.name)
			check(t, os.WriteFile(env[fileVariable], []byte(test.file), 0o600))
		}
		config, err := ConfigFromEnv(func(name string) string { return env[name] })
		got := fmt.Sprint(config.Routers, config.RoutersChosen)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%+v gives %s", test, got)
		}
	}
}

func FuzzOverride(f *testing.F) {
	f.Add(`mode="client";connect={endpoints: {client: ["tcp/b:2#a"]}};connect/endpoints=['tcp/a:1',]`)
	f.Fuzz(func(t *testing.T, list string) {
		config, err := ConfigFromEnv(func(name string) string { return when(name == OverrideVariable, list) })
		if err == nil && len(config.Routers) == 0 {
			t.Error("there is neither a router nor an error")
		}
	})
}
