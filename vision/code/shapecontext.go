package code

import (
	"math"
	"slices"

	"github.com/deltalab-go/deltalab/vision/plane"
)

// shapeContext holds the log-polar histograms of Belongie, Malik and Puzicha
// (2002), "Shape matching and object recognition using shape contexts". They match
// points of two contours. A perceptron needs each input to keep its meaning, so
// ours are taken on a grid that moves and grows with the shape. Our other choices:
// edges are pixels with over half the largest gradient, weighted by the excess;
// the unit of length is their root mean square distance from each other; and counts become square roots of shares.
type shapeContext struct{ frame }

const (
	contextGrid = 5
	rings       = 5
	sectors     = 12
	mostEdges   = 2000 // More are thinned evenly.
)

func (c shapeContext) String() string {
	return "shape contexts (Belongie et al., 2002): histograms of the edges in 5 log-spaced rings and 12 sectors, as square roots of shares, around a 5 × 5 grid that is centred on the shape and scaled to it"
}

func (c shapeContext) Len() int { return contextGrid * contextGrid * rings * sectors }

type edge struct{ x, y, weight float64 }

// Encode orders the values by point of the grid, ring and sector.
func (c shapeContext) Encode(image plane.Plane) []float64 {
	out, edges := make([]float64, c.Len()), c.edges(image)
	stride := len(edges)/mostEdges + 1
	for point := range contextGrid * contextGrid {
		x, y := 0.4*float64(point%contextGrid-2), 0.4*float64(point/contextGrid-2)
		histogram := out[point*rings*sectors:][:rings*sectors]
		for i := 0; i < len(edges); i += stride {
			dx, dy := edges[i].x-x, edges[i].y-y
			ring := 0 // The rings end at 1/8, 1/4, 1/2, 1 and 2.
			for squared := 64 * (dx*dx + dy*dy); squared >= 1; squared /= 4 {
				ring++
			}
			if ring < rings {
				histogram[ring*sectors+sector(dx, dy)] += edges[i].weight
			}
		}
		hellinger(histogram)
	}
	return out
}

// edges returns the edge pixels, centred and scaled.
func (c shapeContext) edges(image plane.Plane) (edges []edge) {
	var largest, total, x, y, spread float64
	c.eachGradient(image, func(x, y int, _, _, magnitude float64) {
		if magnitude > largest/2 {
			edges, largest = append(edges, edge{float64(x), float64(y), magnitude}), max(largest, magnitude)
		}
	})
	edges = slices.DeleteFunc(edges, func(e edge) bool { return e.weight <= largest/2 })
	for i := range edges {
		e := &edges[i]
		e.weight = e.weight/largest - 0.5
		total, x, y = total+e.weight, x+e.weight*e.x, y+e.weight*e.y
	}
	for i := range edges {
		e := &edges[i]
		e.x, e.y = e.x-x/total, e.y-y/total
		spread += e.weight * (e.x*e.x + e.y*e.y) / total
	}
	unit := max(1, math.Sqrt(2*spread))
	for i := range edges {
		edges[i].x /= unit
		edges[i].y /= unit
	}
	return edges
}

// sector returns k for a direction within 15° of 30k°, from x towards y.
func sector(dx, dy float64) (k int) {
	for _, tangent := range [...]float64{0.2679491924311227, 1, 3.732050807568877} {
		if math.Abs(dy) > tangent*math.Abs(dx) {
			k++
		}
	}
	if dx < 0 {
		k = sectors/2 - k
	}
	if dy < 0 {
		k = (sectors - k) % sectors
	}
	return k
}
