// Package core connects the bridge to simcore: it waits for a core that is not
// up yet, and reads ahead on its stream.
package core

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"paddock/internal/coreapi"
	simproto "paddock/proto"
	"paddock/proto/client"
)

const (
	// The first retries come quickly, so that a restarted core loses little time.
	firstRetry = 100 * time.Millisecond
	lastRetry  = time.Second
	// reminder is how often the log repeats what the bridge is waiting for.
	reminder = 30 * time.Second
)

// Address says where the core is and who is calling.
type Address struct {
	HostPort string
	Token    string
	// TLS is for a core that has a certificate, which the system's authorities must trust.
	TLS bool
	// Caller is this machine's name, by which the core knows a robot that has none.
	Caller string
}

// API returns a client of the core's HTTP API.
func (a Address) API() coreapi.Client {
	scheme := "http://"
	if a.TLS {
		scheme = "https://"
	}
	return coreapi.Client{URL: scheme + a.HostPort, Token: a.Token}
}

// Connect dials until a core answers and accepts the opening request, which open makes.
// It gives up only when ctx ends, the token is wrong, or the core refuses the request
// for a reason that waiting does not cure.
func (a Address) Connect(ctx context.Context, open func(*client.Conn) error) (*client.Conn, error) {
	var logged time.Time
	for delay := firstRetry; ; delay = min(delay*3/2, lastRetry) {
		conn, err := client.Dial(ctx, a.API().StreamURL(), client.Options{Token: a.Token, Host: a.Caller})
		if err == nil {
			if err = open(conn); err == nil {
				return conn, nil
			}
			conn.Close()
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, client.ErrToken):
			return nil, fmt.Errorf("the core at %s refused the token: set SIM_TOKEN or --token to the core's --token", a.HostPort)
		case isFinal(err):
			return nil, err
		case time.Since(logged) > reminder:
			logged = time.Now()
			slog.Info("waiting for the core", "reason", err, "help", "rosbridge doctor")
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// isFinal reports whether retrying is useless. A taken name is not final: it is freed when its holder's
// connection times out, as that of a container that was killed does.
func isFinal(err error) bool {
	if answer, ok := errors.AsType[*coreapi.Refusal](err); ok {
		return answer.Status != http.StatusServiceUnavailable // that is a core on its way out
	}
	if failure, ok := errors.AsType[*coreapi.Unreachable](err); ok {
		return failure.Fault == coreapi.NotACore
	}
	var refusal *client.Error
	return errors.As(err, &refusal) && !IsNameTaken(err)
}

// IsNameTaken reports whether the core refused a name that a live connection holds.
func IsNameTaken(err error) bool {
	var refusal *client.Error
	return errors.As(err, &refusal) && refusal.Code == simproto.Error_CODE_NAME_TAKEN
}
