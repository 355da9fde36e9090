package ros1

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
)

// nameClaim tracks whether the node still owns its name. The master gives a name to the node that
// registered last, and tells the previous owner to shut down some time later. Until then the previous
// owner may register again and displace the new one. If both obeyed their shutdown calls without
// checking, both would exit.
type nameClaim struct {
	contested atomic.Bool // the master may have dropped this node

	// Only registrar.run uses these.
	lookedUp    bool
	predecessor string // the URI that had the name before this node first registered
}

var errContested = errors.New("another node may have this node's name")

func isNameConflictNotice(caller, reason string) bool {
	return caller == "/master" && strings.Contains(reason, "same name")
}

// resolveNameConflict shuts the node down if a newer node has its name, and otherwise has it register
// again. It runs between registrations, so two nodes with one name cannot both conclude that the other
// owns it.
func (r *registrar) resolveNameConflict(ctx context.Context) error {
	contested := r.claim.contested.Swap(false)
	if r.claim.lookedUp && !contested {
		return nil
	}
	answer, err := r.config.call(ctx, r.config.Master, "lookupNode", r.config.Name)
	if err != nil && !errors.Is(err, errRefused) { // a refusal means that no node has the name
		if contested {
			r.claim.contested.Store(true) // check again in the next round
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
		r.beginShutdown("another node has registered with the same name")
		return errContested
	}
	slog.Info("the ROS 1 master has forgotten this node: registering again")
	return nil
}
