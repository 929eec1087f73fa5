package plane

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func ExamplePlane_Clipped() {
	weights := Plane{Width: 4, Height: 1, Pix: []float64{-4, 1, 1.5, 4}}
	fmt.Println(weights.Clipped().Pix)
	// Output: [0 0 1.5 4]
}

func TestResize(t *testing.T) {
	p := Plane{2, 1, []float64{0, 1}}
	if got := p.Resize(4, 2); !floats.EqualApprox(got.Pix, []float64{0, .25, .75, 1, 0, .25, .75, 1}, 1e-15) {
		t.Errorf("enlarged: %v", got.Pix)
	}
	stripes := New(60, 3)
	for i := range stripes.Pix {
		stripes.Pix[i] = float64(i % 2)
	}
	if got := stripes.Resize(10, 1); !floats.EqualApprox(got.Pix[1:4], []float64{.5, .5, .5}, 1e-15) {
		t.Errorf("fine stripes alias: %v", got.Pix)
	}
	if got := stripes.Resize(60, 3); !floats.Equal(got.Pix, stripes.Pix) {
		t.Error("resizing to the same size changed the image")
	}
}
