package worldfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/world"
)

type modelKeys struct {
	Base           string           `yaml:"base"`
	Files          descriptionKeys  `yaml:",inline"`
	Topics         model.Topics     `yaml:"topics"`
	Body           bodyKeys         `yaml:"body"`
	Drive          model.Drive      `yaml:"drive"`
	Lidars         []yamlfile.Value `yaml:"lidars"`
	Sensors        []yamlfile.Value `yaml:"sensors"`
	IMU            model.IMU        `yaml:"imu"`
	Odometry       model.Odometry   `yaml:"odometry"`
	BaseLinkHeight float64          `yaml:"base_link_height"`
}

// bodyKeys give a footprint in one of three ways.
type bodyKeys struct {
	Radius  *float64  `yaml:"radius"`
	Size    []float64 `yaml:"size"`
	Polygon []point   `yaml:"polygon"`
	Height  *float64  `yaml:"height"`
}

type lidarKeys struct {
	Preset      string `yaml:"preset"`
	model.Lidar `yaml:",inline"`
}

// applyTo returns body with the keys applied to it.
func (k bodyKeys) applyTo(body model.Body, at yamlfile.Value) (model.Body, error) {
	if k.Height != nil {
		body.Height = *k.Height
	}
	footprints := 0
	if k.Radius != nil {
		footprints, body.Radius, body.Polygon = footprints+1, *k.Radius, nil
	}
	if k.Polygon != nil {
		footprints, body.Radius, body.Polygon = footprints+1, 0, vectors(k.Polygon)
	}
	if k.Size != nil {
		if len(k.Size) != 2 || min(k.Size[0], k.Size[1]) <= 0 {
			return body, at.Key("size").Errorf("a size is [length, width], both above zero; the height has a key of its own")
		}
		footprints, body = footprints+1, model.Box(k.Size[0], k.Size[1], body.Height)
	}
	if footprints > 1 {
		return body, at.Errorf("radius, size and polygon each give the outline; keep one")
	}
	return body, locateError(body.Validate(), at)
}

// readModel starts from a preset, an earlier model or a description. One with a preset's name replaces it.
func (f *File) readModel(name string, entry yamlfile.Value) error {
	replaced, _ := f.findModel(name)
	if replaced < 0 && len(f.Setup.Models) == world.MaxModels {
		return entry.Errorf("this is past the limit of %d robot models, presets included", world.MaxModels)
	}
	baseName := "default"
	if replaced >= 0 {
		baseName = name
	}
	base, err := f.baseModel(baseName, entry)
	if err != nil {
		return err
	}
	m := *base
	keys := modelKeys{Drive: m.Drive, IMU: m.IMU, Odometry: m.Odometry, BaseLinkHeight: m.BaseLinkHeight}
	if m.Description != nil {
		keys.Topics = m.Description.Topics
	} else if entry.Key("topics").Exists() {
		return entry.Key("topics").Errorf("only a model from a file has topics of its own; remap those of any other in ROS")
	}
	if err := entry.Decode(&keys); err != nil {
		return err
	}
	if m.Description != nil {
		m.Description = new(*m.Description)
		m.Description.Topics = keys.Topics
	}
	m.Name, m.Drive, m.IMU, m.Odometry, m.BaseLinkHeight = name, keys.Drive, keys.IMU, keys.Odometry, keys.BaseLinkHeight
	m.Drive.Kind = model.DriveKind(strings.ToLower(string(m.Drive.Kind)))
	m.Body, err = keys.Body.applyTo(m.Body, entry.Key("body"))
	if err != nil {
		return err
	}
	if len(keys.Lidars) > model.MaxLidars {
		return entry.Key("lidars").Errorf("it has %d entries, but the limit is %d", len(keys.Lidars), model.MaxLidars)
	}
	// A heading with all of its lines commented out changes nothing, where [] takes the lidars away.
	if keys.Lidars != nil {
		m.Lidars, err = readLidars(keys.Lidars, m.Lidars)
		if err != nil {
			return err
		}
	}
	var sensorEntries []yamlfile.Value
	if keys.Sensors != nil {
		m.Sensors, sensorEntries, err = readSensors(keys.Sensors, entry.Key("sensors"))
		if err != nil {
			return err
		}
	}
	if err := locateModelError(m.Validate(), entry, sensorEntries); err != nil {
		return err
	}
	if err := locateModelError(m.Check(), entry, sensorEntries); err != nil {
		f.Flaws = append(f.Flaws, err)
	}
	f.AddModel(&m)
	f.modelNames[name] = true
	return nil
}

