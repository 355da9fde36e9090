package worldfile

import (
	"strings"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/sensor"
)

// readSensors also returns the entry that each sensor comes from, since a preset gives several.
func readSensors(entries []yamlfile.Value, list yamlfile.Value) (sensors []model.Sensor, from []yamlfile.Value, err error) {
	for _, entry := range entries {
		read := readSensor
		if entry.Key("preset").Exists() {
			read = readRig
		}
		more, err := read(entry)
		if err != nil {
			return nil, nil, locateError(err, entry)
		}
		for _, one := range more {
			sensors, from = append(sensors, one), append(from, entry)
		}
		if len(sensors) > model.MaxSensors {
			return nil, nil, list.Errorf("it has %d entries, but the limit is %d, counting each camera of a preset", max(len(entries), len(sensors)), model.MaxSensors)
		}
	}
	return sensors, from, nil
}

// readSensor starts from its kind's defaults.
func readSensor(entry yamlfile.Value) ([]model.Sensor, error) {
	var kind string
	if err := entry.Key("kind").Decode(&kind); err != nil {
		return nil, err
	}
	spec, err := sensor.NewSpec(kind)
	if err != nil {
		return nil, entry.Key("kind").Errorf("%w; or give a preset: %s", err, strings.Join(sensor.RigNames(), ", "))
	}
	if err := entry.Decode(spec); err != nil {
		return nil, err
	}
	described, err := sensor.Describe(spec)
	return []model.Sensor{described}, err
}

func readRig(entry yamlfile.Value) ([]model.Sensor, error) {
	keys := sensor.RigKeys{Mount: model.Mount{Z: 0.3}}
	if err := entry.Decode(&keys); err != nil {
		return nil, err
	}
	return keys.Cameras()
}
