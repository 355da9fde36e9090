package fleet

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	simproto "paddock/proto"
	"paddock/tests/internal/gzsim"
)

var (
	//go:embed testdata/robot.sdf
	robotSDF []byte
	//go:embed testdata/room.sdf
	roomSDF []byte
)

// clearance is a robot model that covers the circle which a real one drives from the same pose.
const clearance = "version: 1\nmodels: {default: {body: {radius: 0.7, height: 0.4}, lidars: []}}\n"

// scene is what both simulators load.
type scene struct {
	dir, simcore string
	// world and robot are SDF files.
	world, robot string
	// floor is the height of the main floor, in metres.
	floor  float64
	starts []*simproto.Pose
}

// newScene copies the world, with all that it needs, into a form that both simulators read, and
// finds a place for each robot.
func newScene(ctx context.Context, dir, simcore string, options Options) (*scene, error) {
	s := &scene{dir: dir, simcore: simcore, world: filepath.Join(dir, "scenery.sdf"), robot: filepath.Join(dir, "robot.sdf")}
	source, packed := options.World, filepath.Join(dir, "packed")
	if source == "" {
		source = filepath.Join(dir, "room.sdf")
		if err := os.WriteFile(source, roomSDF, 0o600); err != nil {
			return nil, err
		}
	}
	if _, err := s.run(ctx, "map", "pack", "-o", packed, source); err != nil {
		return nil, err
	}
	if err := gzsim.Modernise(packed); err != nil {
		return nil, err
	}
	scenery, err := gzsim.Scenery(filepath.Join(packed, "world.sdf"), "")
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.WriteFile(s.world, scenery, 0o600), os.WriteFile(s.robot, robotSDF, 0o600)); err != nil {
		return nil, err
	}
	info, err := s.run(ctx, "map", "info", "--json", s.world)
	if err != nil {
		return nil, err
	}
	var described struct{ Floor float64 }
	if err := json.Unmarshal(info, &described); err != nil {
		return nil, err
	}
	s.floor = described.Floor
	s.starts, err = s.freePlaces(ctx, options.Robots)
	return s, err
}

// run returns the output of a simcore command that ends by itself.
func (s *scene) run(ctx context.Context, args ...string) ([]byte, error) {
	output, err := exec.CommandContext(ctx, s.simcore, args...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return nil, fmt.Errorf("%s", bytes.TrimSpace(exit.Stderr))
	}
	return output, err
}

func (s *scene) freePlaces(ctx context.Context, count int) (places []*simproto.Pose, err error) {
	setup := filepath.Join(s.dir, "clearance.yaml")
	if err := os.WriteFile(setup, []byte(clearance), 0o600); err != nil {
		return nil, err
	}
	core, err := s.startCore(ctx, "--world", setup)
	if err != nil {
		return nil, err
	}
	defer core.Close()
	joined, err := core.conn.JoinMany(ctx, count, &simproto.Join{})
	if err != nil {
		return nil, fmt.Errorf("--robots is %d, but only %d found room to drive: %w", count, len(joined), err)
	}
	for _, robot := range joined {
		places = append(places, robot.Pose)
	}
	return places, nil
}
