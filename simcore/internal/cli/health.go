package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
)

func healthCommand() *cli.Command {
	return &cli.Command{
		Name: "health", Usage: "exit with status 0 if a running simcore answers, as a container's health check",
		Description: "Examples:\n  simcore health\n  simcore health --core https://sim:9001",
		Flags:       coreFlags(), Before: command.NoArguments,
		Action: command.Finite(func(c *cli.Context) error {
			_, status, err := connectToCore(c)
			if err == nil {
				_, err = fmt.Fprintln(c.App.Writer, status)
			}
			return err
		}),
	}
}
