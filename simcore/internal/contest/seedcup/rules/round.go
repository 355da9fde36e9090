package rules

import "slices"

// Resolve ends the round: bombs slide and explode, effects wear off, and the game may end.
func (s *State) Resolve() {
	s.Round++
	s.slideBombs()
	s.burnFuses()
	for _, p := range s.Players {
		p.Shield = max(p.Shield-1, 0)
		p.Invincible = max(p.Invincible-1, 0)
		p.actionsUsed = 0
	}
	s.Winners = s.decide()
}

// slideBombs, like burnFuses, takes the newest bomb first. The original follows a hash
// table's order, which was this one in the games recorded from it.
func (s *State) slideBombs() {
	for _, bomb := range slices.Backward(s.Bombs) {
		if bomb.Motion == Wait {
			continue
		}
		to := bomb.At.Step(bomb.Motion)
		occupied := slices.ContainsFunc(s.Players, func(p *Player) bool { return p.Alive() && p.At == to })
		if occupied || !s.Walkable(to) || s.At(to).Item != NoItem {
			bomb.Motion = Wait
			continue
		}
		s.At(bomb.At).Bomb, s.At(to).Bomb = nil, bomb
		bomb.At = to
	}
}

func (s *State) burnFuses() {
	var queue []*Bomb
	for _, bomb := range slices.Backward(s.Bombs) {
		if bomb.fuse == 0 {
			bomb.queued = true
			queue = append(queue, bomb)
		} else {
			bomb.fuse--
		}
	}
	for i := 0; i < len(queue); i++ { // the queue grows as bombs set each other off
		queue = s.explode(queue[i], queue)
	}
	s.Bombs = slices.DeleteFunc(s.Bombs, func(b *Bomb) bool { return b.queued })
}

// explode returns the queue with the bombs that this one sets off.
func (s *State) explode(bomb *Bomb, queue []*Bomb) []*Bomb {
	s.At(bomb.At).Bomb = nil
	bomb.Owner.BombsOut--
	s.burn(bomb.At, bomb.Owner)
	for _, direction := range Directions {
		at := bomb.At
		for range bomb.Range {
			at = at.Step(direction)
			if !s.Contains(at) {
				break
			}
			if other := s.At(at).Bomb; other != nil && !other.queued {
				other.queued = true
				queue = append(queue, other)
			}
			if !s.burn(at, bomb.Owner) {
				break
			}
		}
	}
	return queue
}

// burn applies a blast to one cell, and reports whether the blast goes on beyond it.
func (s *State) burn(at Point, owner *Player) bool {
	cell := s.At(at)
	cell.LastBlast = s.Round
	for _, p := range s.Players {
		if p.At == at {
			s.hit(p, owner)
		}
	}
	if cell.Bomb != nil {
		return false
	}
	cell.Item = NoItem
	if cell.Block == Mud {
		cell.Block, cell.Item, cell.Hidden = NoBlock, cell.Hidden, NoItem
		owner.Score += s.Settings.MudScore
		return false
	}
	return cell.Block == NoBlock
}

// decide returns the winners, or nil while play goes on.
func (s *State) decide() []*Player {
	var survivor *Player
	alive, best := 0, s.Players[0].Score
	for _, p := range s.Players {
		best = max(best, p.Score)
		if p.Alive() {
			alive++
			survivor = p
		}
	}
	switch {
	case alive == 1:
		return []*Player{survivor}
	case alive == 0 || s.Round > s.Settings.MaxRound:
		return slices.DeleteFunc(slices.Clone(s.Players), func(p *Player) bool { return p.Score < best })
	}
	return nil
}
