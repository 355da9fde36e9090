package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/rosconv"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/bridge"
	"paddock/rosbridge/internal/core"
	"paddock/rosbridge/internal/ros"
)

func robotFlags() []cli.Flag {
	const robot, topics, lockstep = "The robot:", "Its topics:", "When the core runs in lockstep:"
	return slices.Concat(descriptionFlags(), ownerFlags(), []cli.Flag{
		&cli.StringFlag{Category: robot, Name: "name", EnvVars: []string{"ROBOT_NAME"}, Usage: "the robot's `NAME`; without one, simcore picks robot_N"},
		&cli.StringFlag{Category: robot, Name: "model", EnvVars: []string{"ROBOT_MODEL"}, TakesFile: true, Usage: modelUsage},
		&cli.StringFlag{Category: robot, Name: "drive", EnvVars: []string{"BRIDGE_DRIVE"}, Value: "auto", Usage: "`HOW` the stack drives it: twist, or wheels through a topic-based hardware interface; auto goes by its description"},
		&cli.StringFlag{Category: robot, Name: "pose", EnvVars: []string{"ROBOT_POSE"}, Usage: "where it starts, as `x,y,theta` in metres and radians"},
		&cli.StringFlag{Category: robot, Name: "spawn", EnvVars: []string{"ROBOT_SPAWN"}, Usage: "where it starts, as the `NAME` of a spawn point, zone or place"},

		&cli.Float64Flag{Category: topics, Name: "clock-rate", EnvVars: []string{"BRIDGE_CLOCK_RATE"}, Value: 100, Usage: "publish /clock at `HZ` in simulated time; 0 for never"},
		&cli.BoolFlag{Category: topics, Name: "finite-misses", EnvVars: []string{"BRIDGE_FINITE_MISSES"}, Usage: "send the misses of scans and range sensors as a finite range, so that Nav2 clears along them"},
		&cli.StringFlag{Category: topics, Name: "frame-prefix", EnvVars: []string{"BRIDGE_FRAME_PREFIX"}, Usage: "put `TEXT`/ before each frame but map"},
		&cli.BoolFlag{Category: topics, Name: "map-at-start", EnvVars: []string{"BRIDGE_MAP_AT_START"}, Usage: "give goals and ground truth in a map frame that lies where the robot starts, as SLAM's does"},
		&cli.BoolFlag{Category: topics, Name: "no-initial-pose", EnvVars: []string{"BRIDGE_NO_INITIAL_POSE"}, Usage: "do not tell AMCL where the robot is"},
		&cli.StringFlag{Category: topics, Name: "share", EnvVars: []string{"BRIDGE_SHARE"}, Usage: "share these `TOPICS`, with commas or spaces between, with the other robots that do"},
		&cli.Float64Flag{Category: topics, Name: "radio-range", EnvVars: []string{"BRIDGE_RADIO_RANGE"}, Usage: "what this robot shares carries for `METRES`", DefaultText: "no limit"},

		&cli.Float64Flag{Category: lockstep, Name: "control-rate", EnvVars: []string{"BRIDGE_CONTROL_RATE"}, Value: 10, Usage: "each /cmd_vel lets time run for one period of `HZ`"},
		&cli.DurationFlag{Category: lockstep, Name: "idle-after", EnvVars: []string{"BRIDGE_IDLE_AFTER"}, Value: time.Second, Usage: "a stack that sends no /cmd_vel for this wall `TIME` holds nothing until it sends again"},
	})
}

// robot is the checked settings of a bridge that has not started yet.
type robot struct {
	address core.Address
	request *simproto.Join
	model   modelSource
	graph   *graph
	config  bridge.Config
}

// newRobot checks every setting and reserves cmd_vel, before the robot appears in the world.
func newRobot(c *cli.Context, rosArgs ros.Args, reservation *reservation) (r robot, err error) {
	if r.address, err = coreAddress(c); err != nil {
		return r, err
	}
	if r.request, err = joinRequest(c); err != nil {
		return r, err
	}
	if r.model, err = newModelSource(c); err != nil {
		return r, err
	}
	r.request.Model = r.model.name
	if r.graph, err = newGraph(c, rosArgs, "paddock_bridge"); err != nil {
		return r, err
	}
	if err := r.graph.reserveBeforeJoin(c, reservation); err != nil {
		return r, err
	}
	r.config, err = bridgeConfig(c, r.graph)
	r.request.SharedTopics = r.config.Sharing.Channels()
	if r.model.topic != "" { // Its robot_state_publisher has both.
		r.config.Owners.Frames, r.config.Owners.Description = cmp.Or(r.config.Owners.Frames, rosconv.OwnerStack), cmp.Or(r.config.Owners.Description, rosconv.OwnerStack)
	}
	return r, err
}

// join waits for the stack's description, if that is the model, and then for the core.
func (r *robot) join(ctx context.Context) (*bridge.Session, error) {
	description, err := r.model.description(ctx, r.graph)
	if err != nil {
		return nil, err
	}
	return bridge.Join(ctx, r.address, r.request, description)
}

