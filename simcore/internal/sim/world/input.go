package world

import (
	"errors"

	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/model"
)

// Input is one change from outside, other than a command. Exactly one field is set.
// Its JSON form is stored in recordings, so it only ever gains fields.
type Input struct {
	AddModel    *model.Model `json:"add_model,omitempty"`
	AddRobot    *AddRobot    `json:"add_robot,omitempty"`
	RemoveRobot *RemoveRobot `json:"remove_robot,omitempty"`
	Park        *Park        `json:"park,omitempty"`
	Move        *Move        `json:"move,omitempty"`
	SetGoal     *SetGoal     `json:"set_goal,omitempty"`
	SetFaults   *SetFaults   `json:"set_faults,omitempty"`
	SetCharge   *SetCharge   `json:"set_charge,omitempty"`
	Reset       *Reset       `json:"reset,omitempty"`
	Restart     *Restart     `json:"restart,omitempty"`
	PutBox      *PutBox      `json:"put_box,omitempty"`
	RemoveThing *RemoveThing `json:"remove_thing,omitempty"`
	SetDoor     *SetDoor     `json:"set_door,omitempty"`
	HoldDoor    *HoldDoor    `json:"hold_door,omitempty"`
	CallLift    *CallLift    `json:"call_lift,omitempty"`
	HaltLift    *HaltLift    `json:"halt_lift,omitempty"`
	PutLoad     *ThingSpec   `json:"put_load,omitempty"`
	Pick        *Pick        `json:"pick,omitempty"`
	Drop        *Drop        `json:"drop,omitempty"`
	GiveOrder   *GiveOrder   `json:"give_order,omitempty"`
	Act         *Act         `json:"act,omitempty"`
}

// Journal hears of all that a replay needs, in the order that it happens.
type Journal interface {
	Applied(Input)
	Drove(robot int32, command geom.Twist)
	// Stepped is called at the end of each Step.
	Stepped()
}

// Apply makes a change, or refuses it and leaves the world as it was.
func (w *World) Apply(input Input) error {
	var err error
	switch {
	case input.AddModel != nil:
		err = w.addModel(input.AddModel)
	case input.AddRobot != nil:
		_, err = w.addRobot(*input.AddRobot)
	case input.RemoveRobot != nil:
		err = w.withRobot(input.RemoveRobot.Robot, func(r *Robot) error { w.removeRobot(r, input.RemoveRobot.Reason); return nil })
	case input.Park != nil:
		err = w.withRobot(input.Park.Robot, input.Park.apply)
	case input.Move != nil:
		err = w.withRobot(input.Move.Robot, func(r *Robot) error { return w.move(r, *input.Move) })
	case input.SetGoal != nil:
		err = w.withRobot(input.SetGoal.Robot, func(r *Robot) error { return w.setGoal(r, *input.SetGoal) })
	case input.SetFaults != nil:
		err = w.withRobot(input.SetFaults.Robot, input.SetFaults.apply)
	case input.SetCharge != nil:
		err = w.withRobot(input.SetCharge.Robot, input.SetCharge.apply)
	case input.Reset != nil:
		err = w.reset(*input.Reset)
	case input.Restart != nil:
		err = w.restart(*input.Restart)
	case input.PutBox != nil:
		err = w.putBox(*input.PutBox)
	case input.RemoveThing != nil:
		err = w.removeThing(input.RemoveThing.Name)
	case input.SetDoor != nil:
		err = w.withDoor(input.SetDoor.Name, input.SetDoor.apply)
	case input.HoldDoor != nil:
		err = w.withDoor(input.HoldDoor.Name, input.HoldDoor.apply)
	case input.CallLift != nil:
		err = w.withLift(input.CallLift.Name, input.CallLift.apply)
	case input.HaltLift != nil:
		err = w.withLift(input.HaltLift.Name, input.HaltLift.apply)
	case input.PutLoad != nil:
		err = w.putLoad(*input.PutLoad)
	case input.Pick != nil:
		err = w.withRobot(input.Pick.Robot, func(r *Robot) error { return w.pick(r, *input.Pick) })
	case input.Drop != nil:
		err = w.withRobot(input.Drop.Robot, w.drop)
	case input.GiveOrder != nil:
		err = w.withVehicle(input.GiveOrder.Robot, input.GiveOrder.apply)
	case input.Act != nil:
		err = w.act(input.Act)
	default:
		err = errors.New("the input is of no kind that this release knows")
	}
	if err == nil && w.Journal != nil {
		w.Journal.Applied(input)
	}
	return err
}

// AddRobot is Apply for a new robot, which it returns.
func (w *World) AddRobot(request AddRobot) (*Robot, error) {
	r, err := w.addRobot(request)
	if err == nil && w.Journal != nil {
		w.Journal.Applied(Input{AddRobot: &request})
	}
	return r, err
}

// ErrBadCommand refuses a command that holds NaN or an infinity.
var ErrBadCommand = errors.New("a command must be finite")

// Drive gives a robot the velocity to reach from the next tick on.
func (w *World) Drive(r *Robot, command geom.Twist) error {
	if !geom.Finite(command.Linear, command.Lateral, command.Angular) {
		return ErrBadCommand
	}
	if w.Journal != nil {
		w.Journal.Drove(r.ID, command)
	}
	r.commands = CommandHistory{Any: true, Motion: r.commands.Motion || command != (geom.Twist{}), Latest: w.steps}
	r.Pilot.Yield = r.compiled.timeout
	if r.Faults.Delay == 0 {
		r.obey(command)
		return nil
	}
	// Only the last command of a tick counts, which also bounds the queue.
	late := delayedCommand{w.steps + int64(ticks(r.Faults.Delay)), command}
	if last := len(r.Delayed) - 1; last >= 0 && r.Delayed[last].Step == late.Step {
		r.Delayed = r.Delayed[:last]
	}
	r.Delayed = append(r.Delayed, late)
	return nil
}

func (w *World) withRobot(id int32, do func(*Robot) error) error {
	r := w.byID[id]
	if r == nil {
		return Refuse(ErrNotFound, "there is no robot with id %d", id)
	}
	return do(r)
}
