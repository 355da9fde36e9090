//go:build mujoco

package soccer3d

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"paddock/simcore/internal/contest/soccer3d/monitor"
)

// script drives a game without sockets.
type script struct {
	*Game
	t     testing.TB
	input Input
}

func newScript(t testing.TB, change func(*Setup)) *script {
	setup := DefaultSetup()
	change(&setup)
	game, err := Open(setup)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { game.Close() })
	return &script{Game: game, t: t}
}

func asItComes(*Setup) {}

func (s *script) run(cycles int) {
	s.t.Helper()
	for range cycles {
		if err := s.Step(s.input); err != nil {
			s.t.Fatal(err)
		}
		s.input = nil
	}
}

// join steps once with the given agents, numbered from 1.
func (s *script) join(inits ...string) {
	for i, who := range inits {
		s.input.Join(Agent(i+1), []byte("(init "+who+")"))
	}
	s.run(1)
}

func (s *script) act(agent Agent, message string) { s.input.Act(agent, []byte(message)) }

func (s *script) monitor(message string) { s.input.Command([]byte(message)) }

func (s *script) frame(agent Agent) string { return string(s.AppendPerception(nil, agent)) }

func (s *script) expect(agent Agent, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if frame := s.frame(agent); !strings.Contains(frame, part) {
			s.t.Fatalf("no %s in %s", part, frame)
		}
	}
}

// stand holds all of an agent's joints at zero.
func (s *script) stand(agent Agent) {
	for _, joint := range s.byAgent(agent).Model.Joints {
		s.act(agent, "("+joint.Effector+" 0 0 150 1 0)")
	}
}

func TestJoining(t *testing.T) {
	s := newScript(t, asItComes)
	refused := map[string]bool{"t1 Ghost 1": true, "T1 Green 1": true, "T1 Blue -101": true, "ant Blue 8": true, "T1 Blue": true}
	inits := []string{"t1 Ghost 1", "T1 Blue 1", "K1 Red 100", "T1 Green 1", "T1 Blue -101", "T1 Blue"}
	for number := 2; number <= 8; number++ {
		inits = append(inits, fmt.Sprint("ant Blue ", number))
	}
	s.join(inits...)
	for i, who := range inits {
		if err := s.Refusal(Agent(i + 1)); (err != nil) != refused[who] {
			t.Errorf("%s: %v", who, err)
		}
	}
	s.expect(2, "(tl Blue)(tr Red)", "(q 0.707 0.0 0.0 -0.707)", "(p -3.0 21.0 0.673)")
	s.expect(3, "(p 1.0 21.0 1.0)", "(HJ (n q_raj4)(ax 0.0)(vx 0.0))(HJ (n q_llj1)")
	s.expect(7, "(p -5.0 21.0 0.0)", "(HJ (n q_l4j1)")

	s.input.Leave(2)
	s.join("K1 Blue 1")
	if err := s.Refusal(1); err != nil {
		t.Errorf("a number is not freed: %v", err)
	}
}

func TestATeamThatLeavesBeforeTheKickOffFreesItsSide(t *testing.T) {
	for name, c := range map[string]struct{ freeSides, kickOff, admitted bool }{
		"before the kick-off": {true, false, true}, "after it": {true, true, false}, "in an older recording": {false, false, false},
	} {
		s := newScript(t, func(setup *Setup) { setup.FreeSides = c.freeSides })
		s.join("ant Bleu 1", "ant Red 1")
		if c.kickOff {
			s.monitor("(kickOff Left)")
		}
		s.input.Leave(1)
		s.join("ant Blue 1")
		if err := s.Refusal(1); (err == nil) != c.admitted {
			t.Errorf("%s: the refusal is %v", name, err)
		} else if c.admitted {
			s.expect(1, "(tl Blue)(tr Red)")
		}
	}
}

func TestBeamsAndMonitorCommands(t *testing.T) {
	s := newScript(t, asItComes)
	s.join("T1 Blue 1", "T1 Red 1")
	s.act(1, "(nomotor 0 0 1 1 0)(beam 4.0005 1.0005 0)")
	s.act(2, "(beam -7.0005 1.0005 -90)")
	s.monitor("(kickOff R)")
	s.run(1)
	s.expect(1, "(t 0.02)(pm KickOff_Right)", "(p -2.0 21.0 0.673)") // it was inside the circle
	s.expect(2, "(q 0.707 ", " 0.707))(pos (n torso_pos) (p 7.0 1.0 0.672)")
	s.act(2, "(beam 9 9 0)")
	s.monitor("(agent (unum 1)(team Blue)(move -8 2 1 90))(agent (unum 9)(team Left)(pos 0 0 0))(ball (pos 27 0 0.2)(vel 5 0 0))")
	s.input.Press("drop-ball")
	s.run(1)
	s.expect(1, "(pm PlayOn)", "(q 0.707 0.0 0.0 0.707)", "(p -8.0 2.0 1.0)")
	s.expect(2, "(p 7.0 1.0 ")
	s.monitor("(ball (pos -27 0 0.11)(vel -5 0 0))")
	s.run(10)
	s.expect(1, "(pm goal_kick_left)") // Red may not score straight from its kick-off
}

