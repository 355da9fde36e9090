//go:build !linux

package status

import "net"

// checkOwner has nothing to check: the socket is a file, by default in the user's own folder.
func checkOwner(*net.UnixConn, string) error { return nil }
