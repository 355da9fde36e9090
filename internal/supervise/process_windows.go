package supervise

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// system holds a job object. Windows ends the job's processes when its handle is closed, which also
// happens when this process exits.
type system struct{ job windows.Handle }

// Start runs cmd, whose standard streams must be files or nil. An error says why the program
// cannot run, and what to do about it. Otherwise the caller must call Close.
func Start(cmd *exec.Cmd) (*Process, error) {
	if err := cmd.Start(); err != nil {
		return nil, explainStart(cmd.Path, err)
	}
	job, err := newJob(cmd.Process.Pid)
	if err != nil {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
		return nil, fmt.Errorf("supervising %q: %w", cmd.Args[0], err)
	}
	p := &Process{ended: make(chan struct{}), system: system{job}}
	go func() {
		defer close(p.ended)
		_ = cmd.Wait() // the status is in cmd.ProcessState
		p.exit = Exit{Code: cmd.ProcessState.ExitCode()}
	}()
	return p, nil
}

func newJob(pid int) (windows.Handle, error) {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return 0, err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // it was only borrowed
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = windows.AssignProcessToJobObject(job, process)
	}
	if err != nil {
		_ = windows.CloseHandle(job) // it is empty
	}
	return job, err
}

// StartInForeground is Start on this program's own standard streams.
func StartInForeground(cmd *exec.Cmd) (*Process, error) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return Start(cmd)
}

// Signal ends the command for SIGTERM and SIGKILL. The console itself gives it Ctrl-C.
func (p *Process) Signal(signal os.Signal) {
	if signal == syscall.SIGTERM || signal == os.Kill {
		p.Interrupt()
	}
}

// Interrupt ends everything at once, since Windows has no interrupt for one console program.
func (p *Process) Interrupt() { _ = windows.TerminateJobObject(p.job, 1) } // it may be empty

// Close ends the command and all that it started. Call it once.
func (p *Process) Close() {
	p.Interrupt()
	<-p.ended
	_ = windows.CloseHandle(p.job) // nothing is left in it
}

// WatchTerminal does nothing, since Windows sends Ctrl-C to every process of the console.
func (p *Process) WatchTerminal(func()) {}
