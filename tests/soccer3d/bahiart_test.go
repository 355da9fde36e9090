//go:build mujoco

package soccer3d

import (
	"cmp"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"paddock/internal/testenv"
)

// bahiaRT returns a function that starts one unmodified agent, and waits until it is in.
func bahiaRT(t *testing.T) func(s *server, team string, number int, field string) *testenv.Process {
	folder := os.Getenv("PADDOCK_BAHIART")
	if folder == "" {
		t.Skip("set PADDOCK_BAHIART to a checkout of the BahiaRT base agent: see docs/soccer3d.md")
	}
	return func(s *server, team string, number int, field string) *testenv.Process {
		host, port, _ := net.SplitHostPort(s.agents)
		cmd := exec.Command(cmp.Or(os.Getenv("PADDOCK_BAHIART_PYTHON"), "python3"), "run_player.py",
			"--host", host, "--port", port, "-t", team, "-n", strconv.Itoa(number), "-f", field)
		cmd.Dir, cmd.Env = folder, append(os.Environ(), "OMP_NUM_THREADS=1")
		agent := testenv.Start(t, cmd)
		s.Await(fmt.Sprintf("agent joined.* team=%s number=%d ", team, number))
		return agent
	}
}

// beamed waits until the robot has left the touch line for its own half.
func (s *spectator) beamed(label string) {
	s.await(label+" to beam", 0, func() bool { return s.at[label] != nil && math.Abs(s.at[label][1]) < 2 })
}

func TestBahiaRTWalksAtItsPace(t *testing.T) {
	startAgent := bahiaRT(t)
	for flag, want := range map[string]float64{"--sync": 0.44, "--sequential": 0.52} {
		s := start(t, "--rules", "fifa", "--no-realtime", flag)
		agent := startAgent(s, "Blue", 6, "fifa") // 15 m from the ball
		const robot = "agent Blue 6"
		match := s.watch()
		match.beamed(robot)
		match.send("(kickOff Left)")
		match.await("full stride", 4, func() bool { return match.state["time"] >= 3 })
		from, since := match.at[robot], match.state["time"]
		match.await("ten seconds", 14, func() bool { return match.state["time"] >= since+10 })
		to := match.at[robot]
		speed := math.Hypot(to[0]-from[0], to[1]-from[1]) / (match.state["time"] - since)
		t.Logf("%s: %.3f m/s; %.2f on the league's server", flag, speed, want)
		if math.Abs(speed/want-1) > 0.1 {
			t.Errorf("%s: walked at %.3f m/s, want %.2f within 10%%", flag, speed, want)
		}
		agent.Stop(os.Interrupt)
		s.Stop(os.Interrupt)
	}
}

func TestBahiaRTGetsUpAndDribblesIntoTheGoal(t *testing.T) {
	startAgent := bahiaRT(t)
	s := start(t, "--rules", "hl_adult", "--no-realtime")
	startAgent(s, "Blue", 2, "hl_adult")
	const robot = "agent Blue 2"
	match := s.watch()
	match.beamed(robot)
	match.send("(kickOff Left)")
	match.await("the kick-off", 1, func() bool { return match.mode == "KickOff_Left" })
	for i, side := range []string{"front", "back"} {
		pitch := 0.707 * float64(1-2*i)
		since := match.state["time"]
		match.send(fmt.Sprintf("(agent (unum 2)(team Blue)(move3d -2 0 0.25 0.707 0 %v 0))", pitch))
		match.await("the fall", since+2, func() bool { return match.at[robot][2] < 0.3 })
		upright := 0
		match.await("two seconds on its feet", since+30, func() bool {
			upright++
			if match.at[robot][2] < 0.55 {
				upright = 0
			}
			return upright >= 50
		})
		t.Logf("up from its %s after %.1f s", side, match.state["time"]-since-2)
	}
	match.await("a goal", 200, func() bool { return match.mode == "Goal_Left" })
	t.Logf("scored at %.1f s of play", match.state["time"])
}

func TestBahiaRTPlaysThreeASide(t *testing.T) {
	startAgent := bahiaRT(t)
	s := start(t, "-b", "hl_adult", "-f", "hl_adult_2020", "--no-realtime", "--auto-kickoff", "--players", "3", "--half-time", "15")
	var agents []*testenv.Process
	for _, team := range []string{"Blue", "Red"} {
		for number := 1; number <= 3; number++ {
			agents = append(agents, startAgent(s, team, number, "hl_adult"))
		}
	}
	match := s.watch()
	for _, kickOff := range []string{"KickOff_Left", "KickOff_Right"} {
		match.await(kickOff, 16, func() bool {
			if len(match.at) != 7 { // the kick-off would never come
				t.Fatalf("an agent has left; the field has %v", match.at)
			}
			return match.mode == kickOff
		})
		// Only a touch ends a kick-off before its 15 s are up. A double touch may follow at once.
		match.await("the kick-off to be taken", match.state["time"]+14, func() bool { return match.mode != kickOff })
	}
	match.await("the end", 30, func() bool { return match.mode == "GameOver" })
	for range 10 { // the agents now send empty messages
		match.next()
	}
	for _, agent := range agents {
		if agent.Ended() {
			t.Errorf("%s has ended", agent.Cmd)
		}
	}
	if len(match.at) != 7 {
		t.Errorf("at the end the field has %v, want six robots and the ball", match.at)
	}
	t.Log(s.Output())
}
