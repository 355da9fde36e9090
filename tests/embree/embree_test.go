package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"paddock/internal/testenv"
)

func TestRangesAgreeWithEmbree(t *testing.T) {
	testenv.Program(t, "cc", "gcc")
	r := rig{dir: t.TempDir()}
	if err := r.buildPeer(t.Context()); errors.Is(err, errNoEmbree) {
		testenv.Missing(t, "%v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	poses := filepath.Join(r.dir, "poses.csv")
	const rows = "0.013,0.4,0.1\n3.1,-2.7,2\n-4.3,5.9,-1\n1.7,8.3,0.7\n-2.2,-8.1,3\n5.3,2.6,-2.5\n"
	if err := os.WriteFile(poses, []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	r.simcore, r.flags = testenv.Binary(t, "simcore"), []string{"--poses", poses}

	check := func(t *testing.T, name string) {
		mapFile, err := r.mapFile(t.Context(), name, 60_000)
		if err != nil {
			t.Fatal(err)
		}
		for _, lidar := range append(lidars, "depth-160x120") {
			if _, _, err := r.compare(t.Context(), mapFile, lidar); err != nil {
				t.Errorf("%s: %v", lidar, err)
			}
		}
	}
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { check(t, kind) })
	}
	t.Run("warehouse", func(t *testing.T) { check(t, testenv.Shared(t, "maps/aws-warehouse.glb")) })
}
