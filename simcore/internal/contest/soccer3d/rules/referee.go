package rules

import (
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"paddock/simcore/internal/sim/geom"
)

const (
	// GoalPause is how long robots have to take their places after a goal.
	GoalPause = 3 * time.Second
	// restartTime is how long a team has to take a restart.
	restartTime = 15 * time.Second
	// kickOffDelay is how long an automatic kick-off waits after the latest join. It lets
	// the rest of a starting team arrive, and everybody beam.
	kickOffDelay = 5 * time.Second
)

// Options set up a referee.
type Options struct {
	Book   Book
	Field  Field
	Fouls  bool // judge by release 0.2.1, which adds fouls
	Phase  Phase
	Start  time.Duration // play time at the first kick-off
	Scores [2]int
	// AutoPlayers, if above zero, kicks off once each team has that many players, and
	// follows a first half with its second.
	AutoPlayers int
}

// Player is what the referee sees of a robot.
type Player struct {
	ID
	Pos      geom.Vec3 // of the torso
	Touching bool      // it is in contact with the ball
	Handling bool      // with an extended arm; see [Posture.Extended]
}

// Pitch is the referee's view of the world, and its means of changing it.
type Pitch interface {
	Ball() geom.Vec3
	// Players returns the same slice throughout a cycle, kept up to date by PlacePlayer.
	Players() []Player
	// PlaceBall sets the ball at rest on the ground.
	PlaceBall(at geom.Vec2)
	// PlacePlayer sets a robot down as a beam does.
	PlacePlayer(player ID, at geom.Pose)
}

// State is what the scoreboard shows.
type State struct {
	Mode     Mode
	Phase    Phase
	PlayTime time.Duration
	Scores   [2]int
}

// memory is the rest of what the referee carries from cycle to cycle.
type memory struct {
	modeSince    time.Duration // play time
	active, last ID            // who touches the ball, and who did before
	taker        ID            // took the restart, and must not be the next to touch
	takenAt      time.Duration
	barred       Side      // may not score straight from its restart
	restartSpot  geom.Vec2 // where the latest restart put the ball
	present      int       // players in the previous cycle
	settled      time.Duration
	crowded      [2]int // cycles for which each goalie area has been overfull
}

// Referee runs a match. It is a pure function of its options and of what it sees.
type Referee struct {
	State
	memory
	options Options
	pitch   Pitch
	records map[ID]record
	calls   []Call
	decided bool // a decision was taken in this cycle
}

// NewReferee returns a referee that waits for the kick-off.
func NewReferee(options Options, pitch Pitch) *Referee {
	return &Referee{
		State:   State{Phase: options.Phase, PlayTime: options.Start, Scores: options.Scores},
		memory:  memory{active: noPlayer, last: noPlayer, taker: noPlayer, barred: nobody},
		options: options,
		pitch:   pitch,
		records: map[ID]record{},
	}
}

// WriteState writes all that later decisions depend on, for hashing.
func (r *Referee) WriteState(w io.Writer) {
	fmt.Fprint(w, r.State, r.memory, r.records) // fmt sorts a map's keys
}

// KickOff gives side a kick-off, unless the game is over.
func (r *Referee) KickOff(side Side) {
	if r.Mode != GameOver {
		r.restart(KickOff, side, geom.Vec2{})
	}
}

// DropBall lets play go on from where the ball is, unless the game is over.
func (r *Referee) DropBall() {
	if r.Mode != GameOver {
		r.drop(r.pitch.Ball().XY())
	}
}

// Forget resets a player's foul timers, as when it leaves. Its touches still count.
func (r *Referee) Forget(player ID) { delete(r.records, player) }

// Judge takes one cycle's decisions. Call it after the physics and the monitors' commands.
func (r *Referee) Judge() {
	defer func() { r.decided = false }()
	if r.Mode == GameOver {
		return
	}
	if r.Mode == BeforeKickOff {
		r.kickOffWhenReady()
	}
	if r.Mode != BeforeKickOff {
		r.PlayTime += Cycle
	}
	if _, end := r.options.Book.Span(r.Phase); r.PlayTime >= end {
		r.endPhase()
		return
	}
	// A decision has moved the ball away from the contacts that the physics found.
	for _, check := range [...]func(){r.trackTouches, r.checkHands, r.checkSecondTouch, r.checkTimeout, r.checkBall, r.checkFirstTouch} {
		if !r.decided {
			check()
		}
	}
	r.checkPositions()
	if r.options.Fouls && r.Mode != BeforeKickOff {
		r.checkIncapable()
		r.checkDefence()
	}
}

func (r *Referee) kickOffWhenReady() {
	if r.options.AutoPlayers == 0 {
		return
	}
	present := len(r.pitch.Players())
	// A team that has lost players, even all, still plays the later halves.
	short := r.Phase == FirstHalf && min(r.teamSize(Left), r.teamSize(Right)) < r.options.AutoPlayers
	if present != r.present || short {
		r.present, r.settled = present, 0
		return
	}
	r.settled += Cycle
	if r.settled >= kickOffDelay {
		r.KickOff(Side(r.Phase % 2))
	}
}

func (r *Referee) endPhase() {
	r.taker, r.barred = noPlayer, nobody
	if r.options.AutoPlayers > 0 && (r.Phase == FirstHalf || r.Phase == FirstExtraHalf) {
		r.Phase++
		r.settled = 0
		r.placeBall(geom.Vec2{})
		r.setMode(BeforeKickOff)
		r.announce("Half time")
		return
	}
	r.setMode(GameOver)
	r.announce("Full time")
}

