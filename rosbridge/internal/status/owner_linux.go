package status

import (
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
)

// checkOwner refuses an abstract socket that another user serves. Such a socket has no permissions, so
// any user can take its name first. Root and the owner of process 1 are trusted too: in a container,
// the latter is the robot's user.
func checkOwner(conn *net.UnixConn, socket string) error {
	if !strings.HasPrefix(socket, "@") {
		return nil
	}
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var peer *syscall.Ucred
	if failed := raw.Control(func(fd uintptr) {
		peer, err = syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	}); failed != nil {
		return failed
	}
	if err != nil {
		return fmt.Errorf("finding who serves %s: %w", socket, err)
	}
	var first syscall.Stat_t
	if peer.Uid == 0 || int(peer.Uid) == os.Geteuid() || syscall.Stat("/proc/1", &first) == nil && peer.Uid == first.Uid {
		return nil
	}
	return fmt.Errorf("%w: %s belongs to user %d. Run this as that user, or give your bridge a --status-socket of its own", ErrOtherUser, socket, peer.Uid)
}
