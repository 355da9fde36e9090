package raycast

import (
	"math"
	"slices"
)

const (
	// chainPoints is enough for a circle of 32 sides, which is what modelling programs draw by default.
	chainPoints = 4 * width

	// A curve becomes chains if it has at least so many links, within these lengths.
	minLinks       = 12
	maxLinkLength  = 0.2 // m
	maxCurveLength = 4   // m
)

// chain is a leaf of a slice's tree that holds a curve as a ring of points, padded with its last one. NaN parts the ends of an
// open curve, since no beam hits a link to that. A beam needs to know only on which side each point lies to find the few links that it crosses.
type chain struct{ x, y [chainPoints]float32 }

// openLinks is the most that a chain has unless it is closed.
const openLinks = chainPoints - 2

func closed(curve []point) bool { return curve[0] == curve[len(curve)-1] }

func chainOf(curve []point) (c chain) {
	for i := range chainPoints {
		p := curve[min(i, len(curve)-1)]
		c.x[i], c.y[i] = p[0], p[1]
	}
	if !closed(curve) {
		c.x[chainPoints-1] = float32(math.NaN())
	}
	return c
}

func (c *chain) box() box {
	x := c.x[:]
	if math.IsNaN(float64(x[chainPoints-1])) {
		x = x[:chainPoints-1]
	}
	return flatBox(point{slices.Min(x), slices.Min(c.y[:])}, point{slices.Max(x), slices.Max(c.y[:])})
}

func distance(a, b point) float64 { return b.vec2().Sub(a.vec2()).Len() }

func isLink(a, b point) bool { return distance(a, b) <= maxLinkLength }

// worthChaining reports whether a curve outlines a small, round object. On a ragged wall a beam
// tests one leaf either way, and a chain costs more than a block of segments.
func worthChaining(curve []point) bool {
	length := 0.0
	for i, p := range curve[1:] {
		length += distance(curve[i], p)
	}
	return len(curve) > minLinks && length <= maxCurveLength && distance(curve[0], curve[len(curve)-1]) <= length/2
}

// findChains returns the curves among the segments, and the segments that are in none.
func findChains(segments []segment) (chains []chain, loose []segment) {
	j := jointsOf(segments)
	var curve []point
	trace := func(end int32) {
		for ok := true; ok; {
			from := j.at(end)
			curve = append(curve, from)
			end, ok = j.follow(end, func(to point) bool { return isLink(from, to) })
		}
	}
	for i, s := range segments {
		if j.used[i] {
			continue
		}
		j.used[i] = true
		if !isLink(s[0], s[1]) {
			loose = append(loose, s)
			continue
		}
		curve = curve[:0]
		trace(int32(2 * i))
		slices.Reverse(curve)
		trace(int32(2*i + 1))

		links := len(curve) - 1
		if !worthChaining(curve) {
			for k := range links {
				loose = append(loose, segment{curve[k], curve[k+1]})
			}
			continue
		}
		parts := (links + openLinks - 1) / openLinks
		if links <= chainPoints && closed(curve) {
			parts = 1
		}
		for part := range parts {
			chains = append(chains, chainOf(curve[part*links/parts:(part+1)*links/parts+1]))
		}
	}
	return chains, loose
}
