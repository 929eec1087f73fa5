package strokes

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
)

// Lengths are in stroke widths. They were settled on the shapes of letters alone.
const (
	shortestStroke = 0.55 // how far a branch must stand out of its fork
	shortestStem   = 1.1  // the same below an acute fork, where V must be told from Y
	acute          = 75 * math.Pi / 180
)

// skeleton is the centre line of the strokes, as a graph of pixels.
type skeleton struct {
	*shape
	points []int
	links  map[int][]int
	radius map[int]float64 // the distance to paper
	stroke float64         // the median width
	part   []int32         // for each pixel an index of kinds, or 0 for none
	kinds  []Kind
}

func newSkeleton(s *shape) *skeleton {
	k := &skeleton{shape: s, links: map[int][]int{}, radius: map[int]float64{}, part: make([]int32, len(s.ink)), kinds: []Kind{""}}
	paper := s.nearest(func(i int) bool {
		return !s.ink[i] && (s.ink[i-1] || s.ink[i+1] || s.ink[i-s.width] || s.ink[i+s.width])
	})
	on := s.thin()
	var radii []float64
	for i := range on {
		if !on[i] {
			continue
		}
		k.points, k.radius[i] = append(k.points, i), s.distance(i, int(paper[i]))
		radii = append(radii, k.radius[i])
		for d, step := range s.around { // A diagonal is no link if there is a way around it.
			if on[i+step] && (d%2 == 0 || !on[i+s.around[d-1]] && !on[i+s.around[(d+1)%8]]) {
				k.links[i] = append(k.links[i], i+step)
			}
		}
	}
	slices.Sort(radii)
	k.stroke = 2 * radii[len(radii)/2]
	return k
}

// follow returns the path that leaves from by way of next, up to an end, a fork or its own start.
func (k *skeleton) follow(from, next int) []int {
	path := []int{from, next}
	for len(k.links[next]) == 2 && next != from {
		if pair := k.links[next]; pair[0] == path[len(path)-2] {
			next = pair[1]
		} else {
			next = pair[0]
		}
		path = append(path, next)
	}
	return path
}

// prune removes the branches that thinning grows into corners, the slightest first.
func (k *skeleton) prune() {
	for again := true; again; {
		again = false
		var ends []int
		size := map[int]float64{}
		for _, i := range k.points {
			if len(k.links[i]) == 1 {
				_, size[i] = k.branch(i)
				ends = append(ends, i)
			}
		}
		slices.SortStableFunc(ends, func(a, b int) int { return cmp.Compare(size[a], size[b]) })
		for _, end := range ends {
			if path, now := k.branch(end); now < 1 && now == size[end] {
				last := len(path) - 1
				k.links[path[last]] = slices.DeleteFunc(k.links[path[last]], func(i int) bool { return i == path[last-1] })
				for _, i := range path[:last] {
					delete(k.links, i)
					delete(k.radius, i)
				}
				again = true
			}
		}
	}
	k.points = slices.DeleteFunc(k.points, func(i int) bool { return k.radius[i] == 0 })
}

// branch returns the path from an end, and how far it stands out of its fork as a share of what a stroke must.
func (k *skeleton) branch(end int) (path []int, size float64) {
	path = k.follow(end, k.links[end][0])
	fork := path[len(path)-1]
	if len(k.links[fork]) < 3 {
		return path, math.Inf(1)
	}
	for _, i := range path {
		size = max(size, k.distance(i, fork)+k.radius[i]-k.radius[fork])
	}
	var arms []complex128
	for _, next := range k.links[fork] {
		if next != path[len(path)-2] {
			arm := k.follow(fork, next)
			arms = append(arms, k.at(arm[min(len(arm)-1, int(2*k.stroke))])-k.at(fork))
		}
	}
	if len(arms) == 2 && math.Abs(cmplx.Phase(arms[0]/arms[1])) < acute {
		return path, size / (shortestStem * k.stroke)
	}
	return path, size / (shortestStroke * k.stroke)
}

// mark gives a new part those of the points that have none yet.
func (k *skeleton) mark(kind Kind, points []int) {
	for _, i := range points {
		if k.part[i] == 0 {
			k.part[i] = int32(len(k.kinds))
		}
	}
	k.kinds = append(k.kinds, kind)
}

