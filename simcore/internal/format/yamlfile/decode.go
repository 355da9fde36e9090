package yamlfile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"paddock/internal/spelling"
)

// Decode reads the value into what into points at. An absent value changes nothing.
func (v Value) Decode(into any) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("yamlfile: cannot decode into %T, which is not a pointer", into)
	}
	if !v.Exists() {
		return nil
	}
	return v.decode(target.Elem())
}

func (v Value) decode(target reflect.Value) error {
	switch into := target.Addr().Interface().(type) {
	case *Value:
		*into = v
		return nil
	case Unmarshaler:
		return v.locate(into.UnmarshalValue(v))
	}
	switch target.Kind() {
	case reflect.Pointer, reflect.Struct, reflect.Slice:
		if v.IsNull() && !pointsAtScalar(target.Type()) {
			return nil // A heading with all of its lines commented out.
		}
	}
	switch target.Kind() {
	case reflect.Pointer:
		// A preset value may be shared, so it is copied and not written through.
		pointee := reflect.New(target.Type().Elem()).Elem()
		if !target.IsNil() {
			pointee.Set(target.Elem())
		}
		target.Set(pointee.Addr())
		return v.decode(pointee)
	case reflect.Struct:
		return v.decodeStruct(target)
	case reflect.Slice, reflect.Array:
		return v.decodeList(target)
	}
	return v.decodeScalar(target)
}

// locate adds the value's position to an error that has none.
func (v Value) locate(err error) error {
	if _, located := errors.AsType[*Error](err); located || err == nil {
		return err
	}
	return v.Errorf("%w", err)
}

func pointsAtScalar(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() != reflect.Struct
}

func (v Value) mismatch(want string) error {
	switch {
	case v.IsNull():
		return v.Errorf("there is no value; give %s, or remove the line", want)
	case v.is(yaml.MappingNode):
		return v.Errorf("expected %s, not keys and values", want)
	case v.is(yaml.SequenceNode):
		return v.Errorf("expected %s, not a list", want)
	}
	return v.Errorf("expected %s, not %.40q", want, v.node.Value)
}

const wantMapping = `keys and values, such as "key: value"`

func (v Value) decodeList(target reflect.Value) error {
	if !v.is(yaml.SequenceNode) {
		return v.mismatch("a list, such as [a, b]")
	}
	items, itemType := v.node.Content, target.Type().Elem()
	if kind := itemType.Kind(); kind == reflect.Float64 || kind == reflect.Float32 {
		if err := v.checkCommas(); err != nil {
			return err
		}
	}
	if target.Kind() == reflect.Slice {
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	} else if len(items) != target.Len() {
		return v.Errorf("expected %d values, not %d; commas part the values, and decimals take a point", target.Len(), len(items))
	}
	for i := range items {
		if err := v.Index(i).decode(target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

type field struct {
	key      string
	value    reflect.Value
	required bool
}

// fieldsOf lists a struct's keys.
func fieldsOf(target reflect.Value) []field {
	var fields []field
	for i := range target.NumField() {
		info, value := target.Type().Field(i), target.Field(i)
		tag := strings.Split(info.Tag.Get("yaml"), ",")
		key, options := tag[0], tag[1:]
		switch {
		case slices.Contains(options, "inline"):
			fields = append(fields, fieldsOf(value)...)
		case key == "-" || !info.IsExported():
		default:
			if key == "" {
				key = strings.ToLower(info.Name)
			}
			fields = append(fields, field{key, value, slices.Contains(options, "required")})
		}
	}
	return fields
}

func (v Value) decodeStruct(target reflect.Value) error {
	if !v.is(yaml.MappingNode) {
		return v.mismatch(wantMapping)
	}
	fields := fieldsOf(target)
	var unknown []string
	for _, e := range v.mapping().entries {
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == e.key.Value })
		switch {
		case i >= 0:
			if err := v.under(e).decode(fields[i].value); err != nil {
				return err
			}
			fields[i].required = fields[i].required && v.under(e).IsNull()
		case v.file.options.Strict:
			return v.unknownKey(e.key, fields)
		default:
			unknown = append(unknown, e.key.Value)
		}
	}
	for _, f := range fields {
		if !f.required {
			continue
		}
		if nearest, near := spelling.Nearest(f.key, unknown); near {
			return v.Key(nearest).Errorf("the key %q is missing; is this it, misspelt?", f.key)
		}
		return v.Errorf("the key %q is missing; add it", f.key)
	}
	return nil
}

func (v Value) unknownKey(key *yaml.Node, fields []field) error {
	known := make([]string, len(fields))
	for i, f := range fields {
		known[i] = f.key
	}
	at := v.child(key, v.path)
	nearest, near := spelling.Nearest(key.Value, known)
	switch {
	case commaHint(key) != "" || len(known) == 0:
		return at.Errorf("unknown key %.40q%s", key.Value, commaHint(key))
	case near:
		return at.Errorf("unknown key %.40q; did you mean %q?", key.Value, nearest)
	}
	return at.Errorf("unknown key %.40q; the nearest is %q, of %s", key.Value, nearest, strings.Join(known, ", "))
}
