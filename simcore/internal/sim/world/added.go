package world

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"paddock/simcore/internal/sim/model"
)

// maxAddedBytes bounds the added models as JSON, since every snapshot holds them.
const maxAddedBytes = 16 << 20

// catalogue is the models on offer. It never changes: a new one takes its place, so any goroutine may read it.
type catalogue struct {
	// all are the setup's models, and then the added ones.
	all []*model.Model
	// compile makes each when it is first needed, on any goroutine.
	compile    map[string]func() (*compiledModel, error)
	addedBytes int
}

// Models returns all that robots may ask for, the default first. Any goroutine may call it, and changes nothing in the result.
func (w *World) Models() []*model.Model { return w.catalogue.Load().all }

func (w *World) addedModels() []*model.Model {
	if all := w.Models(); len(all) > len(w.setup.Models) {
		return all[len(w.setup.Models):]
	}
	return nil
}

// with returns a catalogue that also has the model. Of two with one name, the first counts.
func (w *World) with(c *catalogue, m *model.Model) *catalogue {
	next := &catalogue{append(slices.Clip(c.all), m), maps.Clone(c.compile), c.addedBytes}
	if next.compile[m.Name] == nil {
		next.compile[m.Name] = sync.OnceValues(func() (*compiledModel, error) { return w.newCompiledModel(m) })
	}
	return next
}

// addModel offers a model for the rest of the run. None is ever dropped, since what it needs of the site stays too.
func (w *World) addModel(m *model.Model) error {
	if m == nil {
		return errors.New("a model is missing")
	}
	if err := cmp.Or(CheckName(m.Name), m.Validate()); err != nil {
		return fmt.Errorf("model %.60q: %w", m.Name, err)
	}
	old := w.catalogue.Load()
	if old.compile[m.Name] != nil {
		return Refuse(ErrNameTaken, "there is a model %q already", m.Name)
	}
	stored, err := json.Marshal(m)
	if err != nil {
		return err
	}
	next, setup := w.with(old, m), w.setup
	next.addedBytes, setup.Models = next.addedBytes+len(stored), next.all
	if next.addedBytes > maxAddedBytes {
		return Refuse(ErrLimit, "the descriptions that robots have brought are past the limit of %d bytes: restart simcore", maxAddedBytes)
	}
	if err := setup.checkLimits(setup.Things); err != nil {
		return fmt.Errorf("with the descriptions that robots have brought, %w", err)
	}
	w.catalogue.Store(next)
	return nil
}

// restoreModels makes the added models those of a snapshot.
func (w *World) restoreModels(models []*model.Model) error {
	sameName := func(a, b *model.Model) bool { return b != nil && a.Name == b.Name }
	if slices.EqualFunc(w.addedModels(), models, sameName) {
		return nil
	}
	w.catalogue.Store(w.setupCatalogue)
	for _, m := range models {
		if err := w.addModel(m); err != nil {
			return fmt.Errorf("in the snapshot: %w", err)
		}
	}
	return nil
}
