package code

import (
	"math"
	"slices"

	"github.com/deltalab-go/deltalab/vision/plane"
)

// sift holds the descriptors of Lowe (2004), "Distinctive image features from
// scale-invariant keypoints". Our departures: they lie upright on a fixed grid,
// at one scale; the Gaussian window weighs whole cells; and a descriptor with under
// a quarter of the strongest one's contrast shrinks in proportion, so that
// faint noise is not blown up.
type sift struct{ frame }

const (
	siftCells = 16 // along a side of the image
	siftBins  = 8
	siftGrid  = 7 // descriptors along a side, two cells apart
	siftLen   = 4 * 4 * siftBins
)

func (c sift) String() string {
	return "dense SIFT-like descriptors (Lowe, 2004) on a 7 × 7 grid, each a quarter of the image wide, with 4 × 4 cells of 8 gradient directions, normalised, capped at 0.2 and normalised again"
}

func (c sift) Len() int { return siftGrid * siftGrid * siftLen }

// Encode orders the values by descriptor, cell and direction.
func (c sift) Encode(image plane.Plane) []float64 {
	var cells [siftCells + 2][siftCells + 2][siftBins]float64 // with a margin, which is dropped
	across, down := siftCells/float64(c.width), siftCells/float64(c.height)
	c.eachGradient(image, func(x, y int, dx, dy, magnitude float64) {
		first, second, share := between(math.Atan2(dy, dx), 2*math.Pi, siftBins)
		u, v := (float64(x)+0.5)*across+0.5, (float64(y)+0.5)*down+0.5
		column, row := int(u), int(v)
		u, v = u-float64(column), v-float64(row)
		for corner, weight := range [...]float64{(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v} {
			cell := &cells[row+corner/2][column+corner%2]
			cell[first] += magnitude * weight * (1 - share)
			cell[second] += magnitude * weight * share
		}
	})
	out, strongest := make([]float64, 0, c.Len()), 0.0
	for d := range siftGrid * siftGrid {
		for cell := range 16 {
			x, y := float64(cell%4)-1.5, float64(cell/4)-1.5
			window := math.Exp(-(x*x + y*y) / 8)
			for _, v := range cells[1+d/siftGrid*2+cell/4][1+d%siftGrid*2+cell%4] {
				out = append(out, window*v)
			}
		}
		strongest = max(strongest, length(out[d*siftLen:]))
	}
	for descriptor := range slices.Chunk(out, siftLen) {
		contrast := length(descriptor)
		if contrast == 0 {
			continue
		}
		for i, v := range descriptor {
			descriptor[i] = min(v/contrast, 0.2)
		}
		divide(descriptor, length(descriptor)*max(1, strongest/4/contrast))
	}
	return out
}
