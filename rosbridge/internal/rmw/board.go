package rmw

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/msgs"
	"paddock/rosbridge/internal/ros"
)

const (
	// witnessWait is how long to wait for discovery to find one of the stored text's witnesses.
	witnessWait = 10 * time.Second
	// maxBoardBytes limits the size of the file. maxWaitingTexts limits the received texts that have
	// not been taken, and the nodes that are remembered.
	maxBoardBytes   = 1 << 20
	maxWaitingTexts = 4096
)

// board implements ros.Board as a latched topic, on which each message is a node's ID, a space and its
// text. A ROS 2 graph keeps nothing of a node that has gone, so the text is also written to a file on
// this host, with its witnesses: the processes that were subscribed at the time. A stored text is
// used only if one of them is still running, which shows that the graph is the same.
type board struct {
	node      BoardNode
	log       *slog.Logger
	topic     string
	publisher ros.Publisher
	path      string
	opened    time.Time
	warn      sync.Once

	mu        sync.Mutex
	heard     map[string]bool
	texts     []string
	inherited storedText // the file's content, kept until a witness is found or witnessWait has passed
}

type storedText struct {
	Text      string   `json:"text"`
	Witnesses []string `json:"witnesses"`
}

// BoardNode is what a board needs of its node.
type BoardNode interface {
	ros.Node
	// Listeners returns the IDs of the processes that subscribe to the topic, or to any that this node publishes.
	Listeners(topic string) []string
	// KnowsAny reports whether a process with one of the IDs is in the graph.
	KnowsAny(ids []string) bool
}

// OpenBoard is ros.Node's OpenBoard. The witnesses are the subscribers of the node's topics, and of the
// topic that is the parent of the board's name.
func OpenBoard(n BoardNode, domain int, name string, log *slog.Logger) (ros.Board, error) {
	// Each network namespace has its own domains. Other systems have only one.
	network, _ := os.Readlink("/proc/self/ns/net")
	graph := sha256.Sum256(fmt.Appendf(nil, "%d %s %d %s", os.Getuid(), network, domain, name))
	b := &board{node: n, log: log, topic: name, opened: time.Now(), heard: map[string]bool{}}
	b.path = filepath.Join(os.TempDir(), fmt.Sprintf("paddock-clock-%x.json", graph[:8]))
	b.inherited = readStoredText(b.path)

	text, qos := new(msgs.String).Type(), ros.QoS{Depth: 1, Latched: true}
	var err error
	if b.publisher, err = n.Advertise(name, text, qos); err != nil {
		return nil, err
	}
	b.publisher.Publish(&msgs.String{Data: n.ID()}) // an empty post, so that other new nodes do not wait for this one's text
	_, err = n.Subscribe(name, qos, b.receive, text)
	return b, err
}

// readStoredText reads the board's file. It returns the zero value if the file is missing or damaged.
func readStoredText(path string) (stored storedText) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return storedText{}
	}
	file, err := os.Open(path)
	if err != nil {
		return storedText{}
	}
	defer file.Close()
	if err := json.NewDecoder(io.LimitReader(file, maxBoardBytes)).Decode(&stored); err != nil {
		return storedText{}
	}
	return stored
}

func (b *board) receive(m msgs.Message) {
	id, text, posted := strings.Cut(m.(*msgs.String).Data, " ")
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.heard) < maxWaitingTexts {
		b.heard[id] = true
	}
	if posted && len(b.texts) < maxWaitingTexts {
		b.texts = append(b.texts, text)
	}
}

func (b *board) Post(text string) {
	b.publisher.Publish(&msgs.String{Data: b.node.ID() + " " + text})
	witnesses := b.node.Listeners(path.Dir(b.topic))
	if len(witnesses) == 0 {
		return
	}
	if err := b.store(storedText{text, witnesses}); err != nil {
		b.warn.Do(func() {
			b.log.Warn("time may fall if both this bridge and the core restart: set TMPDIR to a folder that can be written", "cause", err)
		})
	}
}

// store writes over the old text in place. Truncating or renaming would make some file
// systems wait for the disk, and the reader ignores what follows the first value.
func (b *board) store(stored storedText) error {
	if info, err := os.Lstat(b.path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", b.path)
	}
	file, err := os.OpenFile(b.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	return json.NewEncoder(file).Encode(stored)
}

func (b *board) Take() (texts []string) {
	b.mu.Lock()
	texts, b.texts = b.texts, nil
	inherited := b.inherited
	b.mu.Unlock()
	if len(inherited.Witnesses) == 0 {
		return texts
	}
	// A process is discovered no later than its subscribers, so this is in time for their first message.
	found := b.node.KnowsAny(inherited.Witnesses)
	if found {
		texts = append(texts, inherited.Text)
	}
	if found || time.Since(b.opened) > witnessWait {
		b.mu.Lock()
		b.inherited = storedText{}
		b.mu.Unlock()
	}
	return texts
}

func (b *board) Current() bool {
	others := b.node.OtherPublishers(b.topic)
	b.mu.Lock()
	defer b.mu.Unlock()
	return !slices.ContainsFunc(others, func(id string) bool { return !b.heard[id] })
}
