// Dist builds the release archives and their checksums. The same source, version and Go
// release give the same bytes, on any machine. Run it from the module's folder, as "make dist" does.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"paddock/internal/buildinfo"
	"paddock/internal/command"
)

const allTargets = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64"

var validVersion = regexp.MustCompile(`^[0-9]+\.[0-9]+\.[0-9]+([-+][0-9A-Za-z.+-]+)?$`)

// release is what to build.
type release struct {
	version, folder string
	trimPaths       bool
}

func main() {
	var r release
	flag.StringVar(&r.version, "version", buildinfo.Version, "the release's `number`")
	flag.StringVar(&r.folder, "output", "dist", "the `folder` to write to")
	flag.BoolVar(&r.trimPaths, "trimpath", true, "leave this machine's paths out; false shares the build cache of tests, but is not reproducible")
	names := flag.String("targets", allTargets, "the `systems` to build for, with spaces between")
	onlyCheck := flag.Bool("check", false, "only check the programs' types for each system, which takes seconds")
	licensed := flag.String("licences", "", "only print the licences of what is linked into a `program` for this system, as the images do")
	flag.Parse()
	targets, err := parseTargets(*names)
	switch {
	case err != nil:
	case *licensed != "":
		err = printLicences(*licensed)
	case *onlyCheck:
		err = checkTypes(targets)
	default:
		err = r.build(targets)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func parseTargets(names string) (targets []target, err error) {
	for name := range strings.FieldsSeq(names) {
		if !slices.Contains(strings.Fields(allTargets), name) {
			return nil, fmt.Errorf("there is no target %q: choose from %s", name, allTargets)
		}
		goos, goarch, _ := strings.Cut(name, "/")
		targets = append(targets, target{goos, goarch})
	}
	return targets, nil
}

func (r release) build(targets []target) error {
	r.version = strings.TrimPrefix(r.version, "v")
	if !validVersion.MatchString(r.version) {
		return fmt.Errorf("the version is %q: give one such as 1.2.0 or 1.2.0-rc1", r.version)
	}
	manual, err := sourceFiles()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.folder, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, t := range targets {
		archive, data, err := r.archive(t, manual)
		if err != nil {
			return fmt.Errorf("%v: %w", t, err)
		}
		if err := r.write(archive, data); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), archive)
	}
	return r.write("SHA256SUMS", []byte(sums.String()))
}

func (r release) archive(t target, manual []file) (name string, data []byte, err error) {
	defer command.NewProgress("building for " + t.String()).Close()
	programs, err := t.compile(r)
	if err != nil {
		return "", nil, err
	}
	notices, err := t.licences()
	if err != nil {
		return "", nil, err
	}
	files := slices.Concat(programs, manual, []file{{name: "THIRD_PARTY_LICENSES.txt", data: notices}})
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	name = fmt.Sprintf("paddock-%s-%s-%s", r.version, strings.Replace(t.goos, "darwin", "macos", 1), t.goarch)
	if t.goos == "windows" {
		data, err = packZip(name, files)
		return name + ".zip", data, err
	}
	data, err = packTar(name, files)
	return name + ".tar.gz", data, err
}

func (r release) write(name string, data []byte) error {
	path := filepath.Join(r.folder, name)
	err := os.WriteFile(path, data, 0o644)
	if err == nil {
		fmt.Println(path)
	}
	return err
}
