package fleet

import (
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"paddock/internal/rosconv"
	"paddock/msgs"
	simproto "paddock/proto"
	"paddock/rosbridge/internal/ros"
	"paddock/rosbridge/internal/simtime"
)

// robot is one member of the roster.
type robot struct {
	id        int32
	name      string
	model     *simproto.RobotModel
	namespace string // also the prefix of its frames
	footprint string // its base frame
	stamp     time.Duration
	lidars    []*lidar
}

type lidar struct {
	*rosconv.Lidar
	spec      *simproto.Lidar
	publisher ros.Publisher
	stamp     time.Duration
	hits      []byte // its newest scan, as points of the fleet's cloud
}

// setRoster follows a change of the roster. Robots that stay keep their publishers.
func (f *fleet) setRoster(roster *simproto.Roster) error {
	models := map[string]*simproto.RobotModel{}
	for _, model := range roster.Models {
		models[model.GetName()] = model
	}
	kept, taken := map[int32]*robot{}, map[string]bool{}
	for _, entry := range roster.Robots {
		if r := f.byID[entry.GetId()]; r != nil && r.name == entry.GetName() && proto.Equal(r.model, models[entry.GetModel()]) {
			kept[r.id], taken[r.namespace] = r, true
		}
	}
	for _, r := range f.robots {
		if kept[r.id] != r {
			r.closePublishers()
		}
	}

	f.robots, f.byID, f.things, f.latest, f.redraw = nil, kept, roster.Things, nil, true
	var static msgs.TFMessage
	stamp := f.timeline.Unique()
	for _, entry := range roster.Robots {
		r := f.byID[entry.GetId()]
		if r == nil {
			r = &robot{id: entry.GetId(), name: entry.GetName(), model: models[entry.GetModel()], stamp: -1}
			if err := r.advertise(f.node, f.config.Names, freeNamespace(entry, taken)); err != nil {
				return err
			}
		}
		f.robots, f.byID[r.id] = append(f.robots, r), r
		footprint, fixed := rosconv.FleetFrames(r.model, r.namespace+"/", stamp)
		r.footprint, static.Transforms = footprint, append(static.Transforms, fixed...)
	}
	f.tfStatic.Publish(&static)
	return nil
}

// freeNamespace keeps names apart that ROS would spell alike, such as a-1 and a_1.
func freeNamespace(entry *simproto.Roster_Robot, taken map[string]bool) string {
	namespace := rosconv.Token(entry.GetName())
	for taken[namespace] || namespace == "fleet" || namespace == "things" {
		namespace = fmt.Sprintf("%s_%d", namespace, entry.GetId())
	}
	taken[namespace] = true
	return namespace
}

func (r *robot) advertise(node ros.Node, names ros.Names, namespace string) (err error) {
	r.namespace = namespace
	for _, spec := range r.model.GetLidars() {
		l := &lidar{Lidar: rosconv.NewLidar(spec, rosconv.Options{FramePrefix: namespace + "/"}), spec: spec, stamp: -1}
		topic := l.Topic()
		if l.publisher, err = node.Advertise(names.Resolve(namespace+"/"+topic.Name), topic.Type, ros.QoS{Depth: topic.Depth}); err != nil {
			return err
		}
		r.lidars = append(r.lidars, l)
	}
	return nil
}

func (r *robot) closePublishers() {
	for _, l := range r.lidars {
		_ = l.publisher.Close() // at worst the topic stays listed
	}
}

func (r *robot) watched() bool {
	return slices.ContainsFunc(r.lidars, func(l *lidar) bool { return l.publisher.Matches().Current > 0 })
}

// appendTransform leaves out a stamp that is not new, about which tf would warn.
func (r *robot) appendTransform(all []msgs.TransformStamped, at *simproto.OdometryData, stamp time.Duration) []msgs.TransformStamped {
	if stamp <= r.stamp {
		return all
	}
	r.stamp = stamp
	return append(all, rosconv.Tilted(rosconv.MapFrame, r.footprint, at, stamp))
}

// eachScan visits the scans in a packet that fit one of the robot's lidars.
func (r *robot) eachScan(packet *simproto.SensorPacket, visit func(*lidar, *simproto.LidarData)) {
	for _, scan := range append([]*simproto.LidarData{packet.Lidar}, packet.MoreLidars...) {
		if scan != nil && scan.Index < uint32(len(r.lidars)) && r.lidars[scan.Index].Fits(scan) {
			visit(r.lidars[scan.Index], scan)
		}
	}
}

func (r *robot) publishScans(packet *simproto.SensorPacket, timeline *simtime.Timeline) {
	r.eachScan(packet, func(l *lidar, scan *simproto.LidarData) {
		if stamp := timeline.Stamp(scan.Timestamp); stamp > l.stamp && l.publisher.Matches().Current > 0 {
			l.stamp = stamp
			l.publisher.Publish(l.Convert(scan, stamp))
		}
	})
}
