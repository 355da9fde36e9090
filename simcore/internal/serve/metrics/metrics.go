// Package metrics serves /metrics for fleets and contests. No series has a label for
// a robot or a connection, so the page is the same size for any fleet.
package metrics

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"paddock/internal/buildinfo"
	"paddock/simcore/internal/serve/clock"
)

// Sample is one series at the moment of a scrape.
type Sample struct {
	name, help string
	kind       prometheus.ValueType
	value      float64
}

// Gauge is a sample that may fall. Its name gets the prefix "paddock_".
func Gauge[N int | float64](name, help string, value N) Sample {
	return Sample{name, help, prometheus.GaugeValue, float64(value)}
}

// Counter is a sample that only rises. Its name gets the prefix "paddock_" and the suffix "_total".
func Counter[N int64 | float64](name, help string, value N) Sample {
	return Sample{name + "_total", help, prometheus.CounterValue, float64(value)}
}

// RecordingStopped is the series of a core that records.
func RecordingStopped(stopped bool) Sample {
	value := 0
	if stopped {
		value = 1
	}
	return Gauge("recording_stopped", "1 once the recording has stopped while the run goes on.", value)
}

// Handler serves the clock's figures, the process's, and what read returns at each scrape.
func Handler(simClock *clock.Clock, read func() []Sample) http.HandlerFunc {
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "paddock_build_info", Help: "Always 1. The label gives the core's version.", ConstLabels: prometheus.Labels{"version": buildinfo.Version},
	})
	build.Set(1)
	registry := prometheus.NewRegistry()
	registry.MustRegister(build, collector{simClock, read}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP
}

type collector struct {
	simClock *clock.Clock
	read     func() []Sample
}

// Describe names nothing, since read cannot be called before the world runs.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(into chan<- prometheus.Metric) {
	status, paused := c.simClock.Status(), 0
	if status.Paused {
		paused = 1
	}
	for _, sample := range append(c.read(),
		Gauge("real_time_factor", "Simulated seconds per wall second, over the last few seconds.", status.RealTimeFactor),
		Gauge("tick_seconds", "Mean wall time that a tick took, over the last few seconds.", status.TickCost.Seconds()),
		Gauge("paused", "1 while time is paused.", paused),
	) {
		into <- prometheus.MustNewConstMetric(prometheus.NewDesc("paddock_"+sample.name, sample.help, nil, nil), sample.kind, sample.value)
	}
}
