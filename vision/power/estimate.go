package power

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a value with its 95% confidence interval.
type Estimate struct{ Value, Low, High float64 }

// curve sums up one image's outcomes, which are by experiment, length and image.
func curve(trials []int, outcomes [][][]outcome, image int) []Point {
	points, matches := make([]Point, len(trials)), make([]float64, len(outcomes))
	for l := range points {
		p := &points[l]
		for n, experiment := range outcomes {
			o := experiment[l][image]
			if matches[n] = o.match; o.found {
				p.Found++
			} else if !o.varied {
				p.Empty++
			}
		}
		p.Trials, p.Power, p.Match = trials[l], wilson(p.Found, len(outcomes)), meanCorrelation(matches)
	}
	return points
}

// wilson returns k/n with the score interval of Wilson (1927).
func wilson(k, n int) Estimate {
	z, share := distuv.UnitNormal.Quantile(0.975), float64(k)/float64(n)
	centre, half, total := float64(k)+z*z/2, z*math.Sqrt(float64(k)*(1-share)+z*z/4), float64(n)+z*z
	return Estimate{share, min(share, max(0, (centre-half)/total)), max(share, min(1, (centre+half)/total))}
}

func meanCorrelation(values []float64) Estimate {
	n := float64(len(values))
	mean, sd := stat.MeanStdDev(values, nil)
	half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * sd / math.Sqrt(n)
	return Estimate{mean, max(-1, mean-half), min(1, mean+half)}
}
