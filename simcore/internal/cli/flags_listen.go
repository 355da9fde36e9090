package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/simcore/internal/serve/httpd"
)

// listenFlags say where the core's own port is, and who may use it.
func listenFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "port", Value: 9001, Usage: "serve the viewer, API and WebSocket on port `N`; 0 picks a free one"},
		&cli.StringFlag{Name: "listen", Value: "127.0.0.1", Action: checkListen, Usage: "listen on `ADDR`; 0.0.0.0 means every address"},
		&cli.StringFlag{Name: "token", EnvVars: []string{"SIM_TOKEN"}, Usage: "require token `T` on every route but /healthz"},
		&cli.StringSliceFlag{Name: "allow-host", EnvVars: []string{"SIM_ALLOW_HOST"}, Usage: "with no token, also answer to this host `NAME` or *.domain"},
		&cli.StringFlag{Name: "tls-cert", Usage: "serve TLS with the PEM certificate in `FILE`"},
		&cli.StringFlag{Name: "tls-key", Usage: "the PEM `FILE` with that certificate's key"},
		&cli.BoolFlag{Name: "exit-with-stdin", Action: exitWithStdin, Usage: "stop when standard input closes, as a pipe does when the parent program dies"},
	}
}

func exitWithStdin(c *cli.Context, enabled bool) error {
	if enabled {
		ctx := c.Context
		go func() {
			defer command.Stop(ctx)
			_, _ = io.Copy(io.Discard, os.Stdin) // an error ends the input too
		}()
	}
	return nil
}

func checkListen(_ *cli.Context, address string) error {
	if strings.ContainsAny(address, "/[") || strings.Count(address, ":") == 1 {
		return fmt.Errorf("--listen is %q: give a name or an IP address alone, and the port in --port", address)
	}
	return nil
}

// listen opens the port that listenFlags describe.
func listen(c *cli.Context) (*httpd.Port, error) { return httpd.Listen(listenOptions(c)) }

func listenOptions(c *cli.Context) httpd.Options {
	hosts := strings.Fields(strings.ReplaceAll(strings.Join(c.StringSlice("allow-host"), " "), ",", " "))
	return httpd.Options{
		Listen: c.String("listen"), Port: c.Int("port"), Token: c.String("token"), AllowedHosts: hosts,
		CertFile: c.String("tls-cert"), KeyFile: c.String("tls-key"),
	}
}

// serveWhile serves handler on port for as long as run runs.
func serveWhile(ctx context.Context, port *httpd.Port, handler http.Handler, run func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() {
		served <- port.Serve(ctx, handler)
		cancel()
	}()
	err := run(ctx)
	cancel()
	if failure := <-served; failure != nil && (err == nil || errors.Is(err, context.Canceled)) {
		return failure
	}
	return err
}
