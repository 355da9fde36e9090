package seedcup

import (
	"encoding/json"
	"io"

	"paddock/internal/outfile"
	"paddock/simcore/internal/contest/seedcup/rules"
)

var resultKind = outfile.Kind{Name: "a game's result", Matches: func(r io.Reader) bool {
	const maxBytes = 64 << 10
	var result struct{ Scores, Winners json.RawMessage }
	return json.Unmarshal(outfile.Head(r, maxBytes), &result) == nil && result.Scores != nil && result.Winners != nil
}}

// CheckResultPath returns an error if a result must not replace what is at path.
func CheckResultPath(path string) error {
	_, err := outfile.Check(path, resultKind)
	return err
}

// writeResult writes a finished game's scores in the original's format. An empty path writes nothing.
func writeResult(path string, state *rules.State) error {
	if path == "" {
		return nil
	}
	type score struct {
		Name  string `json:"player_name"`
		Score int    `json:"score"`
	}
	scores := func(players []*rules.Player) (list []score) {
		for _, p := range players {
			list = append(list, score{p.Name, p.Score})
		}
		return list
	}
	data, err := json.Marshal(map[string][]score{"scores": scores(state.Players), "winners": scores(state.Winners)})
	if err != nil {
		return err
	}
	return outfile.Write(outfile.File{Path: path, Kind: resultKind, Data: append(data, '\n')})
}
