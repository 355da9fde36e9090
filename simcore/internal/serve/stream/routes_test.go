package stream_test

import (
	"paddock/simcore/internal/serve/api"
	"paddock/simcore/internal/serve/stream"
)

func init() { stream.Routes = api.Live }
