package soccer3d

import (
	"slices"

	"paddock/simcore/internal/contest/soccer3d/physics"
	"paddock/simcore/internal/contest/soccer3d/robot"
	"paddock/simcore/internal/contest/soccer3d/rules"
	"paddock/simcore/internal/contest/soccer3d/space"
	"paddock/simcore/internal/contest/soccer3d/wire"
	"paddock/simcore/internal/sim/geom"
)

// player is an agent's robot.
type player struct {
	robot.Figure // shares Bodies with body
	agent        Agent
	body         *physics.Robot
	speech       *wire.Speech // to be said in this cycle
}

// pitch is the world and who plays in it. It implements [rules.Pitch].
type pitch struct {
	world   *physics.World
	players []*player      // left before right, each team in joining order
	judged  []rules.Player // the same, as of the latest updateRefereeView
}

func (p *pitch) add(agent Agent, figure robot.Figure, at geom.Pose) {
	body := p.world.Add(figure.Model, figure.Model.Standing(at))
	figure.Bodies = body.Bodies
	end := len(p.players)
	if figure.Side == rules.Left {
		end = p.teamSize(rules.Left)
	}
	p.players = slices.Insert(p.players, end, &player{Figure: figure, agent: agent, body: body})
}

func (p *pitch) remove(gone *player) {
	p.world.Remove(gone.body)
	p.players = slices.DeleteFunc(p.players, func(other *player) bool { return other == gone })
}

func (p *pitch) find(match func(*player) bool) *player {
	if i := slices.IndexFunc(p.players, match); i >= 0 {
		return p.players[i]
	}
	return nil
}

func (p *pitch) byAgent(agent Agent) *player {
	return p.find(func(other *player) bool { return other.agent == agent })
}

func (p *pitch) byID(id rules.ID) *player {
	return p.find(func(other *player) bool { return other.ID == id })
}

func (p *pitch) teamSize(side rules.Side) (size int) {
	for _, player := range p.players {
		if player.Side == side {
			size++
		}
	}
	return size
}

func (p *pitch) figures() []robot.Figure {
	figures := make([]robot.Figure, len(p.players))
	for i, player := range p.players {
		figures[i] = player.Figure
	}
	return figures
}

// updateRefereeView copies what the referee needs from the players' readings.
func (p *pitch) updateRefereeView() {
	p.judged = p.judged[:0]
	for _, player := range p.players {
		onBall := player.body.OnBall
		p.judged = append(p.judged, rules.Player{ID: player.ID, Pos: player.Bodies[0].Pos, Touching: len(onBall) > 0, Handling: player.Handles(onBall)})
	}
}

func (p *pitch) place(id rules.ID, pose space.Pose) {
	for i, player := range p.players {
		if player.ID == id {
			player.body.Place(pose)
			p.judged[i] = rules.Player{ID: id, Pos: player.Bodies[0].Pos}
		}
	}
}

func (p *pitch) Ball() geom.Vec3 { return p.world.Ball.Pos }

func (p *pitch) Players() []rules.Player { return p.judged }

func (p *pitch) PlaceBall(at geom.Vec2) {
	p.world.PlaceBall(geom.Vec3{X: at.X, Y: at.Y, Z: rules.BallRadius}, geom.Vec3{})
}

func (p *pitch) PlacePlayer(id rules.ID, at geom.Pose) { p.place(id, p.byID(id).Model.Standing(at)) }
