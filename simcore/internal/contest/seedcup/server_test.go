package seedcup

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"paddock/internal/testenv"
	"paddock/simcore/internal/contest"
	"paddock/simcore/internal/contest/seedcup/wire"
	"paddock/simcore/internal/serve/clock"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	goleak.VerifyTestMain(m)
}

var lockstep = Options{Lockstep: true, Deadline: testenv.Timeout}

const smallGame = `{"game_max_round": 100, "bomb_time": 3, "bomb_random": 0, "black_list": ["cheat"], "custom_map": ` + smallMap + `}`

// testServer is a Server under test, whose games each start when the test calls play.
type testServer struct {
	*Server
	t        *testing.T
	host     *contest.Host
	recorder recorder
}

func openVenue(t *testing.T, file string, options Options) *testServer {
	config, _ := Preset("")
	if _, err := config.parse([]byte(file)); err != nil {
		t.Fatal(err)
	}
	config.ResultPath = filepath.Join(t.TempDir(), "result.json")
	server, err := Listen("127.0.0.1:0", config, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close(t.Context()) })
	v := &testServer{Server: server, t: t}
	v.host = &contest.Host{Clock: clock.New(clock.Max), Watchers: []contest.Watcher{&v.recorder}}
	return v
}

// play runs a game in the background. The function that it returns waits for the result, and checks the replay.
func (v *testServer) play(number int) func() contest.Result {
	var result contest.Result
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = v.Play(v.t.Context(), v.host, contest.Match{Number: number, Seed: 1})
	}()
	v.t.Cleanup(func() { <-done })
	return func() contest.Result {
		v.t.Helper()
		<-done
		if err != nil {
			v.t.Fatal(err)
		}
		v.recorder.verify(v.t)
		return result
	}
}

type client struct {
	net.Conn
	t *testing.T
}

func (v *testServer) dial() client {
	socket, err := net.Dial("tcp", v.listener.Addr().String())
	if err != nil {
		v.t.Fatal(err)
	}
	v.t.Cleanup(func() { socket.Close() })
	_ = socket.SetDeadline(time.Now().Add(testenv.Timeout))
	return client{socket, v.t}
}

func (v *testServer) join(name string) client {
	table, c := v.lobby.table.Load(), v.dial()
	c.send(hello(name))
	testenv.Eventually(v.t, name+" to be seated", func() bool {
		table.mu.Lock()
		defer table.mu.Unlock()
		return slices.ContainsFunc(table.seats, func(s *seat) bool { return s.name == name })
	})
	return c
}

func framed(body string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(body))), body...)
}

func hello(name string) []byte {
	return framed(fmt.Sprintf(`{"type":1,"data":{"player_name":%q}}`, name))
}

// moves encodes actions given as letters.
func moves(letters string) []byte {
	var list []string
	for _, letter := range letters {
		list = append(list, fmt.Sprintf(`{"playerID":99,"actionType":%d}`, strings.IndexRune("WLRUDB", letter)))
	}
	return framed(`{"type":2,"data":[` + strings.Join(list, ",") + `]}`)
}

func (c client) send(packets ...[]byte) {
	c.t.Helper()
	if _, err := c.Write(bytes.Join(packets, nil)); err != nil {
		c.t.Fatal(err)
	}
}

