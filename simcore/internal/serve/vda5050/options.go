package vda5050

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
	"time"
)

// The defaults of Options.
const (
	DefaultPrefix        = "uagv/v2/paddock"
	DefaultVersion       = "2.0.0"
	DefaultStateInterval = time.Second
)

// Options say where the broker is, and how vehicles appear on it. Only Broker must be set.
type Options struct {
	// Broker is tcp://HOST:PORT, or ssl://HOST:PORT for TLS.
	Broker         string
	User, Password string
	// TLS is for an ssl broker. Nil trusts the system's authorities.
	TLS *tls.Config
	// Prefix comes before a vehicle's name in its topics. Its last level is the manufacturer.
	Prefix string
	// Version is what headers say: 2.0.0 or 2.1.0. Orders of either are taken.
	Version string
	// StateInterval is the longest time between two states, and VisualizationInterval that between two positions, or 0 for none. Both are wall time.
	StateInterval, VisualizationInterval time.Duration
}

var topicLevels = regexp.MustCompile(`^[A-Za-z0-9_.:-]+(/[A-Za-z0-9_.:-]+)*$`)

// settings are checked Options.
type settings struct {
	Options
	address, manufacturer string
}

func (o Options) check() (settings, error) {
	o.Prefix, o.Version, o.StateInterval = cmp.Or(o.Prefix, DefaultPrefix), cmp.Or(o.Version, DefaultVersion), cmp.Or(o.StateInterval, DefaultStateInterval)
	s := settings{Options: o, manufacturer: o.Prefix[strings.LastIndex(o.Prefix, "/")+1:]}
	// No message repeats the address, which may hold a password.
	broker, err := url.Parse(o.Broker)
	if err != nil || broker.Hostname() == "" || strings.Trim(broker.Path, "/") != "" || broker.RawQuery != "" {
		return s, errors.New("give the broker as tcp://HOST:PORT, or ssl://HOST:PORT for TLS")
	}
	port := "1883"
	switch broker.Scheme {
	case "tcp", "mqtt":
		if o.TLS != nil {
			return s, errors.New("certificates are for TLS: give the broker as ssl://HOST:PORT")
		}
	case "ssl", "tls", "mqtts":
		port, s.TLS = "8883", cmp.Or(o.TLS, &tls.Config{MinVersion: tls.VersionTLS12})
	default:
		return s, fmt.Errorf("the scheme %.20q is unknown: use tcp, or ssl for TLS", broker.Scheme)
	}
	s.address = net.JoinHostPort(broker.Hostname(), cmp.Or(broker.Port(), port))
	_, portErr := net.LookupPort("tcp", cmp.Or(broker.Port(), port))
	const shortest = 2 * pollInterval
	switch {
	case portErr != nil:
		return s, errors.New("the broker's port must be from 1 to 65535")
	case broker.User != nil:
		return s, errors.New("give the user and the password apart from the broker's address")
	case o.Password != "" && o.User == "":
		return s, errors.New("a password needs a user")
	case len(o.Prefix) > 256 || !topicLevels.MatchString(o.Prefix):
		return s, fmt.Errorf("%.60q is no start of a topic: write it as in %s, with letters, digits and _.:- between the slashes", o.Prefix, DefaultPrefix)
	case o.Version != "2.0.0" && o.Version != "2.1.0":
		return s, fmt.Errorf("version %.20q of VDA 5050 is not spoken: give 2.0.0 or 2.1.0", o.Version)
	case o.StateInterval < shortest || o.StateInterval > 30*time.Second:
		return s, fmt.Errorf("the interval between states must be from %v to the standard's 30s, not %v", shortest, o.StateInterval)
	case o.VisualizationInterval != 0 && o.VisualizationInterval < shortest:
		return s, fmt.Errorf("the interval between visualizations must be at least %v, or 0 for none", shortest)
	}
	return s, nil
}
