package api

import (
	"fmt"
	"net/http"
	"strconv"

	"paddock/simcore/internal/serve/metrics"
	"paddock/simcore/internal/sim/traffic"
)

// heatCells limits those in one answer.
const heatCells = 5000

func (s *reader) report(*http.Request) (any, error) { return s.Meter().Report(), nil }

func (s editor) restartReport(*http.Request) (any, error) {
	s.Meter().Restart()
	return nil, nil
}

func (s *reader) listWaiting(r *http.Request) (any, error) {
	level := 0
	if text := r.URL.Query().Get("level"); text != "" {
		var err error
		if level, err = strconv.Atoi(text); err != nil {
			return nil, fmt.Errorf("the level %.20q is no whole number", text)
		}
	}
	if _, err := s.world.Map().LevelHeight(level); err != nil {
		return nil, err
	}
	return map[string]any{"size": traffic.CellSize, "cells": s.Meter().Waiting(level, heatCells)}, nil
}

func trafficSamples(t traffic.Totals) []metrics.Sample {
	return []metrics.Sample{
		metrics.Counter("tasks", "Goals reached and orders done.", int64(t.Tasks)),
		metrics.Counter("loads_dropped", "Shelves and pallets put down.", int64(t.LoadsDropped)),
		metrics.Counter("distance_meters", "The distance that all robots have driven.", t.Distance),
		metrics.Counter("busy_seconds", "Simulated time in which robots had somewhere to go, summed over them.", t.BusySeconds),
		metrics.Counter("waiting_seconds", "The part of that in which they did not move.", t.WaitingSeconds),
		metrics.Counter("standstills", "Times that a robot with somewhere to go kept to one point for 10 s.", int64(t.Standstills)),
		metrics.Gauge("standing_robots", "Robots that are at such a standstill.", t.Standing),
		metrics.Counter("deadlocks", "Rings of robots at a standstill that waited for each other.", int64(t.Deadlocks)),
		metrics.Counter("near_misses", "Times that a moving robot came within 0.1 m of a robot, person or vehicle.", int64(t.NearMisses)),
	}
}
