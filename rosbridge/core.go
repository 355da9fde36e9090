package main

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/rosbridge/internal/core"
)

const defaultHost = "127.0.0.1"

func coreFlags() []cli.Flag {
	const category = "The core:"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "host", EnvVars: []string{"SIM_HOST"}, Value: defaultHost, Usage: "simcore's host `NAME` or IP address"},
		&cli.IntFlag{Category: category, Name: "port", EnvVars: []string{"SIM_PORT"}, Value: 9001, Usage: "simcore's port `N`"},
		&cli.StringFlag{Category: category, Name: "token", EnvVars: []string{"SIM_TOKEN"}, DefaultText: "none", Usage: "simcore's `TOKEN`"},
		&cli.BoolFlag{Category: category, Name: "tls", EnvVars: []string{"SIM_TLS"}, Usage: "simcore serves TLS; on Linux, SSL_CERT_FILE names an authority of your own"},
	}
}

func coreAddress(c *cli.Context) (core.Address, error) {
	host, port := strings.Trim(cmp.Or(c.String("host"), defaultHost), "[]"), c.Int("port")
	if strings.ContainsAny(host, "/ @?#") || strings.Count(host, ":") == 1 {
		return core.Address{}, fmt.Errorf("--host or SIM_HOST is %q: give a name or an IP address alone, and the port in --port or SIM_PORT", host)
	}
	if port < 1 || port > 65535 {
		return core.Address{}, fmt.Errorf("--port or SIM_PORT is %d: give the core's port, from 1 to 65535", port)
	}
	caller, _ := os.Hostname() // without it, a robot that has no name cannot be resumed
	return core.Address{HostPort: net.JoinHostPort(host, strconv.Itoa(port)), Token: c.String("token"), TLS: c.Bool("tls"), Caller: caller}, nil
}