// readLidars starts each lidar from its preset, or else from the base model's lidar in that position.
func readLidars(entries []yamlfile.Value, inherited []model.Lidar) (lidars []model.Lidar, err error) {
	for i, entry := range entries {
		keys := lidarKeys{Preset: "2d-360"}
		if err := entry.Key("preset").Decode(&keys.Preset); err != nil {
			return nil, err
		}
		var found bool
		keys.Lidar, found = model.LidarPreset(strings.ToLower(keys.Preset))
		if !found {
			return nil, entry.Key("preset").Errorf("there is no lidar preset %.40q; choose from %s", keys.Preset, strings.Join(model.LidarPresetNames(), ", "))
		}
		if i < len(inherited) && !entry.Key("preset").Exists() {
			keys.Lidar = inherited[i]
		}
		rings := keys.Rings
		if err := entry.Key("rings").Decode(&rings); err != nil {
			return nil, err
		}
		if rings > 1 && keys.Rings == 1 {
			keys.Lidar = keys.WithRings()
		} else if rings == 1 && keys.Rings > 1 {
			keys.Sweep, keys.Intensity = model.ZeroTimes, false
		}
		if err := entry.Decode(&keys); err != nil {
			return nil, err
		}
		if entry.Key("sweep").Exists() && !entry.Key("sweep").IsNull() {
			keys.Sweep = sweepOf(string(keys.Sweep), keys.Rings)
		}
		if keys.Rings > 1 && keys.Name == "scan" && !entry.Key("name").Exists() {
			keys.Name = "points"
		}
		lidars = append(lidars, keys.Lidar)
	}
	return lidars, nil
}

// sweepOf also takes true and false, for the usual way round and for none.
func sweepOf(word string, rings int) model.Sweep {
	switch word = strings.NewReplacer("-", "", "_", "", "anti", "counter").Replace(strings.ToLower(word)); {
	case word == "true" && rings > 1:
		return model.Clockwise
	case word == "true":
		return model.Counterclockwise
	case word == "zerotimes", rings == 1 && (word == "false" || word == "none"): // A 2D lidar has no cloud, so the two are alike.
		return model.ZeroTimes
	case word == "false":
		return model.Instant
	}
	return model.Sweep(word)
}

func (f *File) findModel(name string) (int, error) {
	var names []string
	for _, m := range f.Setup.Models {
		names = append(names, m.Name)
	}
	i := slices.Index(names, name)
	if i < 0 {
		return i, fmt.Errorf("there is no robot model %.40q; choose from %s", name, strings.Join(names, ", "))
	}
	return i, nil
}

// SetDefaultModel chooses the model of robots that ask for none.
func (f *File) SetDefaultModel(name string) error {
	i, err := f.findModel(name)
	if err == nil {
		f.Setup.Models[0], f.Setup.Models[i] = f.Setup.Models[i], f.Setup.Models[0]
	}
	return err
}

var fieldStep = regexp.MustCompile(`[a-z_]+|\d+`)

// locateModelError is locateError for a model, whose sensors come from those entries.
func locateModelError(err error, at yamlfile.Value, sensors []yamlfile.Value) error {
	if fault, ok := errors.AsType[*model.FieldError](err); ok {
		for i, entry := range sensors {
			if field, found := strings.CutPrefix(fault.Field, fmt.Sprintf("sensors[%d].", i)); found {
				return locateError(&model.FieldError{Field: field, Problem: fault.Problem}, entry)
			}
		}
	}
	return locateError(err, at)
}

// locateError gives a [model.FieldError] the line of the value that it is about.
func locateError(err error, at yamlfile.Value) error {
	var fault *model.FieldError
	if !errors.As(err, &fault) {
		return err
	}
	for _, step := range fieldStep.FindAllString(fault.Field, -1) {
		if i, err := strconv.Atoi(step); err == nil {
			at = at.Index(i)
		} else {
			at = at.Key(step)
		}
	}
	return at.Errorf("it %s", fault.Problem)
}