func (c client) receive() (r response) {
	c.t.Helper()
	body, err := wire.ReadBody(c, nil)
	if err == nil {
		err = json.Unmarshal(body, &r)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	return r
}

// idle has all clients answer each map with nothing, and returns the packet that ends the game.
func idle(clients ...client) (last response) {
	for last.Type != 4 {
		for _, c := range clients {
			last = c.receive()
			if last.Type == 3 {
				c.send(moves(""))
			}
		}
	}
	return last
}

// cell returns the index of the receiver's cell.
func (r response) cell() int {
	for i, cell := range r.Data.Map {
		for _, object := range cell.Objs {
			if object.Type == 1 && object.Property.PlayerID == r.Data.PlayerID {
				return i
			}
		}
	}
	return -1
}

func TestGameAfterGameSwapsSidesByName(t *testing.T) {
	options := lockstep
	options.SwapSides = true
	v := openVenue(t, smallGame, options)
	for game, order := range [][]string{{"ann", "bob"}, {"bob", "ann"}, {"bob", "ann"}} {
		finish := v.play(game + 1)
		clients := map[string]client{}
		for _, name := range order {
			clients[name] = v.join(name)
		}
		ann, bob := clients["ann"], clients["bob"]
		first, bobID := ann.receive(), bob.receive().Data.PlayerID
		if first.Data.Round != 1 || first.Data.PlayerID != 2*game+slices.Index(order, "ann") || first.cell() != game%2*4 {
			t.Errorf("game %d: ann is player %d in cell %d in round %d", game, first.Data.PlayerID, first.cell(), first.Data.Round)
		}
		ann.send(moves("B"))
		bob.send(moves(""))
		if over := idle(ann, bob); !slices.Equal(over.Data.WinnerIDs, []int{bobID}) {
			t.Errorf("the winners are %v", over.Data.WinnerIDs)
		}
		file, _ := os.ReadFile(v.config.ResultPath)
		if !bytes.Contains(file, []byte(`{"player_name":"ann","score":-1}`)) || !bytes.Contains(file, []byte(`"winners":[{"player_name":"bob","score":0}]`)) {
			t.Errorf("the result file holds %s", file)
		}
		if _, err := ann.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("after the game: %v", err)
		}
		if entry := finish().Entries[1-game%2]; entry.Name != "bob" || !entry.Won {
			t.Errorf("got %+v", entry)
		}
	}
}

func TestPacketsSplitJoinedOrBrokenLeaveTheGameIntact(t *testing.T) {
	v := openVenue(t, smallGame, lockstep)
	finish := v.play(1)
	ann := v.join("ann")
	bob := v.dial()
	bob.send(moves("D"), framed("{"), hello("bob"), hello("bob again"))
	ann.receive()
	bob.receive()
	for _, b := range moves("RR") {
		ann.send([]byte{b})
	}
	bob.send(framed(""), framed("\xff\x00"), framed(`{"type":2,"data":7}`), framed(`{"type":4}`), moves("D"))
	if a, b := ann.receive().cell(), bob.receive().cell(); a != 2 || b != 9 {
		t.Errorf("the players are in cells %d and %d, want 2 and 9", a, b)
	}
	bob.send(binary.LittleEndian.AppendUint64(nil, 1<<60))
	if _, err := io.Copy(io.Discard, bob); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("an oversized length did not end the connection")
	}
	ann.send(moves(""))
	if over := idle(ann); len(over.Data.WinnerIDs) != 2 || len(v.recordedAfter(finish).inputs) != 101 {
		t.Errorf("the game did not run its course: %+v", over.Data)
	}
}

func (v *testServer) recordedAfter(finish func() contest.Result) *recorder {
	finish()
	return &v.recorder
}

func TestRefusedAndIdleClientsHearNothingAndHarmNobody(t *testing.T) {
	options := lockstep
	options.Bots = 1
	v := openVenue(t, smallGame, options)
	finish := v.play(1)
	for range maxUnseated + 5 {
		v.dial()
	}
	cheat := v.dial()
	cheat.send(hello("cheat"))
	ann := v.join("ann")
	late := v.dial()
	late.send(hello("late"), moves("B"))
	idle(ann)
	if result := finish(); result.Entries[0].Name != "ann" || result.Entries[1].Name != botName {
		t.Errorf("got %+v", result)
	}
	_ = cheat.SetDeadline(time.Now().Add(20 * time.Millisecond))
	if _, err := cheat.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("want silence on an open connection, got %v", err)
	}
}

