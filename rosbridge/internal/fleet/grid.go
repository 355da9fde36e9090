package fleet

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"paddock/internal/rosconv"
	"paddock/msgs"
	"paddock/rosbridge/internal/core"
	"paddock/rosbridge/internal/ros"
)

const mapRetry = 5 * time.Second

// mapPublisher leaves the map's topic to a stack that publishes it. Otherwise the true map
// would replace the one that the stack is building, or is being tested with.
type mapPublisher struct {
	node      ros.Node
	names     ros.Names
	grid      *msgs.OccupancyGrid
	publisher ros.Publisher // nil while a stack has the topic
	sent      bool
}

func (m *mapPublisher) replace(grid *msgs.OccupancyGrid) error {
	m.grid, m.sent = grid, false
	return m.poll()
}

// poll yields the topic to a stack that has come, and takes it back from one that has gone.
func (m *mapPublisher) poll() (err error) {
	topic := m.names.Resolve(rosconv.MapTopic.Name)
	fleets := m.node.OtherPublishers(m.names.Resolve(rosconv.MarkersTopic.Name))
	taken := slices.ContainsFunc(m.node.OtherPublishers(topic), func(id string) bool { return !slices.Contains(fleets, id) })
	switch {
	case taken && m.publisher != nil:
		slog.Info("leaving the map to another node that publishes it", "topic", topic)
		err = m.publisher.Close()
		m.publisher, m.sent = nil, false
		return err
	case taken || m.sent || m.grid == nil:
		return nil
	case m.publisher == nil:
		if m.publisher, err = m.node.Advertise(topic, m.grid.Type(), ros.QoS{Depth: 1, Latched: true}); err != nil {
			return err
		}
	}
	m.publisher.Publish(m.grid)
	m.sent = true
	return nil
}

// awaitMap fetches the core's map, and returns nil only when ctx has ended.
func awaitMap(ctx context.Context, address core.Address) *msgs.OccupancyGrid {
	for {
		grid, err := fetchMap(ctx, address)
		if err == nil || ctx.Err() != nil {
			return grid
		}
		slog.Warn("the core gave no map; trying again", "reason", err)
		select {
		case <-time.After(mapRetry):
		case <-ctx.Done():
			return nil
		}
	}
}

func fetchMap(ctx context.Context, address core.Address) (*msgs.OccupancyGrid, error) {
	description, image, err := address.API().Map(ctx, "", 0)
	if err != nil {
		return nil, err
	}
	return rosconv.DecodeMap(description, image)
}
