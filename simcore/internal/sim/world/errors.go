package world

import (
	"errors"
	"fmt"
)

// The kinds of refusal, for errors.Is. Any other error is a malformed request.
var (
	ErrNotFound  = errors.New("not found")
	ErrNameTaken = errors.New("name taken")
	ErrBlocked   = errors.New("blocked")
	ErrLimit     = errors.New("limit reached")
)

// ErrPasserBy is the ErrBlocked of a place that a person or vehicle takes, who may soon move on.
var ErrPasserBy = fmt.Errorf("%w by a passer-by", ErrBlocked)

// blockedBy returns the kind of refusal for a body in the way; nil stands for the map.
func blockedBy(obstacle *collider) error {
	if obstacle != nil && obstacle.robot == nil && obstacle.mobile() {
		return ErrPasserBy
	}
	return ErrBlocked
}

type refusal struct {
	kind    error
	message string
}

func (r *refusal) Error() string { return r.message }
func (r *refusal) Unwrap() error { return r.kind }

// Refuse returns an error of one of the kinds above, with a message of its own.
func Refuse(kind error, format string, args ...any) error {
	return &refusal{kind, fmt.Sprintf(format, args...)}
}

// ThingError is a fault in Setup.Things[Index].
type ThingError struct {
	Index int
	Err   error
}

func (e *ThingError) Error() string { return e.Err.Error() }
func (e *ThingError) Unwrap() error { return e.Err }
