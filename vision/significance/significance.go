// Package significance tells which parts of a z map are more than chance,
// with the chance of any false alarm in the whole map held at a chosen level.
// A [Search] finds the map's peaks and clusters. They are judged by the
// formulas for a smooth Gaussian [Field], or by the [Null] of permuted maps.
package significance

// Test judges the peaks and clusters of a map. A value is significant at level
// p if it is above the threshold, which is when its p value is at most p.
type Test interface {
	// PixelThreshold returns the z that a pixel must exceed.
	PixelThreshold(p float64) float64
	// ClusterThreshold returns the number of pixels that a cluster must exceed.
	ClusterThreshold(p float64) float64
	// PixelP returns the corrected p value of a peak. With two tails, pass its absolute value.
	PixelP(z float64) float64
	// ClusterP returns the corrected p value of a cluster of size pixels.
	ClusterP(size int) float64
}

// lastTrue returns the largest x in [0, high] at which below holds, or 0 if
// there is none. below must hold up to some point and not beyond it.
func lastTrue(high float64, below func(x float64) bool) float64 {
	low := 0.0
	for range 200 {
		if middle := (low + high) / 2; below(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
