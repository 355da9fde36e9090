package client_test

import (
	"bufio"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"

	"paddock/internal/testenv"
)

// buildSimcore is for the examples, which lack the testing.T that testenv.Binary needs.
var buildSimcore = sync.OnceValue(func() string {
	testenv.DependOnSources()
	folder := filepath.Join(testenv.Root(), ".cache", "example-bin")
	build := exec.Command("go", "build", "-ldflags=-w", "-o", folder+string(filepath.Separator), "paddock/simcore")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		log.Panicf("building simcore: %v\n%s", err, output)
	}
	return filepath.Join(folder, "simcore")
})

// startSimcore runs simcore on a free port, and returns its "host:port" once it serves.
func startSimcore(flags ...string) (address string, stop func()) {
	logs, writer := io.Pipe()
	cmd := exec.Command(buildSimcore(), append(flags, "--port", "0")...)
	cmd.Stderr = writer
	if err := cmd.Start(); err != nil {
		log.Panic(err)
	}
	go func() { _ = writer.CloseWithError(cmd.Wait()) }()
	listening, lines := regexp.MustCompile(`listening url=http://(\S+)`), bufio.NewScanner(logs)
	for lines.Scan() {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, logs) }()
			return match[1], func() { _ = cmd.Process.Kill() }
		}
	}
	panic("simcore ended before it served")
}
