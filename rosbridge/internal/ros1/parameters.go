package ros1

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"paddock/rosbridge/internal/ros"
)

var _ ros.Parameters = (*Node)(nil)

// offer is a parameter's value that gives way to the stack's.
type offer string

// SetParameter puts an XML-RPC value on the master, now or when one appears, and again
// after each of its restarts. The value stays when the node leaves.
func (n *Node) SetParameter(name string, value any) { n.registrar.setParameter(name, value) }

// OfferParameter implements ros.Parameters. It lasts as SetParameter does.
func (n *Node) OfferParameter(name, text string) { n.registrar.setParameter(name, offer(text)) }

// StackParameter implements ros.Parameters.
func (n *Node) StackParameter(ctx context.Context, name string) (string, error) {
	return n.config.stackParameter(ctx, name)
}

// An offer outlives its node. Its digest stands beside it, by which a later node tells it from the stack's value.
func digestName(name string) string { return name + "_paddock" }
func digest(text string) string     { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func (c Config) stackParameter(ctx context.Context, name string) (string, error) {
	text, err := c.textParameter(ctx, name)
	if err != nil || text == "" {
		return "", err
	}
	offered, err := c.textParameter(ctx, digestName(name))
	if err != nil || offered == digest(text) {
		return "", err
	}
	return text, nil
}

// textParameter returns "" for a parameter that is not set, or is no text.
func (c Config) textParameter(ctx context.Context, name string) (string, error) {
	value, err := c.call(ctx, c.Master, "getParam", name)
	if errors.Is(err, errRefused) {
		return "", nil
	}
	text, _ := value.(string)
	return text, err
}

func (c Config) putParameter(ctx context.Context, name string, value any) error {
	if text, offered := value.(offer); offered {
		if stacks, err := c.stackParameter(ctx, name); err != nil || stacks != "" {
			return err
		}
		if err := c.putParameter(ctx, name, string(text)); err != nil {
			return err
		}
		name, value = digestName(name), digest(string(text))
	}
	_, err := c.call(ctx, c.Master, "setParam", name, value)
	return err
}
