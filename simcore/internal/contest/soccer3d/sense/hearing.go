package sense

import (
	"math"
	"math/rand/v2"
	"slices"

	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/contest/soccer3d/wire"
	"paddock/simcore/internal/sim/geom"
)

const (
	maxPayload       = 10  // bytes; longer messages reach nobody
	guaranteedVoices = 3   // the loudest this many always arrive
	attenuation      = 0.3 // powers of ten that loudness loses each time the distance doubles
)

// Voice is something that a robot said.
type Voice struct {
	Speaker rules.ID
	From    geom.Vec3
	wire.Speech
}

// Hear returns the voices that reach a listener's microphone.
func Hear(listener rules.ID, microphone space.Pose, voices []Voice, random *rand.Rand) []wire.Heard {
	voices = slices.DeleteFunc(slices.Clone(voices), func(v Voice) bool { return len(v.Payload) > maxPayload })
	loudness := make([]float64, len(voices))
	for i, voice := range voices {
		distance := max(voice.From.Sub(microphone.Pos).Len(), 1)
		loudness[i] = voice.Volume * math.Pow(10, -attenuation*math.Log2(distance))
	}
	floor := 0.0
	if len(voices) > guaranteedVoices {
		floor = slices.Sorted(slices.Values(loudness))[len(voices)-guaranteedVoices]
	}
	var heard []wire.Heard
	for i, voice := range voices {
		arrives := loudness[i] >= floor || random.Float64() < math.Log1p((math.E-1)*loudness[i]/floor)
		if arrives && voice.Speaker != listener {
			heard = append(heard, wire.Heard{Azimuth: int(azimuth(microphone.Local(voice.From))), Payload: voice.Payload})
		}
	}
	return heard
}
