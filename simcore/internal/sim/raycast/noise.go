package raycast

// Noise turns true distances into readings. One beyond Most becomes +Inf, one below Least -Inf, and no other leaves that range.
type Noise struct{ Sigma, Least, Most float32 }

// AddNoise adds Sigma times its draw to each range.
func (s *Scanner) AddNoise(ranges, draws []float32, n Noise) {
	if s.Kernel == nil {
		s.Kernel = fastest
	}
	s.walk.addNoise(ranges, draws, n, s.Kernel.rangeNoise, rangeNoisePortable)
}

// AddNoise adds Sigma times its draw to each depth, and if it grows, times the depth's square. It must follow Begin.
func (c *Camera) AddNoise(depths, draws []float32, n Noise, grows bool) {
	if grows {
		c.walk.addNoise(depths, draws, n, c.Kernel.depthNoise, depthNoisePortable)
	} else {
		c.walk.addNoise(depths, draws, n, c.Kernel.rangeNoise, rangeNoisePortable)
	}
}

func (w *walk) addNoise(distances, draws []float32, n Noise, forVectors, forRest func(*walk)) {
	whole := len(distances) &^ (width - 1)
	w.noisy, w.draws, w.sigma, w.least, w.most = distances[:whole], draws[:len(distances)], n.Sigma, n.Least, n.Most
	forVectors(w)
	w.noisy, w.draws = distances[whole:], draws[whole:]
	forRest(w)
}

func rangeNoisePortable(w *walk) {
	for i, distance := range w.noisy {
		w.noisy[i] = w.reading(distance, mul(w.sigma, w.draws[i]))
	}
}

func depthNoisePortable(w *walk) {
	for i, distance := range w.noisy {
		w.noisy[i] = w.reading(distance, mul(mul(w.sigma, w.draws[i]), mul(distance, distance)))
	}
}

func (w *walk) reading(distance, noise float32) float32 {
	switch noisy := distance + noise; {
	case distance > w.most:
		return inf
	case distance < w.least:
		return -inf
	case noisy > w.most:
		return w.most
	case noisy > w.least:
		return noisy
	}
	return w.least
}