func TestARestingBallStaysOnTheCorner(t *testing.T) {
	s := newScript(t, asItComes)
	s.join("T1 Blue 1")
	s.stand(1)
	s.monitor("(agent (unum 1)(team Left)(pos -20 0 0.67))(ball (pos -19.8 0.1 0.11))(dropBall)")
	s.run(3)
	s.monitor("(ball (pos -28 9 0.11))")
	s.run(100)
	s.expect(1, "(pm corner_kick_right)")
}

func TestAnOutstretchedHandIsAFoul(t *testing.T) {
	s := newScript(t, func(setup *Setup) { setup.Fouls = true })
	s.join("T1 Blue 2")
	s.stand(1)
	s.monitor("(dropBall)(agent (unum 2)(team Left)(pos -5 0 0.67))(ball (pos -4.94 0.5 1.05))")
	s.run(10)
	s.expect(1, "(pm direct_free_kick_right)")
	picture := s.Picture()
	if _, err := json.Marshal([]any{picture, s.Field()}); err != nil || picture.Calls[1].Text != "Hand ball: Blue 2" || picture.Sides[0].Name != "Blue" {
		t.Errorf("%+v, %v", picture, err)
	}
}

func TestVisionCadenceAndAntsHaveNoSpeech(t *testing.T) {
	s := newScript(t, func(setup *Setup) { setup.VisionEvery = 3 })
	s.join("T1 Blue 1", "ant Blue 2")
	for cycle := 2; cycle < 8; cycle++ {
		s.act(Agent(cycle%2+1), "(SPK say 100 AA==)")
		s.run(1)
		if frame := s.frame(1); strings.Contains(frame, "(See ") != (cycle%3 == 0) || strings.Contains(frame, "(MIC hear )") != (cycle%2 == 0) {
			t.Errorf("cycle %d: %s", cycle, frame)
		}
		if frame := s.frame(2); strings.Contains(frame, "MIC") {
			t.Errorf("the ant hears: %s", frame)
		}
	}
}

// FuzzStep sends one text as every kind of message, and wants the match to go on.
// FuzzStep has agents and a monitor say the lines of a script in turn, a cycle each.
func FuzzStep(f *testing.F) {
	f.Add("(beam 1e308 -1e308 1e308)(he1 1e308 1e308 1e308 -1e308 1e308)(l1e1 9 9 1e308 1e308 0)")
	f.Add("(agent (unum 1)(team Left)(move3d 0 0 -9 1e308 1e308 1e308 1e308))(ball (pos 0 0 -1)(vel 1e9 0 0))(kickOff)")
	f.Add("(init K1 Red 2)\n(SPK say 100 aGVsbG8=)(beam -1 0 90)\n(kickOff Left)\n(dropBall)(ball (pos 27.4 0 0.2)(vel 20 0 0))")
	f.Add("(dropBall)\n(agent (unum 1)(team Red)(move 0 0 0.5 90))(agent (unum 1)(team Blue)(pos 0 0 0.6))\n(ball (pos 3 19 0.2))")
	f.Fuzz(func(t *testing.T, text string) {
		s := newScript(t, func(setup *Setup) { setup.Fouls, setup.Vision.Noise, setup.Vision.Occlusion = true, true, true })
		s.join("T1 Blue 1", "ant Red 1")
		stream, lines := s.Stream(), strings.Split(text, "\n")
		for _, message := range lines[:min(len(lines), 6)] {
			s.input.Join(3, []byte(message))
			s.act(1, message)
			s.act(2, message)
			s.monitor(message)
			s.run(2)
			s.checkOutput(stream)
		}
	})
}

// FuzzReplay checks that a damaged recording gives errors, never a crash.
func FuzzReplay(f *testing.F) {
	var first, second Input
	first.Join(1, []byte("(init ant Blue 1)"))
	first.Join(2, []byte("(init ant Red 1)"))
	first.Press("drop-ball")
	second.Act(1, []byte("(l1e1 20 0 5 1 0)(beam -1 2 3)"))
	second.Leave(2)
	second.Join(1, []byte("(init ant Red 2)"))
	second.Command([]byte("(kickOff)(ball (pos 7.2 0 0.2))"))
	for _, book := range []string{"ssim", "hl_adult_2025"} {
		setup := DefaultSetup()
		setup.Rules, setup.Fouls, setup.AutoPlayers, setup.HalfTime = book, true, 1, 0.04
		encoded, _ := setup.encode()
		f.Add(encoded, []byte(first), []byte(second))
	}
	f.Fuzz(func(t *testing.T, setup, first, second []byte) {
		game, err := Kind.Open(setup)
		if err != nil {
			return
		}
		s := &script{Game: game.(*Game), t: t}
		defer s.Close()
		for _, input := range [][]byte{first, second, nil, second} {
			if s.Step(input) != nil {
				return
			}
			s.Hash()
		}
		s.checkOutput(s.Stream())
	})
}

// checkOutput fails if a viewer, a monitor or an agent would be sent what it cannot read.
func (s *script) checkOutput(stream *monitor.Stream) {
	if _, err := json.Marshal([]any{s.Field(), s.Picture()}); err != nil {
		s.t.Error(err)
	}
	for _, text := range []string{string(stream.Append(nil, s.Snapshot(), false)), s.frame(1), s.frame(2)} {
		if strings.Count(text, "(") != strings.Count(text, ")") {
			s.t.Errorf("the brackets do not match in %s", text)
		}
	}
}
