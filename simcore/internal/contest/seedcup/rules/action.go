package rules

// Action is a player's move, numbered as on the wire. Unknown numbers act as Wait.
type Action uint8

// The actions.
const (
	Wait Action = iota
	Left
	Right
	Up
	Down
	PlaceBomb
)

// Directions lists the moves in the order in which a blast's arms spread.
var Directions = [4]Action{Down, Up, Right, Left}

// Step returns the neighbour of p in a direction, or p for any other action.
func (p Point) Step(direction Action) Point {
	switch direction {
	case Left:
		p.Y--
	case Right:
		p.Y++
	case Up:
		p.X--
	case Down:
		p.X++
	}
	return p
}

// Act carries out one action at once. Even one that fails uses up the round's allowance.
func (s *State) Act(p *Player, action Action) {
	if !p.Alive() || p.actionsUsed >= p.Speed {
		return
	}
	p.actionsUsed++
	switch action {
	case Left, Right, Up, Down:
		s.move(p, action)
	case PlaceBomb:
		s.placeBomb(p)
	}
}

func (s *State) placeBomb(p *Player) {
	cell := s.At(p.At)
	if p.BombsOut >= p.MaxBombs || cell.Bomb != nil {
		return
	}
	cell.Bomb = &Bomb{
		ID: s.Next.Bomb, Owner: p, At: p.At, Range: p.Range, Placed: s.Round,
		fuse: s.Settings.Fuse + s.random.below(s.Settings.FuseSpread+1),
	}
	s.Bombs = append(s.Bombs, cell.Bomb)
	s.Next.Bomb++
	p.BombsOut++
}

func (s *State) move(p *Player, direction Action) {
	to := p.At.Step(direction)
	if !s.Contains(to) {
		return
	}
	cell := s.At(to)
	if cell.Bomb != nil && cell.Bomb.Motion == Wait && p.Gloves {
		cell.Bomb.Motion = direction
	}
	if !s.Walkable(to) {
		return
	}
	s.enter(p, to)
	for _, other := range s.Players {
		switch {
		case other.At != to || !other.Alive():
		case p.Invincible > 0:
			s.hit(other, p)
		case other.Invincible > 0:
			s.hit(p, other)
		}
	}
	if cell.Item != NoItem && p.Alive() {
		s.pickUp(p, cell.Item)
		cell.Item = NoItem
	}
}

func (s *State) enter(p *Player, at Point) {
	s.arrivals++
	p.At, p.Arrival = at, s.arrivals
}

func (s *State) pickUp(p *Player, item Item) {
	switch item {
	case LongerBlast:
		p.Range++
	case ExtraBomb:
		p.MaxBombs++
	case Health:
		if p.HP < s.Settings.MaxHP {
			p.HP++
		}
	case Invincibility:
		p.Invincible = s.Settings.InvincibleTime
	case Shield:
		p.Shield = s.Settings.ShieldTime
	case ExtraSpeed:
		p.Speed++
	case Gloves:
		p.Gloves = true
	}
	p.Score += s.Settings.ItemScore
	s.announce(Event{Kind: PickedUp, Player: p, Item: item})
}

func (s *State) hit(victim, by *Player) {
	event := Event{Player: victim, By: by}
	switch {
	case !victim.Alive() || victim.Invincible > 0:
		return
	case victim.Shield > 0:
		event.Kind, victim.Shield = Shielded, 0
	case victim.HP > 1:
		event.Kind, victim.Shield = Wounded, s.Settings.ShieldTime
		victim.HP--
	default:
		event.Kind, victim.HP = Killed, 0
		victim.Score -= s.Settings.DeathPenalty
		if by != victim {
			by.Score += s.Settings.KillScore
		}
	}
	s.announce(event)
}
