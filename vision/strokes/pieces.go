package strokes

import (
	"math"
	"math/cmplx"
	"slices"
)

const (
	// What a further piece must save in squared error, summed along the path, in cubed stroke widths.
	lineCost, arcCost = 0.03, 0.045
	cornerReach       = 0.8 // in stroke widths, to either side
	cornerTurn        = 55 * math.Pi / 180
	leastTurn         = 40 * math.Pi / 180 // of an arc
	shortestLine      = 1.0                // in stroke widths, unless it is the whole path
	longestPiece      = 400                // in steps of a quarter of a stroke width
	upright           = 10 * math.Pi / 180 // the most that a vertical may lean
	level             = 20 * math.Pi / 180 // the most that a horizontal may slope
)

// piece is a run of points that is straight, or that bends one way (1) or the other (−1).
type piece struct {
	from, to, bend int
	along          complex128 // the direction of a straight one
}

// divide cuts a path at its corners, and fits the pieces between them with unit as the stroke width.
// The skeleton curls towards a corner, the more the sharper it is, so that stretch joins its neighbour unfitted.
func divide(path []complex128, stroke, unit float64) (pieces []piece) {
	reach := max(2, int(cornerReach*stroke))
	turns := make([]float64, len(path)+1)
	for i := reach; i < len(path)-reach; i++ {
		turns[i] = math.Abs(cmplx.Phase((path[i+reach] - path[i]) / (path[i] - path[i-reach])))
	}
	if last := len(path) - 1; path[0] == path[last] && last > 2*reach { // a ring, which may start at a corner
		if turn := math.Abs(cmplx.Phase((path[reach] - path[0]) / (path[0] - path[last-reach]))); turn > cornerTurn {
			turns[0], turns[last+1] = turn, turn
		}
	}
	from := 0
	for to := 1; to <= len(path); to++ {
		if to < len(path) && (turns[to] <= cornerTurn || to-from < reach || turns[to] < slices.Max(turns[to-reach:to+reach])) {
			continue
		}
		curl := func(i int) int { return min(int(stroke*turns[i]/2), (to-from)/3) }
		start := from + curl(from)
		fitted := fitPieces(path[start:to-curl(to)], unit)
		for i, p := range fitted {
			p.from, p.to = start+p.from, start+p.to
			if p.bend == 0 {
				p.along = axis(path[p.from:p.to])
			}
			if i == 0 {
				p.from = from
			}
			if i == len(fitted)-1 {
				p.to = to
			}
			pieces = append(pieces, p)
		}
		from = to
	}
	return pieces
}

// fitPieces divides a path into the lines and arcs of least total cost, by
// dynamic programming, and joins neighbouring arcs that bend the same way.
func fitPieces(path []complex128, stroke float64) []piece {
	step := max(1, int(stroke/4))
	n := (len(path) + step - 1) / step
	cost, best := make([]float64, n+1), make([]piece, n+1)
	for end := 1; end <= n; end++ {
		cost[end] = math.Inf(1)
		to := min(end*step, len(path))
		var m moments
		for start := end - 1; start >= max(0, end-longestPiece); start-- {
			from := start * step
			for _, p := range path[from:min(from+step, to)] {
				m.add((p - path[to-1]) / complex(stroke, 0))
			}
			length := m.n / stroke
			if length < shortestLine && to-from < len(path) {
				continue
			}
			line, arc, radius := m.errors()
			if c := cost[start] + line/stroke + lineCost; c < cost[end] {
				cost[end], best[end] = c, piece{from: from, to: to}
			}
			if c := cost[start] + arc/stroke + arcCost; c < cost[end] && length > leastTurn*radius {
				third := (to - from) / 3
				a, b, d := path[from], path[from+third], path[from+2*third]
				cost[end], best[end] = c, piece{from: from, to: to, bend: int(math.Copysign(1, imag((d-b)*cmplx.Conj(b-a))))}
			}
		}
	}
	var pieces []piece
	for end := n; end > 0; end = best[end].from / step {
		p := best[end]
		if last := len(pieces) - 1; last >= 0 && continues(path, p, pieces[last]) {
			pieces[last].from = p.from
		} else if last >= 1 && flatSide(p, pieces[last], pieces[last-1]) {
			pieces = pieces[:last]
			pieces[last-1].from = p.from
		} else {
			pieces = append(pieces, p)
		}
	}
	slices.Reverse(pieces)
	return pieces
}

// continues reports whether two neighbouring pieces are one curve, or one line.
func continues(path []complex128, a, b piece) bool {
	if a.bend != 0 || b.bend != 0 {
		return a.bend == b.bend
	}
	u, v := path[a.to-1]-path[a.from], path[b.to-1]-path[b.from]
	return lineKind(u) == lineKind(v) && dot(u, v) > 0
}

// flatSide reports whether b is only the flat side of one curve, as in a narrow C.
func flatSide(a, b, c piece) bool {
	return a.bend != 0 && a.bend == c.bend && b.bend == 0 && 2*(b.to-b.from) < c.to-a.from
}

// moments are the sums from which a line and a circle are fitted, with q = |z|².
type moments struct {
	n, q, qq  float64
	z, zz, zq complex128
}

func (m *moments) add(z complex128) {
	q := dot(z, z)
	m.n, m.q, m.qq = m.n+1, m.q+q, m.qq+q*q
	m.z, m.zz, m.zq = m.z+z, m.zz+z*z, m.zq+z*complex(q, 0)
}

// errors returns the summed squared distances from the best line and the best
// circle, which is that of Kåsa (1976). For points in a line, the circle's are NaN or huge.
func (m moments) errors() (line, arc, radius float64) {
	centre := m.z / complex(m.n, 0)
	spread, skew := m.q-dot(m.z, centre), m.zz-m.z*centre
	line = (spread - cmplx.Abs(skew)) / 2
	zq := m.zq - centre*complex(m.q, 0)
	c := (complex(spread, 0)*zq - skew*cmplx.Conj(zq)) / complex(spread*spread-dot(skew, skew), 0)
	squared := dot(c-centre, c-centre) + spread/m.n
	return line, max(0, m.qq-m.q*m.q/m.n-2*dot(c, zq)) / (4 * squared), math.Sqrt(squared)
}

func mean(points []complex128) (sum complex128) {
	for _, p := range points {
		sum += p
	}
	return sum / complex(float64(len(points)), 0)
}

// axis returns the direction of the line nearest to the points.
func axis(points []complex128) (sum complex128) {
	centre := mean(points)
	for _, p := range points {
		sum += (p - centre) * (p - centre)
	}
	return cmplx.Sqrt(sum)
}

func lineKind(along complex128) Kind {
	switch slope := math.Atan2(math.Abs(imag(along)), math.Abs(real(along))); {
	case slope <= level:
		return Horizontal
	case slope >= math.Pi/2-upright:
		return Vertical
	case real(along)*imag(along) > 0: // y runs down
		return SlantLeft
	}
	return SlantRight
}

func curveKind(opening complex128) Kind {
	switch x, y := real(opening), imag(opening); {
	case x >= math.Abs(y):
		return CurveOpenRight
	case -x >= math.Abs(y):
		return CurveOpenLeft
	case y < 0:
		return CurveOpenUp
	}
	return CurveOpenDown
}
