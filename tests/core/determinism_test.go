package core_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"paddock/internal/testenv"
)

type fleetResult struct {
	StateHash string `json:"state_hash"`
	Scans     int
}

func TestOneStateHashOnAnyNumberOfThreads(t *testing.T) {
	t.Parallel()
	run := func(seed, threads string) (result fleetResult) {
		decodeOutput(t, simcore(t, "bench", "fleet", "--robots", "300", "--seconds", "2", "--seed", seed, "--threads", threads, "--json"), &result)
		return result
	}
	one, two, seven, reseeded := run("1", "1"), run("1", "2"), run("1", "7"), run("2", "1")
	if one != two || one != seven || one.StateHash == reseeded.StateHash || one.Scans != 6000 {
		t.Errorf("1 thread %v, 2 threads %v, 7 threads %v, another seed %v", one, two, seven, reseeded)
	}
}

func TestArm64GivesTheSamePoses(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the comparison runs on linux/amd64")
	}
	t.Parallel()
	qemu := testenv.Program(t, "qemu-aarch64", "qemu-user")
	binary := filepath.Join(testenv.Root(), ".cache", "test-bin", "simcore-arm64")
	goForArm(t, "build", "-o", binary, "./simcore")

	example, warehouse := filepath.Join(testenv.Root(), "examples", "world.yaml"), testenv.Shared(t, "maps/aws-warehouse.glb")
	for _, world := range [][]string{{"--world", example, "--model", "car"}, {"--map", warehouse, "--people", "3"}} {
		args := append([]string{"bench", "fleet", "--robots", "20", "--seconds", "4", "--json"}, world...)
		var native, emulated fleetResult
		decodeOutput(t, simcore(t, args...), &native)
		decodeOutput(t, exec.Command(qemu, append([]string{binary}, args...)...), &emulated)
		if native != emulated {
			t.Errorf("%v: amd64 gives %v, arm64 %v", world, native, emulated)
		}
	}
}

// A run cannot reach every line, so this looks for the instruction that would make arm64 differ.
// It covers all that world imports, and worldfile, which computes the figures of a setup.
func TestTheSimulationHasNoFusedMultiplyAdd(t *testing.T) {
	t.Parallel()
	instruction := regexp.MustCompile(`\((\S+\.go:\d+)\)\s+FN?M(?:ADD|SUB)`)
	fused := func(packages ...string) (matches [][]string) {
		for line := range strings.Lines(goForArm(t, append([]string{"build", "-gcflags=-S -dwarf=false"}, packages...)...)) {
			// Under the race detector, the expression would take a minute over the whole listing.
			if strings.Contains(line, "MADD") || strings.Contains(line, "MSUB") {
				matches = append(matches, instruction.FindAllStringSubmatch(line, -1)...)
			}
		}
		return matches
	}
	control := filepath.Join(t.TempDir(), "control.go")
	if err := os.WriteFile(control, []byte("package control\nfunc F(a, b, c float64) float64 { return a*b + c }\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if len(fused(control)) == 0 {
		t.Fatal("the search does not find the instruction in a*b + c")
	}
	packages := goForArm(t, "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}",
		"./simcore/internal/sim/world", "./simcore/internal/format/worldfile")
	for _, match := range fused(strings.Fields(packages)...) {
		t.Errorf("a fused multiply-add at %s: use geom.Mul", match[1])
	}
}

// compiling lets one go command run at a time. Several that start on a cold cache would each compile the standard library.
var compiling sync.Mutex

// goForArm runs the go command for arm64, and returns all that it prints. Leaving out debug information and
// collecting garbage less often make the compiler faster, and change no instruction.
func goForArm(t *testing.T, args ...string) string {
	t.Helper()
	compiling.Lock()
	defer compiling.Unlock()
	cmd := exec.Command("go", slices.Insert(args, 1, "-gcflags=all=-dwarf=false", "-ldflags=-w")...)
	cmd.Dir, cmd.Env = testenv.Root(), append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0", "GOGC=400")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

// The package's own tests hold each kernel to the portable one's bits, and to brute force.
func TestTheNEONKernelUnderEmulation(t *testing.T) {
	t.Parallel()
	qemu := testenv.Program(t, "qemu-aarch64", "qemu-user")
	for name, some := range map[string]string{
		"raycast": "TestCylinders|TestSlice|TestMesh|TestSectors|TestPictures|TestBeamsThatCross|TestARing|TestOfCoincident|TestNoise",
		"bulk":    ".",
	} {
		binary := filepath.Join(testenv.Root(), ".cache", "test-bin", name+"-arm64")
		goForArm(t, "test", "-c", "-vet=off", "-o", binary, "./simcore/internal/sim/"+name)
		if out, err := exec.Command(qemu, binary, "-test.v", "-test.run", some).CombinedOutput(); err != nil || !strings.Contains(string(out), "kernel neon") {
			t.Errorf("%s: %v: %s", name, err, out)
		}
	}
}
