package main

import "math"

func addNoise(growsWithSquare bool) func() {
	return func() {
		distances, draws := read(field("noisy")), read(field("draws"))
		sigma, least, most := param("sigma"), param("least"), param("most")
		count(read(length("noisy")), lanesNow(), func(i scalar) {
			distance := load(at(distances).Idx(i, 4))
			noise := mul(sigma, at(draws).Idx(i, 4))
			if growsWithSquare {
				noise = mul(noise, mul(distance, distance))
			}
			noisy := greater(lesser(add(distance, noise), most), least)
			noisy = choose(below(distance, least), number(float32(math.Inf(-1))), noisy)
			store(choose(above(distance, most), number(float32(math.Inf(1))), noisy), at(distances).Idx(i, 4))
		})
	}
}
