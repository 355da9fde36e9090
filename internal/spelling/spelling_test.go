package spelling

import "testing"

func TestNearestCountsLettersNotBytes(t *testing.T) {
	known := []string{"x", "y", "max_speed"}
	for word, want := range map[string]string{"速度": "", "max_spéed": "max_speed", "speed": "max_speed"} {
		if got, near := Nearest(word, known); near != (want != "") || near && got != want {
			t.Errorf("%s: got %q (near: %t), want %q", word, got, near, want)
		}
	}
}
