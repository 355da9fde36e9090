package world

import (
	"math"
	"math/rand/v2"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/order"
	"paddock/simcore/internal/sim/site"
)

// Edges of any length and angle, forwards and backwards, with any tolerances, released node by node.
func TestAVehicleThatTurnsOnTheSpotEndsAnyOrderWithinItsTolerances(t *testing.T) {
	w := newWorld(t, room(t), Setup{Models: append(mixedModels()[:2], model.Presets()[1], model.Presets()[3])})
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(values ...float64) float64 { return values[random.IntN(len(values))] }
		xy, direction := []float64{0, 0}, 0.0
		for range 5 {
			direction += pick(0, 0.05, -0.2, 0.39, -0.39, 1.5, math.Pi)
			length := pick(0, 0.015, 0.03, 0.1, 0.3, 0.8)
			xy = append(xy, xy[len(xy)-2]+length*math.Cos(direction), xy[len(xy)-1]+length*math.Sin(direction))
		}
		o := route("o", xy...)
		for i := range o.Edges {
			o.Nodes[i+1].Within, o.Edges[i].Rigid = pick(0, 0, 0.02, 0.5), pick(0, 0, 1) == 1
			if pick(0, 0, 1) == 1 {
				o.Nodes[i+1].Theta = new(pick(0, 0.2, -2, math.Pi))
			}
			if pick(0, 0, 0, 1) == 1 {
				o.Edges[i].Orientation = new(math.Pi)
			}
		}
		o.Nodes[0].Within = 1
		r := addVehicle(t, w, w.Models()[seed%4].Name, pick(0, 0.05, -0.6), pick(0, 0.05, 0.6), pick(0, 2))
		released, last := 1, "n0"
		must(t, give(w, r, part(o, 0, 0, released)))
		finish(t, w, r, func() {
			if released < len(o.Edges) && random.IntN(60) == 0 {
				must(t, give(w, r, part(o, uint32(released), released, released+1)))
				released++
			}
			if v := r.Vehicle(); v.Last.ID != last && v.Last.Sequence > 0 {
				last = v.Last.ID
				checkAtNode(t, seed, r, &o.Nodes[v.Last.Sequence/2])
			}
		})
		must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
	}
}

func checkAtNode(t *testing.T, seed uint64, r *Robot, n *order.Node) {
	t.Helper()
	within := n.Within
	if within == 0 {
		within = 0.1
	}
	// It is heard of up to a decision after it passed.
	if miss := n.At.Sub(r.Pose.Position()).Len(); miss > within+0.06*r.Wheels.Planar().Len()+0.002 ||
		n.Theta != nil && math.Abs(geom.WrapAngle(*n.Theta-r.Pose.Theta)) > 0.11 {
		t.Errorf("seed %d: %s reports %s %.3f m from it (%g), at %v and %v", seed, r.ModelName, n.ID, miss, within, r.Pose, r.Wheels)
	}
}

func TestVehiclesWhoseOrdersCrossRunTheSameOnAnyThreads(t *testing.T) {
	on, hashes := site.New(roomOf(t, 9)), map[uint64]bool{}
	for _, threads := range []int{1, 3} {
		w, err := New(on, Setup{}, threads)
		must(t, err)
		defer w.Close()
		for i := range parallelRobots {
			x, y, direction := float64(i%16)-8, float64(i/16)-8, float64(i)
			r := addVehicle(t, w, "", x, y, direction)
			must(t, give(w, r, route("o", x, y, x+3*math.Cos(direction), y+3*math.Sin(direction))))
		}
		run(w, 2)
		if hashes[w.Hash()] = true; len(hashes) > 1 || w.Totals().Collisions > 0 {
			t.Errorf("on %d threads there are %d hashes and %d collisions", threads, len(hashes), w.Totals().Collisions)
		}
	}
}