// markIntersections marks the largest disc of ink around each fork. Forks whose discs overlap, as in X, are one.
func (k *skeleton) markIntersections() {
	seen := map[int]bool{}
	for _, first := range k.points {
		if len(k.links[first]) < 3 || seen[first] {
			continue
		}
		seen[first] = true
		zone := []int{first}
		for forks := []int{first}; len(forks) > 0; forks = forks[1:] {
			fork := forks[0]
			for _, next := range k.links[fork] {
				path := k.follow(fork, next)
				if far := path[len(path)-1]; len(k.links[far]) > 2 && float64(len(path)-1) <= k.radius[fork]+k.radius[far] {
					if !seen[far] {
						seen[far], forks = true, append(forks, far)
					}
				} else if out := slices.IndexFunc(path, func(i int) bool { return k.distance(i, fork) > k.radius[fork] }); out >= 0 {
					path = path[:out]
				} else {
					path = path[:len(path)-1]
				}
				zone = append(zone, path...)
			}
		}
		k.mark(Intersection, zone)
	}
}

// markTerminations marks about one stroke width at each free end, and the whole of a dot.
func (k *skeleton) markTerminations() {
	for _, end := range k.points {
		if len(k.links[end]) == 0 {
			k.mark(Termination, []int{end})
		}
		if len(k.links[end]) != 1 || k.part[end] > 0 {
			continue
		}
		path := k.follow(end, k.links[end][0])
		widest := 0.0
		for _, i := range path[:min(len(path), int(k.stroke)+1)] {
			widest = max(widest, k.radius[i])
		}
		if len(k.links[path[len(path)-1]]) > 1 || float64(len(path)) > 2*widest {
			// The skeleton may run on into a corner, so measure from where the stroke is whole.
			whole := slices.IndexFunc(path, func(i int) bool { return k.radius[i] >= 0.75*min(widest, k.stroke/2) })
			if n := slices.IndexFunc(path[whole:], func(i int) bool { return k.distance(i, path[whole])+k.radius[path[whole]] > k.stroke }); n >= 0 {
				path = path[:whole+max(n, 1)]
			}
		}
		k.mark(Termination, path)
	}
}

// markStrokes marks the rest: first the paths between ends and forks, and then the rings.
func (k *skeleton) markStrokes() {
	for _, i := range k.points {
		if len(k.links[i]) != 2 {
			for _, next := range k.links[i] {
				path := k.follow(i, next)
				k.markPath(path, len(k.links[i]) > 1 && len(k.links[path[len(path)-1]]) > 1)
			}
		}
	}
	for _, i := range k.points {
		if k.part[i] == 0 { // Open the ring at its outermost point, which is a corner if it has any.
			ring := k.follow(i, k.links[i][0])
			centre := mean(k.places(ring))
			start := slices.MaxFunc(ring, func(a, b int) int { return cmp.Compare(cmplx.Abs(k.at(a)-centre), cmplx.Abs(k.at(b)-centre)) })
			k.markPath(k.follow(start, k.links[start][0]), true)
		}
	}
}

func (k *skeleton) places(path []int) []complex128 {
	places := make([]complex128, len(path))
	for j, i := range path {
		places[j] = k.at(i)
	}
	return places
}

// markPath marks the lines and curves of a path. If it has no free end it may be a ring, which is cut in four.
func (k *skeleton) markPath(whole []int, closed bool) {
	path := slices.DeleteFunc(slices.Clone(whole), func(i int) bool { return k.part[i] > 0 })
	if len(path) == 0 {
		return
	}
	if float64(len(path)) < k.stroke { // too short to have a direction of its own
		guide := slices.DeleteFunc(slices.Clone(whole), func(i int) bool { return k.kinds[k.part[i]] == Intersection })
		if float64(len(guide)) < k.stroke/2 {
			guide = whole
		}
		k.mark(lineKind(axis(k.places(guide))), path)
		return
	}
	// Very light and very bold strokes are fitted as if they were of ordinary weight.
	places, height := k.places(path), len(k.ink)/k.width
	for _, p := range divide(places, k.stroke, max(min(k.stroke, float64(max(height, k.width))/9), float64(height)/12)) {
		points, run := path[p.from:p.to], places[p.from:p.to]
		first, last, centre := run[0], run[len(run)-1], mean(run)
		switch {
		case p.bend == 0:
			k.mark(lineKind(p.along), points)
		case closed && cmplx.Abs(last-first) < 0.3*float64(len(run)):
			sides := map[Kind][]int{}
			for _, i := range points {
				kind := curveKind(centre - k.at(i))
				sides[kind] = append(sides[kind], i)
			}
			for _, kind := range Kinds() {
				k.mark(kind, sides[kind])
			}
		default:
			k.mark(curveKind((first+last)/2-centre), points)
		}
	}
}
