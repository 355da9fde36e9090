package packet

import "google.golang.org/protobuf/encoding/protowire"

// Thin copies a packet that this package wrote, for a reader that has fallen behind. It leaves
// out scans, the IMU, and the readings of bulky sensors, which go by their index in the model's Sensors.
func Thin(packet []byte, bulky func(sensor int) bool) []byte {
	var kept []byte
	for len(packet) > 0 {
		field, _, size := protowire.ConsumeField(packet)
		drop := field == fieldIMU || field == fieldLidar || field == fieldMoreLidars ||
			field == fieldReadings && bulky(sensorOf(packet[:size]))
		if !drop {
			kept = append(kept, packet[:size]...)
		}
		packet = packet[size:]
	}
	return kept
}

// sensorOf reads back the index in a field that AppendReading wrote, where it follows the time.
func sensorOf(field []byte) int {
	reading, _ := protowire.ConsumeBytes(field[1:])
	sensor, _ := protowire.ConsumeVarint(reading[doubleSize+1:])
	return int(sensor)
}
