package code

import "github.com/deltalab-go/deltalab/vision/plane"

// pyramid is the Laplacian pyramid of Burt and Adelson (1983), "The Laplacian
// pyramid as a compact image code". Level b is sampled every 2ᵇ pixels. Our
// choice: each level is scaled to length 1, so that every octave has an equal say.
type pyramid struct{ frame }

const pyramidBands = 5

func (c pyramid) String() string {
	return "a Laplacian pyramid (Burt and Adelson, 1983) of 5 octave bands and a residual, each sampled at its own scale and scaled to length 1"
}

func (c pyramid) Len() (n int) {
	for b := range pyramidBands + 1 {
		n += ((c.width-1)>>b + 1) * ((c.height-1)>>b + 1)
	}
	return n
}

func (c pyramid) Encode(image plane.Plane) []float64 {
	levels, residual := c.grounded(image).Pyramid(pyramidBands)
	out := make([]float64, 0, c.Len())
	for b, level := range append(levels, residual) {
		start := len(out)
		for y := 0; y < c.height; y += 1 << b {
			for x := 0; x < c.width; x += 1 << b {
				out = append(out, level.At(x, y))
			}
		}
		divide(out[start:], length(out[start:]))
	}
	return out
}
