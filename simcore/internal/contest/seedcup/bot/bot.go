// Package bot is the built-in SeedCup player. It digs for items, hunts its opponents, and
// places a bomb only when it can get away. It uses only what the protocol tells any player.
package bot

import (
	"math"
	"math/rand/v2"
	"slices"

	"paddock/simcore/internal/contest/seedcup/rules"
)

// What a goal is worth, before it is discounted by distance.
const (
	preyValue  = 400 // an opponent that a touch would hurt
	itemValue  = 100
	mudValue   = 20 // each block in range of a bomb
	rivalValue = 10
)

// What a place to end the round costs, in steps of detour.
const (
	deathCost  = 10_000
	trapCost   = 2_000 // an opponent could cut off the way out
	hunterCost = 30    // for each step inside an invincible opponent's reach
	dangerCost = 3     // a blast is coming, but can be dodged later
)

const (
	// ignoreRounds is how many rounds the bot ignores a goal at which it achieved nothing.
	ignoreRounds = 12
	// trapRadius is how far away, in cells, the bot looks for bombs that could shut it in.
	trapRadius  = 4
	unreachable = 1000
)

// Bot plays one seat of one game.
type Bot struct {
	state        *rules.State
	me           *rules.Player
	random       *rand.Rand
	ignoredUntil []int // a round for each cell
}

// New returns a bot for a seat. The same seed and game give the same play.
func New(state *rules.State, seat int, seed uint64) *Bot {
	return &Bot{
		state: state, me: state.Players[seat],
		random:       rand.New(rand.NewPCG(seed, uint64(seat))),
		ignoredUntil: make([]int, len(state.Cells)),
	}
}

// Plan returns the bot's actions for the round that has just been shown.
func (b *Bot) Plan() []rules.Action {
	s, me := b.state, b.me
	if !me.Alive() {
		return nil
	}
	fromMe := b.distances(me.At)
	prediction := b.predictTraps(s.Bombs, me.Speed)
	goal, urgent := b.chooseGoal(fromMe, prediction)
	toGoal := b.distances(goal)

	if !urgent && b.wantsBomb(prediction) {
		bomb := &rules.Bomb{At: me.At, Range: me.Range, Placed: s.Round}
		// Counting on a step less each round leaves slack for what the opponents do meanwhile.
		after := b.predictTraps(append(slices.Clone(s.Bombs), bomb), max(me.Speed-1, 1))
		if end := b.chooseEnd(fromMe, toGoal, me.Speed-1, after); after.secure.has(end) {
			return append([]rules.Action{rules.PlaceBomb}, b.route(fromMe, end)...)
		}
	}
	if goal == me.At {
		b.ignoredUntil[s.Index(goal)] = s.Round + ignoreRounds
	}
	return b.route(fromMe, b.chooseEnd(fromMe, toGoal, me.Speed, prediction))
}

// predictTraps adds to a forecast each place at which an opponent close by could lay a bomb next.
func (b *Bot) predictTraps(bombs []*rules.Bomb, speed int) forecast {
	s := b.state
	prediction := predict(s, bombs, speed)
	for _, rival := range s.Players {
		if rival == b.me || !rival.Alive() || distance(rival.At, b.me.At) > 2*trapRadius {
			continue
		}
		for i, steps := range b.distances(rival.At) {
			if at := s.Point(i); steps <= min(rival.Speed, trapRadius) && distance(at, b.me.At) <= trapRadius {
				trapped := predict(s, append(slices.Clip(bombs), &rules.Bomb{At: at, Range: rival.Range, Placed: s.Round}), speed)
				for x := range prediction.secure {
					prediction.secure[x] &= trapped.safe[x]
				}
			}
		}
	}
	return prediction
}

// distances gives the steps between a cell and every other.
func (b *Bot) distances(from rules.Point) []int {
	s := b.state
	steps := slices.Repeat([]int{unreachable}, len(s.Cells))
	steps[s.Index(from)] = 0
	queue := append(make([]rules.Point, 0, len(s.Cells)), from)
	for i := 0; i < len(queue); i++ {
		for _, direction := range rules.Directions {
			if next := queue[i].Step(direction); s.Walkable(next) && steps[s.Index(next)] == unreachable {
				steps[s.Index(next)] = steps[s.Index(queue[i])] + 1
				queue = append(queue, next)
			}
		}
	}
	return steps
}

