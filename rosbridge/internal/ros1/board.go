package ros1

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"time"

	"paddock/rosbridge/internal/ros"
)

// board implements ros.Board as a namespace on the parameter server, with one parameter for each node.
// It therefore lasts as long as the master.
type board struct {
	config Config
	name   string
	key    string // of this node's parameter
	wake   chan struct{}

	mu      sync.Mutex
	text    string
	taken   []string
	current bool

	// seen holds the parameters as they were last read from the master. Only run uses it.
	seen map[string]any
}

// OpenBoard implements ros.Node.
func (n *Node) OpenBoard(name string) (ros.Board, error) {
	b := &board{config: n.config, name: name, key: "node" + strings.ReplaceAll(n.config.Name, "/", "__"), wake: make(chan struct{}, 1)}
	n.running.Go(func() { b.run(n.ctx) })
	return b, nil
}

func (b *board) Post(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = text
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

func (b *board) Take() (texts []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	texts, b.taken = b.taken, nil
	return texts
}

// Current implements ros.Board. It is also true while there is no master, since there is then nothing
// to wait for.
func (b *board) Current() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.current
}

func (b *board) run(ctx context.Context) {
	posted := false
	for ctx.Err() == nil {
		// Other nodes tend to post when this one does, so poll again soon after a post.
		period := pollPeriod
		err := b.exchange(ctx)
		if err != nil || posted {
			period = retryPeriod
		}
		select {
		case <-ctx.Done():
		case <-b.wake:
			posted = true
		case <-time.After(period):
			posted = false
		}
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = b.exchange(last) // if this fails, the master keeps the previous text
}

// exchange reads the board and then writes this node's text. It reads first because this node's
// parameter may hold the last text of an earlier node with the same name.
func (b *board) exchange(ctx context.Context) error {
	value, err := b.config.call(ctx, b.config.Master, "getParam", b.name)
	if errors.Is(err, errRefused) {
		err = nil // nobody has posted yet
	}
	parameters, _ := value.(map[string]any)
	b.mu.Lock()
	for key, value := range parameters {
		if text, ok := value.(string); ok && b.seen[key] != any(text) {
			b.taken = append(b.taken, text)
		}
	}
	own := b.text
	b.current = true
	b.mu.Unlock()
	if err != nil {
		return err
	}
	b.seen = map[string]any{}
	maps.Copy(b.seen, parameters)
	if own == "" || b.seen[b.key] == any(own) {
		return nil
	}
	b.seen[b.key] = own
	_, err = b.config.call(ctx, b.config.Master, "setParam", b.name+"/"+b.key, own)
	return err
}
