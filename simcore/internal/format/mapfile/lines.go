package mapfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"

	"paddock/internal/textfile"
	"paddock/simcore/internal/sim/geom"
	"paddock/simcore/internal/sim/scene"
)

const (
	maxTextBytes = 1 << 30
	maxLineBytes = 1 << 20
)

// Line is a line of a text format. Word and Vertex consume it from the left.
type Line struct {
	Number int
	rest   []byte
	// unterminated says that the file stops without a line end here, so a fault means it was cut off.
	unterminated bool
}

func checkTextSize(file *io.SectionReader) error {
	if file.Size() > maxTextBytes {
		return scene.TooLarge("bytes of text (a .glb needs far fewer)", maxTextBytes)
	}
	return nil
}

// CountWord counts a word in a text file, in small letters or capitals, far faster than [EachLine] could.
func CountWord(file *io.SectionReader, word string) (count int, err error) {
	if err := checkTextSize(file); err != nil {
		return 0, err
	}
	text := textfile.NewReader(io.NewSectionReader(file, 0, file.Size()))
	// Each block starts with the end of the one before, too short to hold the word.
	block, carried := make([]byte, 64<<10), len(word)-1
	for err == nil {
		var n int
		n, err = io.ReadFull(text, block[carried:])
		count += bytes.Count(block[:carried+n], []byte(word)) + bytes.Count(block[:carried+n], bytes.ToUpper([]byte(word)))
		copy(block, block[n:carried+n])
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return count, nil
	}
	return count, err
}

// EachLine visits a text file's lines, however it is encoded and however they end.
// The line is valid only during the call.
func EachLine(file *io.SectionReader, visit func(*Line) error) error {
	if err := checkTextSize(file); err != nil {
		return err
	}
	var line Line
	lines := bufio.NewScanner(textfile.NewReader(io.NewSectionReader(file, 0, file.Size())))
	lines.Buffer(make([]byte, min(file.Size()+1, 64<<10)), maxLineBytes)
	lines.Split(line.split)
	for lines.Scan() {
		line.Number, line.rest = line.Number+1, lines.Bytes()
		if err := visit(&line); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return Damaged("line %d is longer than %d bytes", line.Number+1, maxLineBytes)
	}
	return lines.Err()
}

// split finds the end of a line. A backslash before it continues the line, except in a comment.
func (l *Line) split(data []byte, atEOF bool) (advance int, token []byte, err error) {
	for i := 0; i < len(data); i++ {
		i += lineLength(data[i:])
		if i == len(data) {
			break
		}
		end := i
		if data[i] == '\r' && i+1 == len(data) && !atEOF {
			break
		} else if data[i] == '\r' && i+1 < len(data) && data[i+1] == '\n' {
			i++
		}
		if end == 0 || data[end-1] != '\\' || data[0] == '#' {
			return i + 1, data[:end], nil
		}
	}
	l.unterminated = atEOF && len(data) > 0
	if l.unterminated {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// lineLength counts the bytes before the first CR or LF. It looks a little way at a time,
// since a file may have only one of the two.
func lineLength(data []byte) (length int) {
	for window := range slices.Chunk(data, 128) {
		line, _, lf := bytes.Cut(window, []byte{'\n'})
		line, _, cr := bytes.Cut(line, []byte{'\r'})
		length += len(line)
		if lf || cr {
			break
		}
	}
	return length
}

// Word takes the next word. It is empty at the end of the line or at a # comment.
func (l *Line) Word() []byte {
	isSeparator := func(c byte) bool { return c <= ' ' || c == '\\' }
	start := 0
	for start < len(l.rest) && isSeparator(l.rest[start]) {
		start++
	}
	end := start
	for end < len(l.rest) && !isSeparator(l.rest[end]) && l.rest[end] != '#' {
		end++
	}
	word := l.rest[start:end]
	l.rest = l.rest[end:]
	return word
}

// Rest takes what is left of the line, without the space around it.
func (l *Line) Rest() string {
	rest := bytes.TrimSpace(l.rest)
	l.rest = nil
	return string(rest)
}

// Vertex takes three numbers.
func (l *Line) Vertex() (v geom.Vertex, err error) {
	for i := range v {
		word := l.Word()
		number, err := strconv.ParseFloat(string(word), 32)
		if len(word) == 0 {
			return v, l.Fault("a vertex needs three numbers")
		} else if err != nil {
			return v, l.Fault("%s", NotANumber(string(word)))
		}
		v[i] = float32(number)
	}
	return v, nil
}

// Fault reports damage in this line.
func (l *Line) Fault(format string, args ...any) error {
	if l.unterminated {
		return CutOff("it stops inside line %d", l.Number)
	}
	return Damaged("line "+strconv.Itoa(l.Number)+": "+format, args...)
}
