package supervise

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// becomeReaper makes this process adopt its orphaned descendants, and renames it so that "killall
// simcore" does not match it. If either step fails, it can still end the command's group.
func becomeReaper() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	_ = os.WriteFile("/proc/self/comm", []byte(supervisorName), 0)
}

// anyLeft reports whether this process has a child. As it adopts orphans, it has one for as
// long as anything below it runs.
func anyLeft(int) bool {
	err := unix.Waitid(unix.P_ALL, 0, &unix.Siginfo{}, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	return !errors.Is(err, unix.ECHILD)
}

// signalAll sends a signal to each process below this one, and reports whether there were any.
func signalAll(group int, signal syscall.Signal) bool {
	if !anyLeft(group) {
		return false
	}
	targets := descendants(os.Getpid())
	if len(targets) == 0 {
		targets = []int{-group}
	}
	for _, pid := range targets {
		_ = unix.Kill(pid, signal) // it may just have ended
	}
	return true
}

// Tree returns the ids of the command and of the processes that are below it now.
func (p *Process) Tree() []int { return append(descendants(p.pid), p.pid) }

// descendants returns nothing if /proc is missing, or shows the ids of another PID namespace.
func descendants(root int) []int {
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return nil
	}
	entries, _ := os.ReadDir("/proc") // those that could be read will do
	children := map[int][]int{}
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			parent := parentOf(entry.Name())
			children[parent] = append(children[parent], pid)
		}
	}
	tree := []int{root}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, children[tree[i]]...)
		delete(children, tree[i]) // an id that was reused during the scan could make a loop
	}
	return tree[1:]
}

// parentOf returns 0 for a process that has ended.
func parentOf(pid string) int {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	// The line is "pid (name) state parent ...", and the name may hold anything.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(string(fields[1]))
	return parent
}
