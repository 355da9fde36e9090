package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/internal/testenv"
)

// The Linux archive is unpacked and run in tests/dds.

// check runs the tool as a program, since the race detector would make it ten times as slow.
func check(t *testing.T, module, targets string) (string, error) {
	cmd := exec.Command(testenv.Binary(t, "internal/dist"), "-check", "-targets", targets)
	cmd.Dir = module
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestTheProgramsAreSoundOnEveryTarget(t *testing.T) {
	if output, err := check(t, testenv.Root(), allTargets); err != nil || strings.Count(output, "is sound") != 5 {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheCheckFindsWhatOnlyOneSystemLacks(t *testing.T) {
	module := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":                   "module sample\ngo 1.26\n",
		"simcore/main.go":          "package main\nimport \"syscall\"\nfunc main() { syscall.Kill(0, 0) }\n",
		"rosbridge/main.go":        "package main\nfunc kernel()\nfunc main() { kernel() }\n",
		"rosbridge/kernel_amd64.s": "",
	} {
		path := filepath.Join(module, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	for target, want := range map[string]string{"darwin/amd64": "is sound", "darwin/arm64": "kernel has no body", "windows/amd64": "undefined: syscall.Kill"} {
		if output, err := check(t, module, target); !strings.Contains(output, want) || (err == nil) != (want == "is sound") {
			t.Errorf("%s: %v\n%s", target, err, output)
		}
	}
}

func TestAZipHoldsItsFilesInOneFolderAndNoDate(t *testing.T) {
	packed, err := packZip("paddock", []file{{"bin/a.exe", []byte("MZ"), true}})
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	if data, err := fs.ReadFile(archive, "paddock/bin/a.exe"); string(data) != "MZ" || !archive.File[0].Modified.Equal(packedAt) {
		t.Errorf("%q, %v, %+v", data, err, archive.File[0].FileHeader)
	}
}

func TestAnArchivesManualLinksOnlyToWhatItHolds(t *testing.T) {
	const kept = "[b](b.md#part), [all](../examples), [web](https://example.com/a), [up](#top), "
	files := []file{{name: "docs/a.md", data: []byte(kept + "[the client](../proto/client#use)")}, {name: "docs/b.md"}, {name: "examples/c.yaml"}, {name: "proto/client.proto"}}
	spellOutDeadLinks(files)
	if got, want := string(files[0].data), kept+"the client (`proto/client` in the source)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
