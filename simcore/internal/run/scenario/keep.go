package scenario

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"paddock/simcore/internal/run/record"
)

// DoAndKeep is Do with a recording, in a new Folder below parent. That stays if the run
// fails its checks or is cut short, or if all runs are wanted.
func (r Run) DoAndKeep(ctx context.Context, parent string, all bool) (result Result, err error) {
	folder, discard, err := newRunFolder(parent, fmt.Sprintf("%s-seed%d-", FileName(r.Scenario.Name), r.World.Setup().Seed))
	if err != nil {
		return result, fmt.Errorf("--keep: %w", err)
	}
	r.Folder = folder
	recorder, err := record.StartFleet(r.World, filepath.Join(folder, "run.mcap"), false)
	if err == nil {
		r.Mark = recorder.Mark
		result, err = r.Do(ctx)
		failure := recorder.Close()
		if wanted := all || !result.Passed(); failure != nil && wanted && len(result.Checks) > 0 {
			result.Checks = append(result.Checks, Check{Name: "the recording is whole", Detail: failure.Error()})
		}
	}
	if len(result.Checks) == 0 || result.Passed() && !all {
		discard()
	} else {
		result.Kept = folder
	}
	return result, err
}

// newRunFolder makes a folder with a fresh name. Discard removes it, and its parent if that is new too.
func newRunFolder(parent, prefix string) (folder string, discard func(), err error) {
	_, absent := os.Stat(parent)
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return "", nil, err
	}
	if folder, err = os.MkdirTemp(parent, prefix); err != nil {
		return "", nil, err
	}
	discard = func() { // a folder that is left behind does no harm
		if _ = os.RemoveAll(folder); absent != nil {
			_ = os.Remove(parent)
		}
	}
	return folder, discard, os.Chmod(folder, 0o755) // CI often collects it as another user
}
