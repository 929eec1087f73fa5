package similarity

import (
	"image"
	"math/bits"
	"slices"

	"github.com/tphakala/simd/f64"

	"github.com/deltalab-go/deltalab/vision/plane"
)

// correlator finds the largest cross-correlation of one map with two others at once, by the FFT. Only
// the box in which a map is not 0 is transformed, since its place does not matter, in a field so wide that no shift wraps around.
type correlator struct {
	width, height int
	plan          *f64.FFTPlan
}

// spectrum is complex, and stored transposed.
type spectrum struct{ re, im []float64 }

func extent(p plane.Plane) (box image.Rectangle) {
	for y := range p.Height {
		row := p.Row(y)
		if first := slices.IndexFunc(row, func(v float64) bool { return v != 0 }); first >= 0 {
			end := len(row)
			for row[end-1] == 0 {
				end--
			}
			box = box.Union(image.Rect(first, y, end, y+1))
		}
	}
	return box
}

// newCorrelator returns one that serves any of a with any of b.
func newCorrelator(a, b []plane.Plane) correlator {
	var size image.Point
	for _, maps := range [][]plane.Plane{a, b} {
		largest := image.Pt(1, 1)
		for _, p := range maps {
			box := extent(p)
			largest = image.Pt(max(largest.X, box.Dx()), max(largest.Y, box.Dy()))
		}
		size = size.Add(largest)
	}
	c := correlator{width: 1 << bits.Len(uint(size.X-2)), height: 1 << bits.Len(uint(size.Y-2))}
	c.plan, _ = f64.NewFFTPlan(max(c.width, c.height)) // Both are powers of two.
	return c
}

func (c correlator) newSpectrum() spectrum {
	return spectrum{make([]float64, c.width*c.height), make([]float64, c.width*c.height)}
}

// transform returns the spectrum of one map, or of the first of two plus i times the second.
func (c correlator) transform(scratch spectrum, maps ...plane.Plane) spectrum {
	clear(scratch.re)
	clear(scratch.im)
	for k, p := range maps {
		box, part := extent(p), [][]float64{scratch.re, scratch.im}[k]
		for y := range box.Dy() {
			copy(part[y*c.width:], p.Row(box.Min.Y + y)[box.Min.X:box.Max.X])
		}
	}
	s := c.newSpectrum()
	both(s, scratch, c.width, c.height, c.plan.Forward)
	return s
}

// both transforms the rows of src, which it spoils, and then the columns, which become the rows of dst.
func both(dst, src spectrum, width, height int, transform func(re, im []float64) int) {
	for y := range height {
		transform(src.re[y*width:][:width], src.im[y*width:][:width])
	}
	for top := 0; top < height; top += 8 {
		for x := range width {
			for y := top; y < min(top+8, height); y++ {
				dst.re[x*height+y], dst.im[x*height+y] = src.re[y*width+x], src.im[y*width+x]
			}
		}
	}
	for x := range width {
		transform(dst.re[x*height:][:height], dst.im[x*height:][:height])
	}
}

// best returns the largest cross-correlation of a with each map of a pair. It is at least 0, which maps that are shifted apart give.
func (c correlator) best(a, pair spectrum, scratch [2]spectrum) [2]float64 {
	product, sums := scratch[0], scratch[1]
	for i, re := range a.re {
		product.re[i], product.im[i] = re*pair.re[i]+a.im[i]*pair.im[i], re*pair.im[i]-a.im[i]*pair.re[i]
	}
	both(sums, product, c.height, c.width, c.plan.Inverse)
	n := float64(len(sums.re))
	return [2]float64{min(max(f64.Max(sums.re)/n, 0), 1), min(max(f64.Max(sums.im)/n, 0), 1)}
}
