package fake

import "sync"

// Board is a graph's board, on which a text arrives at once.
type Board struct {
	mu    sync.Mutex
	texts map[*boardMember]string
}

type boardMember struct{ board *Board }

func (m *boardMember) Post(text string) {
	m.board.mu.Lock()
	defer m.board.mu.Unlock()
	if m.board.texts == nil {
		m.board.texts = map[*boardMember]string{}
	}
	m.board.texts[m] = text
}

func (m *boardMember) Take() (texts []string) {
	m.board.mu.Lock()
	defer m.board.mu.Unlock()
	for member, text := range m.board.texts {
		if member != m {
			texts = append(texts, text)
		}
	}
	return texts
}

func (*boardMember) Current() bool { return true }
