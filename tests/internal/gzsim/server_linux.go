package gzsim

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"paddock/tests/internal/proctree"
)

// Installed returns an error that says what to install, if Gazebo cannot run here.
func Installed() error {
	for _, need := range []struct{ program, install string }{
		{"gz", "conda-forge's gz-sim and ruby, and put their bin folder on the PATH"},
		{"xvfb-run", "xvfb and Mesa (libgl1-mesa-dri)"},
	} {
		if _, err := exec.LookPath(need.program); err != nil {
			return fmt.Errorf("needs %s: install %s", need.program, need.install)
		}
	}
	return nil
}

// Server is a running Gazebo with its X server. The caller must call Close.
type Server struct {
	*proctree.Process
	env []string
}

// Start runs a world with only the systems that the world names. Home is a folder for Gazebo's own
// files. Gazebo finds its peers by multicast, so Start refuses to run outside a network that has
// only loopback, such as testenv makes.
func Start(world, home string) (*Server, error) {
	if err := onlyLoopback(); err != nil {
		return nil, err
	}
	config := filepath.Join(home, "server.config")
	if err := os.WriteFile(config, []byte("<server_config><plugins/></server_config>"), 0o600); err != nil {
		return nil, err
	}
	cmd := exec.Command("xvfb-run", "-a", "gz", "sim", "-s", "-r", world)
	cmd.Env = append(os.Environ(), "GZ_IP=127.0.0.1", "HOME="+home, "TMPDIR="+home, "GZ_SIM_SERVER_CONFIG_PATH="+config, "LIBGL_ALWAYS_SOFTWARE=1")
	process, err := proctree.Start(cmd, filepath.Join(home, "gazebo.log"))
	if err != nil {
		return nil, err
	}
	return &Server{process, cmd.Env}, nil
}

func onlyLoopback() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the interface %s is up, and Gazebo would multicast: start it in a network namespace", i.Name)
		}
	}
	return err
}

// Command returns a gz command that reaches the server. Its CPU time is not the server's.
func (s *Server) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "gz", args...)
	cmd.Env, cmd.SysProcAttr = s.env, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// Next decodes a topic's next message from JSON. It waits up to three minutes, since the server may still be loading.
func (s *Server) Next(ctx context.Context, topic string, message any) error {
	for range 12 {
		if _, ended := s.Exit(); ended {
			return errors.New("the Gazebo server has ended")
		}
		attempt, cancel := context.WithTimeout(ctx, 15*time.Second)
		output, _ := s.Command(attempt, "topic", "-e", "-n", "1", "--json-output", "-t", topic).Output() // It is tried again.
		cancel()
		if len(output) > 0 {
			return json.NewDecoder(bytes.NewReader(output)).Decode(message)
		}
	}
	return fmt.Errorf("the Gazebo server sends nothing on %s", topic)
}
