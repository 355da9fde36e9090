package ros1

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"
)

// commandTopicMethod is our addition to the node API. It returns Config.CommandTopic.
const commandTopicMethod = "getPaddockCommandTopic"

// CheckCommandTopic returns an error if a running bridge takes its robot's commands from config.CommandTopic.
// The master never removes a node that has crashed, so only one that answers counts. It registers
// nothing, since that would displace a node of the same name.
func CheckCommandTopic(ctx context.Context, config Config) error {
	ctx, cancel := context.WithTimeout(ctx, peerTimeout)
	defer cancel()
	state, _ := config.call(ctx, config.Master, "getSystemState") // without a master there is no graph yet
	names := new(graph).update(state, time.Now())[key{asSubscriber, config.CommandTopic}]
	answers := make(chan error, len(names))
	for _, name := range names {
		go func() { answers <- config.checkCommandTopicOf(ctx, name) }()
	}
	for range names {
		if err := <-answers; err != nil {
			return err
		}
	}
	return nil
}

func (c Config) checkCommandTopicOf(ctx context.Context, name string) error {
	answer, _ := c.call(ctx, c.Master, "lookupNode", name)
	uri, _ := answer.(string)
	topic, _ := c.call(ctx, uri, commandTopicMethod) // other programs lack the method
	if topic != c.CommandTopic {
		return nil
	}
	return fmt.Errorf("the robot of the node %.200q at %.200q", name, uri)
}

// MasterAddress returns the master's host and port, with one spelling for this host's loopback.
func (c Config) MasterAddress() string {
	master, err := url.Parse(c.Master)
	if err != nil {
		return c.Master
	}
	host := strings.ToLower(master.Hostname())
	if isLoopback(host) {
		host = "localhost"
	}
	return net.JoinHostPort(host, master.Port())
}
