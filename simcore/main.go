// Simcore is Paddock's simulator: a headless world that streams sensors to robots
// over WebSocket, and hosts robot contests.
package main

import (
	"os"

	"paddock/simcore/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }
