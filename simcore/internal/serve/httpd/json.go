package httpd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

const maxBody = 1 << 20

// JSON answers with value.
func JSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client has gone
}

// Error answers with {"error": message}.
func Error(w http.ResponseWriter, status int, message string) {
	JSON(w, status, map[string]string{"error": message})
}

// ReadJSON fills into from the request's body. An empty body leaves it as it is, and
// an unknown key is an error.
func ReadJSON(w http.ResponseWriter, r *http.Request, into any) error {
	if r.ContentLength > maxBody {
		return fmt.Errorf("the body has %d bytes, but the limit is %d", r.ContentLength, maxBody)
	}
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	var mismatch *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case errors.As(err, &mismatch):
		return fmt.Errorf("the body's JSON has a %s at %q, where that does not fit", mismatch.Value, mismatch.Field)
	case err != nil:
		return fmt.Errorf("the body is not the JSON that this route takes: %w", err)
	case decoder.More():
		return errors.New("the body has more after its JSON value")
	}
	return nil
}