func TestLeavingBeforeTheGameFreesTheSeat(t *testing.T) {
	v := openVenue(t, `{"game_max_round": 100, "player_num": 3}`, lockstep)
	finish := v.play(1)
	quitter, ann := v.join("quitter"), v.join("ann")
	quitter.Close()
	table := v.lobby.table.Load()
	testenv.Eventually(t, "the seat to be free", func() bool {
		table.mu.Lock()
		defer table.mu.Unlock()
		return len(table.seats) == 1
	})
	bob, cat := v.join("bob"), v.join("cat")
	for want, c := range []client{ann, bob, cat} {
		if got := c.receive().Data.PlayerID; got != want {
			t.Errorf("seat %d is told that it is player %d", want, got)
		}
		c.send(moves(""))
	}
	idle(ann, bob, cat)
	for seat, entry := range finish().Entries {
		if want := []string{"ann", "bob", "cat"}[seat]; entry.Name != want {
			t.Errorf("seat %d was %s's, not %s's", seat, entry.Name, want)
		}
	}
}

func TestAPlayerThatReconnectsInMidGamePlaysTheNext(t *testing.T) {
	v := openVenue(t, smallGame, lockstep)
	finish := v.play(1)
	ann, bob := v.join("ann"), v.join("bob")
	ann.receive()
	ann.Close()
	ann = v.dial()
	ann.send(hello("ann"))
	idle(bob)
	finish()
	finish = v.play(2)
	idle(ann, v.join("bob"))
	if entries := finish().Entries; entries[0].Name != "ann" && entries[1].Name != "ann" {
		t.Errorf("the next game had %+v", entries)
	}
}

func TestThoseWhoComeInMidGameAreSeatedInTheNext(t *testing.T) {
	options := lockstep
	options.Bots = 1
	v := openVenue(t, smallGame, options)
	queued := func(want int) {
		testenv.Eventually(t, "the queue to change", func() bool {
			v.lobby.mu.Lock()
			defer v.lobby.mu.Unlock()
			return len(v.lobby.queueing) == want
		})
	}
	finish := v.play(1)
	clients := []client{v.join("ann")}
	for i, name := range []string{"impatient", "bob", "cat"} {
		clients = append(clients, v.dial())
		clients[i+1].send(hello(name), moves("B"))
		queued(i + 1)
	}
	clients[1].Close()
	queued(2)
	for game, name := range []string{"ann", "bob", "cat"} {
		if game > 0 {
			finish = v.play(game + 1)
		}
		idle(clients[[]int{0, 2, 3}[game]])
		if got := finish().Entries[0].Name; got != name || len(v.recorder.inputs[0]) > 0 {
			t.Errorf("game %d was played by %s, and began with the actions %v", game+1, got, v.recorder.inputs[0])
		}
	}
}

// pair returns both ends of a connection, and a channel that closes when the core stops reading.
func pair(t *testing.T, handle func(wire.Request)) (*connection, client, <-chan struct{}) {
	listener, err := contest.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	player := (&testServer{Server: &Server{listener: listener}, t: t}).dial()
	socket, err := listener.AcceptTCP()
	if err != nil {
		t.Fatal(err)
	}
	conn, ended := newConnection(socket), make(chan struct{})
	go func() {
		defer close(ended)
		_ = conn.read(handle)
	}()
	t.Cleanup(func() {
		socket.Close()
		<-ended
	})
	return conn, player, ended
}

func TestEachLateAnswerBuysTimeToReachGameOver(t *testing.T) {
	conn, player, ended := pair(t, func(wire.Request) {})
	conn.finish(framed(`{"type":4}`), testenv.Timeout)
	<-conn.sent
	conn.mu.Lock()
	conn.idleTimeout = time.Millisecond // so that the renewal shows
	conn.mu.Unlock()
	player.send(moves(""))
	select {
	case <-ended:
	case <-time.After(testenv.Timeout / 2):
		t.Error("the answer did not move the deadline")
	}
	if last := player.receive(); last.Type != 4 {
		t.Errorf("got %+v", last)
	}
}

