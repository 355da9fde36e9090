package cli

import (
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestStatesCannotBeTurnedOff(t *testing.T) {
	app := cli.App{Flags: mqttFlags(), Action: func(c *cli.Context) error {
		_, err := newGateway(c)
		return err
	}}
	if err := app.Run([]string{"simcore", "--mqtt", "tcp://127.0.0.1", "--vda-state", "0s"}); err == nil || !strings.Contains(err.Error(), "--vda-state") {
		t.Errorf("got %v", err)
	}
}
