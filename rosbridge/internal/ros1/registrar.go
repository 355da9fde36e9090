package ros1

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// pollPeriod is how often the master is asked for its graph.
	pollPeriod = time.Second
	// retryPeriod is how often a missing master is tried. It is short, so that /use_sim_time is set
	// before most nodes read it.
	retryPeriod = 200 * time.Millisecond
)

// role is spelt as in the master's methods, such as registerPublisher.
type role string

const (
	asPublisher  role = "Publisher"
	asSubscriber role = "Subscriber"
	asService    role = "Service"
)

type key struct {
	role role
	name string
}

// registration is one publisher, subscriber or service to register with the master.
type registration struct {
	key
	detail       string           // a topic's type, or a service's URI
	onRegistered func(result any) // may be nil
}

// registrar keeps the node's registrations and parameters on the master. It works in the background,
// so no caller waits for the master. It notices a restart of the master by its registrations missing
// from the graph.
type registrar struct {
	config        Config
	uri           string
	claim         nameClaim
	beginShutdown func(reason string)
	graph         graph
	wake          chan struct{}

	mu         sync.Mutex
	wanted     map[key]*registration
	parameters map[string]*any

	// These hold what the master has been told. Only run uses them.
	registered map[key]*registration
	refused    map[key]*registration // these are not tried again
	set        map[string]*any
}

func newRegistrar(config Config, uri string, beginShutdown func(reason string)) *registrar {
	return &registrar{
		config: config, uri: uri, beginShutdown: beginShutdown, wake: make(chan struct{}, 1),
		wanted: map[key]*registration{}, parameters: map[string]*any{},
		registered: map[key]*registration{}, refused: map[key]*registration{}, set: map[string]*any{},
	}
}

func (r *registrar) add(entry *registration) { r.change(func() { r.wanted[entry.key] = entry }) }
func (r *registrar) remove(k key)            { r.change(func() { delete(r.wanted, k) }) }
func (r *registrar) setParameter(name string, value any) {
	r.change(func() { r.parameters[name] = &value })
}

func (r *registrar) change(apply func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	apply()
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// run works until ctx ends, and then withdraws the node.
func (r *registrar) run(ctx context.Context) {
	// The master may have carried out a call that we cancelled, so calls get some time to finish after
	// ctx ends.
	calls, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	context.AfterFunc(ctx, func() {
		sleep(calls, peerTimeout)
		cancel()
	})

	var found, waiting bool
	for ctx.Err() == nil {
		period := pollPeriod
		err := r.reconcile(calls, ctx.Err)
		switch {
		case errors.Is(err, errContested):
			continue
		case err != nil:
			period = retryPeriod
			if !waiting && ctx.Err() == nil {
				slog.Warn("waiting for the ROS 1 master: start roscore, or set ROS_MASTER_URI", "uri", r.config.Master, "cause", err)
			}
			found, waiting = false, true
		case !found:
			slog.Info("registered with the ROS 1 master", "uri", r.config.Master)
			found, waiting = true, false
		}
		select {
		case <-ctx.Done():
		case <-r.wake:
		case <-time.After(period):
		}
	}
	err := r.withdraw(calls, nil)
	if err != nil && found {
		slog.Warn("could not unregister from the ROS 1 master", "cause", err)
	}
}

// reconcile brings the master up to date with the wanted registrations and parameters. It stops
// between two registrations once stopped returns an error.
func (r *registrar) reconcile(ctx context.Context, stopped func() error) error {
	asked := time.Now()
	state, err := r.config.call(ctx, r.config.Master, "getSystemState")
	if err != nil {
		return err
	}
	members := r.graph.update(state, asked)
	if r.forgotten(members) {
		r.claim.contested.Store(true)
	}
	if err := r.resolveNameConflict(ctx); err != nil {
		return err
	}
	r.mu.Lock()
	wanted, parameters := maps.Clone(r.wanted), maps.Clone(r.parameters)
	r.mu.Unlock()

	// Parameters go first, so that whoever sees a topic finds them too.
	for name, value := range parameters {
		if r.set[name] != value {
			if err := r.config.putParameter(ctx, name, *value); err != nil {
				return err
			}
			r.set[name] = value
		}
	}
	if err := r.withdraw(ctx, wanted); err != nil {
		return err
	}
	return r.register(ctx, wanted, stopped)
}

func (r *registrar) forgotten(members map[key][]string) bool {
	for k := range r.registered {
		if !slices.Contains(members[k], r.config.Name) {
			return true
		}
	}
	return false
}

// register registers the wanted endpoints. It continues after a refusal, so that one bad name affects
// only its own topic.
func (r *registrar) register(ctx context.Context, wanted map[key]*registration, stopped func() error) error {
	for k, entry := range wanted {
		if r.registered[k] == entry || r.refused[k] == entry {
			continue
		}
		if err := stopped(); err != nil {
			return err
		}
		if r.claim.contested.Load() {
			return errContested // another registration would displace the node that now has our name
		}
		result, err := r.config.call(ctx, r.config.Master, "register"+string(k.role), k.name, entry.detail, r.uri)
		switch {
		case errors.Is(err, errRefused):
			r.refused[k] = entry
			slog.Warn("the ROS 1 master refuses a topic or service", "name", k.name, "cause", err)
		case err != nil:
			return err
		default:
			r.registered[k] = entry
			if entry.onRegistered != nil {
				entry.onRegistered(result)
			}
		}
	}
	return nil
}

// withdraw unregisters all that is not wanted.
func (r *registrar) withdraw(ctx context.Context, wanted map[key]*registration) error {
	for k, entry := range r.registered {
		if wanted[k] != nil {
			continue
		}
		uri := r.uri
		if k.role == asService {
			uri = entry.detail
		}
		if _, err := r.config.call(ctx, r.config.Master, "unregister"+string(k.role), k.name, uri); err != nil && !errors.Is(err, errRefused) {
			return err
		}
		delete(r.registered, k)
	}
	return nil
}
