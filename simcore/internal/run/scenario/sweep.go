package scenario

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// maxSeeds bounds a sweep.
const maxSeeds = 100_000

// ParseSeeds reads a list such as "1-20" or "3,7,9".
func ParseSeeds(list string) (seeds []uint64, err error) {
	for _, part := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.ParseUint(from, 10, 64)
		last, errLast := strconv.ParseUint(to, 10, 64)
		if errFirst != nil || errLast != nil || last < first {
			return nil, fmt.Errorf("%q is neither a seed nor a range such as 1-20", part)
		}
		if last-first >= uint64(maxSeeds-len(seeds)) {
			return nil, fmt.Errorf("that is more than the limit of %d seeds", maxSeeds)
		}
		for offset := range last - first + 1 {
			seeds = append(seeds, first+offset)
		}
	}
	if len(seeds) == 0 {
		return nil, errors.New("the list is empty; give seeds such as 1-20 or 3,7,9")
	}
	return seeds, nil
}

// PassedRuns counts the results that passed.
func PassedRuns(results []Result) (passed int) {
	for _, result := range results {
		if result.Passed() {
			passed++
		}
	}
	return passed
}
