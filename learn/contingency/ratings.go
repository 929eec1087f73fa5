package contingency

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Agreement is how well a measure predicts ratings.
type Agreement struct {
	// N counts the pairs in which both are finite. The others are left out.
	N int
	// R is Pearson's correlation. It is undefined with fewer than 3 pairs, or if either
	// side is constant. Low and High bound its 95% interval, by Fisher's transformation.
	R, Low, High float64
	// Intercept and Slope give the least-squares line, and RMSE the ratings' distance from it.
	Intercept, Slope, RMSE float64
}

// Agree compares each prediction with the rating at the same index.
func Agree(predictions, ratings []float64) Agreement {
	var x, y []float64
	for i := range min(len(predictions), len(ratings)) {
		if finite(predictions[i]) && finite(ratings[i]) {
			x, y = append(x, predictions[i]), append(y, ratings[i])
		}
	}
	nan, n := math.NaN(), float64(len(x))
	a := Agreement{len(x), nan, nan, nan, nan, nan, nan}
	if n < 3 || constant(x) || constant(y) {
		return a
	}
	a.R = max(-1, min(1, stat.Correlation(x, y, nil)))
	a.Intercept, a.Slope = stat.LinearRegression(x, y, nil, false)
	a.RMSE = stat.PopStdDev(y, nil) * math.Sqrt(1-a.R*a.R)
	if n > 3 {
		reach := distuv.UnitNormal.Quantile(0.975) / math.Sqrt(n-3)
		a.Low, a.High = math.Tanh(math.Atanh(a.R)-reach), math.Tanh(math.Atanh(a.R)+reach)
	}
	return a
}

func finite(x float64) bool { return x-x == 0 }

// constant reports whether values differ by no more than rounding error.
func constant(x []float64) bool {
	return len(x) == 0 || floats.Max(x)-floats.Min(x) <= 1e-12*floats.Norm(x, math.Inf(1))
}
