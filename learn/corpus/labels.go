package corpus

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// labels numbers labels in order of first appearance. Looking them up is most of the time
// of reading, so it is a table of its own, in which those of up to 7 bytes are their own key.
type labels struct {
	names []string
	slots []slot
	shift uint
	// mixer is random, so that no file can be made to collide. It has no effect on the numbering.
	mixer uint64
	bytes int64
}

type slot struct {
	key uint64
	// number counts from 1, and seen is the last line on which the label stood.
	number, seen uint32
}

const long = 1 << 63

func newLabels() *labels {
	return &labels{slots: make([]slot, 1<<10), shift: 64 - 10, mixer: rand.Uint64() | 1}
}

func (l *labels) key(name []byte) (key uint64) {
	if n := len(name); n < 8 && cap(name) >= 8 {
		return binary.LittleEndian.Uint64(name[:8])&(1<<(8*n)-1) | uint64(n)<<56
	} else if n < 8 {
		var padded [8]byte
		return l.key(padded[:copy(padded[:], name)])
	}
	key = uint64(len(name))
	for at := 0; at < len(name); at += 8 {
		high, low := bits.Mul64(key^binary.LittleEndian.Uint64(name[min(at, len(name)-8):]), l.mixer)
		key = high ^ low
	}
	return key | long
}

func (l *labels) home(key uint64) int { return int((key ^ key>>29) * l.mixer >> l.shift) }

// find returns a label's slot, which is good until the next call. It adds a label that is new.
func (l *labels) find(name []byte) *slot {
	key := l.key(name)
	for at := l.home(key); ; at = (at + 1) & (len(l.slots) - 1) {
		switch s := &l.slots[at]; {
		case s.key == key && s.number != 0 && (key < long || l.names[s.number-1] == string(name)):
			return s
		case s.number == 0 && 2*len(l.names) >= len(l.slots):
			l.grow()
			return l.find(name)
		case s.number == 0:
			// Its slots while the table grows, its place in names, and its text.
			l.names, l.bytes = append(l.names, string(name)), l.bytes+96+32+int64(len(name)+8)
			*s = slot{key: key, number: uint32(len(l.names))}
			return s
		}
	}
}

func (l *labels) grow() {
	old := l.slots
	l.slots, l.shift = make([]slot, 2*len(old)), l.shift-1
	for _, s := range old {
		at := l.home(s.key)
		for s.number != 0 && l.slots[at].number != 0 {
			at = (at + 1) & (len(l.slots) - 1)
		}
		if s.number != 0 {
			l.slots[at] = s
		}
	}
}
