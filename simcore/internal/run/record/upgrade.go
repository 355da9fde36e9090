package record

import (
	"encoding/json"

	"paddock/simcore/internal/sim/world"
)

// firstSetup holds the values of the settings that a recording's setup leaves out. Each setting
// that changes a run's results is always written, so only older files lack one.
func firstSetup() *world.Setup {
	return &world.Setup{LooseGoals: true, ExactMounts: true}
}

// UnmarshalJSON fills in the settings that an older release did not write.
func (o *Opening) UnmarshalJSON(data []byte) error {
	type fields Opening
	stored := struct {
		*fields
		World *json.RawMessage `json:"world"`
	}{fields: (*fields)(o)}
	if err := json.Unmarshal(data, &stored); err != nil || stored.World == nil {
		return err
	}
	o.World = firstSetup()
	return json.Unmarshal(*stored.World, o.World)
}
