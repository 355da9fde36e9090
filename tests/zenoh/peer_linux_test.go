package zenoh

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/internal/testenv"
	"paddock/msgs"
)

const stockRouter = "127.0.0.1:7447"

// isolate moves the test to a network of its own. The test goes on only if it returns true.
func isolate(t *testing.T) bool {
	testenv.ZenohPrograms(t)
	t.Parallel()
	if !testenv.InNamespace(t) {
		return false
	}
	for _, name := range []string{"ROS_DOMAIN_ID", "ROS_DISTRO", "AMENT_PREFIX_PATH", "ZENOH_CONFIG_OVERRIDE", "ZENOH_SESSION_CONFIG_URI"} {
		_ = os.Unsetenv(name)
	}
	_ = os.Setenv("RMW_IMPLEMENTATION", testenv.ZenohRMW)
	_ = os.Setenv("PATH", strings.Join([]string{testenv.ZenohPrograms(t), filepath.Dir(testenv.Binary(t, "rosbridge")), os.Getenv("PATH")}, ":"))
	return true
}

func startCore(t *testing.T, args ...string) *testenv.Core {
	return testenv.StartCore(t, append(args, "--port", "9001")...)
}

// command takes variables, as NAME=value, and then arguments.
func command(program, line string, more ...string) *exec.Cmd {
	cmd, words := exec.Command(program), strings.Fields(line)
	for cmd.Env = os.Environ(); len(words) > 0 && strings.Contains(words[0], "="); words = words[1:] {
		cmd.Env = append(cmd.Env, words[0])
	}
	cmd.Args = slices.Concat(cmd.Args, words, more)
	return cmd
}

func startBridge(t *testing.T, line string, more ...string) *testenv.Process {
	return testenv.Start(t, command("rosbridge", line, more...))
}

// peer is the program in peer/, which plays a ROS node. Its keys are written here from rmw_zenoh's design, not by the bridge's code.
type peer struct {
	*testenv.Process
	t        *testing.T
	input    io.Writer
	domain   int
	entities int
}

func startPeer(t *testing.T, domain int, variables string) *peer {
	cmd := command("peer", variables)
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	p := &peer{Process: testenv.Start(t, cmd), t: t, input: input, domain: domain}
	fmt.Fprintf(input, "token @ros2_lv/%d/a%d/0/0/NN/%%/%%/stack\n", domain, cmd.Process.Pid)
	return p
}

func (p *peer) key(topic string, typ *msgs.Type) string {
	return fmt.Sprint(p.domain, topic, "/", typ.DDSName(), "/", typ.Hash)
}

func (p *peer) announce(kind, topic string, typ *msgs.Type, qos string) {
	p.entities++
	fmt.Fprintf(p.input, "token @ros2_lv/%d/a%d/0/%d/%s/%%/%%/stack/%s/%s/%s/%s\n",
		p.domain, p.Cmd.Process.Pid, p.entities, kind, strings.ReplaceAll(topic, "/", "%"), typ.DDSName(), typ.Hash, qos)
}

const volatile, latched = "::,10:,:,:,,", ":1:,1:,:,:,,"

func (p *peer) subscribe(topic string, m msgs.Message, qos string) {
	fmt.Fprintln(p.input, map[string]string{volatile: "sub", latched: "history"}[qos], p.key(topic, m.Type()))
	p.announce("MS", topic, m.Type(), qos)
}

const peersGID = "0123456789abcdef"

// send takes put, latch or call.
func (p *peer) send(verb, key string, m msgs.Message) {
	attachment := append(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, 7), 1), "\x10"+peersGID...)
	fmt.Fprintf(p.input, "%s %s %x %x\n", verb, key, attachment, msgs.Append(nil, m, msgs.CDR))
}

// received waits for a sample, decodes the first into m, and returns its attachment.
func (p *peer) received(key string, m msgs.Message) (attachment []byte) {
	p.t.Helper()
	match := p.Await("sample " + regexp.QuoteMeta(key) + ` (\w*) (\w*)\n`)
	attachment, _ = hex.DecodeString(match[1])
	payload, _ := hex.DecodeString(match[2])
	if err := msgs.Decode(payload, m, msgs.CDR); err != nil || len(attachment) != 33 || attachment[16] != 16 {
		p.t.Fatalf("%s: %v, with the attachment %x", key, err, attachment)
	}
	return attachment
}

func (p *peer) count(topic string, m msgs.Message) int {
	return strings.Count(p.Output(), "sample "+p.key(topic, m.Type())+" ")
}

// awaitMore waits for a further message on a topic.
func (p *peer) awaitMore(topic string, m msgs.Message) {
	p.t.Helper()
	before := p.count(topic, m)
	testenv.Eventually(p.t, "more on "+topic, func() bool { return p.count(topic, m) > before })
}

// turn sends a command until the first robot has turned that way.
func (p *peer) turn(core *testenv.Core, m msgs.Message, direction float64) {
	p.t.Helper()
	testenv.Eventually(p.t, "the robot to turn", func() bool {
		before := core.Robots()[0].Theta
		p.send("put", p.key("/cmd_vel", m.Type()), m)
		time.Sleep(50 * time.Millisecond)
		return math.Remainder(core.Robots()[0].Theta-before, 2*math.Pi)*direction > 0
	})
}
