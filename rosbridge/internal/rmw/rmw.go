// Package rmw holds what a ROS 2 node does alike on every middleware: domains, type names and hashes,
// parameters, and the board.
package rmw

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"paddock/msgs"
)

// maxDomain is the highest that DDS has ports for.
const maxDomain = 232

// Domain reads ROS_DOMAIN_ID, with getenv such as os.Getenv.
func Domain(getenv func(string) string) (int, error) {
	text := strings.TrimSpace(getenv("ROS_DOMAIN_ID"))
	domain, err := strconv.ParseUint(text, 0, 8) // as in ROS, a leading 0 means octal
	if text != "" && (err != nil || domain > maxDomain) {
		return 0, fmt.Errorf("ROS_DOMAIN_ID is %q: set it to a whole number from 0 to %d, or unset it", text, maxDomain)
	}
	return int(domain), nil
}

var typeSeparators = strings.NewReplacer("::dds_::", "/", "::", "/")

// TypeName undoes msgs.Type.DDSName.
func TypeName(ddsName string) string { return typeSeparators.Replace(strings.TrimSuffix(ddsName, "_")) }

var hashPattern = regexp.MustCompile(`^RIHS01_[0-9a-f]{64}$`)

// IsHash reports whether text is a type hash.
func IsHash(text string) bool { return hashPattern.MatchString(text) }

// RequestFormat returns the layout of a client's requests. Senders pad, so only a client's hash tells
// which it has. Humble announces none.
func RequestFormat(clientsHash, ourHash string) msgs.Format {
	if IsHash(clientsHash) && clientsHash != ourHash {
		return msgs.LyricalCDR
	}
	return msgs.CDR
}
