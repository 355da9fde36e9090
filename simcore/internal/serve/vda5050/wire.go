package vda5050

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"paddock/simcore/internal/sim/order"
)

// Limits on a message from the manager, in bytes.
const (
	maxMessageLength = 2 << 20
	maxIDLength      = 256
)

// The messages that come in. A key that is not omitempty is required. Keys match whatever their case,
// which serves the allowedDeviationXy of version 2.0 and the allowedDeviationXY of 2.1.
type (
	headerIn struct {
		HeaderID     *whole  `json:"headerId"`
		Timestamp    *string `json:"timestamp"`
		Version      *string `json:"version"`
		Manufacturer *string `json:"manufacturer"`
		SerialNumber *string `json:"serialNumber"`
	}
	orderIn struct {
		headerIn
		OrderID   *string  `json:"orderId"`
		Update    *whole   `json:"orderUpdateId"`
		ZoneSetID string   `json:"zoneSetId,omitempty"`
		Nodes     []nodeIn `json:"nodes"`
		Edges     []edgeIn `json:"edges"`
	}
	stepIn struct {
		Sequence *whole     `json:"sequenceId"`
		Released *bool      `json:"released"`
		Actions  []actionIn `json:"actions"`
	}
	nodeIn struct {
		ID *string `json:"nodeId"`
		stepIn
		Position *struct {
			X           *float64 `json:"x"`
			Y           *float64 `json:"y"`
			MapID       *string  `json:"mapId"`
			Theta       *float64 `json:"theta,omitempty"`
			Within      float64  `json:"allowedDeviationXY,omitempty"`
			ThetaWithin float64  `json:"allowedDeviationTheta,omitempty"`
		} `json:"nodePosition,omitempty"`
	}
	edgeIn struct {
		ID *string `json:"edgeId"`
		stepIn
		Start            *string       `json:"startNodeId"`
		End              *string       `json:"endNodeId"`
		MaxSpeed         *float64      `json:"maxSpeed,omitempty"`
		MaxHeight        *float64      `json:"maxHeight,omitempty"`
		MinHeight        float64       `json:"minHeight,omitempty"`
		Orientation      *float64      `json:"orientation,omitempty"`
		OrientationType  string        `json:"orientationType,omitempty"`
		Direction        string        `json:"direction,omitempty"`
		RotationAllowed  *bool         `json:"rotationAllowed,omitempty"`
		MaxRotationSpeed *float64      `json:"maxRotationSpeed,omitempty"`
		Length           float64       `json:"length,omitempty"`
		Trajectory       *trajectoryIn `json:"trajectory,omitempty"`
	}
	trajectoryIn struct {
		Degree *float64  `json:"degree,omitempty"`
		Knots  []float64 `json:"knotVector"`
		Points []struct {
			X      *float64 `json:"x"`
			Y      *float64 `json:"y"`
			Weight *float64 `json:"weight,omitempty"`
		} `json:"controlPoints"`
	}
	actionIn struct {
		ID *string `json:"actionId"`
		// Name is what the schema of version 2.0 calls Type in an instant action.
		Type       string  `json:"actionType,omitempty"`
		Name       string  `json:"actionName,omitempty"`
		Blocking   *string `json:"blockingType"`
		Parameters []struct {
			Key   *string         `json:"key"`
			Value json.RawMessage `json:"value"`
		} `json:"actionParameters,omitempty"`
	}
	instantActionsIn struct {
		headerIn
		Actions []actionIn `json:"actions,omitempty"`
		// Version1 is the key of that version, which vda-5050-lib sends for 2.0 too.
		Version1 []actionIn `json:"instantActions,omitempty"`
	}
)

// whole is a uint32, which JSON may also write as 2.0.
type whole float64

func (w whole) valid() bool {
	return w >= 0 && w <= math.MaxUint32 && float64(w) == math.Trunc(float64(w))
}

func (w whole) String() string { return strconv.FormatFloat(float64(w), 'f', -1, 64) }

func malformed(format string, args ...any) *order.Rejection {
	return order.Reject(order.ValidationError, format, args...)
}

// unmarshal fills in all that it can, even if it returns an error.
func unmarshal(payload []byte, message any) error {
	if len(payload) > maxMessageLength {
		return malformed("the message has %d bytes, and the limit is %d", len(payload), maxMessageLength)
	}
	err := json.Unmarshal(payload, message)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := strings.NewReplacer("headerIn.", "", "stepIn.", "").Replace(wrong.Field)
		if field == "" {
			field = "the message"
		}
		return malformed("%s is %.40s, but must be %s", field, wrong.Value, describeKind(wrong.Type.Kind()))
	} else if err != nil {
		return malformed("the message is not JSON: %v", err)
	}
	if flaw := checkValue(reflect.ValueOf(message)); flaw != "" {
		return malformed("%s", strings.TrimPrefix(flaw, "."))
	}
	return nil
}

func describeKind(kind reflect.Kind) string {
	return map[reflect.Kind]string{
		reflect.Struct: "an object", reflect.Slice: "an array", reflect.String: "a string", reflect.Bool: "true or false",
		reflect.Float64: "a number",
	}[kind]
}

// checkValue returns the path to a required key that is missing or a value that is out of range, with its flaw, or else "".
func checkValue(v reflect.Value) string {
	switch v = reflect.Indirect(v); {
	case v.Kind() == reflect.String && v.Len() > maxIDLength:
		return fmt.Sprintf(" is longer than %d bytes", maxIDLength)
	case v.Kind() == reflect.Float64 && v.Type() == reflect.TypeFor[whole]() && !whole(v.Float()).valid():
		return fmt.Sprintf(" is %g, but must be an integer from 0 to %d", v.Float(), uint32(math.MaxUint32))
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		for i := range v.Len() {
			if flaw := checkValue(v.Index(i)); flaw != "" {
				return fmt.Sprintf("[%d]%s", i, flaw)
			}
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
			flaw := checkValue(value)
			if key != "" && option == "" && value.IsNil() {
				flaw = " is missing"
			}
			if flaw != "" {
				return strings.TrimSuffix("."+key, ".") + flaw
			}
		}
	}
	return ""
}
