package msgs

import (
	"bytes"
	"encoding/hex"
	"errors"
	"reflect"
	"strings"
	"testing"
)

var formats = []Format{CDR, HumbleCDR, LyricalCDR, ROS1}

// filled returns a message with a different value in each field.
func filled(typ *Type) Message {
	next := 0
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		next++
		switch v.Kind() {
		case reflect.Struct:
			for _, field := range v.Fields() {
				fill(field)
			}
		case reflect.Slice:
			size := 3
			if strings.HasSuffix(v.Type().Elem().Name(), "Range") { // a parameter has at most one
				size = 1
			}
			v.Set(reflect.MakeSlice(v.Type(), size, size))
			fallthrough
		case reflect.Array:
			for i := range v.Len() {
				fill(v.Index(i))
			}
		case reflect.String:
			v.SetString("é" + strings.Repeat("x", next%7))
		case reflect.Bool:
			v.SetBool(true)
		default:
			v.Set(reflect.ValueOf(next).Convert(v.Type()))
		}
	}
	m := typ.New()
	fill(reflect.ValueOf(m).Elem())
	return m
}

func TestEveryTypeRoundTripsWithoutAllocating(t *testing.T) {
	for _, typ := range allTypes {
		for _, format := range formats {
			m, back := filled(typ), typ.New()
			data := Append(nil, m, format)
			if err := Decode(data, back, format); err != nil {
				t.Fatal(err)
			}
			// A prefix of odd length must not move the alignment.
			if again := Append([]byte{9}, back, format); !bytes.Equal(again[1:], data) {
				t.Errorf("%s changed in format %d", typ.Name, format)
			}
			if n := testing.AllocsPerRun(1, func() { Append(data[:0], m, format) }); n > 0 {
				t.Errorf("%s: %v allocations", typ.Name, n)
			}
			if reflect.TypeOf(m).Elem().NumField() > 0 && Decode(data[:len(data)-1], back, format) == nil {
				t.Errorf("%s: no error when cut short in format %d", typ.Name, format)
			}
		}
	}
}

func TestHumbleGidsHave24Bytes(t *testing.T) {
	info := &ParticipantEntitiesInfo{NodeEntitiesInfoSeq: []NodeEntitiesInfo{{ReaderGidSeq: make([]Gid, 2)}}}
	if extra := len(Append(nil, info, HumbleCDR)) - len(Append(nil, info, CDR)); extra != 3*8 {
		t.Errorf("three Gids take %d more bytes on Humble, want 24", extra)
	}
}

func TestBigEndianCDR(t *testing.T) {
	data, _ := hex.DecodeString("00000000" + "00000064" + "00000002" + "00000002" + "6100")
	var got Header
	if err := Decode(data, &got, CDR); err != nil || got != (Header{Stamp: Time{100, 2}, FrameID: "a"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadDataIsRefused(t *testing.T) {
	long := Append(nil, &NodeEntitiesInfo{NodeName: strings.Repeat("n", 257)}, CDR)
	for _, c := range []struct {
		m    Message
		data string
		want string
	}{
		{new(Bool), "", "not plain CDR"},
		{new(Bool), "0007000001", "not plain CDR"},
		{new(Twist), "000100000000", "8 bytes are due at offset 0 of 2"},
		{new(TFMessage), "00010000ffffffff00000000", "a length of 4294967295"},
		{new(NodeEntitiesInfo), hex.EncodeToString(long), "over the bound of 256"},
	} {
		data, _ := hex.DecodeString(c.data)
		if err := Decode(data, c.m, CDR); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%T: got %v, want %s", c.m, err, c.want)
		}
	}
}

func TestSchemaHoldsEachNestedTypeOnce(t *testing.T) {
	rule := strings.Repeat("=", 80)
	want := "geometry_msgs/Vector3 linear\ngeometry_msgs/Vector3 angular\n" + rule +
		"\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n"
	if typeTwist.Schema != want {
		t.Errorf("got\n%s", typeTwist.Schema)
	}
}

func FuzzDecode(f *testing.F) {
	for i, typ := range allTypes {
		for k, format := range formats {
			f.Add(uint8(i), uint8(k), Append(nil, filled(typ), format))
		}
	}
	f.Fuzz(func(t *testing.T, typeIndex, formatIndex uint8, data []byte) {
		typ, format := allTypes[int(typeIndex)%len(allTypes)], formats[int(formatIndex)%len(formats)]
		fresh, reused := typ.New(), filled(typ)
		if Decode(data, fresh, format) != nil {
			return
		}
		// Nothing of an earlier message shows through, and nothing is lost on the way out and in again.
		encoded, back := Append(nil, fresh, format), typ.New()
		if err := errors.Join(Decode(data, reused, format), Decode(encoded, back, format)); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(Append(nil, reused, format), encoded) || !bytes.Equal(Append(nil, back, format), encoded) || len(encoded) > 2*len(data)+8 {
			t.Errorf("%x gives %+v, then %+v, and %+v in a message that was used before", data, fresh, back, reused)
		}
	})
}

func TestRangeHasAVarianceOnlyInROS2(t *testing.T) {
	// The hash is the one in the C code that ROS generates for the message with a variance.
	if want := "RIHS01_b42b62562e93cbfe9d42b82fe5994dfa3d63d7d5c90a317981703f7388adff3a"; typeRange.Hash != want {
		t.Errorf("the hash is %s, want %s", typeRange.Hash, want)
	}
	const one, two = "0000803f", "00000040"
	for format, want := range map[Format]string{CDR: one + two, ROS1: one} {
		if got := hex.EncodeToString(Append(nil, &Range{Range: 1, Variance: 2}, format)); !strings.HasSuffix(got, want) {
			t.Errorf("format %d gives %s, which should end in %s", format, got, want)
		}
	}
}

func TestAServicesHashIsTheOneThatROSGenerates(t *testing.T) {
	if want := "RIHS01_eeff2cd6fa5ad9d27cdf4dec64818317839b62f212a91e6b5304b634b2062c5f"; TriggerService.Hash != want {
		t.Errorf("the hash is %s, want %s", TriggerService.Hash, want)
	}
}

func TestOnlyLyricalSaysWhatToSetOfAnEntity(t *testing.T) {
	request := &SetEntityStateRequest{Entity: "a", SetTwist: true}
	older, newer := Append(nil, request, CDR), Append(nil, request, LyricalCDR)
	if !bytes.Equal(newer, append(older, 0, 1, 0)) {
		t.Errorf("%x against %x", newer, older)
	}
	var got SetEntityStateRequest
	if err := Decode(append(older, 0, 0, 0, 0), &got, CDR); err != nil || !got.SetPose || !got.SetTwist {
		t.Errorf("an older request with padding gives %+v, %v", got, err)
	}
}
