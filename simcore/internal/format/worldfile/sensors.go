package worldfile

import (
	"cmp"
	"strings"

	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/sensor"
)

// readSensors starts each sensor from its kind's defaults. Its name defaults to the kind, and
// its frame to the name with _link.
func readSensors(entries []yamlfile.Value, list yamlfile.Value) (sensors []model.Sensor, err error) {
	if len(entries) > model.MaxSensors {
		return nil, list.Errorf("it has %d entries, but the limit is %d", len(entries), model.MaxSensors)
	}
	for _, entry := range entries {
		var kind string
		if err := entry.Key("kind").Decode(&kind); err != nil {
			return nil, err
		}
		spec, err := sensor.NewSpec(strings.ToLower(kind))
		if err != nil {
			return nil, entry.Key("kind").Errorf("%w", err)
		}
		if err := entry.Decode(spec); err != nil {
			return nil, err
		}
		described, err := sensor.Describe(spec)
		if err != nil {
			return nil, locateError(err, entry)
		}
		described.Kind = strings.ToLower(kind)
		described.Name = cmp.Or(described.Name, described.Kind)
		described.Frame = cmp.Or(described.Frame, described.Name+"_link")
		sensors = append(sensors, described)
	}
	return sensors, nil
}
