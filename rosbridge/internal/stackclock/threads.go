package stackclock

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// searchPeriod is the least time between searches for new threads, which cost several times as much as a sample.
const searchPeriod = time.Second

// threads follows the scheduler's figures for every thread of the processes below this one.
type threads struct {
	known    map[string]*thread // by folder in /proc
	searched time.Time
	used     []usage
}

type thread struct {
	schedstat *os.File // kept open, since opening costs more than reading
	total     usage
}

func watchThreads() (*threads, error) {
	for _, name := range []string{"schedstat", "children"} {
		if _, err := os.Stat("/proc/thread-self/" + name); err != nil {
			return nil, fmt.Errorf("this kernel does not tell how long threads wait for a CPU core: %w", err)
		}
	}
	return &threads{known: map[string]*thread{}}, nil
}

// sample returns each thread's usage since the last call. The result is valid until the next.
func (t *threads) sample() []usage {
	t.used = t.used[:0]
	for folder, thread := range t.known {
		before := thread.total
		if thread.read() != nil { // it has ended
			_ = thread.schedstat.Close()
			delete(t.known, folder)
			continue
		}
		t.used = append(t.used, usage{thread.total.ran - before.ran, thread.total.waited - before.waited})
	}
	if time.Since(t.searched) >= searchPeriod || len(t.known) == 0 {
		t.searched = time.Now()
		t.search("self")
	}
	return t.used
}

// search adds the threads of a process and of all below it. It passes over any that end meanwhile.
func (t *threads) search(process string) {
	tasks := filepath.Join("/proc", process, "task")
	entries, _ := os.ReadDir(tasks)
	for _, entry := range entries {
		folder := filepath.Join(tasks, entry.Name())
		if t.known[folder] == nil && process != "self" {
			t.add(folder)
		}
		children, _ := os.ReadFile(filepath.Join(folder, "children"))
		for child := range strings.FieldsSeq(string(children)) {
			t.search(child)
		}
	}
}

func (t *threads) add(folder string) {
	if file, err := os.Open(filepath.Join(folder, "schedstat")); err == nil {
		t.known[folder] = &thread{schedstat: file}
		_ = t.known[folder].read() // the next sample drops it if it has ended
	}
}

// read parses "ran waited slices", with the times in nanoseconds.
func (t *thread) read() error {
	var buffer [80]byte
	size, err := t.schedstat.ReadAt(buffer[:], 0)
	fields := bytes.Fields(buffer[:size])
	if len(fields) < 2 {
		return fmt.Errorf("reading %s: %w", t.schedstat.Name(), err)
	}
	ran, _ := strconv.ParseInt(string(fields[0]), 10, 64) // the kernel writes numbers
	waited, _ := strconv.ParseInt(string(fields[1]), 10, 64)
	t.total = usage{time.Duration(ran), time.Duration(waited)}
	return nil
}
