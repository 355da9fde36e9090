package meshopt

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

type sample struct {
	Name, Mode, Filter string
	Stride             int
	Packed, Want       []byte
}

func samples(t testing.TB) (all []sample) {
	text, err := os.ReadFile("testdata/streams.json")
	if err == nil {
		err = json.Unmarshal(text, &all)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestAgreesWithMeshoptimizer(t *testing.T) {
	for _, s := range samples(t) {
		got := make([]byte, len(s.Want))
		if err := Decode(got, s.Packed, s.Stride, s.Mode, s.Filter); err != nil || !bytes.Equal(got, s.Want) {
			t.Errorf("%s differs; error %v", s.Name, err)
		}
		if Decode(got, s.Packed[:len(s.Packed)/2], s.Stride, s.Mode, s.Filter) == nil {
			t.Errorf("half of %s passes", s.Name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.Packed, uint8(s.Stride), uint16(len(s.Want)/s.Stride), s.Mode, s.Filter)
	}
	f.Fuzz(func(t *testing.T, packed []byte, stride uint8, count uint16, mode, filter string) {
		size := int(stride) * int(count%1024)
		clean, dirty := make([]byte, size), bytes.Repeat([]byte{0xff}, size)
		if Decode(clean, packed, int(stride), mode, filter) == nil && (Decode(dirty, packed, int(stride), mode, filter) != nil || !bytes.Equal(clean, dirty)) {
			t.Error("some of the output was left unwritten")
		}
	})
}
