package vda5050

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/url"
	"path"
	"sync"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
)

// The standard's topics.
const (
	orderTopic          = "order"
	instantActionsTopic = "instantActions"
	stateTopic          = "state"
	visualizationTopic  = "visualization"
	factsheetTopic      = "factsheet"
	connectionTopic     = "connection"
)

const (
	// keepAlive is what the standard suggests, and brokerTimeout how long the broker may take to answer or to read.
	keepAlive, brokerTimeout = 15 * time.Second, 10 * time.Second
	// A vehicle tries again after firstRetry, and then less often, down to every lastRetry.
	firstRetry, lastRetry = 250 * time.Millisecond, 4 * time.Second
	// farewell is how long a vehicle tries to go offline in good order.
	farewell = 2 * time.Second
	// queueLength is how many messages wait for a slow broker. The oldest are dropped, since each state is whole.
	queueLength = 32
)

// message is one with a header.
type message interface{ header() *headerJSON }

type outgoing struct {
	topic string
	at    time.Time
	message
}

// link is one vehicle's connection to the broker.
type link struct {
	*settings
	name      string
	factsheet factsheetJSON
	receive   func(topic string, payload []byte)
	trouble   *troubleLog
	stop      func()
	done      chan struct{}

	queue chan outgoing
	// online is set while it is connected, and fresh from connecting until the first state.
	online, fresh atomic.Bool
	headerIDs     map[string]uint32 // the next of each topic; only run uses it
}

func newLink(s *settings, name string, trouble *troubleLog, stop func()) *link {
	return &link{
		settings: s, name: name, trouble: trouble, stop: stop,
		done: make(chan struct{}), queue: make(chan outgoing, queueLength), headerIDs: map[string]uint32{},
	}
}

// send never waits. Only the world's goroutine calls it.
func (l *link) send(topic string, m message) {
	if len(l.queue) == queueLength {
		select {
		case <-l.queue:
		default:
		}
	}
	l.queue <- outgoing{topic, time.Now(), m}
}

// run keeps the vehicle connected until ctx ends.
func (l *link) run(ctx context.Context) {
	for retry := firstRetry; ctx.Err() == nil; retry = min(2*retry, lastRetry) {
		err := l.session(ctx)
		if l.online.Swap(false) {
			l.trouble.left()
			retry = firstRetry
		}
		if ctx.Err() == nil {
			l.trouble.warn(l, err)
		}
		select {
		case <-time.After(retry/2 + rand.N(retry/2)): // so that a fleet does not knock all at once
		case <-ctx.Done():
		}
	}
}

func (l *link) dial(ctx context.Context) (net.Conn, error) {
	dialer := &net.Dialer{Timeout: brokerTimeout}
	if l.TLS != nil {
		return (&tls.Dialer{NetDialer: dialer, Config: l.TLS}).DialContext(ctx, "tcp", l.address)
	}
	return dialer.DialContext(ctx, "tcp", l.address)
}

