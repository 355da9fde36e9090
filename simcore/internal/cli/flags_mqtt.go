package cli

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/simcore/internal/serve/stream"
	"paddock/simcore/internal/serve/vda5050"
)

func mqttFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "mqtt", Usage: "make the fleet's robots VDA 5050 vehicles on the broker at `URL`: tcp://HOST:PORT, or ssl://HOST:PORT for TLS"},
		&cli.StringFlag{Name: "mqtt-user", EnvVars: []string{"SIM_MQTT_USER"}, Usage: "log in to the broker as `NAME`"},
		&cli.StringFlag{Name: "mqtt-password", EnvVars: []string{"SIM_MQTT_PASSWORD"}, Usage: "that user's `PASSWORD`"},
		&cli.StringFlag{Name: "mqtt-ca", TakesFile: true, Usage: "trust the authorities in the PEM `FILE` for the broker's certificate", DefaultText: "the system's"},
		&cli.StringFlag{Name: "mqtt-cert", TakesFile: true, Usage: "show the broker the certificate in the PEM `FILE`"},
		&cli.StringFlag{Name: "mqtt-key", TakesFile: true, Usage: "that certificate's key, in the PEM `FILE`"},
		&cli.StringFlag{Name: "mqtt-prefix", Value: vda5050.DefaultPrefix, Usage: "start each vehicle's topics with `LEVELS`, of which the last is the manufacturer"},
		&cli.StringFlag{Name: "vda-version", Value: vda5050.DefaultVersion, Usage: "put `VERSION` in the vehicles' headers: 2.0.0 or 2.1.0"},
		&cli.DurationFlag{Name: "vda-state", Value: vda5050.DefaultStateInterval, Usage: "send each vehicle's state on every event, and after each `DURATION` of wall time"},
		&cli.DurationFlag{Name: "vda-visualization", Value: 500 * time.Millisecond, Usage: "send each vehicle's position after each `DURATION` of wall time; 0 for never"},
	}
}

// newGateway returns nil without --mqtt.
func newGateway(c *cli.Context) (*vda5050.Gateway, error) {
	if c.String("mqtt") == "" {
		for _, name := range c.LocalFlagNames() {
			// The user and the password may come from an environment that other runs share.
			if (strings.HasPrefix(name, "mqtt-") || strings.HasPrefix(name, "vda-")) && name != "mqtt-user" && name != "mqtt-password" {
				return nil, fmt.Errorf("--%s needs a broker: give --mqtt too", name)
			}
		}
		return nil, nil
	}
	if c.Duration("vda-state") == 0 { // which the gateway would take for its default
		return nil, errors.New("--vda-state: the standard lets no vehicle go without states: give a duration above 0")
	}
	config, err := brokerTLS(c)
	if err != nil {
		return nil, err
	}
	gateway, err := vda5050.New(vda5050.Options{
		Broker: c.String("mqtt"), User: c.String("mqtt-user"), Password: c.String("mqtt-password"), TLS: config, Prefix: c.String("mqtt-prefix"),
		Version: c.String("vda-version"), StateInterval: c.Duration("vda-state"), VisualizationInterval: c.Duration("vda-visualization"),
	})
	if err != nil {
		return nil, fmt.Errorf("--mqtt: %w", err)
	}
	return gateway, nil
}

// brokerTLS returns nil if no flag names a certificate.
func brokerTLS(c *cli.Context) (*tls.Config, error) {
	authorities, certificate, key := c.String("mqtt-ca"), c.String("mqtt-cert"), c.String("mqtt-key")
	if authorities+certificate+key == "" {
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if authorities != "" {
		text, err := os.ReadFile(authorities)
		if config.RootCAs = x509.NewCertPool(); err == nil && !config.RootCAs.AppendCertsFromPEM(text) {
			err = fmt.Errorf("%s holds no certificate in PEM", authorities)
		}
		if err != nil {
			return nil, fmt.Errorf("--mqtt-ca: %w", err)
		}
	}
	if (certificate == "") != (key == "") {
		return nil, errors.New("give both --mqtt-cert and --mqtt-key, or neither")
	}
	if certificate != "" {
		pair, err := tls.LoadX509KeyPair(certificate, key)
		if err != nil {
			return nil, fmt.Errorf("--mqtt-cert and --mqtt-key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// runWithGateway returns what runs a live world, and beside it the gateway if there is one.
func runWithGateway(live *stream.Live, gateway *vda5050.Gateway) func(context.Context) error {
	return func(ctx context.Context) error {
		var serving sync.WaitGroup
		defer serving.Wait()
		if gateway != nil {
			serving.Go(func() { gateway.Run(ctx, live) })
		}
		return live.Run(ctx)
	}
}