// startNode first reserves the topic that turns out to drive the robot.
func (r *robot) startNode(c *cli.Context, session *bridge.Session) (ros.Node, error) {
	if topic := r.config.CommandTopic(session.Robot().Model); topic != r.graph.commandTopic() {
		r.graph.modelCommandTopic = topic
		if err := r.graph.reserve(c); err != nil {
			return nil, err
		}
	}
	return r.graph.startNode()
}

func runRobot(c *cli.Context, rosArgs ros.Args) error {
	if err := command.NoArguments(c); err != nil {
		return err
	}
	reservation := newReservation(c.Context, false)
	defer reservation.release()
	robot, err := newRobot(c, rosArgs, reservation)
	if err != nil {
		return err
	}
	tuneRuntime()
	session, err := robot.join(c.Context)
	if err != nil {
		return err
	}
	defer session.Close()
	node, err := robot.startNode(c, session)
	if err != nil {
		return err
	}
	defer node.Close()
	return reservation.whileHeld(c.Context, func(ctx context.Context) error { return bridge.Run(ctx, session, node, robot.config) })
}

// tuneRuntime tunes the Go runtime for being one of many bridges on a machine. One thread hands work
// between goroutines without a system call, and a small heap is quick to collect.
func tuneRuntime() {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}

func joinRequest(c *cli.Context) (*simproto.Join, error) {
	request := &simproto.Join{
		Name: c.String("name"), Spawn: c.String("spawn"),
		ControlRate: c.Float64("control-rate"), IdleAfter: c.Duration("idle-after").Seconds(),
	}
	if err := checkRate(c, "control-rate"); err != nil {
		return nil, err
	}
	if request.IdleAfter <= 0 {
		return nil, fmt.Errorf("--idle-after is %v: give a time above zero, such as 1s", c.Duration("idle-after"))
	}
	var err error
	if text := c.String("pose"); text != "" {
		if request.Spawn != "" {
			return nil, errors.New("both --pose (ROBOT_POSE) and --spawn (ROBOT_SPAWN) say where to start: drop one")
		}
		request.Pose, err = parsePose(text)
	}
	return request, err
}

func parsePose(text string) (*simproto.Pose, error) {
	parts := strings.Split(text, ",")
	var values []float64
	for _, part := range parts {
		if value, err := strconv.ParseFloat(strings.TrimSpace(part), 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
			values = append(values, value)
		}
	}
	if len(parts) == 3 {
		parts, values = append(parts, "0"), append(values, 0)
	}
	if len(parts) != 4 || len(values) != 4 || values[3] != float64(int8(values[3])) {
		return nil, fmt.Errorf("--pose or ROBOT_POSE is %q: give x,y,theta in metres and radians, such as 1.5,-2,0, and perhaps a level after those", text)
	}
	return &simproto.Pose{X: values[0], Y: values[1], Theta: values[2], Level: int32(values[3])}, nil
}

func bridgeConfig(c *cli.Context, graph *graph) (bridge.Config, error) {
	config := bridge.Config{
		Names: graph.names, WallClock: graph.wallClock, ClockRate: c.Float64("clock-rate"),
		FiniteMisses: c.Bool("finite-misses"), MapAtStart: c.Bool("map-at-start"), NoInitialPose: c.Bool("no-initial-pose"),
	}
	// tf refuses a frame that starts with a slash, as a namespace does.
	if prefix := strings.Trim(c.String("frame-prefix"), "/"); prefix != "" {
		config.FramePrefix = prefix + "/"
	}
	config.Drive = bridge.Drive(cmp.Or(strings.ToLower(c.String("drive")), "auto"))
	if !slices.Contains([]bridge.Drive{bridge.DriveAuto, bridge.DriveByTwist, bridge.DriveByWheel}, config.Drive) {
		return config, fmt.Errorf("--drive or BRIDGE_DRIVE is %q: give auto, twist or wheels", config.Drive)
	}
	var err error
	if config.Owners, err = owners(c); err != nil {
		return config, err
	}
	if config.Sharing, err = sharing(c, graph.encoding()); err != nil || config.ClockRate == 0 {
		return config, err
	}
	return config, checkRate(c, "clock-rate")
}

func sharing(c *cli.Context, encoding string) (bridge.Sharing, error) {
	s := bridge.Sharing{Topics: strings.Fields(strings.ReplaceAll(c.String("share"), ",", " ")), Range: c.Float64("radio-range"), Encoding: encoding}
	for _, topic := range s.Topics {
		if err := ros.CheckName(topic); err != nil {
			return s, fmt.Errorf("--share or BRIDGE_SHARE: %w", err)
		}
	}
	if !(s.Range >= 0) {
		return s, fmt.Errorf("--radio-range or BRIDGE_RADIO_RANGE is %v: give a distance in metres, or 0 for no limit", s.Range)
	}
	return s, nil
}

func checkRate(c *cli.Context, flag string) error {
	const least, most = 0.1, 1000
	if rate := c.Float64(flag); !(rate >= least && rate <= most) {
		return fmt.Errorf("--%s is %v: give a rate from %v to %v Hz", flag, rate, least, most)
	}
	return nil
}