// session is one connection from its start to its end.
func (l *link) session(ctx context.Context) error {
	conn, err := l.dial(ctx)
	if err != nil {
		return err
	}
	// Closing the socket frees every call that waits for a stalled broker.
	alive, end := context.WithCancelCause(context.Background())
	defer end(nil)
	context.AfterFunc(alive, func() { _ = conn.Close() })
	defer context.AfterFunc(ctx, func() { time.AfterFunc(farewell, func() { end(ctx.Err()) }) })()

	// The will follows ONLINE, but must be written first.
	online := l.encode(outgoing{connectionTopic, time.Now(), &connectionJSON{State: "ONLINE"}})
	will := l.encode(outgoing{connectionTopic, time.Now(), &connectionJSON{State: "CONNECTIONBROKEN"}})
	client := mqtt.NewClient(mqtt.NewClientOptions().AddBroker("tcp://"+l.address).SetProtocolVersion(4).
		SetCustomOpenConnectionFn(func(*url.URL, mqtt.ClientOptions) (net.Conn, error) { return conn, nil }).
		SetClientID(l.Prefix+"/"+l.name).SetUsername(l.User).SetPassword(l.Password).SetBinaryWill(l.topic(connectionTopic), will, 1, true).
		SetKeepAlive(keepAlive).SetPingTimeout(brokerTimeout).SetWriteTimeout(brokerTimeout).SetConnectTimeout(brokerTimeout).
		SetLogger(slog.New(slog.DiscardHandler)). // by default it formats debug lines that nobody sees
		SetAutoReconnect(false).SetConnectionLostHandler(func(_ mqtt.Client, err error) { end(err) }))
	await := func(token mqtt.Token) error {
		select {
		case <-token.Done():
			return token.Error()
		case <-alive.Done():
			return context.Cause(alive)
		}
	}
	publish := func(o outgoing) error {
		return await(client.Publish(l.topic(o.topic), 0, o.topic == factsheetTopic, l.encode(o)))
	}
	if err := await(client.Connect()); err != nil {
		l.headerIDs[connectionTopic] -= 2 // neither was sent
		return err
	}
	if err := l.subscribe(client, await); err != nil {
		return err
	}
	if err := errors.Join(publish(outgoing{factsheetTopic, time.Now(), new(l.factsheet)}), await(client.Publish(l.topic(connectionTopic), 1, true, online))); err != nil {
		return err
	}
	for len(l.queue) > 0 { // from before the last connection broke
		select {
		case <-l.queue:
		default:
		}
	}
	l.fresh.Store(true)
	l.online.Store(true)
	l.trouble.joined(l)
	for {
		select {
		case o := <-l.queue:
			if err := publish(o); err != nil {
				return err
			}
		case <-alive.Done():
			return context.Cause(alive)
		case <-ctx.Done():
			l.headerIDs[connectionTopic]-- // the will's
			err := await(client.Publish(l.topic(connectionTopic), 1, true, l.encode(outgoing{connectionTopic, time.Now(), &connectionJSON{State: "OFFLINE"}})))
			client.Disconnect(uint(farewell.Milliseconds()))
			return err
		}
	}
}

func (l *link) subscribe(client mqtt.Client, await func(mqtt.Token) error) error {
	token := client.SubscribeMultiple(map[string]byte{l.topic(orderTopic): 0, l.topic(instantActionsTopic): 0},
		func(_ mqtt.Client, m mqtt.Message) { l.receive(path.Base(m.Topic()), m.Payload()) })
	if err := await(token); err != nil {
		return err
	}
	if granted, ok := token.(*mqtt.SubscribeToken); ok {
		for topic, code := range granted.Result() {
			if code > 2 {
				return fmt.Errorf("the broker does not let this user subscribe to %s", topic)
			}
		}
	}
	return nil
}

func (l *link) topic(name string) string { return l.Prefix + "/" + l.name + "/" + name }

func (l *link) encode(o outgoing) []byte {
	*o.header() = headerJSON{
		HeaderID: l.headerIDs[o.topic], Timestamp: o.at.UTC().Format("2006-01-02T15:04:05.00Z"),
		Version: l.Version, Manufacturer: l.manufacturer, SerialNumber: l.name,
	}
	l.headerIDs[o.topic]++
	data, _ := json.Marshal(o.message) // only a number that is not finite could fail, and a world has none
	return data
}

// troubleLog keeps a thousand vehicles from each logging the same outage.
type troubleLog struct {
	mu        sync.Mutex
	warned    time.Time
	connected int
}

func (t *troubleLog) warn(l *link, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.warned) > time.Minute {
		t.warned = time.Now()
		slog.Warn("a vehicle is not connected to the MQTT broker, and keeps trying", "vehicle", l.name, "broker", l.address, "error", err)
	}
}

func (t *troubleLog) joined(l *link) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.connected++; t.connected == 1 {
		slog.Info("connected to the MQTT broker", "broker", l.address)
	}
}

func (t *troubleLog) left() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.connected--
}
