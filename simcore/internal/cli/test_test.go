package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"paddock/internal/testenv"
)

func TestACommandThatNoRobotWouldRunIsRefused(t *testing.T) {
	app := cli.App{Flags: testCommand().Flags, Action: func(c *cli.Context) error {
		_, err := loadScenarios(c)
		return err
	}}
	example := func(name string) string { return filepath.Join(testenv.Root(), "examples", name) }
	arguments := []string{"test", "--command", "stack", example("traffic/passing.yaml")}
	if err := app.Run(arguments); err == nil || !strings.Contains(err.Error(), "would never run") {
		t.Errorf("got %v", err)
	}
	if err := app.Run(append(arguments, example("scenarios/delivery.yaml"))); err != nil {
		t.Error(err)
	}
}
