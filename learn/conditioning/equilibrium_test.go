package conditioning

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/deltalab-go/deltalab/learn/design"
	"github.com/deltalab-go/deltalab/learn/perceptron"
)

func TestKnownEquilibria(t *testing.T) {
	delta, gradient := Perceptron{perceptron.Logistic, perceptron.Delta}, Perceptron{perceptron.Logistic, perceptron.Gradient}
	for _, c := range []struct {
		design string
		model  Equilibrator
		set    design.Parameters
		want   string // strengths, bias, predictions, unique, finite
	}{
		{"3AX+/AX/X+/3X", RescorlaWagner{}, design.Parameters{"beta_on": 0.3, "beta_off": 0.1}, "[0.4 0.5] [] [0.9 0.5] true true"},
		{"AX+/BX-", RescorlaWagner{}, design.Parameters{"alpha.A": 0.5, "alpha.B": 0.2, "alpha.X": 0.1}, "[0.88235 -0.11765 0.11765] [] [1 0] false true"},
		{"A+ | AB+ | #B", RescorlaWagner{}, nil, "[1 0] [] [1] false true"},
		{"3A+/A/+/3-", gradient, nil, "[2.1972] [-1.0986] [0.75 0.25] true true"},
		{"3A+/A/3-", gradient, nil, "[+Inf] [-Inf] [0.75 0] true false"},
		{"3A+/+/3-", delta, nil, "[+Inf] [-1.0986] [1 0.25] true false"},
		{"A-/-", delta, nil, "[NaN] [-Inf] [0 0] true false"},
		{"A+/B+/AB+/+/-", delta, nil, "[+Inf +Inf] [0] [1 1 1 0.5] true false"},
		{"A+/B+/AB+/+/-", gradient, nil, "[+Inf +Inf] [0] [1 1 1 0.5] true false"},
		{"A+/B+/AB-/-", gradient, nil, "[0 0] [0] [0.5 0.5 0.5 0.5] true true"},
		{"A+ | A+/A-", gradient, nil, "[NaN] [NaN] [0.5] false true"},
		{"A+ | A+/A-/+/-", gradient, nil, "[0] [0] [0.5 0.5] true true"},
	} {
		d, _ := design.Parse(c.design)
		d.Parameters = c.set
		rests, err := Equilibria(d, c.model)
		if err != nil {
			t.Fatal(c.design, err)
		}
		e := rests[len(rests)-1]
		for _, values := range [][]float64{e.Strengths, e.Bias, e.Predictions} {
			for i, v := range values {
				if math.Abs(v) < 1e-9 {
					values[i] = 0
				}
			}
		}
		if got := fmt.Sprintf("%.5g %.5g %.5g %v %v", e.Strengths, e.Bias, e.Predictions, e.Unique, e.Finite); got != c.want {
			t.Errorf("%s: got %s, want %s", c.design, got, c.want)
		}
	}
}

// iterate applies the expected update until it dies away. The last weight is a bias if bias is set.
func iterate(weights []float64, phase design.Phase, cues []string, bias bool, change func(cue int, net, outcome float64) float64) {
	present := make([][]int, len(phase.Trials))
	for i, t := range phase.Trials {
		for _, cue := range t.Cues {
			present[i] = append(present[i], slices.Index(cues, cue))
		}
		if bias {
			present[i] = append(present[i], len(cues))
		}
	}
	step := make([]float64, len(weights))
	for range 1000000 {
		clear(step)
		for i, t := range phase.Trials {
			net := sum(weights, present[i])
			for _, cue := range present[i] {
				step[cue] += float64(t.Count) / float64(phase.Len()) * (t.Probability*change(cue, net, 1) + (1-t.Probability)*change(cue, net, 0))
			}
		}
		if floats.Add(weights, step); floats.Norm(step, 1) < 1e-14 {
			return
		}
	}
}

func TestEquilibriaMatchIteratedExpectedUpdates(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 25 {
		var phases []string
		for range 2 {
			var types []string
			for range 1 + r.IntN(7) {
				cues := ""
				for _, i := range r.Perm(4)[:1+r.IntN(3)] {
					cues += "ABCD"[i : i+1]
				}
				types = append(types, fmt.Sprintf("%d%s+@%.2f", 1+r.IntN(5), cues, 0.2+0.6*r.Float64()))
			}
			phases = append(phases, strings.Join(types, "/"))
		}
		d, _ := design.Parse(strings.Join(phases, "|"))
		cues := d.Cues()
		d.Parameters = design.Parameters{"beta_on": 0.5, "beta_off": 0.2, "lambda": 1.5}
		for _, cue := range cues {
			d.Parameters["alpha."+cue] = 0.1 + 0.8*r.Float64()
		}
		logistic := perceptron.Logistic.Output
		for model, change := range map[Equilibrator]func(int, float64, float64) float64{
			RescorlaWagner{}: func(cue int, net, outcome float64) float64 {
				return d.Parameters["alpha."+cues[cue]] * (0.2 + 0.3*outcome) * (1.5*outcome - net)
			},
			Perceptron{perceptron.Linear, perceptron.Delta}:   func(_ int, net, outcome float64) float64 { return 0.2 * (outcome - net) },
			Perceptron{perceptron.Logistic, perceptron.Delta}: func(_ int, net, outcome float64) float64 { return outcome - logistic(net) },
			Perceptron{perceptron.Logistic, perceptron.Gradient}: func(_ int, net, outcome float64) float64 {
				return 3 * (outcome - logistic(net)) * logistic(net) * logistic(-net)
			},
		} {
			rests, err := Equilibria(d, model)
			if err != nil {
				t.Fatal(err)
			}
			weights := make([]float64, len(cues)+len(rests[0].Bias))
			for i, phase := range d.Groups[0].Phases {
				iterate(weights, phase, cues, len(weights) > len(cues), change)
				if got := slices.Concat(rests[i].Strengths, rests[i].Bias); !floats.EqualApprox(got, weights, 1e-8) {
					t.Fatalf("%v, phase %d of %v: got %v, want %v", model, i+1, phases, got, weights)
				}
			}
		}
	}
}
