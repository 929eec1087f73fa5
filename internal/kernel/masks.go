package kernel

import "unsafe"

// AsLanes returns the same memory as lanes, leaving out what does not fill the last.
func AsLanes(values []float32) []Lanes {
	return unsafe.Slice((*Lanes)(unsafe.Pointer(unsafe.SliceData(values))), len(values)/Width)
}

// Reveal adds min(mask, 1)·image to dst, and clears the mask.
func Reveal(dst, mask, image []Lanes) {
	match(len(dst), len(mask))
	match(len(dst), len(image))
	reveal(dst, mask, image)
}

func revealPlain(dst, mask, image []Lanes) {
	out, values := Flat(dst), Flat(image)
	for i, m := range Flat(mask) {
		out[i] += min(m, 1) * values[i]
	}
	clear(mask)
}

// Term is a mask, and the start of an image for each of several candidates.
type Term struct {
	Mask   Lanes
	Offset int
}

// AddMismatch adds to sums[c] the square of Σ min(term.Mask, 1)·images[term.Offset + c] − target. It caps the masks in place.
func AddMismatch(sums []Lanes, terms []Term, images []Lanes, target *Lanes) {
	for i := range terms {
		_ = images[terms[i].Offset:][len(sums)-1]
	}
	addMismatch(sums, terms, images, target)
}

func addMismatchPlain(sums []Lanes, terms []Term, images []Lanes, target *Lanes) {
	for t := range terms {
		for l, m := range &terms[t].Mask {
			terms[t].Mask[l] = min(m, 1)
		}
	}
	for c := range sums {
		miss := *target
		for t := range terms {
			for l, v := range &images[terms[t].Offset+c] {
				miss[l] -= terms[t].Mask[l] * v
			}
		}
		for l, v := range &miss {
			sums[c][l] += v * v
		}
	}
}

// IsZero reports whether every bit is 0.
func (l *Lanes) IsZero() bool {
	w := (*[Width / 2]uint64)(unsafe.Pointer(l))
	return w[0]|w[1]|w[2]|w[3]|w[4]|w[5]|w[6]|w[7] == 0
}