// route walks back from the end along falling distances.
func (b *Bot) route(fromMe []int, end rules.Point) []rules.Action {
	s := b.state
	actions := make([]rules.Action, fromMe[s.Index(end)])
	for step := len(actions) - 1; step >= 0; step-- {
		for i, direction := range rules.Directions {
			if before := end.Step(direction); s.Contains(before) && fromMe[s.Index(before)] == step {
				actions[step], end = rules.Directions[i^1], before // opposites are listed in pairs
				break
			}
		}
	}
	return actions
}

// chooseGoal picks the cell to head for. It is urgent if a bomb on the way would spoil it.
func (b *Bot) chooseGoal(fromMe []int, prediction forecast) (goal rules.Point, urgent bool) {
	s := b.state
	goal = b.me.At
	best := 0
	for i, steps := range fromMe {
		if steps == unreachable || b.ignoredUntil[i] > s.Round {
			continue
		}
		at, value := s.Point(i), 0
		if s.Cells[i].Item != rules.NoItem {
			value = itemValue
		} else if prediction.danger[i] == 0 {
			value = mudValue * b.mudInRange(at, prediction)
		}
		for _, rival := range s.Players {
			if rival == b.me || !rival.Alive() || rival.At != at || rival.Invincible > 0 {
				continue
			}
			value += rivalValue
			if steps > 0 && steps < b.me.Invincible*b.me.Speed {
				value += preyValue
			}
		}
		if priority := value * unreachable / (steps + 2); priority > best {
			best, goal, urgent = priority, at, value >= itemValue && steps > 0 && steps <= 2*b.me.Speed
		}
	}
	return goal, urgent
}

// mudInRange counts the blocks that a bomb at a cell would clear and no other bomb will.
func (b *Bot) mudInRange(from rules.Point, prediction forecast) int {
	s, count := b.state, 0
	for _, direction := range rules.Directions {
		at := from.Step(direction)
		for n := 1; n < b.me.Range && s.Walkable(at); n++ {
			at = at.Step(direction)
		}
		if s.Contains(at) && s.At(at).Block == rules.Mud && prediction.danger[s.Index(at)] == 0 {
			count++
		}
	}
	return count
}

func (b *Bot) wantsBomb(prediction forecast) bool {
	me := b.me
	if me.BombsOut >= me.MaxBombs || b.state.At(me.At).Bomb != nil {
		return false
	}
	for _, rival := range b.state.Players {
		// The random draw keeps two bots from mirroring each other for ever.
		if rival != me && rival.Alive() && distance(rival.At, me.At) <= min(me.Range+1, 4) && b.random.IntN(3) > 0 {
			return true
		}
	}
	return b.mudInRange(me.At, prediction) > 0
}

// chooseEnd picks where to stand when the round is resolved, at most maxSteps steps away.
func (b *Bot) chooseEnd(fromMe, toGoal []int, maxSteps int, prediction forecast) rules.Point {
	s := b.state
	end, least := b.me.At, math.MaxFloat64
	for i, steps := range fromMe {
		if steps > maxSteps {
			continue
		}
		at, cost := s.Point(i), toGoal[i]
		if !prediction.safe.has(at) {
			cost += deathCost
		}
		if !prediction.secure.has(at) {
			cost += trapCost
		}
		if prediction.danger[i]&1 != 0 {
			cost += deathCost
		}
		if prediction.danger[i] != 0 {
			cost += dangerCost
		}
		for _, rival := range s.Players {
			if rival.Alive() && rival.Invincible > b.me.Invincible && b.me.Invincible < 3 {
				cost += hunterCost * max(3*rival.Speed-distance(rival.At, at), 0)
			}
		}
		if total := float64(cost) + b.random.Float64(); total < least {
			end, least = at, total
		}
	}
	return end
}
