package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/outfile"
	"paddock/simcore/internal/run/bench/scenegen"
)

func mapGenerateCommand() *cli.Command {
	return &cli.Command{
		Name: "generate", Usage: "write a map of 100 by 60 m for benchmarks",
		Description: "Examples:\n  simcore map generate -o depot.glb\n  simcore map generate --kind offices --triangles 250000",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write to `FILE`", DefaultText: "KIND.glb"},
			&cli.BoolFlag{Name: "force", Usage: "replace a generated map that exists"},
			&cli.StringFlag{Name: "kind", Value: "depot", Usage: "the `KIND` of map: " + strings.Join(scenegen.Kinds(), ", ")},
			&cli.IntFlag{Name: "triangles", Value: 1_000_000, Usage: "make exactly `N` triangles"},
			seedFlag(),
		},
		Before: command.NoArguments,
		Action: command.Finite(generateMap),
	}
}

func generateMap(c *cli.Context) error {
	kind, err := namedChoice(c, "kind", scenegen.Kinds(), identity)
	if err != nil {
		return err
	}
	path := cmp.Or(c.String("output"), kind+".glb")
	if !strings.EqualFold(filepath.Ext(path), ".glb") {
		return fmt.Errorf("--output %q does not end in .glb, which is the map's format", path)
	}
	glb, err := command.Await(c.Context, "generating", func() ([]byte, error) {
		tris, err := scenegen.Generate(kind, c.Int("triangles"), c.Uint64("seed"))
		if err != nil {
			return nil, fmt.Errorf("--triangles: %w", err)
		}
		return scenegen.EncodeGLB(tris), nil
	})
	if err != nil {
		return err
	}
	if err := saveMapFiles(c, outfile.File{Path: path, Kind: generatedMap, Data: glb}); err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, path)
	return err
}