func (r *Referee) teamSize(side Side) (size int) {
	for _, player := range r.pitch.Players() {
		if player.Side == side {
			size++
		}
	}
	return size
}

func (r *Referee) trackTouches() {
	players := r.pitch.Players()
	if slices.ContainsFunc(players, func(p Player) bool { return p.Touching && p.ID == r.active }) {
		return
	}
	if r.active != noPlayer {
		r.last, r.active = r.active, noPlayer
	}
	if i := slices.IndexFunc(players, func(p Player) bool { return p.Touching }); i >= 0 {
		r.active = players[i].ID
	}
}

// checkSecondTouch ends the ban on scoring straight from a restart, and penalises a taker who plays the ball again.
func (r *Referee) checkSecondTouch() {
	if r.active == noPlayer || r.last == noPlayer {
		return
	}
	ball := r.pitch.Ball().XY()
	if !r.options.Fouls || r.active.Side != r.barred || ball.Sub(r.restartSpot).Len() > r.options.Field.Circle {
		r.barred = nobody
	}
	switch {
	case r.active != r.taker || r.last != r.taker:
		r.taker = noPlayer
	case !r.options.Fouls || r.PlayTime-r.takenAt > doubleTouchGrace:
		r.callFoul(r.active, DoubleTouch)
		r.restart(FreeKick, r.active.Side.Other(), ball)
	}
}

func (r *Referee) checkTimeout() {
	age := r.PlayTime - r.modeSince
	switch kind, side := r.Mode.split(); {
	case kind == Goal && age > GoalPause:
		r.KickOff(side.Other())
	case kind == GoalKick && age > restartTime:
		r.abandonGoalKick(side)
	case kind.awaitsTouch() && age > restartTime:
		r.setMode(PlayOn)
	}
}

// checkBall looks for goals, and for a ball that has left the field or a goal kick's area.
func (r *Referee) checkBall() {
	field, ball := r.options.Field, r.pitch.Ball()
	kind, taking := r.Mode.split()
	defenders := Right
	if ball.X < 0 {
		defenders = Left
	}
	toucher := r.active
	if toucher == noPlayer {
		toucher = r.last
	}
	touchLine := field.Width / 2
	if ball.Y < 0 {
		touchLine = -touchLine
	}
	inGoal, overGoalLine := field.inGoal(ball), math.Abs(ball.X) > field.Length/2
	switch {
	case kind == Goal:
	case inGoal && r.Mode == GoalKick.For(defenders):
		r.abandonGoalKick(defenders)
	case inGoal && r.barred != defenders.Other():
		r.score(defenders.Other())
	case !inGoal && overGoalLine && toucher.Side == defenders:
		r.restart(CornerKick, defenders.Other(), geom.Vec2{X: defenders.Sign() * field.Length / 2, Y: touchLine})
	case inGoal || overGoalLine:
		r.restart(GoalKick, defenders, geom.Vec2{X: defenders.Sign() * (field.Length - field.GoalieArea.Depth) / 2})
	case math.Abs(ball.Y) > field.Width/2 && toucher == noPlayer:
		r.placeBall(geom.Vec2{X: ball.X, Y: touchLine})
	case math.Abs(ball.Y) > field.Width/2:
		r.restart(KickIn, toucher.Side.Other(), geom.Vec2{X: ball.X, Y: touchLine})
	case kind == GoalKick && !field.inArea(field.GoalieArea, taking, ball):
		r.setMode(PlayOn)
	}
}

func (r *Referee) checkFirstTouch() {
	if !r.Mode.awaitsTouch() || r.active == noPlayer {
		return
	}
	if r.teamSize(r.active.Side) > 1 {
		r.taker, r.takenAt = r.active, r.PlayTime
	}
	r.setMode(PlayOn)
}

func (r *Referee) score(side Side) {
	r.Scores[side]++
	r.taker, r.barred = noPlayer, nobody
	r.setMode(Goal.For(side))
	r.announceFor(side, "Goal")
}

var restartNames = map[Mode]string{
	KickOff: "Kick-off", KickIn: "Kick-in", CornerKick: "Corner kick", GoalKick: "Goal kick",
	FreeKick: "Free kick", DirectFreeKick: "Direct free kick",
}

func (r *Referee) restart(kind Mode, side Side, at geom.Vec2) {
	r.taker, r.barred, r.restartSpot = noPlayer, nobody, at
	if kind == KickOff || kind == FreeKick {
		r.barred = side
	}
	r.placeBall(at)
	r.setMode(kind.For(side))
	r.announceFor(side, restartNames[kind])
}

func (r *Referee) abandonGoalKick(side Side) {
	field := r.options.Field
	r.drop(geom.Vec2{X: side.Sign() * (field.Length/2 - field.GoalieArea.Depth), Y: field.GoalieArea.Width / 2})
}

func (r *Referee) drop(at geom.Vec2) {
	r.placeBall(at)
	r.setMode(PlayOn)
	r.announce("Drop ball")
}

func (r *Referee) placeBall(at geom.Vec2) {
	r.pitch.PlaceBall(at)
	r.active, r.last, r.decided = noPlayer, noPlayer, true
}

func (r *Referee) setMode(mode Mode) { r.Mode, r.modeSince, r.decided = mode, r.PlayTime, true }
