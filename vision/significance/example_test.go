package significance_test

import (
	"fmt"

	"github.com/deltalab-go/deltalab/vision/plane"
	"github.com/deltalab-go/deltalab/vision/significance"
)

func Example() {
	z := plane.New(128, 128)
	copy(z.Row(52)[47:], []float64{3.1, 4.6, 2.9})

	field := significance.Field{Pixels: 128 * 128, Sigma: 3, Dim: 2, ClusterZ: 2.7}
	fmt.Printf("z > %.2f, or over %.1f pixels\n", field.PixelThreshold(0.05), field.ClusterThreshold(0.05))
	for _, c := range (significance.Search{ClusterZ: 2.7}).Clusters(z) {
		fmt.Printf("peak at %d, %d: p = %.3f\n", c.X, c.Y, field.PixelP(c.Peak))
	}
	// Output:
	// z > 4.12, or over 61.0 pixels
	// peak at 48, 52: p = 0.007
}
