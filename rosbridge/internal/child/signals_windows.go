package child

import "os"

// The console itself gives Ctrl-C to every program that is attached to it.
var forwarded = []os.Signal{os.Interrupt}
