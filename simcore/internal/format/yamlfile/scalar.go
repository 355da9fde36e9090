package yamlfile

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

func (v Value) scalar(want string) (string, error) {
	if !v.is(yaml.ScalarNode) || v.IsNull() {
		return "", v.mismatch(want)
	}
	return v.node.Value, nil
}

func (v Value) decodeScalar(target reflect.Value) error {
	switch {
	case target.Kind() == reflect.String:
		text, err := v.scalar("text")
		target.SetString(text)
		return err
	case target.Kind() == reflect.Bool:
		truth, err := v.boolean()
		target.SetBool(truth)
		return err
	case target.CanFloat():
		number, err := v.number()
		if err == nil && target.OverflowFloat(number) {
			return v.Errorf("%g is out of range", number)
		}
		target.SetFloat(number)
		return err
	case target.CanInt() || target.CanUint():
		return v.decodeInteger(target)
	}
	return fmt.Errorf("yamlfile: cannot decode into %s", target.Type())
}

func (v Value) boolean() (bool, error) {
	const want = "true or false"
	text, err := v.scalar(want)
	if err != nil {
		return false, err
	}
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "y", "on":
		return true, nil
	case "false", "no", "n", "off":
		return false, nil
	}
	if number, err := v.number(); err == nil && (number == 0 || number == 1) {
		return number == 1, nil
	}
	return false, v.mismatch(want)
}

var (
	commaNumber = regexp.MustCompile(`^[-+]?[\d.]*(,[\d.]+)+([eE][-+]?\d+)?$`)
	digits      = regexp.MustCompile(`^[-+]?\d+$`)
	numberSigns = strings.NewReplacer("\u2212", "-", "_", "")
)

// numeral returns a number's text in the form that strconv parses.
func (v Value) numeral() (string, error) {
	text, err := v.scalar("a number")
	text = numberSigns.Replace(strings.TrimSpace(text))
	if commaNumber.MatchString(text) {
		return "", v.Errorf("%.40q is ambiguous, as a comma may mark decimals or thousands; write decimals with a point, and no commas", text)
	}
	return text, err
}

func (v Value) number() (float64, error) {
	text, err := v.numeral()
	if err != nil {
		return 0, err
	}
	number, err := strconv.ParseFloat(text, 64)
	if whole, wholeErr := strconv.ParseInt(text, 0, 64); err != nil && wholeErr == nil {
		return float64(whole), nil // Such as 0x10.
	}
	word := strings.ToLower(strings.TrimLeft(text, "+-."))
	switch {
	case word == "nan" || word == "inf" || math.IsInf(number, 0):
		return 0, v.Errorf("%.40q is not a finite number; give an ordinary one", text)
	case err != nil:
		return 0, v.mismatch("a plain number")
	}
	return number, nil
}

func (v Value) decodeInteger(target reflect.Value) error {
	number, err := v.number()
	if err != nil {
		return err
	}
	if number != math.Trunc(number) {
		return v.mismatch("a whole number")
	}
	whole, _ := big.NewFloat(number).Int(nil)
	// A seed may have more digits than float64 keeps.
	if text, _ := v.numeral(); digits.MatchString(text) {
		whole.SetString(text, 10)
	} else if strings.HasPrefix(text, "0x") && !strings.ContainsAny(text, "pP") {
		whole.SetString(text, 0)
	}
	switch {
	case target.CanInt() && whole.IsInt64() && !target.OverflowInt(whole.Int64()):
		target.SetInt(whole.Int64())
	case target.CanUint() && whole.IsUint64() && !target.OverflowUint(whole.Uint64()):
		target.SetUint(whole.Uint64())
	default:
		return v.Errorf("%.40s is out of range", v.node.Value)
	}
	return nil
}

// checkCommas refuses a list such as [1,5, 2] or [0,05], in which a comma may be a decimal mark.
// Lists such as [1,5,2] and [1,5, 2.0] leave no doubt.
func (v Value) checkCommas() error {
	var ambiguous string
	var hasSpace, hasPoint bool
	for i, item := range v.node.Content {
		hasPoint = hasPoint || strings.Contains(item.Value, ".")
		if i == 0 {
			continue
		}
		before := v.node.Content[i-1]
		switch {
		case item.Line != before.Line || item.Column != before.Column+len(before.Value)+1:
			hasSpace = true
		case digits.MatchString(before.Value) && digits.MatchString(item.Value) && item.Value != "0" && item.Value[0] >= '0':
			ambiguous = before.Value + "," + item.Value
			if item.Value[0] == '0' {
				return v.commaError(ambiguous)
			}
		}
	}
	if ambiguous != "" && hasSpace && !hasPoint {
		return v.commaError(ambiguous)
	}
	return nil
}

func (v Value) commaError(text string) error {
	return v.Errorf("%.40q is ambiguous, as the comma may mark decimals or part two values; write decimals with a point, and put a space after other commas", text)
}

// commaHint explains the stray key that {x: 0,5} makes.
func commaHint(key *yaml.Node) string {
	if digits.MatchString(key.Value) {
		return "; if a decimal comma comes before it, write a point"
	}
	return ""
}