func TestFloodIsReadSlowly(t *testing.T) {
	const bursts = 2
	packet := moves("W")
	packets := bursts*byteBudget/(len(packet)-8+packetCost) + 2*bursts
	handled := 0
	_, player, ended := pair(t, func(wire.Request) { handled++ })
	start := time.Now()
	player.send(bytes.Repeat(packet, packets))
	player.Close()
	<-ended
	if handled != packets || time.Since(start) < bursts*floodPause {
		t.Errorf("%d of %d packets were read in %v", handled, packets, time.Since(start))
	}
}

func TestPlayerThatNeverReadsOrAnswersHoldsUpNobody(t *testing.T) {
	for _, options := range []Options{{}, {Lockstep: true, Deadline: time.Microsecond}} {
		// 200 maps of 45 kB overflow any socket's buffers.
		v := openVenue(t, `{"map_size": 21, "game_max_round": 200}`, options)
		finish := v.play(1)
		ann, bob := v.join("ann"), v.join("bob")
		if rounds := len(v.recordedAfter(finish).inputs); rounds != 201 {
			t.Errorf("the game took %d rounds", rounds)
		}
		all, err := io.ReadAll(ann)
		if err != nil || !bytes.HasSuffix(all, []byte(`"type":4}`)) {
			t.Errorf("the end of the game did not arrive: %v", err)
		}
		if len(all) > 1<<20 || !bytes.Contains(all, []byte(`"round":200}`)) {
			t.Errorf("%d bytes were kept: want few, and the newest map among them", len(all))
		}
		for stream := bytes.NewReader(all); stream.Len() > 0; {
			if body, err := wire.ReadBody(stream, nil); err != nil || !json.Valid(body) {
				t.Fatalf("a packet is broken: %v", err)
			}
		}
		bob.Close()
	}
}

func TestTimedRoundTakesActionsInOrderOfArrival(t *testing.T) {
	v := openVenue(t, smallGame, Options{})
	v.host.Clock.SetPaused(true)
	finish := v.play(1)
	table := v.lobby.table.Load()
	ann, bob := v.join("ann"), v.join("bob")
	for i, step := range []struct {
		who     client
		letters string
	}{{bob, "L"}, {ann, "R"}, {bob, "B"}, {bob, "L"}} {
		step.who.send(moves(step.letters))
		testenv.Eventually(t, "the action to arrive", func() bool {
			table.mu.Lock()
			defer table.mu.Unlock()
			return len(table.actions) == 2*(i+1)
		})
	}
	v.host.Clock.SetPaused(false)
	if first := bob.receive(); first.Data.Round != 1 || first.cell() != 3 {
		t.Errorf("bob is in cell %d in round %d", first.cell(), first.Data.Round)
	}
	if got := v.recordedAfter(finish).inputs[0]; !bytes.Equal(got, []byte{1, 1, 0, 2, 1, 5, 1, 1}) {
		t.Errorf("the first input is %v", got)
	}
}

func TestLateAnswerDoesNotStandInForTheNext(t *testing.T) {
	table := newTable(1)
	table.join(&connection{name: "ann"})
	s := table.seats[0]
	table.expectAnswer(s, true, true)
	table.giveUpWaiting()
	table.takeActions(nil)
	table.expectAnswer(s, true, true)
	table.act(s, nil)
	if !table.waiting() {
		t.Error("one answer settled two maps")
	}
	table.act(s, nil)
	if table.waiting() {
		t.Error("two answers did not settle two maps")
	}
	if !table.expectAnswer(s, false, true) || table.waiting() || table.expectAnswer(s, false, true) {
		t.Error("a dead player should get one map at a time, and not be waited for")
	}
}

func TestInterruptionEndsAGameAndItsConnections(t *testing.T) {
	v := openVenue(t, smallGame, lockstep)
	ann, _ := v.join("ann"), v.join("bob")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = wire.ReadBody(ann, nil)
		cancel()
	}()
	if _, err := v.Play(ctx, v.host, contest.Match{Number: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
