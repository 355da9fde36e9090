package world

import (
	"math"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

// accelerate returns the velocity of a robot's origin after one tick of heading for target, which is for its drive's centre.
func (k *compiledModel) accelerate(now, target geom.Twist) geom.Twist {
	centre := k.model.Drive.Centre
	if centre == (geom.Vec2{}) {
		return k.accelerateCentre(now, target)
	}
	return velocityAt(centre.Scale(-1), k.accelerateCentre(velocityAt(centre, now), target))
}

// velocityAt returns the velocity of a point of the body that lies at offset from the one that has t.
func velocityAt(offset geom.Vec2, t geom.Twist) geom.Twist {
	return geom.Twist{Linear: t.Linear - geom.Mul(t.Angular, offset.Y), Lateral: t.Lateral + geom.Mul(t.Angular, offset.X), Angular: t.Angular}
}

func (k *compiledModel) accelerateCentre(now, target geom.Twist) geom.Twist {
	drive := &k.model.Drive
	gain, turnGain := geom.Mul(drive.MaxAcceleration, dt), geom.Mul(drive.MaxTurnAcceleration, dt)
	var next geom.Twist
	if drive.Kind == model.Omni {
		planar := shorten(target.Planar(), drive.MaxSpeed)
		planar.X = max(planar.X, -k.reverseSpeed)
		gap := planar.Sub(now.Planar())
		if gap.Dot(now.Planar()) < 0 {
			gain = k.braking
		}
		if gap.Len() > gain {
			planar = now.Planar().Add(shorten(gap, gain))
		}
		next.Linear, next.Lateral = planar.X, planar.Y
	} else {
		speed := max(clamp(target.Linear, drive.MaxSpeed), 0-k.reverseSpeed)
		if geom.Mul(speed-now.Linear, now.Linear) < 0 {
			gain = k.braking
		}
		next.Linear = approach(now.Linear, speed, gain)
	}
	if drive.Kind != model.Ackermann {
		next.Angular = approach(now.Angular, clamp(target.Angular, drive.MaxTurnRate), turnGain)
		return next
	}

	// A car steers by curvature, which it keeps while it brakes.
	curvature := 0.0
	if target.Linear != 0 {
		curvature = target.Angular / target.Linear
	} else if now.Linear != 0 {
		curvature = now.Angular / now.Linear
	}
	turnRate := clamp(geom.Mul(clamp(curvature, k.maxCurvature), next.Linear), drive.MaxTurnRate)
	next.Angular = clamp(approach(now.Angular, turnRate, turnGain), geom.Mul(k.maxCurvature, math.Abs(next.Linear)))
	return next
}

// approach chooses among bits, since the compiler would branch for floats, and mispredict.
func approach(now, target, step float64) float64 {
	next, most, least := math.Float64bits(target), math.Float64bits(now+step), math.Float64bits(now-step)
	if target < now-step {
		next = least
	}
	if target > now+step {
		next = most
	}
	return math.Float64frombits(next)
}

func clamp(value, limit float64) float64 { return approach(0, value, limit) }

func shorten(v geom.Vec2, limit float64) geom.Vec2 {
	if length := v.Len(); length > limit {
		return v.Scale(limit / length)
	}
	return v
}

func sum(a, b geom.Twist) geom.Twist {
	return geom.Twist{Linear: a.Linear + b.Linear, Lateral: a.Lateral + b.Lateral, Angular: a.Angular + b.Angular}
}
