package robotfile

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	simproto "paddock/proto"
	"paddock/simcore/internal/sim/model"
)

// carrier returns a robot whose link "head" is 0.2 m ahead and 0.3 m up, with the optical frame "eye" in the same place.
func carrier(sensors, plugins string) string {
	wheel := func(name string, y float64) string {
		return fmt.Sprintf(`<link name="%[1]s"><collision><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.1" length="0.04"/></geometry></collision></link>
<joint name="%[1]s_axle" type="continuous"><parent link="base"/><child link="%[1]s"/><origin xyz="0 %g 0"/><axis xyz="0 1 0"/></joint>`, name, y)
	}
	return `<robot name="r"><link name="base"><collision><geometry><box size="0.4 0.3 0.1"/></geometry></collision></link>` + wheel("left", 0.2) + wheel("right", -0.2) + `
<link name="head"/><joint name="neck" type="fixed"><parent link="base"/><child link="head"/><origin xyz="0.2 0 0.2"/></joint>
<link name="eye"/><joint name="socket" type="fixed"><parent link="head"/><child link="eye"/><origin rpy="-1.5708 0 -1.5708"/></joint>
<gazebo reference="head">` + sensors + `</gazebo><gazebo>` + plugins + `</gazebo></robot>`
}

// summary has a sensor's kind, name, frame, place, rate, noise and topics, and then those of its settings.
func summary(t *testing.T, s model.Sensor, keys ...string) string {
	var settings map[string]any
	if err := json.Unmarshal(s.Settings, &settings); err != nil {
		t.Fatal(err)
	}
	text := fmt.Sprintf("%s %s %s %.3g %g %.3g %v", s.Kind, s.Name, s.Frame, []float64{s.Mount.X, s.Mount.Y, s.Mount.Z}, s.Rate, s.Noise, s.Topics)
	for _, key := range keys {
		text += fmt.Sprintf(" %.5v", settings[key])
	}
	return text
}

func TestEachDialectOfASensor(t *testing.T) {
	const lens = `<horizontal_fov>1.5708</horizontal_fov><image><width>200</width><height>100</height><format>L8</format></image><clip><near>0.3</near><far>8</far></clip>`
	sensor := func(kind, content string) string {
		return `<sensor name="s" type="` + kind + `"><update_rate>10</update_rate>` + content + `</sensor>`
	}
	for name, c := range map[string]struct {
		sensors, plugins, topics, keys, note string
		want                                 []string
	}{
		"RGB-D, with a topic list": {
			sensors: sensor("rgbd_camera", `<topic>cam</topic><camera>`+lens+`<optical_frame_id>eye</optical_frame_id></camera>`),
			topics:  "- {ros_topic_name: cloud, gz_topic_name: /cam/points}", keys: "width encoding range_min range_max",
			want: []string{
				"colour s eye [0.2 0 0.3] 10 0 [cam/image cam/camera_info] 200 mono8 0 8",
				"depth s/depth eye [0.2 0 0.3] 10 0 [cam/depth_image s/depth/camera_info cloud] 200 32FC1 0.3 8",
			},
		},
		"Classic's depth, in a frame that is not optical": {
			sensors: sensor("depth", `<camera>`+lens+`</camera><plugin name="p" filename="libgazebo_ros_camera.so"><ros><remapping>k/points:=cloud</remapping></ros>
<camera_name>k</camera_name><frame_name>head</frame_name><min_depth>0.5</min_depth><max_depth>4</max_depth></plugin>`),
			keys: "range_min range_max", note: `since "head" is no optical frame`,
			want: []string{"colour k eye [0.2 0 0.3] 10 0 [k/image_raw k/camera_info] 0 8", "depth k/depth eye [0.2 0 0.3] 10 0 [k/depth/image_raw k/depth/camera_info cloud] 0.5 4"},
		},
		"Classic's stereo pair": {
			sensors: sensor("multicamera", `<camera name="left">`+lens+`</camera><camera name="right"><pose>0 -0.1 0 0 0 0</pose>`+lens+`</camera>
<plugin name="p" filename="libgazebo_ros_multicamera.so"><cameraName>pair</cameraName><frameName>eye</frameName><hackBaseline>0.1</hackBaseline></plugin>`),
			keys: "baseline",
			want: []string{
				"colour pair/left eye [0.2 0 0.3] 10 0 [pair/left/image_raw pair/left/camera_info] 0",
				"colour pair/right eye [0.2 -0.1 0.3] 10 0 [pair/right/image_raw pair/right/camera_info] 0.1",
			},
		},
		"the right camera of today's pair": {
			sensors: sensor("camera", `<pose>0 -0.1 0 0 0 0</pose><topic>right/image</topic><gz_frame_id>eye</gz_frame_id><camera>`+lens+`<lens><projection><tx>-10</tx></projection></lens></camera>`),
			keys:    "baseline", note: `is 0.100 m from its frame "eye"`, want: []string{"colour s eye [0.2 -0.1 0.3] 10 0 [right/image right/camera_info] 0.1"},
		},
		"too large an image": {sensors: sensor("camera", `<camera><image><width>5000</width></image></camera>`), note: `"s" is left out: its width`},
		"GNSS, with noise in degrees": {
			sensors: sensor("navsat", `<topic>fix</topic><navsat><position_sensing><horizontal><noise><stddev>1e-5</stddev></noise></horizontal></position_sensing></navsat>`),
			want:    []string{"gnss fix head [0.2 0 0.3] 10 1.11 []"},
		},
		"Classic's GNSS, with noise in metres": {
			sensors: sensor("gps", `<gps><position_sensing><horizontal><noise><stddev>0.5</stddev></noise></horizontal></position_sensing></gps>
<plugin name="p" filename="libgazebo_ros_gps_sensor.so"><ros><remapping>~/out:=gps/fix</remapping></ros></plugin>`),
			want: []string{"gnss gps/fix head [0.2 0 0.3] 10 0.5 []"},
		},
		"contact": {
			sensors: sensor("contact", `<contact><topic>touch</topic></contact>`), note: "covers the whole outline", want: []string{"bumper touch s_contacts [0 0 0.3] 10 0 []"},
		},
		"a battery": {
			plugins: `<plugin filename="gz-sim-linearbatteryplugin-system"><battery_name>b</battery_name><voltage>12</voltage><capacity>10</capacity>
<initial_charge>2.5</initial_charge><power_load>6</power_load></plugin>`,
			keys: "voltage capacity charge idle_power drive_power", want: []string{"battery battery_state base [0 0 0.1] 5 0 [] 12 120 0.25 6 0"},
		},
	} {
		m := mustRead(t, &simproto.DescriptionFiles{Robot: carrier(c.sensors, c.plugins), Topics: c.topics})
		var got []string
		for _, s := range m.Sensors {
			got = append(got, summary(t, s, strings.Fields(c.keys)...))
		}
		if notes := strings.Join(m.Description.Notes, "\n"); !slices.Equal(got, c.want) || !strings.Contains(notes, c.note) {
			t.Errorf("%s: got %q, want %q; the notes are:\n%s", name, got, c.want, notes)
		}
	}
}
