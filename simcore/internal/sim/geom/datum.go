package geom

import (
	"fmt"
	"math"
)

// Datum says where on Earth a point of the world's main floor is.
type Datum struct {
	// Latitude and Longitude are in degrees, and Altitude in metres above the WGS 84 ellipsoid.
	Latitude  float64 `json:"latitude" yaml:"latitude,required"`
	Longitude float64 `json:"longitude" yaml:"longitude,required"`
	Altitude  float64 `json:"altitude" yaml:"altitude"`
	// Heading is that of the world's X axis, counter-clockwise from east, in radians.
	Heading float64 `json:"heading" yaml:"heading"`
	// X and Y are that point, in metres.
	X float64 `json:"x,omitempty" yaml:"x"`
	Y float64 `json:"y,omitempty" yaml:"y"`
}

// Validate says why that is no place on Earth.
func (d Datum) Validate() error {
	if !(math.Abs(d.Latitude) <= 90 && math.Abs(d.Longitude) <= 180 && math.Abs(d.Altitude) <= 20_000 && math.Abs(d.Heading) <= 2*math.Pi) {
		return fmt.Errorf("latitude %g, longitude %g, altitude %g and heading %g: give at most 90 and 180 degrees, 20,000 m and a turn, either way",
			d.Latitude, d.Longitude, d.Altitude, d.Heading)
	}
	return nil
}

// The WGS 84 ellipsoid: its equator's radius in metres, and the square of its eccentricity.
const (
	equatorRadius = 6_378_137
	eccentricity2 = 6.69437999014e-3
)

// primeVertical returns the ellipsoid's radius of curvature from east to west, at a latitude with that sine.
func primeVertical(sin float64) float64 {
	return equatorRadius / math.Sqrt(1-Mul(eccentricity2, Mul(sin, sin)))
}

// Locate returns the latitude, longitude and altitude of a point of the world, whose floor is the plane that touches the Earth at the datum.
func (d Datum) Locate(p Vec3) (latitude, longitude, altitude float64) {
	const degree = math.Pi / 180
	level := p.XY().Sub(Vec2{X: d.X, Y: d.Y}).Rotate(SinCos(d.Heading)) // east and north
	sin, cos := SinCos(Mul(d.Latitude, degree))
	radius := primeVertical(sin)
	// From the Earth's centre, with X through the datum's meridian and Z through the north pole.
	x := Mul(radius+d.Altitude+p.Z, cos) - Mul(level.Y, sin)
	z := Mul(Mul(radius, 1-eccentricity2)+d.Altitude+p.Z, sin) + Mul(level.Y, cos)
	fromAxis := Vec2{X: x, Y: level.X}.Len()
	for range 8 { // each round gains more than two digits
		latitude = Atan2(z+Mul(Mul(eccentricity2, radius), sin), fromAxis)
		sin, cos = SinCos(latitude)
		radius = primeVertical(sin)
	}
	altitude = Mul(fromAxis, cos) + Mul(z, sin) - equatorRadius*equatorRadius/radius
	return latitude / degree, WrapAngle(Mul(d.Longitude, degree)+Atan2(level.X, x)) / degree, altitude
}
