package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/coreapi"
)

// coreFlags name a running core.
func coreFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "core", Usage: "simcore's `HOST:PORT`, or its URL", DefaultText: "SIM_HOST or 127.0.0.1, SIM_PORT or 9001, and SIM_TLS"},
		&cli.StringFlag{Name: "token", EnvVars: []string{"SIM_TOKEN"}, Usage: "simcore's token `T`"},
	}
}

// connectToCore finds the core that coreFlags name, and gives up soon if it does not answer.
func connectToCore(c *cli.Context) (api coreapi.Client, status coreapi.Status, err error) {
	address, source := c.String("core"), "--core"
	if address == "" {
		host := strings.Trim(cmp.Or(os.Getenv("SIM_HOST"), "127.0.0.1"), "[]")
		address, source = net.JoinHostPort(host, cmp.Or(os.Getenv("SIM_PORT"), "9001")), "SIM_HOST and SIM_PORT name no core"
		if secure, _ := strconv.ParseBool(os.Getenv("SIM_TLS")); secure {
			address = "https://" + address
		}
	}
	if api, err = coreapi.New(address, c.String("token")); err != nil {
		return api, status, fmt.Errorf("%s: %w", source, err)
	}
	defer command.NewProgress("calling the core").Close()
	status, err = api.Status(c.Context)
	return api, status, explainCoreError(err)
}

var coreRemedies = map[coreapi.Fault]string{
	coreapi.WantsTLS:   "start --core with https://",
	coreapi.LacksTLS:   "start --core with http://",
	coreapi.Untrusted:  "call it by a name in its certificate; on Linux, SSL_CERT_FILE names an authority of your own",
	coreapi.NotACore:   "name the core with --core HOST:PORT",
	coreapi.WrongToken: "give --token, or set SIM_TOKEN",
}

// explainCoreError adds to a failed call the flag that would mend it.
func explainCoreError(err error) error {
	if failure, ok := errors.AsType[*coreapi.Unreachable](err); ok {
		return fmt.Errorf("%w; %s", err, cmp.Or(coreRemedies[failure.Fault], "start one, or name it with --core HOST:PORT"))
	}
	if _, ok := errors.AsType[*coreapi.Refusal](err); ok {
		return fmt.Errorf("the core refuses: %w", err)
	}
	return err
}
