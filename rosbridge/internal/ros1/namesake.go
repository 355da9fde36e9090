package ros1

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
)

// nameClaim is a node's hold on its name. The master gives a name to whoever registered
// last, and tells the loser later. Until then the loser may register again and oust the
// winner, so if both obeyed their notices, both would end.
type nameClaim struct {
	contested atomic.Bool // the master may have dropped this node

	// These belong to registrar.run.
	lookedUp    bool
	predecessor string // the URI that had the name before this node first registered
}

var errContested = errors.New("another node may have this node's name")

func isNamesakeNotice(caller, reason string) bool {
	return caller == "/master" && strings.Contains(reason, "same name")
}

// settleName dismisses the node only if a newer one has its name. It runs between
// registrations, so two namesakes cannot each find that the other has it.
func (r *registrar) settleName(ctx context.Context) error {
	contested := r.claim.contested.Swap(false)
	if r.claim.lookedUp && !contested {
		return nil
	}
	answer, err := r.config.call(ctx, r.config.Master, "lookupNode", r.config.Name)
	if err != nil && !errors.Is(err, errRefused) { // a refusal means that nobody has it
		if contested {
			r.claim.contested.Store(true) // for the next round
		}
		return err
	}
	holder, _ := answer.(string)
	if !r.claim.lookedUp {
		r.claim.lookedUp, r.claim.predecessor = true, holder
		return nil
	}
	clear(r.registered)
	clear(r.set)
	if holder != "" && holder != r.uri && holder != r.claim.predecessor {
		r.dismiss("another node has registered with the same name")
		return errContested
	}
	slog.Info("the ROS 1 master has forgotten this node: registering again")
	return nil
}
