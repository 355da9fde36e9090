package world

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/pilot"
)

func loadAt(kind ThingKind, name string, x, y float64) ThingSpec {
	spec := DefaultLoad(kind)
	spec.Name, spec.Pose = name, geom.Pose{X: x, Y: y}
	return spec
}

func refused(t *testing.T, w *World, input Input, want string) {
	t.Helper()
	if err := w.Apply(input); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

// twin returns a new world in the same state, which has been through JSON.
func twin(t *testing.T, w *World) *World {
	t.Helper()
	data, err := json.Marshal(w.Snapshot())
	must(t, err)
	var snapshot Snapshot
	must(t, json.Unmarshal(data, &snapshot))
	other, err := New(w.site, w.setup, 2)
	must(t, err)
	t.Cleanup(other.Close)
	must(t, other.Restore(snapshot))
	return other
}

func TestALowRobotPassesBetweenAShelfsLegsAndATallOneDoesNot(t *testing.T) {
	tall := variant("tall", func(m *model.Model) { m.Body.Height = 0.6 })
	w := newWorld(t, roomOf(t, 3), Setup{Models: []*model.Model{model.Default(), tall}, Things: []ThingSpec{loadAt(Shelf, "s", 0, 0)}})
	for _, c := range []struct {
		model   string
		y, stop float64
	}{{"default", 0, 2.78}, {"default", 0.475, -0.72}, {"tall", 0, -0.72}} {
		r := addAt(t, w, c.model, -1, c.y, 0)
		hold(t, w, r, geom.Twist{Linear: 1}, 4.5)
		near(t, c.model+"'s x", r.Pose.X, c.stop, 0.001)
		must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
	}
}

func TestARobotTakesOnItsLoadsOutlineAndHeight(t *testing.T) {
	w := newWorld(t, roomOf(t, 3, block(2, -3, 1, 2.2, 3, 1.2)), Setup{Things: []ThingSpec{loadAt(Shelf, "s", 0, 0)}})
	r := addAt(t, w, "", -0.4, 0, 0)
	pick, drop := Input{Pick: &Pick{Robot: r.ID}}, Input{Drop: &Drop{Robot: r.ID}}
	refused(t, w, pick, "within reach")
	refused(t, w, drop, "carries nothing")
	must(t, w.Apply(Input{Move: &Move{Robot: r.ID, Pose: geom.Pose{X: -0.1}}}))
	refused(t, w, Input{Pick: &Pick{Robot: r.ID, Type: "rack"}}, `not "rack"`)
	must(t, w.Apply(pick))
	hold(t, w, r, geom.Twist{Linear: 1}, 0.5)
	refused(t, w, drop, "is moving")

	other := twin(t, w)
	hold(t, other, other.Robot(r.ID), geom.Twist{Linear: 1}, 2)
	if !hold(t, w, r, geom.Twist{Linear: 1}, 2) || w.Hash() != other.Hash() {
		t.Error("the shelf passed under the beam, or a restored world ran differently")
	}
	near(t, "the shelf's x at the beam", w.Thing("s").Now.X, 1.5, 0.001)
	must(t, w.Apply(drop))
	hold(t, w, r, geom.Twist{Linear: 1}, 2)
	near(t, "the robot's x", r.Pose.X, 2.78, 0.001)
	near(t, "the shelf's x", w.Thing("s").Now.X, 1.5, 0.001)
	if r.LoadsDropped != 1 || r.Load() != nil {
		t.Errorf("it dropped %d and carries %v", r.LoadsDropped, r.Load())
	}
}

func TestAPalletIsCarriedAheadAndOutlivesResetsAndRemovals(t *testing.T) {
	w := newWorld(t, roomOf(t, 3), Setup{Things: []ThingSpec{loadAt(Pallet, "p", 1, 0)}})
	r := addAt(t, w, "", 0, 0, 0)
	pick := Input{Pick: &Pick{Robot: r.ID, Name: "p"}}
	must(t, w.Apply(Input{PutBox: &PutBox{Name: "b", Body: model.Body{Radius: 0.02, Height: 0.2}, Pose: geom.Pose{X: 0.3}}}))
	refused(t, w, pick, `overlap box "b"`)
	must(t, w.Apply(Input{RemoveThing: &RemoveThing{Name: "b"}}))
	must(t, w.Apply(pick))
	refused(t, w, Input{PutLoad: new(loadAt(Pallet, "p", 2, 2))}, "carries")
	hold(t, w, r, geom.Twist{Angular: 1}, 1)
	near(t, "the pallet's y", w.Thing("p").Now.Y, math.Sin(r.Pose.Theta), 1e-9)

	must(t, w.Apply(Input{Reset: &Reset{}}))
	if r.Load() != nil || w.Thing("p").Now.Y != 0 || r.Outline().Radius == 0 {
		t.Errorf("after a reset it carries %v, and the pallet is at %v", r.Load(), w.Thing("p").Now)
	}
	must(t, w.Apply(pick))
	must(t, w.Apply(Input{RemoveRobot: &RemoveRobot{Robot: r.ID}}))
	r = addAt(t, w, "", 0, 0, 0)
	if !hold(t, w, r, geom.Twist{Linear: 1}, 1) || r.Obstacle() != `pallet "p"` {
		t.Errorf("the next robot met %q", r.Obstacle())
	}
}

func TestALidarSeesTheSameShelfWhetherOrNotItIsCarried(t *testing.T) {
	for height, want := range map[float64]float64{0.2: 1.78, 0.42: 5, 1: 1.5} { // the robot, the wall through the gap, and the shelf
		watcher := variant("watcher", func(m *model.Model) { m.Lidars[0].Mount.Z = height })
		w := newWorld(t, roomOf(t, 3), Setup{Models: []*model.Model{model.Default(), watcher}, Things: []ThingSpec{loadAt(Shelf, "s", 0, 0)}})
		carrier, r := addAt(t, w, "", 0, 0, 0), addAt(t, w, "watcher", -2, 0, 0)
		standing := nextScan(t, w, r)
		near(t, "the range ahead", standing[180], want, 0.001)
		near(t, "the range to a leg or the side", standing[197], 1.575, 0.01)
		must(t, w.Apply(Input{Pick: &Pick{Robot: carrier.ID}}))
		if carried := nextScan(t, w, r); !slices.Equal(carried, standing) {
			t.Errorf("at %g m the scans differ", height)
		}
	}
}

func TestANavigatorFetchesAShelfAndTakesTheWayThatIsWideEnough(t *testing.T) {
	// The wall has a gap of 0.8 m straight ahead, and one of 2 m at the side.
	w := newWorld(t, room(t, wall(0, -5, 0, -0.4, 0, 2), wall(0, 0.4, 0, 2, 0, 2), wall(0, 4, 0, 5, 0, 2)), Setup{Things: []ThingSpec{loadAt(Shelf, "s", 2.5, 0)}})
	r, err := w.AddRobot(AddRobot{Pose: &geom.Pose{X: -2.5, Y: -1}, Pilot: pilot.NavigatorName})
	must(t, err)
	for _, leg := range []struct {
		x    float64
		then Input
	}{{2.5, Input{Pick: &Pick{Robot: r.ID}}}, {-2.5, Input{Drop: &Drop{Robot: r.ID}}}} {
		must(t, w.Apply(Input{SetGoal: &SetGoal{Robot: r.ID, Pose: &geom.Pose{X: leg.x}}}))
		for r.Goal != nil && w.Seconds() < 90 {
			w.Step()
		}
		if err := w.Apply(leg.then); err != nil || r.Goal != nil || r.Collisions > 0 {
			t.Fatalf("at %v, after %d collisions, it has %+v: %v", r.Pose, r.Collisions, r.Status(), err)
		}
	}
}

func TestAShelfBlocksOnlyTheGoalOfARobotThatIsTooTall(t *testing.T) {
	tall := variant("tall", func(m *model.Model) { m.Body.Height = 0.6 })
	w := newWorld(t, roomOf(t, 3), Setup{Models: []*model.Model{model.Default(), tall}, Things: []ThingSpec{loadAt(Shelf, "s", 0, 0)}})
	problem := func(r *Robot) string {
		return w.Obstruction(r, func(*Thing) bool { return true })(geom.Pose{}, Tolerance{}, r.Pose)
	}
	low := addAt(t, w, "", 0, 0, 0)
	if got, other := problem(low), problem(addAt(t, w, "tall", -2, 0, 0)); got != "" || !strings.Contains(other, "stands on it") {
		t.Errorf("the low robot's goal is %q, and the tall one's %q", got, other)
	}
	must(t, w.Apply(Input{Pick: &Pick{Robot: low.ID}}))
	if got := problem(low); got != "" {
		t.Errorf("under its own load, the goal is %q", got)
	}
}
