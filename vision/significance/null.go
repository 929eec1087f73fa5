package significance

import (
	"math"
	"slices"
	"sort"
)

// Null holds the [Search.Extremes] of each of N permuted maps. Its p values are
//
//	p = (1 + number of permutations at least as extreme)/(N + 1)
//
// (Phipson and Smyth, 2010, "Permutation p-values should never be zero").
// Its thresholds are +Inf at a level below 1/(N + 1).
type Null struct{ Peaks, Sizes []float64 }

// tie lets a permuted peak count as equal to one that differs only by rounding, even in float32.
const tie = 1 + 1e-5

// PixelP returns the p value of a peak. A permuted peak that is lower by up to
// 1 part in 100,000 counts as equal to it.
func (n Null) PixelP(z float64) float64 { return permutationP(n.Peaks, tie, z) }

// ClusterP returns the p value of a cluster of size pixels.
func (n Null) ClusterP(size int) float64 { return permutationP(n.Sizes, 1, float64(size)) }

// PixelThreshold returns the z above which PixelP is at most p.
func (n Null) PixelThreshold(p float64) float64 { return critical(n.Peaks, p) * tie }

// ClusterThreshold returns the size above which ClusterP is at most p.
func (n Null) ClusterThreshold(p float64) float64 { return critical(n.Sizes, p) }

func permutationP(null []float64, scale, observed float64) float64 {
	if math.IsNaN(observed) {
		return observed
	}
	count := 1
	for _, v := range null {
		if v*scale >= observed {
			count++
		}
	}
	return float64(count) / float64(len(null)+1)
}

func critical(null []float64, p float64) float64 {
	n := len(null)
	tooMany := sort.Search(n, func(count int) bool { return !(float64(1+count)/float64(n+1) <= p) })
	if tooMany == 0 {
		return math.Inf(1)
	}
	return slices.Sorted(slices.Values(null))[n-tooMany]
}

// Joint returns, for each of several maps that were permuted together, the Null
// that controls the error over all of them. It holds the highest peak of any
// map, and the largest cluster of any map. So that maps of different smoothness
// compare, the clusters of map i are measured in units of areas[i], such as σ²,
// and the largest is converted back to each map's pixels.
//
// The nulls must be equally long, and each needs a positive area. The results share their Peaks.
func Joint(nulls []Null, areas []float64) []Null {
	if len(nulls) == 0 {
		return nil
	}
	peaks, units := make([]float64, len(nulls[0].Peaks)), make([]float64, len(nulls[0].Sizes))
	for i, null := range nulls {
		if len(null.Peaks) != len(peaks) || len(null.Sizes) != len(units) || !(areas[i] > 0) {
			panic("significance: Joint needs nulls of equal length and positive areas")
		}
		for k, peak := range null.Peaks {
			peaks[k] = max(peaks[k], peak)
		}
		for k, size := range null.Sizes {
			units[k] = max(units[k], size/areas[i])
		}
	}
	joint := make([]Null, len(nulls))
	for i := range joint {
		joint[i] = Null{peaks, make([]float64, len(units))}
		for k, u := range units {
			size := u * areas[i]
			if whole := math.Round(size); math.Abs(size-whole) < 1e-12*size {
				size = whole // so that a tie stays a tie
			}
			joint[i].Sizes[k] = size
		}
	}
	return joint
}
