package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"paddock/internal/command"
	"paddock/internal/outfile"
	"paddock/simcore/internal/run/bag"
	"paddock/simcore/internal/run/record"
	"paddock/simcore/internal/run/replay"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "write robots' topics from a recording as a ROS 2 bag", ArgsUsage: "RECORDING BAG",
		Description: `Examples:
  simcore export --robot robot_1 run.mcap bag.mcap           /scan, /odom and the rest, as its stack saw them
  simcore export --topic scan --topic tf run.mcap bag.mcap   every robot's, under its name
  simcore export --robot robot_1 --world run.mcap bag.mcap   with the map, goals and things, for rviz`,
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "robot", Usage: "take the robot `NAME`; repeat it for more", DefaultText: "all"},
			&cli.StringSliceFlag{Name: "topic", Usage: "take the topic `NAME`, such as scan; repeat it for more", DefaultText: "all but those of --world"},
			&cli.BoolFlag{Name: "world", Usage: "add map, fleet/markers and goal_pose, and the transforms that put the robots on the map"},
			&cli.Float64Flag{Name: "from", Usage: "start `S` seconds into the recording"},
			&cli.Float64Flag{Name: "to", Usage: "end `S` seconds into the recording", DefaultText: "its end"},
			&cli.BoolFlag{Name: "json", Usage: "print the counts as JSON"},
			overwriteFlag(),
		},
		Action: command.Finite(export),
	}
}

func export(c *cli.Context) error {
	if c.NArg() != 2 {
		return errors.New("name a recording and the bag to write")
	}
	source, target := c.Args().Get(0), c.Args().Get(1)
	if err := checkBagTarget(c, source, target); err != nil {
		return err
	}
	recording, err := openRecording(c, source)
	if err != nil {
		return err
	}
	defer recording.Close()
	warnOfFlaws(source, recording)
	options, err := bagOptions(c, recording)
	if err != nil {
		return err
	}
	player, err := command.Await(c.Context, "building the world", func() (*replay.Fleet, error) { return replay.OpenFleet(recording) })
	if err == nil {
		defer player.Close()
		err = player.Inexact()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	summary, err := writeBag(c, player, target, options)
	if err != nil {
		return fmt.Errorf("exporting %s: %w", source, err)
	}
	if c.Bool("json") {
		return json.NewEncoder(c.App.Writer).Encode(summary)
	}
	_, err = fmt.Fprintf(c.App.Writer, "robots    %d\ntopics    %d\nmessages  %d\n", summary.Robots, summary.Topics, summary.Messages)
	return err
}

func bagOptions(c *cli.Context, recording *record.Recording) (options bag.Options, err error) {
	options.Robots = slices.Compact(slices.Sorted(slices.Values(c.StringSlice("robot"))))
	options.World = c.Bool("world")
	for _, topic := range c.StringSlice("topic") {
		options.Topics = append(options.Topics, strings.TrimPrefix(topic, "/"))
	}
	if options.From, err = momentFlag(c, "from", recording); err != nil {
		return options, err
	}
	options.To = recording.Duration
	if c.IsSet("to") {
		options.To, err = momentFlag(c, "to", recording)
	}
	if err == nil && options.To < options.From {
		err = errors.New("--to is before --from: swap them")
	}
	return options, err
}

func checkBagTarget(c *cli.Context, source, target string) error {
	if outfile.CheckNotInput(target, source) != nil {
		return fmt.Errorf("%s is the recording itself: choose another name for the bag", target)
	}
	occupied, err := outfile.Check(target, bag.Kind)
	if err == nil && occupied && !c.Bool("overwrite") {
		return fmt.Errorf("%s exists: choose another name, or add --overwrite", target)
	}
	return err
}

// writeBag replaces an old bag only with a whole new one, since a misspelt robot shows only at the end.
func writeBag(c *cli.Context, player *replay.Fleet, path string, options bag.Options) (bag.Summary, error) {
	draft, err := outfile.Create(path, bag.Kind)
	if err != nil {
		return bag.Summary{}, err
	}
	defer draft.Discard()
	progress, done := recordingProgress(c.Context, "exporting", options.To)
	defer done()
	options.Progress = progress
	summary, err := bag.Export(player, draft, options)
	if err != nil {
		return summary, err
	}
	return summary, draft.Commit()
}
