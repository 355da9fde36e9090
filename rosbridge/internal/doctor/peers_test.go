package doctor

import (
	"strings"
	"testing"

	"paddock/rosbridge/internal/ros"
)

// Only bridges of an older release, or that met late, get this far.
func TestTwoRobotsOnOneCmdVelAreAFault(t *testing.T) {
	bridge := func(name, commands string) *ros.Member {
		m := &ros.Member{Name: name, Subscribes: []ros.Endpoint{
			{Topic: commands, Type: twistType}, {Topic: "/shared_twist", Type: twistType, QoS: ros.QoS{Relay: true}},
		}}
		for _, topic := range robotTopics {
			m.Publishes = append(m.Publishes, ros.Endpoint{Type: topic.Type.Name})
		}
		return m
	}
	e := new(examination)
	e.checkCommandTopic(newGraph(ros.Snapshot{bridge("/a", "/cmd_vel"), bridge("/b", "/cmd_vel"), bridge("/c", "/c/cmd_vel")}), "in domain 5")
	if len(e.Report) != 1 || e.Faults() != 1 || !strings.HasPrefix(e.Report[0].Text, "/cmd_vel drives 2 robots at once, in domain 5") {
		t.Errorf("got %v", e.Report)
	}
}
